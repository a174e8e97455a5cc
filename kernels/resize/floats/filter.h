// Which source pixels each output pixel draws on along one axis, and with what weights.
#ifndef CROPLET_RESIZE_FLOATS_FILTER_H
#define CROPLET_RESIZE_FLOATS_FILTER_H

#include "resize/axes.h"

typedef struct {
  int32_t length, max_taps;
  croplet_taps *taps;  // one for each output pixel
  float *weights;      // max_taps for each output pixel; those in use sum to 1
} croplet_filter;

// A filter with its sizes, for which the caller then provides the two arrays.
croplet_filter croplet_size_filter(croplet_placed_axis axis, const croplet_resize_attrs *attrs);

void croplet_fill_filter(croplet_filter *filter, croplet_placed_axis axis, const croplet_resize_attrs *attrs);

// Returns the source pixels that a filled filter reaches, and makes its taps count from the first of them.
croplet_taps croplet_trim_filter(croplet_filter *filter);

// Puts the output pixels in the opposite order.
void croplet_reverse_filter(croplet_filter *filter);

// Sums in floats start from this tap's value and add weighted differences from it. Flat areas then stay exactly flat,
// rounding never leaves 0..255, and two taps give TensorFlow's formula.
static inline int32_t croplet_middle_tap(int32_t count) { return (count - 1) / 2; }

#endif
