// Takes a photo to CLIP's input and to Qwen2-VL's patches, with the very bits that transformers' processors give. It
// writes both tensors to standard output, as float32:  model_input photo.jpg > tensors.bin
#include <croplet/croplet.h>
#include <stdio.h>
#include <stdlib.h>

#include "read_file.h"

// The two models share their filter and their normalisation.
static croplet_resize_attrs as_transformers(void) {
  croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), CROPLET_MATCH_PYTORCH);
  attrs = croplet_resize_with_method(attrs, CROPLET_BICUBIC);
  attrs = croplet_resize_with_layout(attrs, CROPLET_NCHW);
  attrs = croplet_resize_with_scaling(attrs, CROPLET_SCALING_FOLD);
  attrs = croplet_resize_with_scale(attrs, 1.0F / 255);
  attrs = croplet_resize_with_mean(attrs, 0.48145466F, 0.4578275F, 0.40821073F);
  return croplet_resize_with_stddev(attrs, 0.26862954F, 0.26130258F, 0.27577711F);
}

// The result has a fixed size, so one call does everything.
static croplet_status write_clip_input(croplet_context *ctx, const void *bytes, size_t size) {
  static float tensor[3][224][224];
  croplet_resize_attrs attrs = croplet_resize_with_shorter_side(as_transformers(), 224);
  attrs = croplet_resize_with_crop_rounding(attrs, CROPLET_CROP_TRANSFORMERS);
  croplet_resize_item item = {.bytes = bytes, .size = size, .window = CROPLET_WHOLE_IMAGE};
  croplet_resize_output output = {.data = tensor, .capacity = sizeof tensor, .height = 224, .width = 224};
  CROPLET_TRY(croplet_decode_crop_resize(ctx, &item, 1, NULL, &attrs, output));
  fputs("CLIP: [3, 224, 224]\n", stderr);
  fwrite(tensor, 1, sizeof tensor, stdout);
  return CROPLET_OK;
}

// The number of patches depends on the photo. The headers tell it, before anything is allocated or decoded.
static croplet_status write_qwen_patches(croplet_context *ctx, const void *bytes, size_t size) {
  const croplet_resize_attrs attrs = croplet_resize_with_fit(as_transformers(), CROPLET_FIT_QWEN);
  croplet_jpeg_info info;
  croplet_geometry geometry;
  CROPLET_TRY(croplet_read_jpeg_info(ctx, bytes, size, NULL, &info));
  croplet_fit_request request = {.image_height = info.height, .image_width = info.width, .channels = 3};
  CROPLET_TRY(croplet_fit_image(ctx, request, &attrs, &geometry));
  const croplet_grid grid = geometry.grid;
  fprintf(stderr, "Qwen2-VL: %s, a grid of %d by %d, %d tokens\n",
          croplet_describe_shape(geometry.shape, geometry.rank).text, grid.rows, grid.columns,
          grid.rows * grid.columns / (attrs.merge_size * attrs.merge_size));

  float *patches = malloc(geometry.bytes);
  if (!patches) return CROPLET_OUT_OF_MEMORY;
  croplet_set_geometry_output(&geometry, patches);
  croplet_place_item item = {
      .bytes = bytes, .size = size, .targets = geometry.targets, .target_count = geometry.target_count};
  const croplet_status status = croplet_decode_and_place(ctx, &item, 1, NULL, &attrs);
  if (status == CROPLET_OK) fwrite(patches, 1, geometry.bytes, stdout);
  free(patches);
  return status;
}

int main(int argc, char **argv) {
  size_t size;
  void *bytes = argc == 2 ? read_file(argv[1], &size) : NULL;
  if (!bytes) {
    fputs("usage: model_input PHOTO.jpg > TENSORS.bin\n", stderr);
    return 2;
  }
  croplet_context *ctx = croplet_context_create(1);
  croplet_status status = write_clip_input(ctx, bytes, size);
  if (status == CROPLET_OK) status = write_qwen_patches(ctx, bytes, size);
  if (status != CROPLET_OK) fprintf(stderr, "%s: %s\n", croplet_status_name(status), croplet_error_message(ctx));
  free(bytes);
  croplet_context_destroy(ctx);
  return status != CROPLET_OK;
}
