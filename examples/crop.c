// Writes the central square of a JPEG file to standard output, as PPM:  crop photo.jpg > crop.ppm
#include <croplet/croplet.h>
#include <stdio.h>
#include <stdlib.h>

#include "read_file.h"

static croplet_status crop_center(croplet_context *ctx, const void *bytes, size_t size, croplet_image *image) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_channels(croplet_jpeg_defaults(), 3);
  croplet_jpeg_info info;
  croplet_window window;
  croplet_status status = croplet_read_jpeg_info(ctx, bytes, size, &attrs, &info);
  if (status == CROPLET_OK) status = croplet_center_window(ctx, info.height, info.width, 0.875, &window);
  if (status != CROPLET_OK) return status;
  image->capacity = (size_t)window.height * window.width * info.channels;
  image->pixels = malloc(image->capacity);
  if (!image->pixels) return CROPLET_OUT_OF_MEMORY;
  return croplet_decode_and_crop_jpeg(ctx, bytes, size, window, &attrs, image);
}

int main(int argc, char **argv) {
  size_t size;
  void *bytes = argc == 2 ? read_file(argv[1], &size) : NULL;
  if (!bytes) {
    fputs("usage: crop PHOTO.jpg > CROP.ppm\n", stderr);
    return 2;
  }
  croplet_context *ctx = croplet_context_create(1);
  croplet_image image = {0};
  croplet_status status = crop_center(ctx, bytes, size, &image);
  if (status == CROPLET_OK) {
    printf("P6\n%d %d\n255\n", image.width, image.height);
    fwrite(image.pixels, 1, image.capacity, stdout);
  } else {
    fprintf(stderr, "%s: %s\n", croplet_status_name(status), croplet_error_message(ctx));
  }
  free(image.pixels);
  free(bytes);
  croplet_context_destroy(ctx);
  return status != CROPLET_OK;
}
