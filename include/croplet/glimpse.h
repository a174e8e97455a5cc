// ExtractGlimpse and ExtractGlimpseV2: a window of each image of a batch, padded with noise where it leaves the image.
#ifndef CROPLET_GLIMPSE_H
#define CROPLET_GLIMPSE_H

#include <croplet/attrs.h>
#include <croplet/jpeg.h>
#include <croplet/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_noise {
  CROPLET_NOISE_UNSET = 0,     // the attribute uniform_noise chooses between the next two
  CROPLET_NOISE_UNIFORM = 1,   // between the image's least and greatest values, all channels together
  CROPLET_NOISE_GAUSSIAN = 2,  // with each channel's mean and deviation, clamped to its range
  CROPLET_NOISE_ZERO = 3
} croplet_noise;

// Start from croplet_glimpse_defaults(). Wherever a call takes attrs, NULL means the defaults. Flags are 0 or 1.
typedef struct croplet_glimpse_attrs {
  uint32_t struct_size;
  int32_t centered;       // offsets count from the image's centre (default), not from its top left corner
  int32_t normalized;     // offsets are fractions of the image (default), not pixels
  int32_t uniform_noise;  // while `noise` is unset: uniform (default) or else Gaussian
  int32_t noise;          // a croplet_noise; unset by default
  uint32_t alignment;     // unused padding, which keeps `seed` at the same offset on every platform
  uint64_t seed;          // 0 (default) draws fresh noise; any other repeats it, on every CPU and thread count
  int32_t layout;         // a croplet_layout, of the input and of the output; NHWC by default
  // From 1 to CROPLET_MAX_SCALES, each offset gives a *retina*: that many concentric glimpses, each twice the side of
  // the one before and averaged down to the size of the first. With 0 (default) each offset gives one glimpse, and the
  // output has no axis of scales.
  int32_t scales;
} croplet_glimpse_attrs;

enum { CROPLET_MAX_SCALES = 8 };

// Writes the defaults into the first `size` bytes of `attrs`. For bindings; C callers use croplet_glimpse_defaults().
CROPLET_API void croplet_glimpse_attrs_init(croplet_glimpse_attrs *attrs, size_t size);

static inline croplet_glimpse_attrs croplet_glimpse_defaults(void) {
  croplet_glimpse_attrs attrs;
  croplet_glimpse_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_glimpse_with_centered, croplet_glimpse_attrs, bool, centered)
CROPLET_SETTER(croplet_glimpse_with_normalized, croplet_glimpse_attrs, bool, normalized)
CROPLET_SETTER(croplet_glimpse_with_uniform_noise, croplet_glimpse_attrs, bool, uniform_noise)
CROPLET_SETTER(croplet_glimpse_with_noise, croplet_glimpse_attrs, croplet_noise, noise)
CROPLET_SETTER(croplet_glimpse_with_seed, croplet_glimpse_attrs, uint64_t, seed)
CROPLET_SETTER(croplet_glimpse_with_layout, croplet_glimpse_attrs, croplet_layout, layout)
CROPLET_SETTER(croplet_glimpse_with_scales, croplet_glimpse_attrs, int32_t, scales)

// Reads TensorFlow's attribute string: "", "uniform", "gaussian" or "zero". `ctx` only receives the message, and may be
// NULL.
CROPLET_API croplet_status croplet_parse_noise(croplet_context *ctx, const char *name, croplet_noise *noise);

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_glimpse_attrs(croplet_context *ctx, const croplet_glimpse_attrs *attrs);

// Images as [batch, height, width, channels], or under NCHW as [batch, channels, height, width]. Any extent may be 0.
typedef struct croplet_glimpse_input {
  const void *pixels;  // the first element, aligned for the type; may be NULL if there are none
  size_t size;         // the bytes that may be read, counted from the lowest address that holds an element
  size_t row_stride;   // in bytes; 0 means packed. Each image, or NCHW plane, starts `height` rows after the one before
  int64_t batch, height, width, channels;
  int32_t dtype;  // CROPLET_FLOAT32, CROPLET_UINT8, CROPLET_FLOAT16 or CROPLET_BFLOAT16
  // NULL, or the bytes from one element to the next along each of the four axes, in the layout's order; row_stride must
  // then be 0. Each is a multiple of the element's size, and may be negative or 0.
  const int64_t *strides;
} croplet_glimpse_input;

// TensorFlow's `size` and `offsets`.
typedef struct croplet_glimpse_request {
  int64_t height, width;  // of each glimpse; their product is limited by max_pixels
  const float *offsets;   // `count` pairs (y, x). A NaN or an infinity gives a glimpse that is all padding
  size_t count;           // one for each image, or `per_image` for each; any number for a JPEG file
  size_t per_image;       // k for offsets of [batch, k, 2], or 0 for offsets of [batch, 2]
} croplet_glimpse_request;

