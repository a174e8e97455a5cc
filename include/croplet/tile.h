// Tile: repeats whole extents of a tensor (abcabc, not aabbcc), along one axis as in Caffe or along all as in
// TensorFlow.
#ifndef CROPLET_TILE_H
#define CROPLET_TILE_H

#include <croplet/attrs.h>
#include <croplet/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CROPLET_TILE_MAX_RANK 64

// Caffe's TileParameter. Start from croplet_tile_defaults() and set `tiles`.
typedef struct croplet_tile_attrs {
  uint32_t struct_size;
  int32_t axis;    // 1 by default; negative ones count from the end
  int32_t tiles;   // at least 1. It has no default, and starts as 0
  int32_t layout;  // a croplet_layout. With CROPLET_NCHW (default), any rank is allowed and `axis` indexes the shape.
                   // CROPLET_NHWC needs rank 4, and `axis` keeps Caffe's meaning: 1 is the channels
} croplet_tile_attrs;

// Writes the defaults into the first `size` bytes of `attrs`. For bindings; C callers use croplet_tile_defaults().
CROPLET_API void croplet_tile_attrs_init(croplet_tile_attrs *attrs, size_t size);

static inline croplet_tile_attrs croplet_tile_defaults(void) {
  croplet_tile_attrs attrs;
  croplet_tile_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_tile_with_axis, croplet_tile_attrs, int32_t, axis)
CROPLET_SETTER(croplet_tile_with_tiles, croplet_tile_attrs, int32_t, tiles)
CROPLET_SETTER(croplet_tile_with_layout, croplet_tile_attrs, croplet_layout, layout)

// Checks attrs as every call that takes them does.
CROPLET_API croplet_status croplet_check_tile_attrs(croplet_context *ctx, const croplet_tile_attrs *attrs);

// A packed row-major tensor of any type. Any extent may be 0, and rank 0 is a scalar.
typedef struct croplet_tile_input {
  const void *data;     // needs no alignment; may be NULL if there are no elements
  size_t size;          // the bytes that may be read
  size_t element_size;  // in bytes, at least 1
  const int64_t *shape;
  size_t rank;
} croplet_tile_input;

// These refuse the shapes that a call would refuse, and otherwise give the output's `rank` extents and its size in
// bytes. They read neither `data` nor `size`.
CROPLET_API croplet_status croplet_tile_output_shape(croplet_context *ctx, const croplet_tile_input *input,
                                                     const croplet_tile_attrs *attrs, int64_t *shape, size_t *bytes);
CROPLET_API croplet_status croplet_tile_multiples_output_shape(croplet_context *ctx, const croplet_tile_input *input,
                                                               const int64_t *multiples, size_t count, int64_t *shape,
                                                               size_t *bytes);

// Caffe's Tile. `output` is packed, holds `capacity` bytes and does not overlap the input. A failed call writes
// nothing.
CROPLET_API croplet_status croplet_tile(croplet_context *ctx, const croplet_tile_input *input,
                                        const croplet_tile_attrs *attrs, void *output, size_t capacity);

// TensorFlow's Tile: `count` is the rank, and axis i is repeated multiples[i] times, which may be 0.
CROPLET_API croplet_status croplet_tile_multiples(croplet_context *ctx, const croplet_tile_input *input,
                                                  const int64_t *multiples, size_t count, void *output,
                                                  size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
