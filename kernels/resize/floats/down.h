// The vertical pass: rows of floats are blended, normalised, and stored in the output's type and layout.
#ifndef CROPLET_RESIZE_FLOATS_DOWN_H
#define CROPLET_RESIZE_FLOATS_DOWN_H

#include "core/isa.h"
#include "resize/axes.h"
#include "resize/encoding.h"

// Rows are read in whole groups of three vectors, after which a pattern of three channels repeats.
enum { CROPLET_DOWN_GROUP_FLOATS = 3 * 16 };

typedef struct {
  size_t samples;             // in a run
  bool to_planes;             // The run's three channels go to separate planes.
  croplet_encoding encoding;  // The gains and biases stand in for its normalisation.
  float gains[CROPLET_DOWN_GROUP_FLOATS], biases[CROPLET_DOWN_GROUP_FLOATS];  // of a run's first samples
} croplet_down;

// The runs of floats that one output row blends. Each lies `start` bytes into its row, and is aligned for vectors.
typedef struct {
  const uint8_t *const *rows;
  const float *weights;
  int32_t count;
  size_t start;
} croplet_blend;

typedef void croplet_filter_down(const croplet_down *down, const croplet_blend *taps, croplet_output_row output);
CROPLET_PER_ISA(croplet_filter_down, croplet_down_row);

#endif
