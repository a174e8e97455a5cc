// float.h on AVX2 and AVX-512.
#ifndef CROPLET_SIMD_FLOAT_X86_H
#define CROPLET_SIMD_FLOAT_X86_H

CROPLET_INLINE vf32 vec_min_f32(vf32 a, vf32 b) { return VEC_X86(min_ps)(a, b); }
CROPLET_INLINE vf32 vec_max_f32(vf32 a, vf32 b) { return VEC_X86(max_ps)(a, b); }
CROPLET_INLINE vf32 vec_sqrt(vf32 v) { return VEC_X86(sqrt_ps)(v); }
CROPLET_INLINE vf32 vec_mul_add(vf32 a, vf32 b, vf32 c) { return VEC_X86(fmadd_ps)(a, b, c); }

#if VEC_BYTES == 64

CROPLET_INLINE vf32 vec_rsqrt_estimate(vf32 v) { return _mm512_rsqrt14_ps(v); }
CROPLET_INLINE vf64 vec_doubles_lo(vf32 v) { return _mm512_cvtps_pd(_mm512_castps512_ps256(v)); }
CROPLET_INLINE vf64 vec_doubles_hi(vf32 v) { return _mm512_cvtps_pd(_mm512_extractf32x8_ps(v, 1)); }

CROPLET_INLINE vf32 vec_floats_from_bytes(const uint8_t *from) {
  return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from)));
}
CROPLET_INLINE void vec_floats_to_bytes(uint8_t *to, vf32 v) {
  _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8(_mm512_cvttps_epi32(v)));
}

CROPLET_INLINE vf32 vec_floats_from_f16(const void *from) { return _mm512_cvtph_ps(_mm256_loadu_si256(from)); }
CROPLET_INLINE vu32 vec_load_widened_u16(const void *from) {
  return (vu32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(from));
}

CROPLET_INLINE vf32 vec_add_pairs_f32(vf32 a, vf32 b) {
  const vi32 even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  return _mm512_permutex2var_ps(a, (__m512i)even, b) + _mm512_permutex2var_ps(a, (__m512i)(even + 1), b);
}

#else

CROPLET_INLINE vf32 vec_rsqrt_estimate(vf32 v) { return _mm256_rsqrt_ps(v); }
CROPLET_INLINE vf64 vec_doubles_lo(vf32 v) { return _mm256_cvtps_pd(_mm256_castps256_ps128(v)); }
CROPLET_INLINE vf64 vec_doubles_hi(vf32 v) { return _mm256_cvtps_pd(_mm256_extractf128_ps(v, 1)); }

CROPLET_INLINE vf32 vec_floats_from_bytes(const uint8_t *from) {
  return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}
CROPLET_INLINE void vec_floats_to_bytes(uint8_t *to, vf32 v) {
  __m256i whole = _mm256_cvttps_epi32(v);
  __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
  _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(words, words));
}

CROPLET_INLINE vf32 vec_floats_from_f16(const void *from) { return _mm256_cvtph_ps(_mm_loadu_si128(from)); }
CROPLET_INLINE vu32 vec_load_widened_u16(const void *from) {
  return (vu32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

CROPLET_INLINE vf32 vec_add_pairs_f32(vf32 a, vf32 b) {
  vf32 in_cells = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)) + _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
  return (vf32)_mm256_permute4x64_pd((__m256d)in_cells, _MM_SHUFFLE(3, 1, 2, 0));
}

#endif

#endif
