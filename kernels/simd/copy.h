// The vector layer's ways of moving bytes, for runs so short that calling memcpy would be most of the cost.
#ifndef CROPLET_SIMD_COPY_H
#define CROPLET_SIMD_COPY_H

#include "simd/vec.h"

// Starts fetching the cache line `ahead` bytes after `from`, which need not be memory that may be read.
CROPLET_INLINE void vec_prefetch(const void *from, size_t ahead) {
  __builtin_prefetch((const void *)((uintptr_t)from + ahead));  // NOLINT(performance-no-int-to-ptr)
}

// Copies `piece` to 2 * `piece` bytes as two pieces that may overlap.
CROPLET_INLINE void vec_copy_ends(uint8_t *to, const uint8_t *from, size_t bytes, size_t piece) {
  memcpy(to, from, piece);
  memcpy(to + bytes - piece, from + bytes - piece, piece);
}

// memcpy for at least one byte.
CROPLET_INLINE void vec_copy(uint8_t *to, const uint8_t *from, size_t bytes) {
  enum { LIBRARY_BYTES = 2048 };
  if (bytes >= LIBRARY_BYTES) {
    memcpy(to, from, bytes);
  } else if (bytes >= VEC_BYTES) {
    vec_store(to, vec_load(from));
    for (size_t i = VEC_BYTES - (uintptr_t)to % VEC_BYTES; i < bytes - VEC_BYTES; i += VEC_BYTES)
      vec_store(to + i, vec_load(from + i));
    vec_store(to + bytes - VEC_BYTES, vec_load(from + bytes - VEC_BYTES));
  } else if (bytes >= 32) {
    vec_copy_ends(to, from, bytes, 32);
  } else if (bytes >= 16) {
    vec_copy_ends(to, from, bytes, 16);
  } else if (bytes >= 8) {
    vec_copy_ends(to, from, bytes, 8);
  } else if (bytes >= 4) {
    vec_copy_ends(to, from, bytes, 4);
  } else if (bytes >= 2) {
    vec_copy_ends(to, from, bytes, 2);
  } else {
    *to = *from;
  }
}

// Byte i of the result is from[order[i]], where each order[i] is below 16. Reads 16 bytes.
CROPLET_INLINE vu8 vec_load_reordered(const uint8_t *from, vu8 order) {
#if defined(CROPLET_TARGET_AVX512)
  return (vu8)VEC_X86_BINARY(shuffle_epi8, _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)from)), order);
#elif defined(CROPLET_TARGET_AVX2)
  return (vu8)VEC_X86_BINARY(shuffle_epi8, _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)from)), order);
#elif defined(CROPLET_TARGET_NEON)
  return vqtbl1q_u8(vld1q_u8(from), order);
#else
  vu8 reordered = {0};
  for (int i = 0; i < VEC_BYTES; i++) reordered[i] = from[order[i]];
  return reordered;
#endif
}

#endif
