// The stack is turned on its side, so that each element of a vector belongs to one row. All the elements then have the
// same taps and weights, and filtering takes only multiplications and additions, whatever the scale. There are three
// stages, which take turns along the row so that their data stays in the first-level cache:
//
//   1. Pair up. A vector gets two neighbouring samples of every row (pairing.h).
//   2. Sum. An output sample is the sum of a run of those vectors, each multiplied by a word of weights.
//   3. Turn back. The sums of a bundle of output pixels are narrowed and stored as rows.
#include "resize/exact/across.h"

#include "resize/exact/pairing.h"

enum { BUNDLE = CROPLET_EXACT_BUNDLE, OPENCV_SHIFT = 4 };

static void arrange(croplet_exact_across *self) {
  const croplet_weights weights = self->weights;
  const size_t length = (size_t)weights.axis.length, width = croplet_padded_width(self);
  const size_t of_pixel = (size_t)weights.pairs * croplet_words_of_pair(weights.sums);
  if (self->flip) croplet_reverse_pixels(weights.taps, weights.words, length, of_pixel);
  for (size_t i = length; i < width; i++) weights.taps[i] = weights.taps[length - 1];
  memset(weights.words + length * of_pixel, 0, (width - length) * of_pixel * sizeof *weights.words);
}

// What the loops below are compiled for, where the caller gives constants.
typedef struct {
  croplet_sums sums;
  size_t channels;
  size_t together;  // channels that share each load of the weights: 1 or 3
  size_t pairs;
  int shift;
  vu32 half;  // of the last place that the shift keeps
} summing;

// Sums are unsigned because the two parts of Pillow's may overflow on the way to a total that does not.
CROPLET_INLINE void sum_pixel(summing how, const vu32 *pairs, const uint32_t *words, vi32 sums[3]) {
  const int32_t words_of_pair = croplet_words_of_pair(how.sums);
  vu32 low[3] = {how.half, how.half, how.half}, high[3] = {{0}, {0}, {0}};
  CROPLET_FORGET(pairs);  // Or the compiler works out each channel's address from the tap.
  for (size_t k = 0; k < how.pairs; k++, words += words_of_pair, pairs += how.channels) {
    for (size_t i = 0; i < how.together; i++) {
      const vi16 samples = (vi16)(words_of_pair == 2 ? vec_settled(pairs[i]) : pairs[i]);
      low[i] = vec_settled(low[i] + (vu32)vec_dot_i16((vi16)vec_splat_u32(words[0]), samples));
      if (words_of_pair == 2)
        high[i] = vec_settled(high[i] + (vu32)vec_dot_i16((vi16)vec_splat_u32(words[1]), samples));
    }
  }
  for (size_t i = 0; i < how.together; i++) sums[i] = (vi32)(low[i] + (high[i] << 16)) >> how.shift;
}

// Stores one cell of each row: 16 samples as bytes, or 8 as int16. On entry, a cell holds four rows' samples with the
// row changing fastest. Each perfect shuffle moves one bit of the sample's number below those of the row's.
CROPLET_INLINE void turn_back(bool as_bytes, const vu8 packed[4], uint8_t *results, size_t pitch) {
  vu8 v[4] = {packed[0], packed[1], packed[2], packed[3]};
  CROPLET_UNROLL
  for (int shuffle = 0; shuffle < 4; shuffle++) {
    if (shuffle == 3 && !as_bytes) break;
    const vu8 old[4] = {v[0], v[1], v[2], v[3]};
    CROPLET_UNROLL
    for (int i = 0; i < 2; i++) {
      v[2 * i] = as_bytes ? vec_zip_lo8(old[i], old[i + 2]) : (vu8)vec_zip_lo16((vi16)old[i], (vi16)old[i + 2]);
      v[2 * i + 1] = as_bytes ? vec_zip_hi8(old[i], old[i + 2]) : (vu8)vec_zip_hi16((vi16)old[i], (vi16)old[i + 2]);
    }
  }
  CROPLET_UNROLL
  for (int i = 0; i < 4; i++) vec_store_cells(results + i * pitch, 4 * pitch, v[i]);
}

// Where a stack's results go.
typedef struct {
  uint8_t *rows;
  size_t pitch, width;
} stack_results;

