// The horizontal pass over bytes with two taps, as a table of steps that is planned once for an image.
//
// Each 32-bit element sums one output sample. In a step, each cell loads 16 source bytes, and each of its four elements
// picks a pair of taps from them and adds their products with integer weights. A vector takes as many steps as its
// elements need, so one loop serves any scale, channel count and flip. RGB takes one step a vector up to a reduction
// by 3.
#include "resize/floats/across.h"
#include "simd/convert.h"

enum { CELL_BYTES = 16, CELL_ELEMENTS = 4, UNIT = 1 << 15 };

typedef struct {
  uint32_t offsets[VEC_CELLS];
  bool ends_vector;
} step;

typedef struct {
  vu16 picks;
  vi16 weights;  // negated, since int16 can hold -32768 but not 32768
} pair;

// The taps that each element has yet to take.
typedef struct {
  vi32 place, end;                  // in the source row
  const int16_t *weights[VEC_I32];  // of its first tap
  vi32 taken;
} elements;

static size_t vectors_of(const croplet_across *across) {
  return CROPLET_CEIL_DIV((size_t)across->filter.length * across->channels, VEC_I32);
}

// At worst a step serves one element of a cell, with the taps that one load holds.
static uint64_t most_steps(const croplet_across *across) {
  return (uint64_t)vectors_of(across) * CELL_ELEMENTS * (across->pixel_stride < CELL_BYTES ? 1 : 2);
}

// The table holds pairs, then steps, then rounded weights, which elements read up to two beyond.
static uint64_t pair_bytes(const croplet_across *across) { return most_steps(across) * sizeof(pair); }

static uint64_t table_bytes(const croplet_across *across) {
  uint64_t weights = (uint64_t)across->filter.length * across->filter.max_taps + 2;
  return pair_bytes(across) + most_steps(across) * sizeof(step) + weights * sizeof(int16_t);
}

// Only the first weight is rounded, so that the two sum to exactly UNIT.
static void round_weights(const croplet_filter *filter, int16_t *rounded) {
  for (size_t i = 0; i < 2 * (size_t)filter->length; i += 2) {
    int32_t first = (int32_t)(0.5 + filter->weights[i] * UNIT);
    rounded[i] = (int16_t)-first;
    rounded[i + 1] = (int16_t)(first - UNIT);
  }
}

CROPLET_INLINE vi32 lesser(vi32 a, vi32 b) { return b + ((a - b) & (a < b)); }

// The earliest byte that any element of each cell still needs, in all its elements; 0 if none does.
CROPLET_INLINE vi32 earliest_of_cell(const elements *self) {
  vi32 least = self->place | ((self->place >= self->end) & INT32_MAX);
  least = lesser(vec_zip_lo32(least, least), vec_zip_hi32(least, least));
  least = lesser(vec_zip_lo32(least, least), vec_zip_hi32(least, least));
  return least & (least != INT32_MAX);
}

// Gives each element those of its next two taps that lie in the cell loaded from `start`.
CROPLET_INLINE pair plan_pair(elements *self, vi32 start, int32_t stride) {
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
  const int32_t stride = across->pixel_stride, channels = across->channels;
  pair *pairs = across->pairs = table;
  step *steps = across->steps = (char *)table + pair_bytes(across);
  int16_t *weights = (int16_t *)(steps + most_steps(across));
  across->unit = -UNIT;
  round_weights(&filter, weights);
  for (int32_t x = 0, channel = 0; x < filter.length;) {
    elements self;
    vi32 places = {0}, counts = {0};
    CROPLET_UNROLL
    for (int i = 0; i < VEC_I32; i++) {  // elements past the row's end repeat its last pixel
      int32_t pixel = CROPLET_MIN(x, filter.length - 1);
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
      for (int cell = 0; cell < VEC_CELLS; cell++) steps->offsets[cell] = (uint32_t)start[cell * CELL_ELEMENTS];
      *pairs++ = plan_pair(&self, start, stride);
      steps->ends_vector = !vec_byte_mask((vi8)(self.place < self.end));
    } while (!steps++->ends_vector);
  }
}

CROPLET_INLINE vi32 take_step(const step *self, const pair *taps, const uint8_t *source) {
  return vec_dot_i16(vec_pick_bytes(vec_load_cells(source, self->offsets), taps->picks), taps->weights);
}

static void filter(const croplet_across *across, const uint8_t *const sources[CROPLET_ACROSS_ROWS],
                   float *const results[CROPLET_ACROSS_ROWS]) {
  const uint8_t *from[CROPLET_ACROSS_ROWS];
  vf32 *to[CROPLET_ACROSS_ROWS];
  for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) from[row] = sources[row], to[row] = (vf32 *)results[row];
  const step *next = across->steps;
  const pair *pairs = across->pairs;
  for (size_t i = 0, vectors = vectors_of(across); i < vectors; i++, pairs++) {
    vi32 sums[CROPLET_ACROSS_ROWS];
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] = take_step(next, pairs, from[row]);
    _Pragma("GCC unroll 1") while (!next++->ends_vector) {
      pairs++;
      CROPLET_UNROLL
      for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] += take_step(next, pairs, from[row]);
    }
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) to[row][i] = __builtin_convertvector(sums[row], vf32);
  }
}

const croplet_across_bytes_kernel CROPLET_THIS_ISA(croplet_across_bytes) = {table_bytes, plan, filter};
