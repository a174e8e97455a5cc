// The vertical pass: rows of floats are blended, normalised, and stored in the output's type and layout.
#ifndef CROPLET_RESIZE_FLOATS_DOWN_H
#define CROPLET_RESIZE_FLOATS_DOWN_H

#include "core/common.h"
#include "core/isa.h"
#include "resize/axes.h"
#include "resize/encoding.h"

// Rows are read in whole groups of three vectors, after which a pattern of three channels repeats.
enum { CROPLET_DOWN_GROUP_FLOATS = 3 * 16 };

typedef struct {
  // These are for a run's first samples.
  _Alignas(CROPLET_ALIGNMENT) float gains[CROPLET_DOWN_GROUP_FLOATS];
  float biases[CROPLET_DOWN_GROUP_FLOATS];
  size_t samples;             // in a run
  bool to_planes;             // The run's three channels go to separate planes.
  croplet_encoding encoding;  // The gains and biases stand in for its normalisation.
} croplet_down;

// The runs of floats that one output row blends. Each lies `start` bytes into its row, and is aligned for vectors.
typedef struct {
  const uint8_t *const *rows;
  const float *weights;
  int32_t count;
  size_t start;
} croplet_blend;

typedef void croplet_filter_down(const croplet_down *down, const croplet_blend *taps, uint8_t *output,
                                 size_t plane_bytes);

typedef struct {
  croplet_filter_down *by_dtype[CROPLET_INT8 + 1];
} croplet_down_kernel;

CROPLET_PER_ISA(const croplet_down_kernel, croplet_float_down_pass);

#endif
