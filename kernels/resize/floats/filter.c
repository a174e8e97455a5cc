#include "resize/floats/filter.h"

#include "core/common.h"

// Without SSE4.1, floor and ceil are calls into libm.
static int32_t round_down(double x) { return (int32_t)x - (x < (int32_t)x); }
static int32_t round_up(double x) { return (int32_t)x + (x > (int32_t)x); }

// Stored pixels for each output pixel.
static double step_of(croplet_resize_axis axis) { return (double)axis.extent / axis.output / axis.factor; }

// When enlarging, the antialiasing filter is the bilinear one.
static bool widens(croplet_resize_axis axis, const croplet_resize_attrs *attrs) {
  return attrs->antialias && step_of(axis) > 1;
}

croplet_filter croplet_size_filter(croplet_placed_axis axis, const croplet_resize_attrs *attrs) {
  int32_t taps = widens(axis.resize, attrs) ? round_up(2 * step_of(axis.resize)) + 1 : 2;
  return (croplet_filter){.length = axis.length, .max_taps = taps};
}

// Positions are computed in floats, as TensorFlow does: far into a large image, their rounding shows in the result.
static void fill_bilinear(croplet_filter *filter, croplet_resize_axis axis, int32_t start,
                          const croplet_resize_attrs *attrs) {
  int32_t corners = attrs->align_corners && axis.output > 1, last = axis.stored - 1;
  float scale = (float)(axis.extent - corners) / (float)(axis.output - corners);
  float half = attrs->half_pixel_centers ? 0.5F : 0;
  croplet_taps *taps = filter->taps;
  float *weights = filter->weights;
  for (int32_t i = start, end = start + filter->length; i < end; i++, taps++, weights += 2) {
    float position = ((float)i + half) * scale - half;
    if (axis.factor > 1) position = (position + (float)axis.offset + 0.5F) / (float)axis.factor - 0.5F;
    position = CROPLET_MAX(position, 0);
    int32_t first = CROPLET_MIN((int32_t)position, last);
    float fraction = first < last ? position - (float)first : 0;
    *taps = (croplet_taps){first, fraction > 0 ? 2 : 1};
    weights[0] = 1 - fraction;
    weights[1] = fraction;
  }
}

// For floats: a triangle that reaches one output pixel each way, cut off at the edges and normalised.
static void fill_triangles(croplet_filter *filter, croplet_resize_axis axis, int32_t start) {
  double step = step_of(axis);
  for (int32_t i = 0; i < filter->length; i++) {
    double center = (start + i + 0.5) * step - 0.5, total = 0;
    int32_t first = round_down(center - step) + 1, end = round_up(center + step);
    first = CROPLET_MAX(first, 0);
    int32_t count = CROPLET_MIN(end, axis.stored) - first;
    float *weights = filter->weights + (size_t)i * filter->max_taps;
    for (int32_t k = 0; k < count; k++) total += weights[k] = (float)(step - __builtin_fabs(first + k - center));
    float share = 1 / (float)total;
    for (int32_t k = 0; k < count; k++) weights[k] *= share;
    filter->taps[i] = (croplet_taps){first, count};
  }
}

void croplet_fill_filter(croplet_filter *filter, croplet_placed_axis axis, const croplet_resize_attrs *attrs) {
  if (widens(axis.resize, attrs))
    fill_triangles(filter, axis.resize, axis.first);
  else
    fill_bilinear(filter, axis.resize, axis.first, attrs);
}

croplet_taps croplet_trim_filter(croplet_filter *filter) {
  const int32_t origin = filter->taps->first;
  for (int32_t i = 0; origin && i < filter->length; i++) filter->taps[i].first -= origin;
  const croplet_taps last = filter->taps[filter->length - 1];
  return (croplet_taps){origin, last.first + last.count};
}

void croplet_reverse_filter(croplet_filter *filter) {
  croplet_reverse_pixels(filter->taps, filter->weights, (size_t)filter->length, (size_t)filter->max_taps);
}
