#include "io/png_file.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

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
} source;

static void read_bytes(png_structp png, png_bytep into, size_t count) {
  source *from = png_get_io_ptr(png);
  if ((size_t)(from->end - from->at) < count) png_error(png, "the file is cut");
  memcpy(into, from->at, count);
  from->at += count;
}

static bool read_image(png_structp png, png_infop info, uint64_t max_pixels, cli_array *image, cli_error *error) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_read_info(png, info);
  uint32_t height = png_get_image_height(png, info), width = png_get_image_width(png, info);
  if ((uint64_t)height * width > max_pixels)
    return CLI_FAIL(error, "the image has %u by %u pixels, and max_pixels is %" PRIu64, height, width, max_pixels);
  png_set_expand(png);
  use_native_order(png);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  *image = (cli_array){.type = png_get_bit_depth(png, info) == 16 ? CLI_UINT16 : CLI_UINT8,
                       .rank = 3,
                       .shape = {height, width, png_get_channels(png, info)}};
  if (!cli_allocate_array(image, error)) return false;
  for (int pass = 0; pass < passes; pass++)
    for (uint32_t y = 0; y < height; y++) png_read_row(png, row_of(image, y), NULL);
  return true;
}

bool cli_is_png(const uint8_t *bytes, size_t size) { return size >= 8 && !png_sig_cmp(bytes, 0, 8); }

bool cli_read_png(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_array *image, cli_error *error) {
  *image = (cli_array){0};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  source from = {bytes, bytes + size};
  png_set_read_fn(png, &from, read_bytes);
  bool ok = info ? read_image(png, info, max_pixels, image, error) : CLI_FAIL(error, "out of memory");
  png_destroy_read_struct(&png, &info, NULL);
  if (ok) return true;
  free(image->data);
  image->data = NULL;
  return false;
}

static bool write_image(png_structp png, png_infop info, FILE *stream, const cli_array *image) {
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
  use_native_order(png);
  for (int64_t y = 0; y < image->shape[0]; y++) png_write_row(png, row_of(image, y));
  png_write_end(png, NULL);
  return true;
}

bool cli_write_png(FILE *stream, const cli_array *image, cli_error *error) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  bool ok = info ? write_image(png, info, stream, image) : CLI_FAIL(error, "out of memory");
  png_destroy_write_struct(&png, &info);
  return ok;
}
