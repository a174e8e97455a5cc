#include "io/png_file.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "io/orientation.h"

static void on_error(png_structp png, const char *message) {
  (void)CLI_FAIL((cli_error *)png_get_error_ptr(png), "PNG: %s", message);
  png_longjmp(png, 1);
}

// libpng only warns of chunks that hold no pixels.
static void on_warning(png_structp png, const char *message) { (void)png, (void)message; }

static void use_native_order(png_structp png) {
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png);
}

static uint8_t *row_of(const cli_array *image, int64_t y) {
  return (uint8_t *)image->data + y * (image->size_bytes / image->shape[0]);
}

typedef struct {
  const uint8_t *at, *end;
  uint64_t max_pixels;
  croplet_status failure;  // what it means if the reading stops
} source;

static void read_bytes(png_structp png, png_bytep into, size_t count) {
  source *from = png_get_io_ptr(png);
  if ((size_t)(from->end - from->at) < count) {
    from->failure = CROPLET_TRUNCATED;
    png_error(png, "the file is cut");
  }
  memcpy(into, from->at, count);
  from->at += count;
}

// Without an `image`, it reads on to the file's end instead of keeping the pixels.
static bool read_image(png_structp png, png_infop info, source *from, cli_array *image, cli_error *error) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_read_info(png, info);
  uint32_t height = png_get_image_height(png, info), width = png_get_image_width(png, info);
  if ((uint64_t)height * width > from->max_pixels) {
    from->failure = CROPLET_OVER_LIMIT;
    return CLI_FAIL(error, "the image has %u by %u pixels, and max_pixels is %" PRIu64, height, width,
                    from->max_pixels);
  }
  png_set_expand(png);
  use_native_order(png);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  if (image) {
    *image = (cli_array){.type = png_get_bit_depth(png, info) == 16 ? CLI_UINT16 : CLI_UINT8,
                         .rank = 3,
                         .shape = {height, width, png_get_channels(png, info)}};
    if (!cli_allocate_array(image, error)) return false;
  }
  for (int pass = 0; pass < passes; pass++)
    for (uint32_t y = 0; y < height; y++) png_read_row(png, image ? row_of(image, y) : NULL, NULL);
  if (!image) png_read_end(png, NULL);
  return true;
}

static croplet_status read_file(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_array *image,
                                cli_error *error) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  source from = {bytes, bytes + size, max_pixels, info ? CROPLET_CORRUPT : CROPLET_OUT_OF_MEMORY};
  png_set_read_fn(png, &from, read_bytes);
  bool ok = info ? read_image(png, info, &from, image, error) : CLI_FAIL(error, "out of memory");
  png_destroy_read_struct(&png, &info, NULL);
  return ok ? CROPLET_OK : from.failure;
}

bool cli_is_png(const uint8_t *bytes, size_t size) { return size >= 8 && !png_sig_cmp(bytes, 0, 8); }

bool cli_read_png(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_array *image, cli_error *error) {
  *image = (cli_array){0};
  if (read_file(bytes, size, max_pixels, image, error) == CROPLET_OK) return true;
  free(image->data);
  image->data = NULL;
  return false;
}

croplet_status cli_check_png(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_error *error) {
  return read_file(bytes, size, max_pixels, NULL, error);
}

static bool write_image(png_structp png, png_infop info, FILE *stream, const cli_array *image, int32_t orientation) {
  static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  if (setjmp(png_jmpbuf(png))) return false;
  png_init_io(png, stream);
  // Photos have few repeats to find, and the default search for them would take nearly all of the command's time.
  png_set_filter(png, 0, PNG_FILTER_SUB);
  png_set_compression_strategy(png, Z_RLE);
  png_set_IHDR(png, info, image->shape[1], image->shape[0], image->type == CLI_UINT16 ? 16 : 8,
               color_types[image->shape[2] - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  cli_exif exif = cli_orientation_exif(orientation);
  if (orientation > 1) png_write_chunk(png, (png_const_bytep) "eXIf", (png_const_bytep)&exif, sizeof exif);
  use_native_order(png);
  for (int64_t y = 0; y < image->shape[0]; y++) png_write_row(png, row_of(image, y));
  png_write_end(png, NULL);
  return true;
}

bool cli_write_png(FILE *stream, const cli_array *image, int32_t orientation, cli_error *error) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  bool ok = info ? write_image(png, info, stream, image, orientation) : CLI_FAIL(error, "out of memory");
  png_destroy_write_struct(&png, &info);
  return ok;
}
