// The horizontal pass over bytes, as a table of steps that is planned once for an image.
//
// Each 32-bit lane sums one output sample. In a step, each cell loads 16 source bytes, and each of its four lanes picks
// two of them and adds their product with two integer weights. A vector takes as many steps as its lanes need, so one
// loop serves any scale, filter, channel count and flip. Bilinear RGB takes one step a vector, up to a reduction by 3.
#include "resize/across.h"
#include "simd/convert.h"

enum { CELL_BYTES = 16, CELL_LANES = 4 };

typedef struct {
  vu16 picks;
  vi16 weights;  // negated, since int16 can hold -32768 but not 32768
  uint32_t offsets[VEC_CELLS];
  bool ends_vector;
} step;

// The taps that a lane has yet to take.
typedef struct {
  int32_t place, end;  // in the source row
  const int16_t *weights;
} lane;

static size_t vectors_of(const croplet_across *across) {
  return CROPLET_CEIL_DIV((size_t)across->filter.length * across->channels, VEC_I32);
}

// Rounded weights come first in the table, then the steps.
static uint64_t weight_bytes(const croplet_filter *filter) {
  return CROPLET_ROUND_UP(((uint64_t)filter->length * filter->max_taps + 1) * sizeof(int16_t), CROPLET_ALIGNMENT);
}

static uint64_t table_bytes(const croplet_across *across) {
  int32_t taps = across->filter.max_taps;
  uint64_t steps_of_lane = across->pixel_stride < CELL_BYTES ? CROPLET_CEIL_DIV(taps, 2) : taps;
  return weight_bytes(&across->filter) + vectors_of(across) * CELL_LANES * steps_of_lane * sizeof(step);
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

// Loads from the earliest byte that the cell's lanes still need, and gives each the taps that are in reach. Returns
// whether any are left.
CROPLET_INLINE bool plan_cell(lane *lanes, int32_t stride, step *next, int cell) {
  int32_t start = INT32_MAX;
  for (int i = 0; i < CELL_LANES; i++)
    if (lanes[i].place < lanes[i].end) start = CROPLET_MIN(start, lanes[i].place);
  if (start == INT32_MAX) start = 0;
  next->offsets[cell] = (uint32_t)start;
  bool more = false;
  for (int i = 0; i < CELL_LANES; i++) {
    lane *self = &lanes[i];
    for (int slot = 2 * (cell * CELL_LANES + i), k = 0; k < 2; k++) {
      bool takes = self->place < self->end && self->place - start < CELL_BYTES;
      next->picks[slot + k] = VEC_PICK(takes ? self->place - start : 0);
      next->weights[slot + k] = takes ? *self->weights : 0;
      self->weights += takes;
      self->place += takes ? stride : 0;
    }
    more |= self->place < self->end;
  }
  return more;
}

static void plan(croplet_across *across, void *table) {
  const croplet_filter filter = across->filter;
  int32_t stride = across->pixel_stride, x = 0, channel = 0;
  float unit = choose_unit(&filter);
  int16_t *weights = table;
  round_weights(&filter, unit, weights);
  step *next = across->steps = (char *)table + weight_bytes(&filter);
  across->unit = -unit;
  while (x < filter.length) {
    lane lanes[VEC_I32] = {{0}};
    for (int i = 0; i < VEC_I32 && x < filter.length; i++) {
      int32_t pixel = across->flip ? filter.length - 1 - x : x, place = filter.taps[pixel].first * stride + channel;
      lanes[i] = (lane){place, place + filter.taps[pixel].count * stride, weights + (size_t)pixel * filter.max_taps};
      if (++channel == across->channels) channel = 0, x++;
    }
    for (bool more = true; more; next++) {
      more = false;
      for (int cell = 0; cell < VEC_CELLS; cell++) more |= plan_cell(lanes + cell * CELL_LANES, stride, next, cell);
      next->ends_vector = !more;
    }
  }
}

CROPLET_INLINE vi32 take_step(const step *self, const uint8_t *source) {
  return vec_dot_i16(vec_pick_bytes(vec_load_cells(source, self->offsets), self->picks), self->weights);
}

static void filter(const croplet_across *across, const uint8_t *const sources[CROPLET_ACROSS_ROWS],
                   float *const results[CROPLET_ACROSS_ROWS]) {
  const uint8_t *from[CROPLET_ACROSS_ROWS];
  vf32 *to[CROPLET_ACROSS_ROWS];
  for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) from[row] = sources[row], to[row] = (vf32 *)results[row];
  const step *next = across->steps;
  for (size_t i = 0, vectors = vectors_of(across); i < vectors; i++) {
    vi32 sums[CROPLET_ACROSS_ROWS];
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] = take_step(next, from[row]);
    while (!next++->ends_vector) {
      CROPLET_UNROLL
      for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) sums[row] += take_step(next, from[row]);
    }
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) to[row][i] = __builtin_convertvector(sums[row], vf32);
  }
}

const croplet_across_bytes_kernel CROPLET_THIS_ISA(croplet_across_bytes) = {table_bytes, plan, filter};
