// Local response normalisation, as in Caffe. With n = local_size, and zeros outside the tensor:
//
//   across channels   y = x * (k + alpha / n * S)^-beta     S sums x^2 over the n channels around x
//   within a channel  y = x * (1 + alpha / n^2 * S)^-beta   S sums x^2 over the n by n pixels around x
#ifndef CROPLET_LRN_H
#define CROPLET_LRN_H

#include <croplet/attrs.h>
#include <croplet/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_norm_region { CROPLET_ACROSS_CHANNELS = 0, CROPLET_WITHIN_CHANNEL = 1 } croplet_norm_region;

// It changes no result. It is kept so that a Caffe model's parameters can be read and written back unchanged.
typedef enum croplet_lrn_engine {
  CROPLET_ENGINE_DEFAULT = 0,
  CROPLET_ENGINE_CAFFE = 1,
  CROPLET_ENGINE_CUDNN = 2
} croplet_lrn_engine;

// Caffe's LRNParameter. Start from croplet_lrn_defaults(). Wherever a call takes attrs, NULL means the defaults.
typedef struct croplet_lrn_attrs {
  uint32_t struct_size;
  int32_t local_size;   // positive and odd; 5 by default
  float alpha;          // finite, like beta and k; 1 by default
  float beta;           // 0.75 by default
  float k;              // 1 by default
  int32_t norm_region;  // a croplet_norm_region; across channels by default
  int32_t engine;       // a croplet_lrn_engine
  int32_t layout;       // a croplet_layout; CROPLET_NCHW by default
} croplet_lrn_attrs;

// Writes the defaults into the first `size` bytes of `attrs`. For bindings; C callers use croplet_lrn_defaults().
CROPLET_API void croplet_lrn_attrs_init(croplet_lrn_attrs *attrs, size_t size);

static inline croplet_lrn_attrs croplet_lrn_defaults(void) {
  croplet_lrn_attrs attrs;
  croplet_lrn_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_lrn_with_local_size, croplet_lrn_attrs, int32_t, local_size)
CROPLET_SETTER(croplet_lrn_with_alpha, croplet_lrn_attrs, float, alpha)
CROPLET_SETTER(croplet_lrn_with_beta, croplet_lrn_attrs, float, beta)
CROPLET_SETTER(croplet_lrn_with_k, croplet_lrn_attrs, float, k)
CROPLET_SETTER(croplet_lrn_with_norm_region, croplet_lrn_attrs, croplet_norm_region, norm_region)
CROPLET_SETTER(croplet_lrn_with_engine, croplet_lrn_attrs, croplet_lrn_engine, engine)
CROPLET_SETTER(croplet_lrn_with_layout, croplet_lrn_attrs, croplet_layout, layout)

// Reads Caffe's names: "ACROSS_CHANNELS" or "WITHIN_CHANNEL"; "DEFAULT", "CAFFE" or "CUDNN". `ctx` only receives the
// message, and may be NULL.
CROPLET_API croplet_status croplet_parse_norm_region(croplet_context *ctx, const char *name,
                                                     croplet_norm_region *region);
CROPLET_API croplet_status croplet_parse_lrn_engine(croplet_context *ctx, const char *name, croplet_lrn_engine *engine);

// Converts the attributes of TensorFlow's LRN, whose defaults there are 5, 1, 1 and 0.5, into *attrs, which must come
// from croplet_lrn_defaults(). TensorFlow works on NHWC, across channels, and does not divide alpha by local_size.
CROPLET_API croplet_status croplet_lrn_attrs_from_tensorflow(croplet_context *ctx, int64_t depth_radius, float bias,
                                                             float alpha, float beta, croplet_lrn_attrs *attrs);

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_lrn_attrs(croplet_context *ctx, const croplet_lrn_attrs *attrs);

// A packed float32 tensor of rank 4. Any extent may be 0.
typedef struct croplet_lrn_input {
  const float *data;     // may be NULL if there are no elements
  size_t size;           // the bytes that may be read
  const int64_t *shape;  // in the order of attrs.layout
  size_t rank;
} croplet_lrn_input;

// `output` has the input's shape, holds `capacity` bytes and does not overlap the input. The relative error is at most
// 1e-5. Every window is summed afresh, so a huge value affects only the windows that hold it.
CROPLET_API croplet_status croplet_lrn(croplet_context *ctx, const croplet_lrn_input *input,
                                       const croplet_lrn_attrs *attrs, float *output, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
