// vec.h on AVX2 and AVX-512.
#ifndef CROPLET_SIMD_VEC_X86_H
#define CROPLET_SIMD_VEC_X86_H

#include <immintrin.h>

#include "simd/bit_places.h"

#if VEC_BYTES == 64
typedef __m512i vec_native;
#define VEC_X86(operation) _mm512_##operation
#else
typedef __m256i vec_native;
#define VEC_X86(operation) _mm256_##operation
#endif
#define VEC_X86_BINARY(operation, a, b) VEC_X86(operation)((vec_native)(a), (vec_native)(b))

CROPLET_INLINE vu8 vec_zip_lo8(vu8 a, vu8 b) { return (vu8)VEC_X86_BINARY(unpacklo_epi8, a, b); }
CROPLET_INLINE vu8 vec_zip_hi8(vu8 a, vu8 b) { return (vu8)VEC_X86_BINARY(unpackhi_epi8, a, b); }
CROPLET_INLINE vi16 vec_zip_lo16(vi16 a, vi16 b) { return (vi16)VEC_X86_BINARY(unpacklo_epi16, a, b); }
CROPLET_INLINE vi16 vec_zip_hi16(vi16 a, vi16 b) { return (vi16)VEC_X86_BINARY(unpackhi_epi16, a, b); }
CROPLET_INLINE vi32 vec_zip_lo32(vi32 a, vi32 b) { return (vi32)VEC_X86_BINARY(unpacklo_epi32, a, b); }
CROPLET_INLINE vi32 vec_zip_hi32(vi32 a, vi32 b) { return (vi32)VEC_X86_BINARY(unpackhi_epi32, a, b); }

CROPLET_INLINE vi16 vec_pack_i16(vi32 a, vi32 b) { return (vi16)VEC_X86_BINARY(packs_epi32, a, b); }
CROPLET_INLINE vi8 vec_pack_i8(vi16 a, vi16 b) { return (vi8)VEC_X86_BINARY(packs_epi16, a, b); }
CROPLET_INLINE vu8 vec_pack_u8(vi16 a, vi16 b) { return (vu8)VEC_X86_BINARY(packus_epi16, a, b); }

CROPLET_INLINE vi16 vec_mulhi(vi16 a, vi16 b) { return (vi16)VEC_X86_BINARY(mulhi_epi16, a, b); }
CROPLET_INLINE vi16 vec_mulhrs(vi16 a, vi16 b) { return (vi16)VEC_X86_BINARY(mulhrs_epi16, a, b); }
CROPLET_INLINE vi32 vec_dot_i16(vi16 a, vi16 b) { return (vi32)VEC_X86_BINARY(madd_epi16, a, b); }
CROPLET_INLINE vi16 vec_dot_u8(vu8 a, vi8 b) { return (vi16)VEC_X86_BINARY(maddubs_epi16, a, b); }

// Interleaving n bytes of three inputs, with n a power of two: byte i of input s belongs at 3i + s, and those places
// differ modulo n. So one shuffle puts each input's bytes in their columns, and blends deal the columns out.
// 43 is the inverse of 3 modulo 64, and so modulo 16.
#if VEC_BYTES == 64

CROPLET_INLINE vi16 vec_load_widened(const uint8_t *from) {
  return (vi16)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)from));
}

CROPLET_INLINE uint64_t vec_byte_mask(vi8 mask) { return _mm512_movepi8_mask((__m512i)mask); }

CROPLET_INLINE void vec_store_cells(void *to, size_t stride, vu8 v) {
  _mm_storeu_si128(to, _mm512_castsi512_si128((__m512i)v));
  _mm_storeu_si128((void *)((char *)to + stride), _mm512_extracti32x4_epi32((__m512i)v, 1));
  _mm_storeu_si128((void *)((char *)to + 2 * stride), _mm512_extracti32x4_epi32((__m512i)v, 2));
  _mm_storeu_si128((void *)((char *)to + 3 * stride), _mm512_extracti32x4_epi32((__m512i)v, 3));
}

CROPLET_INLINE vu8 vec_load_neighbours(const uint8_t *from) {
  const vu16 elements = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                         16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  return (vu8)VEC_X86_BINARY(permutexvar_epi8, elements * 0x0101 + 0x0100, vec_load(from));
}

