// base^-beta, to a few parts in ten million, for a base between a plan's least and greatest.
#ifndef CROPLET_LRN_POWER_H
#define CROPLET_LRN_POWER_H

#include "simd/float.h"

// An estimate r of base^-beta, where base * r^(1 / beta) = 1 - error, is short by the factor (1 - error)^-beta.
CROPLET_INLINE vf32 refine(vf32 estimate, vf32 error, float beta) {
  vf32 series = vec_mul_add(error, vec_splat_f32(beta * (beta + 1) / 2), vec_splat_f32(beta));
  return vec_mul_add(estimate * error, series, estimate);
}

// TensorFlow's default.
CROPLET_INLINE vf32 power_half(vf32 base) {
  vf32 r = vec_rsqrt_estimate(base);
  return refine(r, vec_mul_add(-base, r * r, vec_splat_f32(1)), 0.5F);
}

// Caffe's default, and AlexNet's.
CROPLET_INLINE vf32 power_three_quarters(vf32 base) {
  vf32 half = vec_rsqrt_estimate(base), quarter = half * vec_rsqrt_estimate(half), squared = quarter * quarter;
  return refine(squared * quarter, vec_mul_add(-base, squared * squared, vec_splat_f32(1)), 0.75F);
}

CROPLET_INLINE vf32 polynomial(vf32 t, const float *coefficients, int count) {
  vf32 sum = vec_splat_f32(coefficients[count - 1]);
  CROPLET_UNROLL
  for (int i = count - 2; i >= 0; i--) sum = vec_mul_add(sum, t, vec_splat_f32(coefficients[i]));
  return sum;
}

// 2^(-beta * log2(base)). The coefficients are minimax fits.
CROPLET_INLINE vf32 power_any(vf32 base, float beta) {
  static const float log2_over_t[] = {1.44269477F,  -0.721357151F, 0.480939455F, -0.360087133F,
                                      0.286707136F, -0.250069703F, 0.236893091F, -0.145745793F};
  static const float exp2[] = {1, 0.693146978F, 0.24022242F, 0.0555073377F, 0.0096715204F, 0.00132647461F};
  vf32 exponent, t = vec_split_exponent(base, &exponent);
  // The exponent times beta's leading bits is exact, so that a large product costs its fraction no precision.
  vf32 power = vec_splat_f32(-beta), leading = (vf32)((vu32)power & 0xFFFFF000);
  vf32 large = exponent * leading;
  vf32 small =
      vec_mul_add(power * t, polynomial(t, log2_over_t, CROPLET_COUNT(log2_over_t)), exponent * (power - leading));
  const float rounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  vf32 whole = (large + small) + rounder, fraction = (large - (whole - rounder)) + small;
  return (vf32)((vu32)polynomial(fraction, exp2, CROPLET_COUNT(exp2)) + ((vu32)whole << 23));
}

#endif
