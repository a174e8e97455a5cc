// JPEG files for tests and fuzzers, written and read by libjpeg-turbo. Nothing here needs Criterion.
#ifndef CROPLET_TESTS_JPEG_FILES_H
#define CROPLET_TESTS_JPEG_FILES_H

#include <croplet/jpeg.h>

typedef enum {
  CONTENT_PHOTO,
  CONTENT_NOISE,
  CONTENT_BLACK_AND_WHITE,
  CONTENT_FLAT,
  CONTENT_STRIPES,
  CONTENT_COUNT
} jpeg_content;
typedef enum { SCANS_ONE, SCANS_PROGRESSIVE, SCANS_PER_COMPONENT } jpeg_scans;

// A zero field takes a default: YCbCr, 1x1 sampling, quality 75.
typedef struct {
  int height, width;
  croplet_color_space color_space;
  int h[4], v[4];
  int quality;
  int restart_interval;  // in MCUs
  jpeg_scans scans;
  bool arithmetic, own_tables, without_adobe_segment;
  bool odd_tables;  // valid Huffman tables that no encoder would choose
  int orientation;  // an EXIF tag, unless 0
  jpeg_content content;
  uint64_t seed;
} jpeg_recipe;

typedef struct {
  uint8_t *bytes;  // for free()
  size_t size;
} jpeg_file;

jpeg_file encode_jpeg(jpeg_recipe recipe);

// Anything that the encoder can write, at up to this many pixels a side.
jpeg_recipe random_recipe(uint64_t *random, int longest_side);

// Empty if it cannot be read.
jpeg_file read_whole_file(const char *path);

// The offset of the FF of the first such marker at or after `from`, or the file's size.
size_t find_marker(jpeg_file file, int code, size_t from);

// The offset of the first scan's entropy-coded data, in a file from encode_jpeg.
size_t find_scan_data(jpeg_file file);

// A copy with `removed` bytes at `at` replaced by others.
jpeg_file splice(jpeg_file file, size_t at, size_t removed, const void *inserted, size_t inserted_size);

typedef struct {
  uint8_t *pixels;  // packed, for free(); NULL if libjpeg-turbo refused the file
  int height, width, channels;
  int warnings;
} reference_image;

// The contract's pixels: libjpeg-turbo's whole-image decode in plain C, or its best effort. It ignores orientation.
reference_image decode_reference(jpeg_file file, const croplet_jpeg_attrs *attrs);

// The first of the window's `rows` in which `pixels` differ from the reference, or -1.
int first_different_row(const reference_image *reference, croplet_window window, int rows, const uint8_t *pixels,
                        size_t row_stride);

#endif