// Two rounds of shuffles across the whole vector do what takes three within cells.
CROPLET_INLINE void vec_store_interleaved8(uint8_t *to, const vu8 packs[4]) {
  const vu32 counting = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  // An element of a pack's first input is at 16 * cell + place. The second input is 8 further on, and the next
  // pack 64.
  const vu32 quartets = (counting / 8 * 16 + counting % 8) * 0x01010101 + 0x48084000;
  const vu32 zipped = counting * 0x00010001 + 0x00200000;
  for (uint32_t half = 0; half < 2; half++) {
    __m512i places = (__m512i)(quartets + half * 0x20202020);
    __m512i sources0145 = _mm512_permutex2var_epi8((__m512i)packs[0], places, (__m512i)packs[1]);
    __m512i sources2367 = _mm512_permutex2var_epi8((__m512i)packs[2], places, (__m512i)packs[3]);
    for (uint32_t i = 0; i < 2; i++)
      vec_store(to + (2 * half + i) * VEC_BYTES,
                (vu8)_mm512_permutex2var_epi16(sources0145, (__m512i)(zipped + i * 0x00100010), sources2367));
  }
}

// Compressing straight to memory is microcoded on Zen 4.
CROPLET_INLINE size_t vec_store_if_negative(uint32_t *to, vu32 v, vi32 test) {
  __mmask16 kept = _mm512_movepi32_mask((__m512i)test);
  _mm512_storeu_si512(to, _mm512_mask_compress_epi32((__m512i)v, kept, (__m512i)v));
  return (size_t)__builtin_popcount(kept);
}

CROPLET_INLINE void vec_store_interleaved3(uint8_t *to, vu8 a, vu8 b, vu8 c) {
  const vu8 column = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                      22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43,
                      44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63};
  const __mmask64 second = 0x2492492492492492, third = 0x4924924924924924;
  __m512i spread[3] = {VEC_X86_BINARY(permutexvar_epi8, column * 43, a),
                       VEC_X86_BINARY(permutexvar_epi8, (column - 1) * 43, b),
                       VEC_X86_BINARY(permutexvar_epi8, (column - 2) * 43, c)};
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) {
    __m512i two = _mm512_mask_blend_epi8(second, spread[i], spread[(i + 1) % 3]);
    _mm512_storeu_si512(to + 64 * i, _mm512_mask_blend_epi8(third, two, spread[(i + 2) % 3]));
  }
}

#else

CROPLET_INLINE vi16 vec_load_widened(const uint8_t *from) {
  return (vi16)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from));
}

CROPLET_INLINE uint64_t vec_byte_mask(vi8 mask) { return (uint32_t)_mm256_movemask_epi8((__m256i)mask); }

CROPLET_INLINE void vec_store_cells(void *to, size_t stride, vu8 v) {
  _mm256_storeu2_m128i((void *)((char *)to + stride), to, (__m256i)v);
}

CROPLET_INLINE vu8 vec_load_neighbours(const uint8_t *from) {
  const vu16 elements = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
  __m256i cells = _mm256_loadu2_m128i((const __m128i *)(from + 8), (const __m128i *)from);
  return (vu8)VEC_X86_BINARY(shuffle_epi8, cells, elements * 0x0101 + 0x0100);
}

CROPLET_INLINE size_t vec_store_if_negative(uint32_t *to, vu32 v, vi32 test) {
  unsigned kept = (unsigned)_mm256_movemask_ps((__m256)test);
  vu32 order = vec_splat_u32(croplet_set_bit_places[kept]) >> (vu32){0, 4, 8, 12, 16, 20, 24, 28};
  vec_store(to, (vu8)VEC_X86_BINARY(permutevar8x32_epi32, v, order));
  return (size_t)__builtin_popcount(kept);
}

CROPLET_INLINE void vec_store_interleaved3(uint8_t *to, vu8 a, vu8 b, vu8 c) {
  const vu8 column = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                      0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const __m256i second = (__m256i)(column % 3 == 1), third = (__m256i)(column % 3 == 2);
  __m256i out[3], spread[3] = {VEC_X86_BINARY(shuffle_epi8, a, column * 43 & 15),
                               VEC_X86_BINARY(shuffle_epi8, b, (column - 1) * 43 & 15),
                               VEC_X86_BINARY(shuffle_epi8, c, (column - 2) * 43 & 15)};
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++)
    out[i] = _mm256_blendv_epi8(_mm256_blendv_epi8(spread[i], spread[(i + 1) % 3], second), spread[(i + 2) % 3], third);
  vec_store(to, (vu8)_mm256_inserti128_si256(out[0], _mm256_castsi256_si128(out[1]), 1));
  vec_store(to + 32, (vu8)_mm256_blend_epi32(out[2], out[0], 0xF0));
  vec_store(to + 64, (vu8)_mm256_permute2x128_si256(out[1], out[2], 0x31));
}

#endif

#endif
