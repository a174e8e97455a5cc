// LRN in doubles, one element at a time.
#include <math.h>

#include "lrn/lrn.h"

// The first element of i's window, and the one after its last.
static croplet_lrn_span window_of(const croplet_lrn_axis *axis, size_t i) {
  size_t place = i % axis->period / axis->stride, after = axis->period / axis->stride - 1 - place;
  return (croplet_lrn_span){i - CROPLET_MIN(axis->radius, place) * axis->stride,
                            i + CROPLET_MIN(axis->radius, after) * axis->stride + 1};
}

static double sum_first_axis(const croplet_lrn_plan *plan, size_t i) {
  croplet_lrn_span window = window_of(&plan->first, i);
  double sum = 0;
  for (size_t j = window.begin; j < window.end; j += plan->first.stride) sum += (double)plan->x[j] * plan->x[j];
  return sum;
}

static double sum_second_axis(const croplet_lrn_plan *plan, size_t i, const double *sums, size_t sums_begin) {
  croplet_lrn_span window = window_of(&plan->second, i);
  double sum = 0;
  for (size_t j = window.begin; j < window.end; j += plan->second.stride) sum += sums[j - sums_begin];
  return sum;
}

void croplet_normalize_exactly(const croplet_lrn_plan *plan, croplet_lrn_span span, double *sums) {
  croplet_lrn_span reach = croplet_lrn_reach(plan, span);
  if (plan->two_axes)
    for (size_t i = reach.begin; i < reach.end; i++) sums[i - reach.begin] = sum_first_axis(plan, i);
  for (size_t i = span.begin; i < span.end; i++) {
    if (!isnan(plan->y[i])) continue;
    double sum = plan->two_axes ? sum_second_axis(plan, i, sums, reach.begin) : sum_first_axis(plan, i);
    plan->y[i] = (float)(plan->x[i] * pow(plan->bias + plan->scale * sum, -(double)plan->beta));
  }
}
