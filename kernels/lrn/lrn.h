// Both regions in both layouts are sums along an axis of the flat tensor: along the channels, or along the rows and
// then along the columns. Vectors of floats do the work, and leave to doubles the elements that floats would get wrong.
#ifndef CROPLET_LRN_LRN_H
#define CROPLET_LRN_LRN_H

#include <croplet/lrn.h>

#include "core/context.h"

// The window of element i holds i + j * stride for j from -radius to radius, as far as they lie in the same period.
typedef struct {
  size_t stride, period, radius;
} croplet_lrn_axis;

// y = x * (bias + scale * S)^-beta, where S sums x^2 along `first` and then, if there are two axes, those sums along
// `second`.
typedef struct {
  const float *x;
  float *y;
  size_t length;
  bool two_axes;
  croplet_lrn_axis first, second;
  double bias, scale;
  float beta;
  float least_base, greatest_base;  // the values of bias + scale * S that floats can take to the power
} croplet_lrn_plan;

// Elements of the flat tensor.
typedef struct {
  size_t begin, end;
} croplet_lrn_span;

// The elements whose sums along the first axis `span` needs.
static inline croplet_lrn_span croplet_lrn_reach(const croplet_lrn_plan *plan, croplet_lrn_span span) {
  size_t margin = plan->second.radius * plan->second.stride;
  return (croplet_lrn_span){span.begin - CROPLET_MIN(margin, span.begin), CROPLET_MIN(span.end + margin, plan->length)};
}

// Writes the span of y, with NaN wherever the base is out of range, and returns whether it never was. With two axes,
// `sums` has room for the span's reach.
typedef bool croplet_normalize_fn(const croplet_lrn_plan *plan, croplet_lrn_span span, float *sums);
CROPLET_PER_ISA(croplet_normalize_fn, croplet_normalize);

// Replaces each NaN in the span of y with the formula's value, computed in doubles.
void croplet_normalize_exactly(const croplet_lrn_plan *plan, croplet_lrn_span span, double *sums);

#endif
