// LRN in floats. The tensor is walked flat, in blocks of whole vectors whatever its extents, and masks drop the
// neighbours that lie beyond an axis's ends. Every window is summed afresh.
#include "lrn/lrn.h"
#include "lrn/power.h"

enum { VECTORS = 4, BLOCK = VECTORS * VEC_F32 };

// Some elements of the flat tensor, or of its sums along the first axis.
typedef struct {
  const float *values;
  size_t begin, length;
} operand;

// Copies the block at `offset` to `spare`, with zeros for the part that lies outside the operand. A block that starts
// before the operand has an offset that has wrapped around, so that -offset is how far before.
static __attribute__((noinline)) const float *clip_block(const float *values, size_t length, size_t offset,
                                                         float *spare) {
  memset(spare, 0, BLOCK * sizeof *spare);
  if (offset < length)
    memcpy(spare, values + offset, (length - offset) * sizeof *spare);
  else if (-offset < BLOCK)
    memcpy(spare + -offset, values, CROPLET_MIN(BLOCK + offset, length) * sizeof *spare);
  return spare;
}

// Where a walk along the flat tensor stands on one axis.
typedef struct {
  croplet_lrn_axis axis;
  size_t phase, phase_step;  // the block's first element, and BLOCK, modulo the period
  int32_t ramp[BLOCK];       // 0, 1, 2 and so on, modulo the period
} walk;

CROPLET_INLINE void start_walk(walk *w, croplet_lrn_axis axis, size_t begin) {
  w->axis = axis;
  w->phase = begin % axis.period;
  w->phase_step = BLOCK % axis.period;
  for (size_t i = 0, place = 0; i < BLOCK; i++, place = place + 1 == axis.period ? 0 : place + 1)
    w->ramp[i] = (int32_t)place;
}

// `near_end` says whether the block might not be wholly in the operand. Where it is not, it goes through `spare`.
CROPLET_INLINE const float *block_at(operand from, size_t element, bool near_end, float *spare) {
  size_t offset = element - from.begin;
  if (near_end && (offset >= from.length || from.length - offset < BLOCK))
    return clip_block(from.values, from.length, offset, spare);
  assert(offset < from.length && BLOCK <= from.length - offset);
  return from.values + offset;
}

CROPLET_INLINE vf32 add_term(vf32 sum, vf32 term, bool square) {
  return square ? vec_mul_add(term, term, sum) : sum + term;
}

CROPLET_INLINE void add_neighbours(const walk *w, operand from, size_t element, bool square, bool masked, bool near_end,
                                   vf32 sums[VECTORS]) {
  int32_t period = (int32_t)w->axis.period;
  vi32 places[VECTORS];
  CROPLET_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    places[v] = (vi32)vec_load(w->ramp + v * VEC_F32) + (int32_t)w->phase;
    places[v] -= (places[v] > period - 1) & period;
  }
  float spare[2][BLOCK];
  for (size_t j = 0, distance = w->axis.stride; j < w->axis.radius; j++, distance += w->axis.stride) {
    const float *before = block_at(from, element - distance, near_end, spare[0]);
    const float *after = block_at(from, element + distance, near_end, spare[1]);
    CROPLET_UNROLL
    for (int v = 0; v < VECTORS; v++) {
      vi32 a = (vi32)vec_load(before + v * VEC_F32), b = (vi32)vec_load(after + v * VEC_F32);
      if (masked) {
        a &= places[v] > (int32_t)distance - 1;
        b &= places[v] < period - (int32_t)distance;
      }
      sums[v] = add_term(add_term(sums[v], (vf32)a, square), (vf32)b, square);
    }
  }
}

// Sums the windows of the block at `element`, and moves the walk on to the next.
CROPLET_INLINE void sum_block(walk *w, operand from, size_t element, bool square, bool near_end, vf32 sums[VECTORS]) {
  float spare[BLOCK];
  const float *centre = block_at(from, element, near_end, spare);
  CROPLET_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    sums[v] = vec_load_f32(centre + v * VEC_F32);
    if (square) sums[v] *= sums[v];
  }
  size_t margin = w->axis.radius * w->axis.stride;
  if (!near_end && w->phase >= margin && w->phase + BLOCK + margin <= w->axis.period)
    add_neighbours(w, from, element, square, false, false, sums);
  else
    add_neighbours(w, from, element, square, true, near_end, sums);
  w->phase += w->phase_step;
  if (w->phase >= w->axis.period) w->phase -= w->axis.period;
}

