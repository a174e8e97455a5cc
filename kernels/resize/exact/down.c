#include "resize/exact/down.h"

#include <assert.h>

#include "simd/convert.h"

enum { MAX_UNROLLED_PAIRS = 4 };

typedef struct {
  const uint8_t *const *rows;
  const uint32_t *words;
  size_t count;
  int precision;
  bool ties_to_even;
} blend;

// Reads only `bytes`, if they are less than a vector.
CROPLET_INLINE vu8 load_up_to(const uint8_t *from, size_t bytes) {
  if (bytes >= VEC_BYTES) return vec_load(from);
  vu8 padded = {0};
  memcpy(&padded, from, bytes);
  return padded;
}

// Sums are unsigned because the two parts of Pillow's may overflow on the way to a total that does not.
typedef struct {
  vu32 low[4], high[4];
} totals;

CROPLET_INLINE void add_pair(totals *sums, vu8 upper, vu8 lower, const uint32_t *words, int32_t words_of_pair) {
  const vu8 zipped[2] = {vec_zip_lo8(upper, lower), vec_zip_hi8(upper, lower)};
  CROPLET_UNROLL
  for (int i = 0; i < 4; i++) {
    const vi16 pairs = (vi16)(i % 2 ? vec_zip_hi8(zipped[i / 2], (vu8){0}) : vec_zip_lo8(zipped[i / 2], (vu8){0}));
    sums->low[i] = vec_settled(sums->low[i] + (vu32)vec_dot_i16(pairs, (vi16)vec_splat_u32(words[0])));
    if (words_of_pair == 2)
      sums->high[i] = vec_settled(sums->high[i] + (vu32)vec_dot_i16(pairs, (vi16)vec_splat_u32(words[1])));
  }
}

CROPLET_INLINE vu8 load_tap(blend taps, size_t k, size_t place, size_t samples) {
  return (vu8)vec_settled((vu32)load_up_to(taps.rows[k] + place, samples));
}

CROPLET_INLINE vu8 blend_bytes(int32_t words_of_pair, blend taps, size_t place, size_t samples) {
  const vu32 half = vec_splat_u32(1U << taps.precision >> 1);
  totals sums = {.low = {half, half, half, half}};
  size_t k = 0;
  for (; k + 1 < taps.count; k += 2, taps.words += words_of_pair)
    add_pair(&sums, load_tap(taps, k, place, samples), load_tap(taps, k + 1, place, samples), taps.words,
             words_of_pair);
  if (k < taps.count) add_pair(&sums, load_tap(taps, k, place, samples), (vu8){0}, taps.words, words_of_pair);
  vi32 levels[4];
  CROPLET_UNROLL
  for (int i = 0; i < 4; i++) levels[i] = (vi32)(sums.low[i] + (sums.high[i] << 16)) >> taps.precision;
  return vec_pack_u8(vec_pack_i16(levels[0], levels[1]), vec_pack_i16(levels[2], levels[3]));
}

// OpenCV drops the low half of each product before adding them.
CROPLET_INLINE vu8 blend_as_opencv(blend taps, size_t place) {
  const vi16 upper_weight = vec_splat_i16((int)(taps.words[0] & 0xFFFF));
  const vi16 lower_weight = vec_splat_i16((int)(taps.words[0] >> 16));
  vi16 levels[2];
  CROPLET_UNROLL
  for (size_t i = 0; i < 2; i++) {
    const size_t start = (place + i * VEC_I16) * sizeof(int16_t);
    const vi16 upper = (vi16)vec_load(taps.rows[0] + start), lower = (vi16)vec_load(taps.rows[1] + start);
    vi16 quarters = vec_mulhi(upper, upper_weight) + vec_mulhi(lower, lower_weight);
    if (CROPLET_UNLIKELY(taps.ties_to_even)) quarters -= ~quarters >> 2 & 1;
    levels[i] = (quarters + 2) >> 2;
  }
  return vec_pack_u8_in_order(levels[0], levels[1]);
}

// The samples from `first` up to `end` in the rows, and where they go.
typedef struct {
  size_t first, end;
  uint8_t *result;
} run;

// The last vector overlaps the one before it, so that it ends with the run.
CROPLET_INLINE void blend_run(croplet_sums sums, blend taps, run samples) {
  const size_t last = samples.end - VEC_BYTES;
  for (size_t place = samples.first;; place = CROPLET_MIN(place + VEC_BYTES, last)) {
    const vu8 blended = sums == CROPLET_SUMS_OPENCV ? blend_as_opencv(taps, place)
                                                    : blend_bytes(croplet_words_of_pair(sums), taps, place, VEC_BYTES);
    vec_store(samples.result + (place - samples.first), blended);
    if (place == last) break;
  }
}

// Copies that no store to the result can alias stay in registers.
CROPLET_INLINE void blend_few_pairs(croplet_sums sums, size_t pairs, blend taps, run samples) {
  const uint8_t *rows[2 * MAX_UNROLLED_PAIRS];
  uint32_t words[2 * MAX_UNROLLED_PAIRS];
  for (size_t k = 0; k < 2 * pairs - 1; k++) rows[k] = taps.rows[k];
  rows[2 * pairs - 1] = taps.rows[taps.count - 1];  // If that repeats a tap, the repeat weighs nothing.
  for (size_t k = 0; k < pairs * croplet_words_of_pair(sums); k++) words[k] = taps.words[k];
  blend_run(sums, (blend){rows, words, 2 * pairs, taps.precision, taps.ties_to_even}, samples);
}

CROPLET_INLINE void blend_any_taps(croplet_sums sums, blend taps, run samples) {
  const size_t pairs = CROPLET_CEIL_DIV(taps.count, 2);
  CROPLET_UNROLL
  for (size_t few = 1; few <= MAX_UNROLLED_PAIRS; few++)
    if (pairs == few) blend_few_pairs(sums, few, taps, samples);
  if (pairs > MAX_UNROLLED_PAIRS) blend_run(sums, taps, samples);
}

static __attribute__((noinline)) void blend_short_run(croplet_sums sums, const blend *taps, run samples) {
  assert(sums != CROPLET_SUMS_OPENCV);
  const vu8 blended = blend_bytes(croplet_words_of_pair(sums), *taps, samples.first, samples.end - samples.first);
  memcpy(samples.result, &blended, samples.end - samples.first);
}

void CROPLET_THIS_ISA(croplet_exact_down_pass)(const croplet_weights *weights, int32_t y, const uint8_t *const *rows,
                                               size_t first, size_t count, uint8_t *result) {
  const blend taps = {rows, croplet_words_of_pixel(weights, y), (size_t)weights->taps[y].count, weights->precision,
                      weights->ties_to_even};
  run samples = {.first = first, .end = first + count};
  samples.result = result;
  if (count < VEC_BYTES)
    blend_short_run(weights->sums, &(blend){taps.rows, taps.words, taps.count, taps.precision, false}, samples);
  else if (weights->sums == CROPLET_SUMS_PYTORCH)
    blend_any_taps(CROPLET_SUMS_PYTORCH, taps, samples);
  else if (weights->sums == CROPLET_SUMS_PILLOW)
    blend_any_taps(CROPLET_SUMS_PILLOW, taps, samples);
  else
    blend_few_pairs(CROPLET_SUMS_OPENCV, 1, taps, samples);
}
