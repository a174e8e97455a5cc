// The horizontal pass over bytes, as a table of steps that is planned once for an image.
//
// Each 32-bit lane sums one output sample. In a step, each cell loads 16 source bytes, and each of its four lanes picks
// a pair of taps from them, or two pairs, and adds their products with integer weights. A vector takes as many steps as
// its lanes need, so one loop serves any scale, filter, channel count and flip. RGB takes one step a vector up to a
// bilinear reduction by 3, or an antialiased one by 1.5.
#include "resize/across.h"
#include "simd/convert.h"

enum { CELL_BYTES = 16, CELL_LANES = 4 };

typedef struct {
  uint32_t offsets[VEC_CELLS];
  bool ends_vector;
} step;

typedef struct {
  vu16 picks;
  vi16 weights;  // negated, since int16 can hold -32768 but not 32768
} pair;

// The taps that each lane has yet to take.
typedef struct {
  vi32 place, end;                  // in the source row
  const int16_t *weights[VEC_I32];  // of its first tap
  vi32 taken;
} lanes;

static size_t vectors_of(const croplet_across *across) {
  return CROPLET_CEIL_DIV((size_t)across->filter.length * across->channels, VEC_I32);
}

static int pairs_of_step(const croplet_across *across) {
  return across->filter.max_taps > 2 && across->pixel_stride < CELL_BYTES / 2 ? 2 : 1;
}

// At worst a step serves one lane of a cell, with the taps that one load holds.
static uint64_t most_steps(const croplet_across *across) {
  int32_t taps = CROPLET_MIN(2 * pairs_of_step(across), CROPLET_CEIL_DIV(CELL_BYTES, across->pixel_stride));
  return (uint64_t)vectors_of(across) * CELL_LANES * CROPLET_CEIL_DIV(across->filter.max_taps, taps);
}

// The table holds pairs, then steps, then rounded weights, which lanes read up to two beyond.
static uint64_t pair_bytes(const croplet_across *across) {
  return most_steps(across) * pairs_of_step(across) * sizeof(pair);
}

static uint64_t table_bytes(const croplet_across *across) {
  uint64_t weights = (uint64_t)across->filter.length * across->filter.max_taps + 2;
  return pair_bytes(across) + most_steps(across) * sizeof(step) + weights * sizeof(int16_t);
}

// The more taps, the smaller each weight and the finer they can be. At 2^23, a sum of bytes fills int32.
static float choose_unit(const croplet_filter *filter) {
  float unit = 0x1p15F;
  for (int32_t taps = filter->max_taps; taps >= 8 && unit < 0x1p23F; taps /= 2) unit *= 2;
  return unit;
}

// Rounding the running total, not each weight, makes them sum to exactly `unit` and keeps errors from adding up.
static void round_weights(const croplet_filter *filter, float unit, int16_t *rounded) {
  for (int32_t i = 0; i < filter->length; i++, rounded += filter->max_taps) {
    const float *weights = filter->weights + (size_t)i * filter->max_taps;
    int32_t last = filter->taps[i].count - 1, given = 0;
    double total = 0.5;
    for (int32_t k = 0; k < last; k++) {
      total += weights[k] * unit;
      rounded[k] = (int16_t)(given - (int32_t)total);
      given = (int32_t)total;
    }
    rounded[last] = (int16_t)(given - (int32_t)unit);
  }
}

CROPLET_INLINE vi32 lesser(vi32 a, vi32 b) { return b + ((a - b) & (a < b)); }

// The earliest byte that any lane of each cell still needs, in all its lanes; 0 if none does.
CROPLET_INLINE vi32 earliest_of_cell(const lanes *self) {
  vi32 least = self->place | ((self->place >= self->end) & INT32_MAX);
  least = lesser(vec_zip_lo32(least, least), vec_zip_hi32(least, least));
  least = lesser(vec_zip_lo32(least, least), vec_zip_hi32(least, least));
  return least & (least != INT32_MAX);
}