typedef enum { STORE_SUMS, POWER_HALF, POWER_THREE_QUARTERS, POWER_ONE, POWER_ANY } finish;

CROPLET_INLINE vf32 power_of(vf32 base, finish how, float beta) {
  if (how == POWER_HALF) return power_half(base);
  if (how == POWER_THREE_QUARTERS) return power_three_quarters(base);
  return how == POWER_ONE ? 1 / base : power_any(base, beta);
}

// Turns sums into results, and gathers in *out_of_range the elements that it makes NaN.
CROPLET_INLINE void finish_block(const croplet_lrn_plan *plan, finish how, const float *x, vf32 values[VECTORS],
                                 vi32 *out_of_range) {
  vf32 bias = vec_splat_f32((float)plan->bias), scale = vec_splat_f32((float)plan->scale);
  CROPLET_UNROLL
  for (int v = 0; v < VECTORS; v++) {
    vf32 base = vec_mul_add(scale, values[v], bias);
    vi32 refused = ~((base >= plan->least_base) & (base <= plan->greatest_base));
    vf32 power = power_of(base, how, plan->beta);
    values[v] = (vf32)((vi32)(vec_load_f32(x + v * VEC_F32) * power) | refused);
    *out_of_range |= refused;
  }
}

// Writes the block at `element` to `to`, of which `room` floats may be written.
CROPLET_INLINE void run_block(const croplet_lrn_plan *plan, walk *w, operand from, size_t element, bool square,
                              finish how, bool near_end, float *to, size_t room, vi32 *out_of_range) {
  vf32 values[VECTORS];
  float spare[BLOCK];
  sum_block(w, from, element, square, near_end, values);
  if (how != STORE_SUMS)
    finish_block(plan, how, block_at((operand){plan->x, 0, plan->length}, element, near_end, spare), values,
                 out_of_range);
  assert(near_end || room >= BLOCK);
  float *whole = near_end && room < BLOCK ? spare : to;
  CROPLET_UNROLL
  for (int v = 0; v < VECTORS; v++) vec_store_f32(whole + v * VEC_F32, values[v]);
  if (whole != to) memcpy(to, spare, room * sizeof *to);
}

CROPLET_INLINE bool run_pass(const croplet_lrn_plan *given, croplet_lrn_axis axis, operand from, croplet_lrn_span span,
                             bool square, finish how, float *to) {
  const croplet_lrn_plan plan = *given;  // a copy, which stores cannot alias
  walk w;
  start_walk(&w, axis, span.begin);
  size_t margin = axis.radius * axis.stride;
  vi32 out_of_range = {0};
  for (size_t i = span.begin; i < span.end; i += BLOCK) {
    if (i >= from.begin + margin && i + BLOCK + margin <= from.begin + from.length && i + BLOCK <= span.end)
      run_block(&plan, &w, from, i, square, how, false, to + (i - span.begin), BLOCK, &out_of_range);
    else
      run_block(&plan, &w, from, i, square, how, true, to + (i - span.begin), span.end - i, &out_of_range);
  }
  return !vec_byte_mask((vi8)out_of_range);
}

CROPLET_INLINE bool run_last_pass(const croplet_lrn_plan *plan, croplet_lrn_axis axis, operand from,
                                  croplet_lrn_span span, bool square) {
  float *to = plan->y + span.begin;
  if (plan->beta == 0.75F) return run_pass(plan, axis, from, span, square, POWER_THREE_QUARTERS, to);
  if (plan->beta == 0.5F) return run_pass(plan, axis, from, span, square, POWER_HALF, to);
  if (plan->beta == 1) return run_pass(plan, axis, from, span, square, POWER_ONE, to);
  return run_pass(plan, axis, from, span, square, POWER_ANY, to);
}

bool CROPLET_THIS_ISA(croplet_normalize)(const croplet_lrn_plan *plan, croplet_lrn_span span, float *sums) {
  operand tensor = {plan->x, 0, plan->length};
  if (!plan->two_axes) return run_last_pass(plan, plan->first, tensor, span, true);
  croplet_lrn_span reach = croplet_lrn_reach(plan, span);
  run_pass(plan, plan->first, tensor, reach, true, STORE_SUMS, sums);
  return run_last_pass(plan, plan->second, (operand){sums, reach.begin, reach.end - reach.begin}, span, false);
}
