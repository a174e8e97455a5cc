// The vertical pass: rows of floats are blended, normalised, and stored in the output's type and layout.
#ifndef CROPLET_RESIZE_DOWN_H
#define CROPLET_RESIZE_DOWN_H

#include <croplet/tensor.h>

#include "core/isa.h"

// Rows are read in whole groups of three vectors, after which a pattern of three channels repeats.
enum { CROPLET_DOWN_GROUP_FLOATS = 3 * 16 };

typedef struct {
  size_t samples;      // in a row
  size_t plane_bytes;  // if not 0, the row's three channels go to planes this far apart
  croplet_dtype dtype;
  float gains[CROPLET_DOWN_GROUP_FLOATS], biases[CROPLET_DOWN_GROUP_FLOATS];  // of a row's first samples
} croplet_down;

// `rows` are aligned for vectors, and there are `count` of them and of `weights`.
typedef void croplet_filter_down(const croplet_down *down, float *const *rows, const float *weights, int32_t count,
                                 uint8_t *output);
CROPLET_PER_ISA(croplet_filter_down, croplet_down_row);

#endif