// Room for `count` glimpses, or `count` times `scales`, in the input's layout and type and not overlapping it. Bytes
// between rows are never written.
typedef struct croplet_glimpse_output {
  void *pixels;     // aligned for the type; may be NULL if there are none
  size_t capacity;  // in bytes
  // In bytes; 0 means packed. Each glimpse, or NCHW plane, starts `height` rows after the one before.
  size_t row_stride;
} croplet_glimpse_output;

// An output is [batch, per_image, scales, height, width, channels], less `per_image` and `scales` where they are 0.
// Under NCHW its last three axes are channels, height and width.
typedef struct croplet_glimpse_shape {
  size_t rank;
  int64_t extents[6];
  size_t bytes;  // when packed
} croplet_glimpse_shape;

// Sets *shape to the output's, and refuses the shapes that a call would refuse. It reads only the extents and the type,
// so the pointers to pixels, strides and offsets need not be set yet.
CROPLET_API croplet_status croplet_glimpse_output_shape(croplet_context *ctx, const croplet_glimpse_input *input,
                                                        const croplet_glimpse_request *request,
                                                        const croplet_glimpse_attrs *attrs,
                                                        croplet_glimpse_shape *shape);

// The same for the bytes alone. It takes no attrs, so it does not count `scales`.
CROPLET_API croplet_status croplet_glimpse_output_size(croplet_context *ctx, const croplet_glimpse_input *input,
                                                       const croplet_glimpse_request *request, size_t *bytes);

// The two versions differ only in where an offset puts the glimpse. The first always places its centre; the second
// places its top left corner, unless offsets are both centred and normalized. A failed call writes nothing, unless it
// ran out of working memory.
CROPLET_API croplet_status croplet_extract_glimpse(croplet_context *ctx, const croplet_glimpse_input *input,
                                                   const croplet_glimpse_request *request,
                                                   const croplet_glimpse_attrs *attrs,
                                                   const croplet_glimpse_output *output);
CROPLET_API croplet_status croplet_extract_glimpse_v2(croplet_context *ctx, const croplet_glimpse_input *input,
                                                      const croplet_glimpse_request *request,
                                                      const croplet_glimpse_attrs *attrs,
                                                      const croplet_glimpse_output *output);

// The arguments of one call. Items may differ in every shape and type.
typedef struct croplet_glimpse_item {
  croplet_glimpse_input input;
  croplet_glimpse_request request;
  croplet_glimpse_output output;
  // Set by the call:
  croplet_status status;
  char message[CROPLET_MESSAGE_SIZE];
} croplet_glimpse_item;

// Runs the items on the context's threads. One that fails does not stop the others, and the call returns the status of
// the first that failed. With a seed, a batch of single images gets the same noise as one call on all those images.
CROPLET_API croplet_status croplet_extract_glimpse_batch(croplet_context *ctx, croplet_glimpse_item *items,
                                                         size_t count, const croplet_glimpse_attrs *attrs);
CROPLET_API croplet_status croplet_extract_glimpse_v2_batch(croplet_context *ctx, croplet_glimpse_item *items,
                                                            size_t count, const croplet_glimpse_attrs *attrs);

// A JPEG file to take glimpses of. The call uses `opened` if that is not NULL, and otherwise `bytes` and `size`.
typedef struct croplet_glimpse_jpeg {
  const void *bytes;
  size_t size;
  const croplet_opened_jpeg *opened;
  const croplet_jpeg_attrs *attrs;  // how to decode it; offsets refer to the image that these give
  // NULL, or an array with an element for each offset. The call sets each to the number of leading rows that depend on
  // no missing or detectably damaged data, in every scale. That is every row, unless an attribute let a cut or damaged
  // file through.
  int32_t *exact_rows;
} croplet_glimpse_jpeg;

// As croplet_glimpse_output_shape, from the file's headers.
CROPLET_API croplet_status croplet_glimpse_from_jpeg_output_shape(croplet_context *ctx,
                                                                  const croplet_glimpse_jpeg *jpeg,
                                                                  const croplet_glimpse_request *request,
                                                                  const croplet_glimpse_attrs *attrs,
                                                                  croplet_glimpse_shape *shape);

// As croplet_glimpse_output_size, from the file's headers. It also gives the output's channels.
CROPLET_API croplet_status croplet_glimpse_from_jpeg_output_size(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                                 const croplet_glimpse_request *request,
                                                                 int32_t *channels, size_t *bytes);

// Takes a uint8 glimpse of the file's image at each offset. Only what the glimpses cover is decoded, unless one needs
// uniform or Gaussian padding, which is drawn from the statistics of the whole image. After a failure the output is
// unspecified.
CROPLET_API croplet_status croplet_extract_glimpse_from_jpeg(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                             const croplet_glimpse_request *request,
                                                             const croplet_glimpse_attrs *attrs,
                                                             const croplet_glimpse_output *output);
CROPLET_API croplet_status croplet_extract_glimpse_v2_from_jpeg(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                                const croplet_glimpse_request *request,
                                                                const croplet_glimpse_attrs *attrs,
                                                                const croplet_glimpse_output *output);

#ifdef __cplusplus
}
#endif

#endif