// Gives each lane those of its next two taps that lie in the cell loaded from `start`.
CROPLET_INLINE pair plan_pair(lanes *self, vi32 start, int32_t stride) {
  vi32 reach = lesser(self->end - start, (vi32){0} + CELL_BYTES), first = self->place - start, second = first + stride;
  vi32 takes_first = first < reach, takes_second = second < reach;
  vu32 weights = {0};
  CROPLET_UNROLL
  for (int i = 0; i < VEC_I32; i++) {
    uint32_t two;
    memcpy(&two, self->weights[i] + self->taken[i], sizeof two);
    weights[i] = two;
  }
  self->taken -= takes_first + takes_second;
  self->place += (takes_first & stride) + (takes_second & stride);
  vu16 places = (vu16)((first & 15) | (second & 15) << 16);
  return (pair){VEC_PICK(places), (vi16)(weights & (((vu32)takes_first >> 16) | ((vu32)takes_second << 16)))};
}

static void plan(croplet_across *across, void *table) {
  const croplet_filter filter = across->filter;
  const int32_t stride = across->pixel_stride, channels = across->channels, pair_count = pairs_of_step(across);
  pair *pairs = across->pairs = table;
  step *steps = across->steps = (char *)table + pair_bytes(across);
  int16_t *weights = (int16_t *)(steps + most_steps(across));
  across->unit = -choose_unit(&filter);
  round_weights(&filter, -across->unit, weights);
  for (int32_t x = 0, channel = 0; x < filter.length;) {
    lanes self;
    vi32 places = {0}, counts = {0};
    CROPLET_UNROLL
    for (int i = 0; i < VEC_I32; i++) {  // lanes past the row's end repeat its last pixel
      int32_t pixel = CROPLET_MIN(x, filter.length - 1);
      if (across->flip) pixel = filter.length - 1 - pixel;
      places[i] = filter.taps[pixel].first * stride + channel;
      counts[i] = filter.taps[pixel].count;
      self.weights[i] = weights + (size_t)pixel * filter.max_taps;
      if (++channel == channels) channel = 0, x++;
    }
    self.place = places;
    self.end = places + counts * stride;
    self.taken = (vi32){0};
    do {
      vi32 start = earliest_of_cell(&self);
      for (int cell = 0; cell < VEC_CELLS; cell++) steps->offsets[cell] = (uint32_t)start[cell * CELL_LANES];
      for (int i = 0; i < pair_count; i++) *pairs++ = plan_pair(&self, start, stride);
      steps->ends_vector = !vec_byte_mask((vi8)(self.place < self.end));
    } while (!steps++->ends_vector);
  }
}

CROPLET_INLINE vi32 take_step(const step *self, const pair *pairs, int pair_count, const uint8_t *source) {
  vu8 bytes = vec_load_cells(source, self->offsets);
  vi32 sum = vec_dot_i16(vec_pick_bytes(bytes, pairs[0].picks), pairs[0].weights);
  return pair_count == 1 ? sum : sum + vec_dot_i16(vec_pick_bytes(bytes, pairs[1].picks), pairs[1].weights);
}

CROPLET_INLINE void run_steps(const croplet_across *across, int pair_count, const uint8_t *const *sources,
                              float *const *results) {
  const uint8_t *from[CROPLET_ACROSS_ROWS];
  vf32 *to[CROPLET_ACROSS_ROWS];
  for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) from[row] = sources[row], to[row] = (vf32 *)results[row];
  const step *next = across->steps;
  const pair *pairs = across->pairs;
  for (size_t i = 0, vectors = vectors_of(across); i < vectors; i++, pairs += pair_count) {
    vi32 sums[CROPLET_ACROSS_ROWS];
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] = take_step(next, pairs, pair_count, from[row]);
    _Pragma("GCC unroll 1") while (!next++->ends_vector) {
      pairs += pair_count;
      CROPLET_UNROLL
      for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] += take_step(next, pairs, pair_count, from[row]);
    }
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) to[row][i] = __builtin_convertvector(sums[row], vf32);
  }
}

static void filter(const croplet_across *across, const uint8_t *const sources[CROPLET_ACROSS_ROWS],
                   float *const results[CROPLET_ACROSS_ROWS]) {
  if (pairs_of_step(across) == 1)
    run_steps(across, 1, sources, results);
  else
    run_steps(across, 2, sources, results);
}

const croplet_across_bytes_kernel CROPLET_THIS_ISA(croplet_across_bytes) = {table_bytes, plan, filter};
