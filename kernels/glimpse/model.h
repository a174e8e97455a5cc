// Building a croplet_noise_model from an image's statistics.
#ifndef CROPLET_GLIMPSE_MODEL_H
#define CROPLET_GLIMPSE_MODEL_H

#include <math.h>

#include "glimpse/glimpse.h"
#include "simd/float.h"

// The least and greatest values, leaving NaN out.
typedef struct {
  float low, high;
} range;

#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

CROPLET_INLINE void include_in(range *r, float low, float high) {
  r->low = CROPLET_MIN(low, r->low);
  r->high = CROPLET_MAX(high, r->high);
}

// A model has four tables. Each runs on for a vector, so that one can be loaded from any place in the period.
_Static_assert((int)VEC_F32 <= CROPLET_MAX_VECTOR_FLOATS, "a vector fits in the end of a table");
CROPLET_INLINE size_t model_floats(size_t period) { return 4 * (period + CROPLET_MAX_VECTOR_FLOATS); }

CROPLET_INLINE croplet_noise_model model_at(float *tables, croplet_noise kind, size_t period) {
  size_t length = period + CROPLET_MAX_VECTOR_FLOATS;
  return (croplet_noise_model){kind, period, tables, tables + length, tables + 2 * length, tables + 3 * length};
}

CROPLET_INLINE void set_entry(float *table, size_t period, size_t channel, float value) {
  if (period == 1)
    vec_store_f32(table, vec_splat_f32(value));
  else
    for (size_t i = channel; i < period + VEC_F32; i += period) table[i] = value;
}

CROPLET_INLINE void set_channel(const croplet_noise_model *model, size_t channel, double centre, double scale, range r,
                                size_t element_size) {
  if (element_size == 1) {
    if (r.low > r.high) centre = scale = r.low = r.high = 0;
    centre += 0.5;  // bytes are rounded down
  } else if (!isfinite(centre)) {
    if (isnan(centre)) centre = NAN;  // CPUs differ in the NaN that they make
    scale = 0;
  }
  set_entry(model->centre, model->period, channel, (float)centre);
  set_entry(model->scale, model->period, channel, (float)scale);
  // Whether -0 or 0 won depends on the vector width, and adding 0 makes both 0.
  set_entry(model->low, model->period, channel, r.low + 0.0F);
  set_entry(model->high, model->period, channel, r.high + 0.0F);
}

#endif
