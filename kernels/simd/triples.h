// The part of the vector layer that turns a row of three interleaved channels into a row of each, and back.
//
//   vec_can_regroup_triples(bytes) whether rows with this many bytes in each plane may be given to the next function
//   vec_regroup_triples(to, from, stride, bytes, size, to_planes)
//                            The planes are `stride` apart, and each element has `size` bytes: 1, 2 or 4. The last two
//                            arguments should be constants. Nothing outside the rows is read or written
#ifndef CROPLET_SIMD_TRIPLES_H
#define CROPLET_SIMD_TRIPLES_H

#include "simd/vec.h"

// A row is regrouped three *pieces* at a time: one of each plane, or three of the interleaved row.
enum { VEC_PIECE = VEC_BYTES == 64 ? 64 : 16 };
typedef uint8_t vec_piece __attribute__((vector_size(VEC_PIECE)));

// Where in the three pieces that were read each byte of result `which` lies. The compiler works these out.
CROPLET_INLINE vec_piece vec_triple_places(size_t which, size_t size, bool to_planes) {
  vec_piece places = {0};
  _Pragma("GCC unroll 64") for (size_t i = 0; i < VEC_PIECE; i++) {
    size_t element = (which * VEC_PIECE + i) / size;
    size_t start = to_planes ? (i / size * 3 + which) * size : element % 3 * VEC_PIECE + element / 3 * size;
    places[i] = (uint8_t)(start + i % size);
  }
  return places;
}

#ifdef CROPLET_TARGET_AVX512

CROPLET_INLINE bool vec_can_regroup_triples(size_t bytes) { return bytes > 0; }

CROPLET_INLINE __m512i vec_look_up3(const __m512i v[3], __m512i places) {
  return _mm512_mask_permutexvar_epi8(_mm512_permutex2var_epi8(v[0], places, v[1]), _mm512_movepi8_mask(places), places,
                                      v[2]);
}

// The bytes of piece `which` that are in use when each plane has `bytes`.
CROPLET_INLINE __mmask64 vec_piece_mask(size_t which, size_t bytes, bool of_planes) {
  size_t used = of_planes ? bytes : 3 * bytes - CROPLET_MIN(which * VEC_PIECE, 3 * bytes);
  return _bzhi_u64(UINT64_MAX, (unsigned)used);
}

CROPLET_INLINE void vec_regroup_pieces(uint8_t *to, const uint8_t *from, ptrdiff_t stride, size_t bytes, size_t size,
                                       bool to_planes) {
  __m512i v[3];
  CROPLET_UNROLL
  for (ptrdiff_t i = 0; i < 3; i++) {
    __mmask64 used = vec_piece_mask((size_t)i, bytes, !to_planes);
    v[i] = !to_planes || used ? _mm512_maskz_loadu_epi8(used, from + i * (to_planes ? VEC_PIECE : stride))
                              : _mm512_setzero_si512();
  }
  CROPLET_UNROLL
  for (ptrdiff_t i = 0; i < 3; i++) {
    __mmask64 used = vec_piece_mask((size_t)i, bytes, to_planes);
    if (to_planes || used)
      _mm512_mask_storeu_epi8(to + i * (to_planes ? stride : VEC_PIECE), used,
                              vec_look_up3(v, (__m512i)vec_triple_places((size_t)i, size, to_planes)));
  }
}

#else

CROPLET_INLINE bool vec_can_regroup_triples(size_t bytes) {
#if defined(CROPLET_TARGET_AVX2) || defined(CROPLET_TARGET_NEON)
  return bytes >= VEC_PIECE;
#else
  return (void)bytes, false;  // without a shuffle of bytes, copying each element is faster
#endif
}

CROPLET_INLINE vec_piece vec_look_up3(const vec_piece v[3], vec_piece places) {
  vec_piece found = {0};
#if defined(CROPLET_TARGET_AVX2)
  CROPLET_UNROLL
  for (uint8_t i = 0; i < 3; i++)  // a shuffle gives zero where the top bit of its index is set
    found |= (vec_piece)_mm_shuffle_epi8((__m128i)v[i], (__m128i)(places | (vec_piece)(places >> 4 != i)));
#elif defined(CROPLET_TARGET_NEON)
  found = vqtbl3q_u8((uint8x16x3_t){{v[0], v[1], v[2]}}, places);
#else
  for (int i = 0; i < VEC_PIECE; i++) found[i] = v[places[i] / VEC_PIECE][places[i] % VEC_PIECE];
#endif
  return found;
}

CROPLET_INLINE void vec_regroup_pieces(uint8_t *to, const uint8_t *from, ptrdiff_t stride, size_t bytes, size_t size,
                                       bool to_planes) {
  assert(bytes == VEC_PIECE);
  vec_piece v[3];
  CROPLET_UNROLL
  for (ptrdiff_t i = 0; i < 3; i++) memcpy(&v[i], from + i * (to_planes ? VEC_PIECE : stride), bytes);
  CROPLET_UNROLL
  for (ptrdiff_t i = 0; i < 3; i++) {
    vec_piece found = vec_look_up3(v, vec_triple_places((size_t)i, size, to_planes));
    memcpy(to + i * (to_planes ? stride : VEC_PIECE), &found, bytes);
  }
}

#endif

// The last pieces overlap the ones before them. Only AVX-512 is given rows that are shorter than one.
CROPLET_INLINE void vec_regroup_triples(uint8_t *to, const uint8_t *from, ptrdiff_t stride, size_t bytes, size_t size,
                                        bool to_planes) {
  if (VEC_BYTES == 64 && bytes < VEC_PIECE) {
    vec_regroup_pieces(to, from, stride, bytes, size, to_planes);
    return;
  }
  for (size_t i = 0; i < bytes; i += VEC_PIECE) {
    size_t at = CROPLET_MIN(i, bytes - VEC_PIECE);
    vec_regroup_pieces(to + (to_planes ? at : 3 * at), from + (to_planes ? 3 * at : at), stride, VEC_PIECE, size,
                       to_planes);
  }
}

#endif
