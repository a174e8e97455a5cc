// From JPEG bytes to a model's input in one call: decode, crop, resize, flip and normalise.
#ifndef CROPLET_RESIZE_H
#define CROPLET_RESIZE_H

#include <croplet/jpeg.h>
#include <croplet/tensor.h>
#include <croplet/windows.h>

#ifdef __cplusplus
extern "C" {
#endif

// The filter. Any but the first needs a match of Pillow or PyTorch.
typedef enum croplet_resize_method {
  CROPLET_BILINEAR = 0,
  CROPLET_BICUBIC = 1,
  CROPLET_LANCZOS = 2
} croplet_resize_method;

// Whose resize to reproduce. Any but the first takes only 8-bit pixels, gives that library's very bytes, and makes an
// unset dct_method the accurate one.
typedef enum croplet_resize_match {
  CROPLET_MATCH_TENSORFLOW = 0,
  CROPLET_MATCH_PILLOW = 1,    // Image.resize of Pillow 13
  CROPLET_MATCH_PILLOW12 = 2,  // the same of Pillow 12.1 and before
  CROPLET_MATCH_PYTORCH = 3,   // interpolate with antialias, on a uint8 tensor
  CROPLET_MATCH_OPENCV = 4     // resize with INTER_LINEAR
} croplet_resize_match;

// Start from croplet_resize_defaults(), which give tf.image.resize's bilinear result. Wherever a call takes attrs, NULL
// means the defaults. Flags are 0 or 1.
typedef struct croplet_resize_attrs {
  uint32_t struct_size;
  int32_t antialias;           // widen the filter to reduce, as Pillow and PyTorch always do; needs half_pixel_centers
  int32_t half_pixel_centers;  // as in TensorFlow's ResizeBilinear, but on by default, as in tf.image.resize
  int32_t align_corners;       // as in ResizeBilinear; needs half_pixel_centers off
  int32_t auto_ratio;  // decode at a greater ratio if that leaves enough pixels: faster, but it changes the result
  int32_t layout;      // a croplet_layout; NHWC by default
  int32_t dtype;       // a croplet_dtype; float32 by default. uint8 is rounded to nearest and cannot be normalised
  // Output channel c holds (pixel * scale - mean[c]) / stddev[c]; by default the pixel, 0 to 255. With other than three
  // channels, the three means must be equal, and so must the deviations.
  float scale, mean[3], stddev[3];
  int32_t method;  // a croplet_resize_method; bilinear by default
  int32_t match;   // a croplet_resize_match; TensorFlow by default
} croplet_resize_attrs;

// Writes the defaults into the first `size` bytes of `attrs`. For bindings.
CROPLET_API void croplet_resize_attrs_init(croplet_resize_attrs *attrs, size_t size);

static inline croplet_resize_attrs croplet_resize_defaults(void) {
  croplet_resize_attrs attrs;
  croplet_resize_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_resize_with_method, croplet_resize_attrs, croplet_resize_method, method)
CROPLET_SETTER(croplet_resize_with_match, croplet_resize_attrs, croplet_resize_match, match)
CROPLET_SETTER(croplet_resize_with_antialias, croplet_resize_attrs, bool, antialias)
CROPLET_SETTER(croplet_resize_with_half_pixel_centers, croplet_resize_attrs, bool, half_pixel_centers)
CROPLET_SETTER(croplet_resize_with_align_corners, croplet_resize_attrs, bool, align_corners)
CROPLET_SETTER(croplet_resize_with_auto_ratio, croplet_resize_attrs, bool, auto_ratio)
CROPLET_SETTER(croplet_resize_with_layout, croplet_resize_attrs, croplet_layout, layout)
CROPLET_SETTER(croplet_resize_with_dtype, croplet_resize_attrs, croplet_dtype, dtype)
CROPLET_SETTER(croplet_resize_with_scale, croplet_resize_attrs, float, scale)
CROPLET_SETTER_RESULT(croplet_resize_attrs)
croplet_resize_with_mean(croplet_resize_attrs attrs, float first, float second, float third) {
  attrs.mean[0] = first;
  attrs.mean[1] = second;
  attrs.mean[2] = third;
  return attrs;
}
CROPLET_SETTER_RESULT(croplet_resize_attrs)
croplet_resize_with_stddev(croplet_resize_attrs attrs, float first, float second, float third) {
  attrs.stddev[0] = first;
  attrs.stddev[1] = second;
  attrs.stddev[2] = third;
  return attrs;
}

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_resize_attrs(croplet_context *ctx, const croplet_resize_attrs *attrs);

// Sets *bytes to the size of an output of `count` images. It refuses what the calls below would refuse, images over
// max_pixels included, so that the result is safe to allocate.
CROPLET_API croplet_status croplet_resize_output_size(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                                      int32_t channels, const croplet_resize_attrs *attrs,
                                                      size_t *bytes);

// A packed tensor in the caller's memory, in the attrs' layout and type, and aligned for that type.
typedef struct croplet_resize_output {
  void *data;
  size_t capacity;        // in bytes
  int32_t height, width;  // of each image
} croplet_resize_output;

// An item's source is its `bytes` and `size` or, if `bytes` is NULL, its `opened`. A batch may mix the two.
typedef struct croplet_resize_item {
  const void *bytes;
  size_t size;
  croplet_window window;  // as in croplet_decode_and_crop_jpeg, whatever auto_ratio chooses; may be CROPLET_WHOLE_IMAGE
  int32_t flip;           // mirror the result left to right
  croplet_status status;  // set by the call
  char message[CROPLET_MESSAGE_SIZE];  // likewise
  // Set by the call: the window's height and its exact rows, as in croplet_image. They differ if the file is cut or
  // damaged, whether or not an attribute let that through. Both are 0 if the item failed before its window was known.
  int32_t window_height, exact_rows;
  const croplet_opened_jpeg *opened;
} croplet_resize_item;

// Writes item i to image i of `output`, on the context's threads. The images have one channel if jpeg_attrs->channels
// is 1, and otherwise three. An item that fails leaves zeros in its image and does not stop the others; the call
// returns the first failed item's status. If the attrs or the output are refused, every item gets that status and
// nothing is written.
CROPLET_API croplet_status croplet_decode_crop_resize(croplet_context *ctx, croplet_resize_item *items, size_t count,
                                                      const croplet_jpeg_attrs *jpeg_attrs,
                                                      const croplet_resize_attrs *attrs, croplet_resize_output output);

// A packed NHWC tensor, aligned for its type.
typedef struct croplet_resize_input {
  const void *data;
  size_t count;
  int32_t height, width, channels;
  int32_t dtype;  // CROPLET_UINT8 or CROPLET_FLOAT32
  size_t size;    // the bytes that may be read at `data`
} croplet_resize_input;

// Resizes images that are already in memory, with any number of channels. `output` may not overlap `input`.
CROPLET_API croplet_status croplet_resize(croplet_context *ctx, croplet_resize_input input,
                                          const croplet_resize_attrs *attrs, croplet_resize_output output);

#ifdef __cplusplus
}
#endif

#endif
