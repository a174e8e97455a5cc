// vec.h in the compiler's own terms, for any little-endian CPU. It is also the definition that the others must match.
#ifndef CROPLET_SIMD_VEC_PORTABLE_H
#define CROPLET_SIMD_VEC_PORTABLE_H

CROPLET_INLINE vu8 vec_zip_lo8(vu8 a, vu8 b) {
  return VEC_SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
CROPLET_INLINE vu8 vec_zip_hi8(vu8 a, vu8 b) {
  return VEC_SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
CROPLET_INLINE vi16 vec_zip_lo16(vi16 a, vi16 b) { return VEC_SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11); }
CROPLET_INLINE vi16 vec_zip_hi16(vi16 a, vi16 b) { return VEC_SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15); }
CROPLET_INLINE vi32 vec_zip_lo32(vi32 a, vi32 b) { return VEC_SHUFFLE(a, b, 0, 4, 1, 5); }
CROPLET_INLINE vi32 vec_zip_hi32(vi32 a, vi32 b) { return VEC_SHUFFLE(a, b, 2, 6, 3, 7); }

CROPLET_INLINE vu8 vec_low_bytes(vi16 a, vi16 b) {
  return VEC_SHUFFLE((vu8)a, (vu8)b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

#ifdef __SSE2__
// Every x86-64 CPU has these, but compilers do not find them in the definitions below.
#include <emmintrin.h>

CROPLET_INLINE vi16 vec_pack_i16(vi32 a, vi32 b) { return (vi16)_mm_packs_epi32((__m128i)a, (__m128i)b); }
CROPLET_INLINE vi8 vec_pack_i8(vi16 a, vi16 b) { return (vi8)_mm_packs_epi16((__m128i)a, (__m128i)b); }
CROPLET_INLINE vu8 vec_pack_u8(vi16 a, vi16 b) { return (vu8)_mm_packus_epi16((__m128i)a, (__m128i)b); }
CROPLET_INLINE vi16 vec_mulhi(vi16 a, vi16 b) { return (vi16)_mm_mulhi_epi16((__m128i)a, (__m128i)b); }
CROPLET_INLINE vi32 vec_dot_i16(vi16 a, vi16 b) { return (vi32)_mm_madd_epi16((__m128i)a, (__m128i)b); }
CROPLET_INLINE uint64_t vec_byte_mask(vi8 mask) { return (unsigned)_mm_movemask_epi8((__m128i)mask); }

#else

CROPLET_INLINE vi32 vec_clamp_i32(vi32 v, int32_t low, int32_t high) {
  vi32 below = v<low, above = v> high;
  return (v & ~(below | above)) | (low & below) | (high & above);
}
CROPLET_INLINE vi16 vec_clamp_i16(vi16 v, int16_t low, int16_t high) {
  vi16 below = v<low, above = v> high;
  return (v & ~(below | above)) | (low & below) | (high & above);
}

CROPLET_INLINE vi16 vec_pack_i16(vi32 a, vi32 b) {
  return VEC_SHUFFLE((vi16)vec_clamp_i32(a, INT16_MIN, INT16_MAX), (vi16)vec_clamp_i32(b, INT16_MIN, INT16_MAX), 0, 2,
                     4, 6, 8, 10, 12, 14);
}
CROPLET_INLINE vi8 vec_pack_i8(vi16 a, vi16 b) {
  return (vi8)vec_low_bytes(vec_clamp_i16(a, -128, 127), vec_clamp_i16(b, -128, 127));
}
CROPLET_INLINE vu8 vec_pack_u8(vi16 a, vi16 b) {
  return vec_low_bytes(vec_clamp_i16(a, 0, 255), vec_clamp_i16(b, 0, 255));
}

// Compilers recognise this loop as their one instruction.
CROPLET_INLINE vi16 vec_mulhi(vi16 a, vi16 b) {
  int16_t x[VEC_I16], y[VEC_I16];
  memcpy(x, &a, sizeof x);
  memcpy(y, &b, sizeof y);
  _Pragma("GCC unroll 1") for (int i = 0; i < VEC_I16; i++) x[i] = (int16_t)(x[i] * y[i] >> 16);
  return (vi16)vec_load(x);
}
CROPLET_INLINE vi32 vec_dot_i16(vi16 a, vi16 b) {
  vu32 low = (vu32)((vu16)a * (vu16)b), high = (vu32)vec_mulhi(a, b);
  return (vi32)((low & 0xFFFF) + (low >> 16) + (high << 16) + (high & 0xFFFF0000));
}

CROPLET_INLINE uint64_t vec_byte_mask(vi8 mask) {
  vu64 bits = (vu64)mask & 0x8040201008040201;
  const uint64_t sum_bytes = 0x0101010101010101;
  return (bits[0] * sum_bytes >> 56) | (bits[1] * sum_bytes >> 56 << 8);
}

#endif

CROPLET_INLINE vi16 vec_mulhrs(vi16 a, vi16 b) {
  vu16 low = (vu16)a * (vu16)b;
  return (vi16)((vu16)vec_mulhi(a, b) * 2 + (((low >> 14) + 1) >> 1));
}
CROPLET_INLINE vi16 vec_dot_u8(vu8 a, vi8 b) {
  vi16 even = (vi16)((vu16)b << 8) >> 8, odd = (vi16)b >> 8;
  return (vi16)((vu16)a & 255) * even + (vi16)((vu16)a >> 8) * odd;
}

CROPLET_INLINE vi16 vec_load_widened(const uint8_t *from) {
  uint64_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  return (vi16)vec_zip_lo8((vu8)(vu64){bytes, 0}, (vu8){0});
}

CROPLET_INLINE void vec_store_interleaved3(uint8_t *to, vu8 a, vu8 b, vu8 c) {
  vi16 ab[2] = {(vi16)vec_zip_lo8(a, b), (vi16)vec_zip_hi8(a, b)};
  vi16 c0[2] = {(vi16)vec_zip_lo8(c, (vu8){0}), (vi16)vec_zip_hi8(c, (vu8){0})};
  CROPLET_UNROLL
  for (int i = 0; i < 4; i++) {
    vu64 padded = (vu64)(i % 2 ? vec_zip_hi16(ab[i / 2], c0[i / 2]) : vec_zip_lo16(ab[i / 2], c0[i / 2]));
    vu64 pairs = (padded & 0xFFFFFF) | (padded >> 32 << 24);
    uint64_t first = pairs[0], second = pairs[1];
    memcpy(to + 12 * i, &first, 8);
    memcpy(to + 12 * i + 6, &second, i < 3 ? 8 : 6);
  }
}

CROPLET_INLINE void vec_store_cells(void *to, __attribute__((unused)) size_t stride, vu8 v) { vec_store(to, v); }

CROPLET_INLINE size_t vec_store_if_negative(uint32_t *to, vu32 v, vi32 test) {
  size_t count = 0;
  CROPLET_UNROLL
  for (int i = 0; i < VEC_I32; i++) {
    to[count] = v[i];
    count += test[i] < 0;
  }
  return count;
}

#endif
