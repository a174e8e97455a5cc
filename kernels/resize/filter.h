// Which source pixels each output pixel draws on along one axis, and with what weights.
#ifndef CROPLET_RESIZE_FILTER_H
#define CROPLET_RESIZE_FILTER_H

#include <croplet/resize.h>

// `extent` pixels become `output` pixels. The source holds them as `stored` pixels, each of which stands for `factor`,
// after `offset` others. Unless auto_ratio has reduced it, the factor is 1 and the offset 0.
typedef struct {
  int32_t extent, output;
  int32_t stored, factor, offset;
} croplet_resize_axis;

static inline croplet_resize_axis croplet_plain_axis(int32_t extent, int32_t output) {
  return (croplet_resize_axis){.extent = extent, .output = output, .stored = extent, .factor = 1};
}

// Neither end of the run moves back from one output pixel to the next.
typedef struct {
  int32_t first, count;
} croplet_taps;

typedef struct {
  int32_t length, max_taps;
  croplet_taps *taps;  // one for each output pixel
  float *weights;      // max_taps for each output pixel; those in use sum to 1
} croplet_filter;

// A filter with its sizes, for which the caller then provides the two arrays.
croplet_filter croplet_size_filter(croplet_resize_axis axis, const croplet_resize_attrs *attrs);

void croplet_fill_filter(croplet_filter *filter, croplet_resize_axis axis, const croplet_resize_attrs *attrs);

// Lists the source rows that some output row draws on, and makes the taps count along that list. Returns its length.
int32_t croplet_list_needed_rows(croplet_taps *taps, int32_t length, int32_t *rows);

// Sums in floats start from this tap's value and add weighted differences from it. Flat areas then stay exactly flat,
// rounding never leaves 0..255, and two taps give TensorFlow's formula.
static inline int32_t croplet_middle_tap(int32_t count) { return (count - 1) / 2; }

#endif
