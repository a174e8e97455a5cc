// The vector layer's ways of moving bytes.
#ifndef CROPLET_SIMD_COPY_H
#define CROPLET_SIMD_COPY_H

#include "simd/vec.h"

// Copies `piece` to 2 * `piece` bytes as two pieces that may overlap.
CROPLET_INLINE void vec_copy_ends(uint8_t *to, const uint8_t *from, size_t bytes, size_t piece) {
  memcpy(to, from, piece);
  memcpy(to + bytes - piece, from + bytes - piece, piece);
}

CROPLET_INLINE void vec_copy_pair(uint8_t *to, const uint8_t *from) {
  vu8 first = vec_load(from), second = vec_load(from + VEC_BYTES);
  vec_store(to, first);
  vec_store(to + VEC_BYTES, second);
}

// memcpy for at least one byte, inline for runs so short that the call would be much of the cost.
CROPLET_INLINE void vec_copy(uint8_t *to, const uint8_t *from, size_t bytes) {
  enum { PAIR = 2 * VEC_BYTES, LIBRARY_BYTES = 128 * VEC_BYTES };
  assert(bytes > 0);
  if (bytes > PAIR) {
    if (bytes >= LIBRARY_BYTES) {
      memcpy(to, from, bytes);
      return;
    }
    vec_copy_pair(to, from);
    for (size_t i = PAIR - (uintptr_t)to % PAIR; i < bytes - PAIR; i += PAIR) vec_copy_pair(to + i, from + i);
    vec_copy_pair(to + bytes - PAIR, from + bytes - PAIR);
  } else if (bytes >= VEC_BYTES) {
    vec_store(to, vec_load(from));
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

// The first `bytes` of a vector, which are at least one and fewer than all, and then zeros. It reads no more.
CROPLET_INLINE vu8 vec_load_first(const uint8_t *from, size_t bytes) {
  assert(bytes > 0 && bytes < VEC_BYTES);
#ifdef CROPLET_TARGET_AVX512
  return (vu8)_mm512_maskz_loadu_epi8(((uint64_t)1 << bytes) - 1, from);
#else
  uint8_t first[VEC_BYTES] = {0};
  vec_copy(first, from, bytes % VEC_BYTES);  // the remainder shows the compiler that the copy is short
  return vec_load(first);
#endif
}

// memcpy around the cache, which spares reading the lines that it overwrites. Call vec_end_streaming before another
// thread may look at them. Arm's CPUs do this unasked.
CROPLET_INLINE void vec_stream(uint8_t *to, const uint8_t *from, size_t bytes) {
#ifdef VEC_X86
  size_t done = CROPLET_MIN(-(uintptr_t)to % CROPLET_ALIGNMENT, bytes);
  if (done) vec_copy(to, from, done);
  for (; done + CROPLET_ALIGNMENT <= bytes; done += CROPLET_ALIGNMENT)
    for (size_t i = 0; i < CROPLET_ALIGNMENT; i += VEC_BYTES)
      VEC_X86(stream_ps)((float *)(to + done + i), (vf32)vec_load(from + done + i));
  if (done < bytes) vec_copy(to + done, from + done, bytes - done);
#else
  memcpy(to, from, bytes);
#endif
}

CROPLET_INLINE void vec_end_streaming(void) {
#ifdef VEC_X86
  _mm_sfence();
#endif
}

// Streaming pays for rows this long, of an output too large to stay in the cache anyway.
CROPLET_INLINE bool vec_worth_streaming(size_t row_bytes, size_t output_bytes) {
  return row_bytes >= 1024 && output_bytes >= 16 << 20;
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
