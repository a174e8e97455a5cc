// What a resampler holds for TensorFlow's resize, and for any resize of floats.
#ifndef CROPLET_RESIZE_FLOATS_TABLES_H
#define CROPLET_RESIZE_FLOATS_TABLES_H

#include "resize/floats/across.h"
#include "resize/floats/down.h"

typedef struct {
  const croplet_across_bytes_kernel *bytes_kernel;  // NULL for a source of floats
  croplet_filter_down *filter_down;

  // Both passes take each row as one *run* of interleaved channels if they can, and otherwise as a run for each
  // channel.
  size_t runs, run_bytes;  // the second is the distance between the runs that the horizontal pass writes
  bool interleaves;        // The runs are channels, but the output is NHWC.

  croplet_across across;
  uint64_t step_bytes;
  void *steps;
  croplet_filter vertical;
  croplet_down downs[3];  // They differ only if there are three runs.
} croplet_float_tables;

#endif
