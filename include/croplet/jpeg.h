// DecodeAndCropJpeg: a window of a JPEG file, byte for byte the same slice of libjpeg-turbo's whole-image decode.
#ifndef CROPLET_JPEG_H
#define CROPLET_JPEG_H

#include <croplet/attrs.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_dct_method {
  CROPLET_DCT_DEFAULT = 0,  // the fast one, as in TensorFlow
  CROPLET_DCT_INTEGER_FAST = 1,
  CROPLET_DCT_INTEGER_ACCURATE = 2  // as in Pillow, OpenCV and torchvision; the manual lists the files that differ
} croplet_dct_method;

// Start from croplet_jpeg_defaults(). Wherever a call takes attrs, NULL means the defaults. Flags are 0 or 1.
typedef struct croplet_jpeg_attrs {
  uint32_t struct_size;           // set with the defaults; it tells the library which fields the caller knows
  int32_t channels;               // 1 for grey, 3 for colour, or 0 (default) for whichever the file holds
  int32_t ratio;                  // 1 (default), 2, 4 or 8: divides each side, rounding up
  int32_t fancy_upscaling;        // interpolate subsampled chroma (default) rather than repeat it
  int32_t try_recover_truncated;  // accept cut and damaged files, filling in what is missing
  float acceptable_fraction;      // accept a cut file if this fraction of the window's rows is exact; 1 by default
  int32_t dct_method;             // a croplet_dct_method
  int32_t tolerate_damage;        // accept damaged files, as TensorFlow always does
  int32_t bgr;                    // blue first, for OpenCV and Caffe models
  int32_t apply_orientation;      // turn the image upright as EXIF or XMP says; windows refer to the upright image
} croplet_jpeg_attrs;

// Writes the defaults into the first `size` bytes of `attrs`. For bindings; C callers use croplet_jpeg_defaults().
CROPLET_API void croplet_jpeg_attrs_init(croplet_jpeg_attrs *attrs, size_t size);

static inline croplet_jpeg_attrs croplet_jpeg_defaults(void) {
  croplet_jpeg_attrs attrs;
  croplet_jpeg_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_jpeg_with_channels, croplet_jpeg_attrs, int32_t, channels)
CROPLET_SETTER(croplet_jpeg_with_ratio, croplet_jpeg_attrs, int32_t, ratio)
CROPLET_SETTER(croplet_jpeg_with_fancy_upscaling, croplet_jpeg_attrs, bool, fancy_upscaling)
CROPLET_SETTER(croplet_jpeg_with_try_recover_truncated, croplet_jpeg_attrs, bool, try_recover_truncated)
CROPLET_SETTER(croplet_jpeg_with_acceptable_fraction, croplet_jpeg_attrs, float, acceptable_fraction)
CROPLET_SETTER(croplet_jpeg_with_dct_method, croplet_jpeg_attrs, croplet_dct_method, dct_method)
CROPLET_SETTER(croplet_jpeg_with_tolerate_damage, croplet_jpeg_attrs, bool, tolerate_damage)
CROPLET_SETTER(croplet_jpeg_with_bgr, croplet_jpeg_attrs, bool, bgr)
CROPLET_SETTER(croplet_jpeg_with_apply_orientation, croplet_jpeg_attrs, bool, apply_orientation)

// Reads TensorFlow's attribute string: "", "INTEGER_FAST" or "INTEGER_ACCURATE". `ctx` only receives the message, and
// may be NULL.
CROPLET_API croplet_status croplet_parse_dct_method(croplet_context *ctx, const char *name, croplet_dct_method *method);

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_jpeg_attrs(croplet_context *ctx, const croplet_jpeg_attrs *attrs);

typedef enum croplet_color_space {
  CROPLET_COLOR_GREY = 1,
  CROPLET_COLOR_RGB = 2,
  CROPLET_COLOR_YCBCR = 3,
  CROPLET_COLOR_CMYK = 4,
  CROPLET_COLOR_YCCK = 5
} croplet_color_space;

// "grey", "RGB", "YCbCr", "CMYK" or "YCCK".
CROPLET_API const char *croplet_color_space_name(croplet_color_space space);

typedef struct croplet_jpeg_info {
  int32_t height, width, channels;  // of the whole image as decoded under the attrs
  int32_t file_height, file_width, file_components;
  int32_t color_space;                                   // a croplet_color_space
  int32_t horizontal_sampling[4], vertical_sampling[4];  // each component's factors, then zeros
  int32_t progressive, arithmetic;
  int32_t restart_interval;  // in MCUs; 0 for none
  int32_t orientation;       // the EXIF tag, or without one XMP's: 1 to 8, and 1 if it is absent or invalid
} croplet_jpeg_info;

