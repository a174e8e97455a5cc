// The vector layer's floating-point operations. These give the same bits on every instruction set:
//
//   vec_min_f32(a, b), vec_max_f32(a, b)  a < b ? a : b and a > b ? a : b, so b if either is NaN
//   vec_sqrt(v)                           correctly rounded
//   vec_doubles_lo(v), vec_doubles_hi(v)  each half of v, in order
//   vec_floats_from_bytes(p)              VEC_F32 bytes as floats
//   vec_floats_to_bytes(p, v)             the reverse, for v from 0 to 255, rounding down
//   vec_floats_from_f16(p)                VEC_F32 values of IEEE half precision as floats, and likewise for _bf16
//   vec_load_widened_u16(p)               VEC_F32 values of 16 bits as 32 bits
//   vec_add_pairs_f32(a, b)               a[0] + a[1], a[2] + a[3] and so on, and then the same of b
//
// These do not:
//
//   vec_mul_add(a, b, c)                  a * b + c, fused where the CPU can
//   vec_rsqrt_estimate(v)                 1 / sqrt(v) to 11 bits or more, for a positive normal v
#ifndef CROPLET_SIMD_FLOAT_H
#define CROPLET_SIMD_FLOAT_H

#include "simd/vec.h"

enum { VEC_F32 = VEC_BYTES / 4, VEC_F64 = VEC_BYTES / 8 };

typedef double vf64 __attribute__((vector_size(VEC_BYTES)));

CROPLET_INLINE vf32 vec_load_f32(const float *from) { return (vf32)vec_load(from); }
CROPLET_INLINE void vec_store_f32(float *to, vf32 v) { vec_store(to, (vu8)v); }
CROPLET_INLINE vf32 vec_splat_f32(float value) { return value - (vf32){0}; }

#if defined(CROPLET_TARGET_AVX512) || defined(CROPLET_TARGET_AVX2)
#include "simd/float_x86.h"
#elif defined(CROPLET_TARGET_NEON)
#include "simd/float_neon.h"
#else
#include "simd/float_portable.h"
#endif

// A bfloat16 is the upper half of a float.
CROPLET_INLINE vf32 vec_floats_from_bf16(const void *from) { return (vf32)(vec_load_widened_u16(from) << 16); }

// 0, 1, 2 and so on.
CROPLET_INLINE vi32 vec_element_numbers(void) {
  static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return (vi32)vec_load(numbers);
}

// For a positive normal v, sets *exponent and returns t so that v = (1 + t) * 2^exponent, with 1 + t between
// sqrt(1/2) and sqrt(2): the start of a logarithm.
CROPLET_INLINE vf32 vec_split_exponent(vf32 v, vf32 *exponent) {
  const uint32_t root_half_bits = 0x3F3504F3;
  vu32 above = (vu32)v - root_half_bits;
  *exponent = __builtin_convertvector((vi32)above >> 23, vf32);
  return (vf32)((above & 0x7FFFFF) + root_half_bits) - 1;
}

#endif
