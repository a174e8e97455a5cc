// Resizes of bytes that equal Pillow's, PyTorch's or OpenCV's. A plan holds all that depends on the sizes and the
// attrs. It is only read afterwards, so any number of streams (stream.h) can share it.
#ifndef CROPLET_RESIZE_EXACT_PLAN_H
#define CROPLET_RESIZE_EXACT_PLAN_H

#include "resize/exact/across.h"
#include "resize/exact/down.h"
#include "resize/exact/store.h"
#include "resize/parts.h"

// A window of a source is resized to a size that is never stored, and a window of that is written.
typedef struct {
  croplet_placed_axis vertical, horizontal;
  int32_t channels;
  bool from_planes;  // Each source row has its channels one after another, not interleaved.
  bool flip;         // The written window is mirrored.
} croplet_placement;

typedef struct {
  const croplet_weights_kernel *weights_kernel;
  const croplet_exact_across_kernel *across_kernel;
  croplet_exact_down *down;
  croplet_store_row *store;

  bool down_first;
  croplet_exact_across across;
  croplet_weights vertical;  // Once filled, its taps count along `needed_rows`.
  int32_t *needed_rows;
  croplet_row_format format;

  uint64_t across_workspace_bytes, weights_workspace_bytes;
  void *weights_workspace;
} croplet_exact_plan;

// A plan is made in three steps, so that the caller can hold all its memory to the limit before any table is built.
// The attrs are loaded ones, with `antialias` or a match other than TensorFlow.
void croplet_size_exact_plan(croplet_exact_plan *self, croplet_isa isa, const croplet_placement *placement,
                             const croplet_resize_attrs *attrs);
void croplet_place_exact_plan(croplet_exact_plan *self, croplet_parts *memory);
void croplet_fill_exact_plan(croplet_exact_plan *self);

// The columns of the source window that a filled plan reads.
static inline croplet_taps croplet_needed_columns(const croplet_exact_plan *plan) { return plan->across.weights.reach; }

#endif