// Reads the headers, and decodes nothing. It refuses a file if the headers show that a decode would, so the shape is
// safe to allocate from. That includes a file over max_pixels, and one with too few bytes for the image that it claims.
// Give it the whole file, and not only the headers.
CROPLET_API croplet_status croplet_read_jpeg_info(croplet_context *ctx, const void *bytes, size_t size,
                                                  const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info);

// In pixels of the image after `ratio` and `apply_orientation`. It must be non-empty and wholly inside that image.
typedef struct croplet_window {
  int32_t y, x, height, width;
} croplet_window;

static inline croplet_window croplet_whole_image(void) {
  croplet_window window = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
  return window;
}

// The window that covers any image.
#define CROPLET_WHOLE_IMAGE croplet_whole_image()

// Replaces CROPLET_WHOLE_IMAGE with its numbers, and refuses a window that a decode would refuse. Call it before
// allocating for a window that came from outside.
CROPLET_API croplet_status croplet_resolve_window(croplet_context *ctx, const croplet_jpeg_info *info,
                                                  croplet_window *window);

// Interleaved 8-bit pixels in the caller's memory. Bytes between rows are never written. After a failure the pixels
// are unspecified and exact_rows says how many rows the file could have given.
typedef struct croplet_image {
  void *pixels;
  size_t capacity;    // in bytes: at least (height - 1) * row_stride + width * channels
  size_t row_stride;  // in bytes; 0 means packed
  // Set by the call:
  int32_t height, width, channels;
  int32_t exact_rows;  // leading rows that depend on no missing or detectably damaged data
} croplet_image;

// `bytes` is borrowed for the call and needs no padding. An output that overlaps it is refused. If it changes during
// the call, the pixels and the status are unspecified. A context with several threads uses them on a large file.
CROPLET_API croplet_status croplet_decode_and_crop_jpeg(croplet_context *ctx, const void *bytes, size_t size,
                                                        croplet_window window, const croplet_jpeg_attrs *attrs,
                                                        croplet_image *image);

// A file that remembers where its blocks start, so that a crop costs only its own area. It never changes once opened:
// any number of threads may crop it at once, each with its own context.
typedef struct croplet_opened_jpeg croplet_opened_jpeg;

// One crop of a batch. Give its file as `bytes` and `size`, or leave `bytes` NULL and set `opened`. A batch may mix the
// two.
typedef struct croplet_jpeg_item {
  const void *bytes;
  size_t size;
  croplet_window window;
  croplet_image image;
  croplet_status status;               // set by the call
  char message[CROPLET_MESSAGE_SIZE];  // likewise
  const croplet_opened_jpeg *opened;
} croplet_jpeg_item;

// Decodes the items on the context's threads. One that fails does not stop the others, and the call returns the status
// of the first that failed. An item whose output overlaps any item's file is refused.
CROPLET_API croplet_status croplet_decode_and_crop_jpeg_batch(croplet_context *ctx, croplet_jpeg_item *items,
                                                              size_t count, const croplet_jpeg_attrs *attrs);

// `bytes` is borrowed until croplet_close_jpeg, and no output may overlap it. If it changes, later crops give
// unspecified pixels or an error. A cut or damaged file opens, and each crop then gets what
// croplet_decode_and_crop_jpeg would give it. On failure *opened is NULL.
CROPLET_API croplet_status croplet_open_jpeg(croplet_context *ctx, const void *bytes, size_t size,
                                             croplet_opened_jpeg **opened);

// Accepts NULL.
CROPLET_API void croplet_close_jpeg(croplet_opened_jpeg *opened);

// The bytes of memory that `opened` holds.
CROPLET_API size_t croplet_opened_jpeg_memory(const croplet_opened_jpeg *opened);

CROPLET_API croplet_status croplet_read_opened_jpeg_info(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                                         const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info);

CROPLET_API croplet_status croplet_crop_opened_jpeg(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                                    croplet_window window, const croplet_jpeg_attrs *attrs,
                                                    croplet_image *image);

// Crops many windows of one file, as croplet_decode_and_crop_jpeg_batch does. It ignores each item's `bytes`, `size`
// and `opened`.
CROPLET_API croplet_status croplet_crop_opened_jpeg_batch(croplet_context *ctx, const croplet_opened_jpeg *opened,
                                                          croplet_jpeg_item *items, size_t count,
                                                          const croplet_jpeg_attrs *attrs);

#ifdef __cplusplus
}
#endif

#endif
