// Random numbers that depend only on a key and an element's number, so that any part of a glimpse can be drawn alone.
// Every step is exact or correctly rounded and none is fused, which gives the same bits on every instruction set.
#ifndef CROPLET_GLIMPSE_RANDOM_H
#define CROPLET_GLIMPSE_RANDOM_H

#include "simd/float.h"

// For the VEC_F32 elements from `first` on: odd multiples of 2^-23 between -1 and 1. The hash is Chris Wellons's
// lowbias32 (public domain), with half of the key added midway so that no key's stream is a shift of another's.
CROPLET_INLINE vf32 random_uniform(uint64_t key, size_t first) {
  const uint32_t golden = 0x9E3779B9;
  vu32 x = (vu32)vec_lane_numbers() * golden + ((uint32_t)first * golden + (uint32_t)key);
  x = (x ^ x >> 16) * 0x7FEB352D + (uint32_t)(key >> 32);
  x = (x ^ x >> 15) * 0x846CA68B;
  return __builtin_convertvector((vi32)x >> 8 | 1, vf32) * 0x1p-23F;
}

// The standard Gaussian's quantile at (1 + u) / 2, to one part in a thousand. Divided by u, it is nearly a polynomial
// in the square root of 4 - log2(1 - u^2). Both polynomials are minimax fits.
CROPLET_INLINE vf32 gaussian_from_uniform(vf32 u) {
  vf32 exponent, t = vec_split_exponent((1 - u) * (1 + u), &exponent), tt = t * t;
  vf32 fraction = t * ((1.44176023F - 0.724904751F * t) + tt * (0.517518074F - 0.329635487F * t));
  vf32 ss = (4 - exponent) - fraction, s = vec_sqrt(ss);
  return u * ((2.89678149F + ss * (1.91186265F + 0.0199021556F * ss)) - s * (3.51162667F + 0.323280076F * ss));
}

#endif
