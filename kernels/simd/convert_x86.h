// convert.h on AVX2 and AVX-512.
#ifndef CROPLET_SIMD_CONVERT_X86_H
#define CROPLET_SIMD_CONVERT_X86_H

CROPLET_INLINE vi16 vec_pick_bytes(vu8 v, vu16 picks) { return (vi16)VEC_X86_BINARY(shuffle_epi8, v, picks); }

// NaN passes through the minimum and converts to INT32_MIN, so that only negative values remain to be clamped.
CROPLET_INLINE vec_native vec_round_below_256(vf32 v) {
  return VEC_X86(cvtps_epi32)(VEC_X86(min_ps)(VEC_X86(set1_ps)(255), v));
}

CROPLET_INLINE __m256i vec_load_two_cells(const uint8_t *from, const uint32_t *offsets) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)(from + offsets[0]))),
                                 _mm_loadu_si128((const __m128i *)(from + offsets[1])), 1);
}

#if VEC_BYTES == 64

CROPLET_INLINE vu8 vec_load_cells(const uint8_t *from, const uint32_t *offsets) {
  return (vu8)_mm512_inserti64x4(_mm512_castsi256_si512(vec_load_two_cells(from, offsets)),
                                 vec_load_two_cells(from, offsets + 2), 1);
}

CROPLET_INLINE void vec_deinterleave3_f32(vf32 v[3]) {
  const vi32 every_third = {0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45};
  vf32 first = v[0], second = v[1], third = v[2];
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) {
    __m512i index = (__m512i)(every_third + i);
    __mmask16 in_third = i < 2 ? 0xF800 : 0xFC00;
    v[i] = _mm512_mask_permutexvar_ps(_mm512_permutex2var_ps(first, index, second), in_third, index, third);
  }
}

CROPLET_INLINE void vec_store_as_u8(void *to, vf32 v) {
  _mm_storeu_si128(to, _mm512_cvtepi32_epi8(_mm512_max_epi32(vec_round_below_256(v), _mm512_setzero_si512())));
}

CROPLET_INLINE void vec_store_as_f16(void *to, vf32 v) {
  _mm256_storeu_si256(to, _mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

#else

CROPLET_INLINE vu8 vec_load_cells(const uint8_t *from, const uint32_t *offsets) {
  return (vu8)vec_load_two_cells(from, offsets);
}

CROPLET_INLINE void vec_deinterleave3_f32(vf32 v[3]) {
  // Each cell first gets four whole triples.
  __m256 abca = _mm256_blend_ps(v[0], v[1], 0xF0), bcab = _mm256_permute2f128_ps(v[0], v[2], 0x21),
         cabc = _mm256_blend_ps(v[1], v[2], 0xF0);
  __m256 late_ab = _mm256_shuffle_ps(bcab, cabc, _MM_SHUFFLE(2, 1, 3, 2));
  __m256 early_bc = _mm256_shuffle_ps(abca, bcab, _MM_SHUFFLE(1, 0, 2, 1));
  v[0] = _mm256_shuffle_ps(abca, late_ab, _MM_SHUFFLE(2, 0, 3, 0));
  v[1] = _mm256_shuffle_ps(early_bc, late_ab, _MM_SHUFFLE(3, 1, 2, 0));
  v[2] = _mm256_shuffle_ps(early_bc, cabc, _MM_SHUFFLE(3, 0, 3, 1));
}

CROPLET_INLINE void vec_store_as_u8(void *to, vf32 v) {
  __m256i rounded = vec_round_below_256(v);
  __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(rounded), _mm256_extracti128_si256(rounded, 1));
  int64_t bytes = _mm_cvtsi128_si64(_mm_packus_epi16(words, words));
  memcpy(to, &bytes, sizeof bytes);
}

CROPLET_INLINE void vec_store_as_f16(void *to, vf32 v) {
  _mm_storeu_si128(to, _mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

#endif

CROPLET_INLINE __m256i vec_gather_two_cells(const uint8_t *const *from, size_t stride, size_t place) {
  return _mm256_loadu2_m128i((const __m128i *)(from[stride] + place), (const __m128i *)(from[0] + place));
}

#if VEC_BYTES == 64

CROPLET_INLINE vu8 vec_gather_cells(const uint8_t *const *from, size_t stride, size_t place) {
  return (vu8)_mm512_inserti64x4(_mm512_castsi256_si512(vec_gather_two_cells(from, stride, place)),
                                 vec_gather_two_cells(from + 2 * stride, stride, place), 1);
}

CROPLET_INLINE vu32 vec_pair_bytes(vu32 a, uint32_t a_byte, vu32 b, uint32_t b_byte) {
  const vu32 elements = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const vu32 places = elements * 0x00040004 + (a_byte | (VEC_BYTES + b_byte) << 16);
  return (vu32)_mm512_maskz_permutex2var_epi8(0x5555555555555555, (__m512i)a, (__m512i)places, (__m512i)b);
}

CROPLET_INLINE vu8 vec_pack_u8_in_order(vi16 a, vi16 b) {
  return (vu8)VEC_X86_BINARY(permutexvar_epi64, ((vu64){0, 2, 4, 6, 1, 3, 5, 7}), vec_pack_u8(a, b));
}

#else

CROPLET_INLINE vu8 vec_gather_cells(const uint8_t *const *from, size_t stride, size_t place) {
  return (vu8)vec_gather_two_cells(from, stride, place);
}

// A shuffle gives zero where the top bit of its index is set.
CROPLET_INLINE vu32 vec_pair_bytes(vu32 a, uint32_t a_byte, vu32 b, uint32_t b_byte) {
  const vu32 starts = {0, 4, 8, 12, 0, 4, 8, 12};
  return (vu32)VEC_X86_BINARY(shuffle_epi8, a, (starts + a_byte) | 0x80808000) |
         (vu32)VEC_X86_BINARY(shuffle_epi8, b, (starts + b_byte) << 16 | 0x80008080);
}

CROPLET_INLINE vu8 vec_pack_u8_in_order(vi16 a, vi16 b) {
  return (vu8)_mm256_permute4x64_epi64((__m256i)vec_pack_u8(a, b), _MM_SHUFFLE(3, 1, 2, 0));
}

#endif

CROPLET_INLINE vu32 vec_settled(vu32 v) {
  __asm__ volatile("" : "+v"(v));
  return v;
}

#endif
