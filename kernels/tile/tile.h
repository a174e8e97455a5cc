// Tiling is a broadcast: an axis of extent e that is repeated m times is two axes, one of m steps that all read the
// same input, and within it one of e steps that move through it.
#ifndef CROPLET_TILE_TILE_H
#define CROPLET_TILE_TILE_H

#include <croplet/tile.h>

#include "core/context.h"

// A checked input, what to do with it and what that gives.
typedef struct {
  int64_t multiples[CROPLET_TILE_MAX_RANK], output_shape[CROPLET_TILE_MAX_RANK];
  size_t input_bytes, output_bytes;
} croplet_tiling;

// Begin a public call of either form.
croplet_status croplet_tiling_from_attrs(croplet_context *ctx, const croplet_tile_input *input,
                                         const croplet_tile_attrs *attrs, croplet_tiling *tiling);
croplet_status croplet_tiling_from_multiples(croplet_context *ctx, const croplet_tile_input *input,
                                             const int64_t *multiples, size_t count, croplet_tiling *tiling);

typedef struct {
  size_t count;
  size_t input_step, output_step;  // in bytes; the first is 0 on an axis that repeats
} croplet_tile_axis;

// Axes that repeat alternate with axes that move, outermost first, and the last moves over single bytes. All others
// have two steps or more, so no output has more of them than a size has bits.
typedef struct {
  croplet_tile_axis axes[64];
  size_t rank;
  const uint8_t *input_end;
  size_t output_bytes;
} croplet_tile_plan;

// Writes `count` steps of one axis, with everything inside them.
typedef void croplet_repeat_fn(const croplet_tile_plan *plan, size_t axis, size_t count, const uint8_t *from,
                               uint8_t *to);
CROPLET_PER_ISA(croplet_repeat_fn, croplet_repeat);

#endif
