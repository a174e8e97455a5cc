#include "resize/filter.h"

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

croplet_filter croplet_size_filter(croplet_resize_axis axis, const croplet_resize_attrs *attrs) {
  int32_t taps = widens(axis, attrs) ? round_up(2 * step_of(axis)) + 1 : 2;
  return (croplet_filter){.length = axis.output, .max_taps = taps};
}

// Positions are computed in floats, as TensorFlow does: far into a large image, their rounding shows in the result.
static void fill_bilinear(croplet_filter *filter, croplet_resize_axis axis, const croplet_resize_attrs *attrs) {
  int32_t corners = attrs->align_corners && axis.output > 1, last = axis.stored - 1;
  float scale = (float)(axis.extent - corners) / (float)(axis.output - corners);
  float half = attrs->half_pixel_centers ? 0.5F : 0;
  for (int32_t i = 0; i < axis.output; i++) {
    float position = ((float)i + half) * scale - half;
    if (axis.factor > 1) position = (position + (float)axis.offset + 0.5F) / (float)axis.factor - 0.5F;
    position = CROPLET_MAX(position, 0);
    int32_t first = CROPLET_MIN((int32_t)position, last);
    float fraction = first < last ? position - (float)first : 0;
    filter->taps[i] = (croplet_taps){first, fraction > 0 ? 2 : 1};
    filter->weights[2 * (size_t)i] = 1 - fraction;
    filter->weights[2 * (size_t)i + 1] = fraction;
  }
}

// For floats: a triangle that reaches one output pixel each way, cut off at the edges and normalised.
static void fill_triangles(croplet_filter *filter, croplet_resize_axis axis) {
  double step = step_of(axis);
  for (int32_t i = 0; i < axis.output; i++) {
    double center = (i + 0.5) * step - 0.5, total = 0;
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

void croplet_fill_filter(croplet_filter *filter, croplet_resize_axis axis, const croplet_resize_attrs *attrs) {
  if (widens(axis, attrs))
    fill_triangles(filter, axis);
  else
    fill_bilinear(filter, axis, attrs);
}

int32_t croplet_list_needed_rows(croplet_taps *taps, int32_t length, int32_t *rows) {
  int32_t listed = 0, next_row = 0;
  for (const croplet_taps *end = taps + length; taps < end; taps++) {
    const croplet_taps own = *taps;
    for (next_row = CROPLET_MAX(next_row, own.first); next_row < own.first + own.count; next_row++)
      rows[listed++] = next_row;
    taps->first += listed - next_row;
  }
  return listed;
}