// Narrows four sums into one vector of bytes, or for OpenCV two of int16, as number `index` of a bundle.
CROPLET_INLINE void narrow(bool as_bytes, vi32 a, vi32 b, vi32 c, vi32 d, vu8 *packed, size_t index) {
  const vi16 ab = vec_pack_i16(a, b), cd = vec_pack_i16(c, d);
  if (as_bytes)
    packed[index] = vec_pack_u8(ab, cd);
  else
    packed[2 * index] = (vu8)ab, packed[2 * index + 1] = (vu8)cd;
}

// Filters the bundle from pixel `column` on, in the channels that go together with `channel`.
CROPLET_INLINE void filter_bundle(summing how, const croplet_pairing *held, size_t column, size_t channel,
                                  stack_results to) {
  const bool as_bytes = how.sums != CROPLET_SUMS_OPENCV, interleaves = how.together == 3 && held->across->interleaves;
  const size_t of_pixel = how.pairs * croplet_words_of_pair(how.sums), first_pixel = 2 * held->first;
  const croplet_taps *taps = held->across->weights.taps + column;
  const uint32_t *words = held->across->weights.words + column * of_pixel;
  const char *pairs = (const char *)(held->pairs + channel);
  vu8 packed[3 * BUNDLE / 2];
  // Unrolling this loop or the last one would only make the code larger.
  _Pragma("GCC unroll 1") for (size_t quarter = 0; quarter < 4; quarter++) {
    vi32 sums[4 * 3];  // of four pixels, each with room for three channels
    CROPLET_UNROLL
    for (size_t i = 0; i < 4; i++, taps++, words += of_pixel) {
      const size_t offset = ((size_t)taps->first - first_pixel) * how.channels * (VEC_BYTES / 2);
      sum_pixel(how, (const vu32 *)(pairs + offset), words, sums + 3 * i);
    }
    if (interleaves) {
      CROPLET_UNROLL
      for (size_t i = 0; i < 3; i++)
        narrow(as_bytes, sums[4 * i], sums[4 * i + 1], sums[4 * i + 2], sums[4 * i + 3], packed, 3 * quarter + i);
    } else {
      for (size_t i = 0; i < how.together; i++)
        narrow(as_bytes, sums[i], sums[3 + i], sums[6 + i], sums[9 + i], packed, 4 * i + quarter);
    }
  }
  size_t sample = interleaves ? 3 * column : channel * to.width + column;
  _Pragma("GCC unroll 1") for (size_t i = 0; i < how.together; i++, sample += interleaves ? BUNDLE : to.width) {
    if (as_bytes)
      turn_back(true, packed + 4 * i, to.rows + sample, to.pitch);
    else
      for (size_t half = 0; half < 2; half++)
        turn_back(false, packed + 8 * i + 4 * half, to.rows + sample * sizeof(int16_t) + half * CELL_BYTES, to.pitch);
  }
}

// Goes along the source from the left, which under a flip is from the result's right.
CROPLET_INLINE void filter_bundles(summing how, croplet_pairing *held, stack_results to) {
  const bool flip = held->across->flip;
  for (size_t done = 0; done < to.width; done += BUNDLE) {
    const size_t column = flip ? to.width - BUNDLE - done : done;
    const croplet_taps *taps = held->across->weights.taps + column;
    const size_t end = (size_t)taps[flip ? 0 : BUNDLE - 1].first / 2 + how.pairs;
    if (end > held->end) CROPLET_THIS_ISA(croplet_pair_up)(held, (size_t)taps[flip ? BUNDLE - 1 : 0].first / 2, end);
    if (held->across->prefetches) croplet_prefetch_pairs(held, end, how.channels);
    for (size_t channel = 0; channel < how.channels; channel += how.together)
      filter_bundle(how, held, column, channel, to);
  }
}

// `channels` and `pairs` are constants, or 0 to take them from `across`.
CROPLET_INLINE summing summing_of(const croplet_exact_across *across, croplet_sums sums, size_t channels,
                                  size_t pairs) {
  const int shift = sums == CROPLET_SUMS_OPENCV ? OPENCV_SHIFT : across->weights.precision;
  return (summing){.sums = sums,
                   .channels = channels ? channels : (size_t)across->channels,
                   .together = channels == 3 ? 3 : 1,
                   .pairs = pairs ? pairs : (size_t)across->weights.pairs,
                   .shift = shift,
                   .half = vec_splat_u32(sums == CROPLET_SUMS_OPENCV ? 0 : 1U << shift >> 1)};
}

