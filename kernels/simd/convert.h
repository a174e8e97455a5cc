// The part of the vector layer that changes the type or the order of samples.
//
//   vec_load_cells(p, offsets)    cell i is the 16 bytes at p + offsets[i]
//   vec_pick_bytes(v, picks)      each int16 element takes, unsigned, the byte VEC_PICK(i) of its own cell of v
//   vec_deinterleave3_f32(v)      turns three vectors of a, b, c, a, b, c... into one of a, one of b and one of c
//   vec_store_as_u8(p, v)         VEC_I32 floats as bytes: nearest, ties to even, clamped; NaN becomes 0
//   vec_store_as_f16(p, v)        VEC_I32 floats as IEEE half precision: nearest, ties to even
//   vec_store_as_bf16(p, v)       VEC_I32 floats as bfloat16: nearest, ties to even
//   vec_store_as_i8(p, v, zero)   VEC_I32 floats as int8: nearest, ties to even, plus `zero`, clamped; NaN becomes -128
//   vec_gather_cells(ps, n, at)   cell i is the 16 bytes at ps[i * n] + at
//   vec_pair_bytes(a, i, b, j)    each 32-bit element holds byte i of a's element and byte j of b's, as two int16
//   vec_pack_u8_in_order(a, b)    narrows with saturation: all of a's values, then all of b's
//   vec_settled(v)                v, which the compiler must have in a register by this point. It costs no instruction,
//                                 and stops a long sum from being reordered until its terms no longer fit in registers
#ifndef CROPLET_SIMD_CONVERT_H
#define CROPLET_SIMD_CONVERT_H

#include "simd/vec.h"

// The high byte is one that shuffles turn into zero.
#define VEC_PICK(index) (0x8000 | (index))

#if defined(CROPLET_TARGET_AVX512) || defined(CROPLET_TARGET_AVX2)
#include "simd/convert_x86.h"
#elif defined(CROPLET_TARGET_NEON)
#include "simd/convert_neon.h"
#else
#include "simd/convert_portable.h"
#endif

CROPLET_INLINE void vec_store_as_bf16(void *to, vf32 v) {
  typedef uint16_t halves __attribute__((vector_size(VEC_BYTES / 2)));
  const vu32 bits = (vu32)v, is_nan = (vu32)(((vi32)v & INT32_MAX) > 0x7F800000);
  // Rounding could carry a NaN into an infinity, so it is only made quiet.
  const vu32 rounded = (bits + ((0x7FFF + (bits >> 16 & 1)) & ~is_nan)) | (is_nan & 0x400000);
  const halves narrow = __builtin_convertvector(rounded >> 16, halves);
  memcpy(to, &narrow, sizeof narrow);
}

// Adding and subtracting 1.5 * 2^23 rounds to a whole number. An odd `zero` would move the ties if it came first.
CROPLET_INLINE void vec_store_as_i8(void *to, vf32 v, int32_t zero) {
  uint8_t bytes[VEC_I32];
  vec_store_as_u8(bytes, v + 0x1.8p23F - 0x1.8p23F + (float)(zero + 128));
  for (int i = 0; i < VEC_I32; i++) bytes[i] ^= 0x80;
  memcpy(to, bytes, sizeof bytes);
}

#if VEC_BYTES == 16
CROPLET_INLINE vu8 vec_gather_cells(const uint8_t *const *from, __attribute__((unused)) size_t stride, size_t place) {
  return vec_load(from[0] + place);
}

CROPLET_INLINE vu8 vec_pack_u8_in_order(vi16 a, vi16 b) { return vec_pack_u8(a, b); }
#endif

#endif
