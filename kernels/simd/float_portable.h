// float.h in the compiler's own terms. Compilers recognise these loops as their one instruction.
#ifndef CROPLET_SIMD_FLOAT_PORTABLE_H
#define CROPLET_SIMD_FLOAT_PORTABLE_H

CROPLET_INLINE vf32 vec_min_f32(vf32 a, vf32 b) {
  _Pragma("GCC unroll 1") for (int i = 0; i < VEC_F32; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
  return a;
}
CROPLET_INLINE vf32 vec_max_f32(vf32 a, vf32 b) {
  _Pragma("GCC unroll 1") for (int i = 0; i < VEC_F32; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
  return a;
}
CROPLET_INLINE vf32 vec_sqrt(vf32 v) {
  return (vf32){__builtin_sqrtf(v[0]), __builtin_sqrtf(v[1]), __builtin_sqrtf(v[2]), __builtin_sqrtf(v[3])};
}
CROPLET_INLINE vf32 vec_mul_add(vf32 a, vf32 b, vf32 c) { return a * b + c; }
CROPLET_INLINE vf32 vec_rsqrt_estimate(vf32 v) { return 1 / vec_sqrt(v); }

CROPLET_INLINE vf64 vec_doubles_lo(vf32 v) { return (vf64){v[0], v[1]}; }
CROPLET_INLINE vf64 vec_doubles_hi(vf32 v) { return (vf64){v[2], v[3]}; }

CROPLET_INLINE vf32 vec_floats_from_bytes(const uint8_t *from) {
  uint32_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  vi16 words = (vi16)vec_zip_lo8((vu8)(vu32){bytes}, (vu8){0});
  return __builtin_convertvector((vi32)vec_zip_lo16(words, (vi16){0}), vf32);
}
CROPLET_INLINE void vec_floats_to_bytes(uint8_t *to, vf32 v) {
  vi32 whole = __builtin_convertvector(v, vi32);
  for (int i = 0; i < VEC_F32; i++) to[i] = (uint8_t)whole[i];
}

CROPLET_INLINE vu32 vec_load_widened_u16(const void *from) {
  uint64_t words;
  memcpy(&words, from, sizeof words);
  return (vu32)vec_zip_lo16((vi16)(vu64){words}, (vi16){0});
}

// A half's bits, moved to their places in a float, are its value times 2^-112 unless it is subnormal or not finite.
CROPLET_INLINE vf32 vec_floats_from_f16(const void *from) {
  vu32 halves = vec_load_widened_u16(from);
  vi32 size = (vi32)halves & 0x7FFF, is_subnormal = size < 0x400;
  vi32 normal = ((size << 13) + (112 << 23)) | ((size >= 0x7C00) & 0x7F800000);
  vi32 subnormal = (vi32)(__builtin_convertvector(size, vf32) * 0x1p-24F);
  return (vf32)((vu32)((subnormal & is_subnormal) | (normal & ~is_subnormal)) | halves >> 15 << 31);
}

CROPLET_INLINE vf32 vec_add_pairs_f32(vf32 a, vf32 b) {
  return (vf32)VEC_SHUFFLE((vi32)a, (vi32)b, 0, 2, 4, 6) + (vf32)VEC_SHUFFLE((vi32)a, (vi32)b, 1, 3, 5, 7);
}

#endif