typedef void stack_filter(croplet_pairing *held, stack_results to);

// Defines a stack_filter that is compiled for these sizes.
#define DEFINE_FILTER(name, kind, fixed_channels, fixed_pairs)                             \
  static void name(croplet_pairing *held, stack_results to) {                              \
    filter_bundles(summing_of(held->across, kind, fixed_channels, fixed_pairs), held, to); \
  }

DEFINE_FILTER(pytorch_any, CROPLET_SUMS_PYTORCH, 0, 0)
DEFINE_FILTER(pytorch_grey_2, CROPLET_SUMS_PYTORCH, 1, 2)
DEFINE_FILTER(pytorch_colour, CROPLET_SUMS_PYTORCH, 3, 0)
DEFINE_FILTER(pytorch_colour_2, CROPLET_SUMS_PYTORCH, 3, 2)
DEFINE_FILTER(pytorch_colour_3, CROPLET_SUMS_PYTORCH, 3, 3)
DEFINE_FILTER(pytorch_colour_4, CROPLET_SUMS_PYTORCH, 3, 4)
DEFINE_FILTER(pytorch_colour_5, CROPLET_SUMS_PYTORCH, 3, 5)
DEFINE_FILTER(pillow_any, CROPLET_SUMS_PILLOW, 0, 0)
DEFINE_FILTER(pillow_grey_2, CROPLET_SUMS_PILLOW, 1, 2)
DEFINE_FILTER(pillow_colour, CROPLET_SUMS_PILLOW, 3, 0)
DEFINE_FILTER(pillow_colour_2, CROPLET_SUMS_PILLOW, 3, 2)
DEFINE_FILTER(pillow_colour_3, CROPLET_SUMS_PILLOW, 3, 3)
DEFINE_FILTER(pillow_colour_4, CROPLET_SUMS_PILLOW, 3, 4)
DEFINE_FILTER(pillow_colour_5, CROPLET_SUMS_PILLOW, 3, 5)
DEFINE_FILTER(opencv_any, CROPLET_SUMS_OPENCV, 0, 0)
DEFINE_FILTER(opencv_grey_2, CROPLET_SUMS_OPENCV, 1, 2)
DEFINE_FILTER(opencv_colour, CROPLET_SUMS_OPENCV, 3, 0)
DEFINE_FILTER(opencv_colour_2, CROPLET_SUMS_OPENCV, 3, 2)

// Short filters spend much of their time on the loop over the pairs, so the usual ones have it unrolled.
static stack_filter *choose_filter(const croplet_exact_across *self) {
  enum { MOST_UNROLLED = 5 };
  static const struct {
    stack_filter *any, *grey_2, *colour, *colour_by_pairs[MOST_UNROLLED + 1];
  } filters[] = {
      [CROPLET_SUMS_PYTORCH] = {pytorch_any,
                                pytorch_grey_2,
                                pytorch_colour,
                                {[2] = pytorch_colour_2, pytorch_colour_3, pytorch_colour_4, pytorch_colour_5}},
      [CROPLET_SUMS_PILLOW] = {pillow_any,
                               pillow_grey_2,
                               pillow_colour,
                               {[2] = pillow_colour_2, pillow_colour_3, pillow_colour_4, pillow_colour_5}},
      [CROPLET_SUMS_OPENCV] = {opencv_any, opencv_grey_2, opencv_colour, {[2] = opencv_colour_2}}};
  const croplet_sums sums = self->weights.sums;
  const int32_t pairs = self->weights.pairs;
  if (self->channels != 3) return self->channels == 1 && pairs == 2 ? filters[sums].grey_2 : filters[sums].any;
  return pairs <= MOST_UNROLLED && filters[sums].colour_by_pairs[pairs] ? filters[sums].colour_by_pairs[pairs]
                                                                        : filters[sums].colour;
}

static void filter(const croplet_exact_across *self, croplet_source_rows source, uint8_t *results, size_t pitch,
                   void *workspace) {
  croplet_pairing held = croplet_start_pairing(self, source, workspace);
  choose_filter(self)(&held, (stack_results){results, pitch, croplet_padded_width(self)});
}

const croplet_exact_across_kernel CROPLET_THIS_ISA(croplet_exact_across_pass) = {
    VEC_I32, CROPLET_THIS_ISA(croplet_size_pairing), arrange, filter};
