// Random numbers that depend only on a key and their place in its stream. Every step is exact or correctly rounded and
// none is fused, which gives the same bits on every instruction set.
#ifndef CROPLET_GLIMPSE_RANDOM_H
#define CROPLET_GLIMPSE_RANDOM_H

#include "simd/float.h"

enum { RANDOM_AT_ONCE = 256 };
_Static_assert(RANDOM_AT_ONCE % VEC_F32 == 0, "rounding a count up stays within RANDOM_AT_ONCE");

// These write `count` numbers, rounded up to whole vectors. `count` is at most RANDOM_AT_ONCE.

// From place `first` on: odd multiples of 2^-23 between -1 and 1. The hash is Chris Wellons's lowbias32 (public
// domain), with half of the key added midway so that no key's stream is a shift of another's.
CROPLET_INLINE void draw_uniform(uint64_t key, size_t first, size_t count, float *numbers) {
  const uint32_t golden = 0x9E3779B9;
  vu32 counter = ((vu32)vec_element_numbers() + (uint32_t)first) * golden + (uint32_t)key;
  for (size_t i = 0; i < count; i += VEC_F32, counter += VEC_F32 * golden) {
    vu32 x = (counter ^ counter >> 16) * 0x7FEB352D + (uint32_t)(key >> 32);
    x = (x ^ x >> 15) * 0x846CA68B;
    vec_store_f32(numbers + i, __builtin_convertvector((vi32)x >> 8 | 1, vf32) * 0x1p-23F);
  }
}

// Turns each u into the standard Gaussian's quantile at (1 + u) / 2, to one part in a thousand. That quantile divided
// by u is nearly a polynomial in s, the square root of 4 - log2(1 - u^2). The first loop finds s^2, with another
// polynomial for the logarithm, and the second the quantile. Both polynomials are minimax fits. As one loop, each round
// would be too long a chain for the CPU to start on the next meanwhile.
CROPLET_INLINE void make_gaussian(size_t count, float *numbers) {
  _Alignas(VEC_BYTES) float squares[RANDOM_AT_ONCE];
  for (size_t i = 0; i < count; i += VEC_F32) {
    vf32 u = vec_load_f32(numbers + i), exponent, t = vec_split_exponent((1 - u) * (1 + u), &exponent);
    vf32 fraction = t * ((1.44176023F - 0.724904751F * t) + (t * t) * (0.517518074F - 0.329635487F * t));
    vec_store_f32(squares + i, (4 - exponent) - fraction);
  }
  for (size_t i = 0; i < count; i += VEC_F32) {
    vf32 ss = vec_load_f32(squares + i);
    vf32 even = 2.89678149F + ss * (1.91186265F + 0.0199021556F * ss),
         odd = vec_sqrt(ss) * (3.51162667F + 0.323280076F * ss);
    vec_store_f32(numbers + i, vec_load_f32(numbers + i) * (even - odd));
  }
}

#endif
