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

// How `scale` is applied. The three differ only in the last bit, and only under a match other than TensorFlow.
typedef enum croplet_scaling {
  CROPLET_SCALING_DIVIDE = 0,    // a scale of 1 / 255 divides by 255: ToTensor, timm, and transformers on Pillow
  CROPLET_SCALING_MULTIPLY = 1,  // by the float32 itself: torchvision's v2.ToDtype
  CROPLET_SCALING_FOLD = 2       // (pixel - mean / scale) / (stddev / scale): transformers' default back end
} croplet_scaling;

// How an image is fitted to the *size*, which is the height and width that a call is given. A fit with tiles or
// patches, with pad_multiple, or without a size gives a result whose shape depends on the image: see placement.h.
typedef enum croplet_fit {
  CROPLET_FIT_DEFAULT = 0,      // CROPLET_FIT_CENTER_CROP if shorter_side is set, and otherwise CROPLET_FIT_STRETCH
  CROPLET_FIT_STRETCH = 1,      // straight to the size
  CROPLET_FIT_CENTER_CROP = 2,  // to shorter_side, keeping the aspect; then the middle, if there is a size
  CROPLET_FIT_LETTERBOX = 3,    // to fit inside the size, and padded all round, as for YOLO
  CROPLET_FIT_DETR = 4,         // to shorter_side, within longer_side; then padded below and right, if there is a size
  CROPLET_FIT_QWEN = 5,         // to multiples of the patches, in Qwen2-VL's order. It takes no size, and implies NCHW
  CROPLET_FIT_INTERNVL = 6,     // stretched over a grid of tiles of the size, and then a thumbnail
  CROPLET_FIT_LLAVA_NEXT = 7    // a thumbnail, and then the image padded to a grid of tiles of the size
} croplet_fit;

// Where a centre crop starts when its margins cannot be equal.
typedef enum croplet_crop_rounding {
  CROPLET_CROP_TORCHVISION = 0,  // at the even offset, as in timm too
  CROPLET_CROP_TRANSFORMERS = 1  // at the lower offset
} croplet_crop_rounding;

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

  int32_t input_layout;  // a croplet_layout, of images in memory; NHWC by default
  int32_t scaling;       // a croplet_scaling
  // For int8: the normalised value is divided by the first (1), rounded to even, moved by the second (0) and clamped.
  float int8_scale;
  int32_t int8_zero_point;
  float pad_value[3];      // a pixel, which is normalised like any other; 0 by default
  int32_t pad_normalized;  // pad_value has been normalised already, as DETR's zeros have

  // The geometry. A field that the fit does not use must keep its default.
  int32_t fit;            // a croplet_fit
  int32_t shorter_side;   // 0 means the size's longer side for a centre crop, and 800 for DETR
  int32_t longer_side;    // DETR: 1333 by default
  int32_t crop_rounding;  // a croplet_crop_rounding
  int32_t enlarge;        // letterbox: enlarge a small image (default), or only pad it
  int32_t pad_multiple;   // letterbox: if not 0, leave out whole multiples of this from each axis's padding
  // Qwen: 14, 2, 2, 3,136 and 1,003,520 by default. The last two are its min_pixels and max_pixels.
  int32_t patch_size, merge_size, temporal_patch_size, min_resized_pixels, max_resized_pixels;
  int32_t min_tiles, max_tiles;  // InternVL: 1 and 12 by default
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
CROPLET_CHANNELS_SETTER(croplet_resize_with_mean, croplet_resize_attrs, mean)
CROPLET_CHANNELS_SETTER(croplet_resize_with_stddev, croplet_resize_attrs, stddev)
CROPLET_CHANNELS_SETTER(croplet_resize_with_pad_value, croplet_resize_attrs, pad_value)
CROPLET_SETTER(croplet_resize_with_input_layout, croplet_resize_attrs, croplet_layout, input_layout)
CROPLET_SETTER(croplet_resize_with_scaling, croplet_resize_attrs, croplet_scaling, scaling)
CROPLET_SETTER(croplet_resize_with_int8_scale, croplet_resize_attrs, float, int8_scale)
CROPLET_SETTER(croplet_resize_with_int8_zero_point, croplet_resize_attrs, int32_t, int8_zero_point)
CROPLET_SETTER(croplet_resize_with_pad_normalized, croplet_resize_attrs, bool, pad_normalized)
CROPLET_SETTER(croplet_resize_with_fit, croplet_resize_attrs, croplet_fit, fit)
CROPLET_SETTER(croplet_resize_with_shorter_side, croplet_resize_attrs, int32_t, shorter_side)
CROPLET_SETTER(croplet_resize_with_longer_side, croplet_resize_attrs, int32_t, longer_side)
CROPLET_SETTER(croplet_resize_with_crop_rounding, croplet_resize_attrs, croplet_crop_rounding, crop_rounding)
CROPLET_SETTER(croplet_resize_with_enlarge, croplet_resize_attrs, bool, enlarge)
CROPLET_SETTER(croplet_resize_with_pad_multiple, croplet_resize_attrs, int32_t, pad_multiple)
CROPLET_SETTER(croplet_resize_with_patch_size, croplet_resize_attrs, int32_t, patch_size)
CROPLET_SETTER(croplet_resize_with_merge_size, croplet_resize_attrs, int32_t, merge_size)
CROPLET_SETTER(croplet_resize_with_temporal_patch_size, croplet_resize_attrs, int32_t, temporal_patch_size)
CROPLET_SETTER(croplet_resize_with_min_resized_pixels, croplet_resize_attrs, int32_t, min_resized_pixels)
CROPLET_SETTER(croplet_resize_with_max_resized_pixels, croplet_resize_attrs, int32_t, max_resized_pixels)
CROPLET_SETTER(croplet_resize_with_min_tiles, croplet_resize_attrs, int32_t, min_tiles)
CROPLET_SETTER(croplet_resize_with_max_tiles, croplet_resize_attrs, int32_t, max_tiles)

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_resize_attrs(croplet_context *ctx, const croplet_resize_attrs *attrs);

// Sets *bytes to the size of an output of `count` images. It refuses what the calls below would refuse, images over
// max_pixels included, so that the result is safe to allocate.
CROPLET_API croplet_status croplet_resize_output_size(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                                      int32_t channels, const croplet_resize_attrs *attrs,
                                                      size_t *bytes);

// A tensor in the caller's memory, in the attrs' layout and type, and aligned for that type.
typedef struct croplet_resize_output {
  void *data;
  size_t capacity;        // in bytes
  int32_t height, width;  // of each image. This is the fit's size, so the fit must be one that gives just that
  // In bytes, from one row, plane or image to the next; 0 means packed. Only NCHW has planes. Bytes in the gaps are
  // never written, so the output can be a part of a larger canvas.
  size_t row_stride, plane_stride, image_stride;
} croplet_resize_output;

// An item's source is its `bytes` and `size` or, if `bytes` is NULL, its `opened`. A batch may mix the two.
typedef struct croplet_resize_item {
  const void *bytes;
  size_t size;
  croplet_window window;  // as in croplet_decode_and_crop_jpeg, whatever auto_ratio chooses; may be CROPLET_WHOLE_IMAGE
  int32_t flip;           // mirror the result left to right
  croplet_status status;  // set by the call
  char message[CROPLET_MESSAGE_SIZE];  // likewise
  // Set by the call: the window's height and its exact rows, as in croplet_image. They differ only if rows that the
  // result draws on are cut or damaged, whether or not an attribute let that through. Both are 0 if the item failed
  // before its window was known.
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

// A packed tensor in the attrs' input_layout, aligned for its type.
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
