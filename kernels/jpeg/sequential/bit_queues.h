// Thirty-two bit readers in AVX-512 registers, one in each 16-bit element.
//
// A reader's *queue* holds 16 bytes of the stream, as eight words that lie in the same element of eight vectors. One
// funnel shift of each vector drops a different number of bits from every queue, and words[0] always holds the next 16
// bits of all the readers. A queue's *origin* is the byte that it was filled from.
#ifndef CROPLET_JPEG_BIT_QUEUES_H
#define CROPLET_JPEG_BIT_QUEUES_H

#include "jpeg/parse/huffman.h"
#include "simd/vec.h"

enum {
  QUEUES = VEC_I16,
  QUEUE_WORDS = 8,
  QUEUE_BYTES = 2 * QUEUE_WORDS,
  QUEUE_MAX_DROP = 15,                                       // a funnel shift counts modulo 16
  QUEUE_MAX_USED = 8 * QUEUE_BYTES - CROPLET_MAX_CODE_BITS,  // bits after its origin while words[0] is still whole
};

typedef struct {
  vu16 words[QUEUE_WORDS];
} bit_queues;

// Origins take 32 bits, so they fill two vectors, in the order that vec_zip_lo16 and vec_zip_hi16 give.
typedef struct {
  _Alignas(VEC_BYTES) uint32_t halves[2][VEC_I32];
} queue_origins;

CROPLET_INLINE size_t half_of_queue(size_t queue) { return queue / 4 % 2; }
CROPLET_INLINE size_t place_in_half(size_t queue) { return queue / 8 * 4 + queue % 4; }
CROPLET_INLINE size_t queue_at(size_t half, size_t place) { return place / 4 * 8 + half * 4 + place % 4; }

CROPLET_INLINE uint32_t *origin_of(queue_origins *origins, size_t queue) {
  return &origins->halves[half_of_queue(queue)][place_in_half(queue)];
}

// One half of the 32-bit words that have these low and high parts.
CROPLET_INLINE vu32 widen_half(vu16 low, vu16 high, int half) {
  return (vu32)(half ? vec_zip_hi16 : vec_zip_lo16)((vi16)low, (vi16)high);
}

// Sets the origins to the bytes that hold `bits`, and returns each bit's place in its byte.
CROPLET_INLINE vu16 place_origins(queue_origins *origins, const uint32_t bits[QUEUES]) {
  __m512i first = (__m512i)vec_load(bits), second = (__m512i)vec_load(bits + VEC_I32);
  vu32 low = (vu32)_mm512_shuffle_i32x4(first, second, _MM_SHUFFLE(2, 0, 2, 0));
  vu32 high = (vu32)_mm512_shuffle_i32x4(first, second, _MM_SHUFFLE(3, 1, 3, 1));
  vec_store(origins->halves[0], (vu8)(low / 8));
  vec_store(origins->halves[1], (vu8)(high / 8));
  return (vu16)vec_pack_i16((vi32)(low % 8), (vi32)(high % 8));
}

// Moves the origins on by the whole bytes of `used` bits, and returns the bits that remain.
CROPLET_INLINE vu16 advance_origins(queue_origins *origins, vu16 used) {
  for (int half = 0; half < 2; half++)
    vec_store(origins->halves[half],
              (vu8)((vu32)vec_load(origins->halves[half]) + widen_half(used / 8, (vu16){0}, half)));
  return used % 8;
}

// The top 16 bits of high:low after a left shift by `count` modulo 16.
CROPLET_INLINE vu16 funnel(vu16 high, vu16 low, vu16 count) {
  return (vu16)_mm512_shldv_epi16((__m512i)high, (__m512i)low, (__m512i)count);
}

// Drops `bits` modulo 16 from each queue. Only the first `words` words stay right, which saves work when no more will
// be read before the next fill. What enters the last word is never used.
CROPLET_INLINE void drop_from_queues(bit_queues *queues, vu16 bits, int words) {
  CROPLET_UNROLL
  for (int i = 0; i < CROPLET_MIN(words, QUEUE_WORDS); i++)
    queues->words[i] = funnel(queues->words[i], i + 1 < QUEUE_WORDS ? queues->words[i + 1] : bits, bits);
}

CROPLET_INLINE __m128i load_queue(const uint8_t *bytes, queue_origins *origins, size_t queue) {
  return _mm_loadu_si128((const __m128i *)(bytes + *origin_of(origins, queue)));
}

// Reads QUEUE_BYTES at each origin, and drops `skipped` bits, from 0 to 7.
CROPLET_INLINE void fill_queues(bit_queues *queues, const uint8_t *bytes, queue_origins *origins, vu16 skipped) {
  // Otherwise the compiler takes each origin out of the vector that it has just stored, which is slower than a load.
  CROPLET_FORGET(origins);
  vi16 words[8];  // until they are transposed, cell c of words[i] is the whole of queue 8c + i
  CROPLET_UNROLL
  for (size_t i = 0; i < 8; i++) {
    __m512i cells = _mm512_castsi128_si512(load_queue(bytes, origins, i));
    cells = _mm512_inserti32x4(cells, load_queue(bytes, origins, 8 + i), 1);
    cells = _mm512_inserti32x4(cells, load_queue(bytes, origins, 16 + i), 2);
    cells = _mm512_inserti32x4(cells, load_queue(bytes, origins, 24 + i), 3);
    words[i] = (vi16)_mm512_shldi_epi16(cells, cells, 8);  // the stream is big-endian
  }
  vec_transpose_cells(words);
  CROPLET_UNROLL
  for (int i = 0; i < QUEUE_WORDS; i++) queues->words[i] = (vu16)words[i];
  drop_from_queues(queues, skipped, QUEUE_WORDS);
}

#endif
