#include "jpeg/lanes.h"

#include "simd/vec.h"

enum { LONGEST_RUN = 15, ENDED_TO_SIGN = 31 - CROPLET_STATE_SHIFT - 7 };
_Static_assert(CROPLET_STATE_ENDED == 1 << 7, "one bit tells that a block has ended");
_Static_assert(CROPLET_BURST % VEC_I32 == 0 && CROPLET_BURST % CROPLET_STEPS_PER_LOAD == 0, "no partial rounds");

CROPLET_INLINE uint32_t lane_at(int block, uint32_t bit) {
  return (uint32_t)(block * CROPLET_STATES_PER_BLOCK + CROPLET_STATE_LIVE) << CROPLET_STATE_SHIFT | bit;
}

CROPLET_INLINE unsigned state_in_block(uint32_t lane) {
  return (lane >> CROPLET_STATE_SHIFT) % CROPLET_STATES_PER_BLOCK;
}

// No branch depends on the data: a lane that meets an entry of 0 stands still until the burst is over.
CROPLET_INLINE void run_burst(const croplet_scan_tables *tables, const uint8_t *bytes, int count,
                              const uint32_t *starts, uint32_t (*trace)[CROPLET_BURST]) {
  const uint64_t index_shift = 64 - tables->peek;
  uint32_t lanes[CROPLET_LANES];
  uint64_t words[CROPLET_LANES];
  CROPLET_UNROLL
  for (int l = 0; l < count; l++) lanes[l] = starts[l];
  for (size_t round = 0; round < CROPLET_BURST; round += CROPLET_STEPS_PER_LOAD) {
    CROPLET_UNROLL
    for (int step = 0; step < CROPLET_STEPS_PER_LOAD; step++) {
      CROPLET_UNROLL
      for (int l = 0; l < count; l++) {
        uint32_t lane = lanes[l], state = lane >> CROPLET_STATE_SHIFT;
        if (!step) words[l] = croplet_peek_bits(bytes, croplet_lane_bit(lane));
        uint32_t entry = tables->skip_table[state][words[l] >> index_shift];
        words[l] <<= entry & 63;
        lanes[l] = trace[l][round + step] = lane + tables->fix[state] + entry;
      }
    }
  }
}

// The step for a symbol that no look-up table holds. False for a code in no table.
static bool step_carefully(const croplet_scan_tables *tables, const uint8_t *bytes, uint32_t *lane) {
  *lane += tables->fix[*lane >> CROPLET_STATE_SHIFT];
  const croplet_table_pair *pair = tables->block_pairs[croplet_lane_block(*lane)];
  if (state_in_block(*lane) < CROPLET_STATE_LIVE)
    *lane += ((uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT) - pair->leading_ones;
  bool is_dc = state_in_block(*lane) == CROPLET_STATE_LIVE;
  croplet_symbol read =
      croplet_read_symbol(is_dc ? &pair->dc : &pair->ac, croplet_peek_bits(bytes, croplet_lane_bit(*lane)));
  if (read.length) *lane += croplet_skip_entry(read.length, read.symbol, is_dc);
  return read.length;
}

// Gets a lane that stands still going again, with up to `steps` careful ones. Returns its word.
static uint32_t restart_lane(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_span *span, uint32_t lane,
                             int steps) {
  for (; steps && croplet_lane_bit(lane) <= span->limit; steps--) {
    if (step_carefully(tables, bytes, &lane)) {
      if (state_in_block(lane) >= CROPLET_STATE_ENDED) span->ends[span->count++] = lane;
    } else if (span->guessed && croplet_lane_bit(lane) < (span->start + span->limit) / 2) {
      span->count = 0;  // it was out of step: guess again
      lane = lane_at(0, croplet_lane_bit(lane) + 1);
    } else {
      span->bad_code = croplet_lane_bit(lane) < span->limit;
      return span->limit + 1;
    }
  }
  return lane;
}

// Takes in one burst's trace. False when the span is over.
CROPLET_INLINE bool follow_span(const croplet_scan_tables *tables, const uint8_t *bytes, const uint32_t *trace,
                                croplet_span *span, uint32_t *lane) {
  uint32_t *ends = span->ends + span->count, now = trace[CROPLET_BURST - 1];
  CROPLET_UNROLL
  for (int i = 0; i < CROPLET_BURST; i += VEC_I32) {
    vu32 steps = (vu32)vec_load(trace + i);
    ends += vec_store_if_negative(ends, steps, (vi32)(steps << ENDED_TO_SIGN));
  }
  span->count = (size_t)(ends - span->ends);
  // A lane that stopped early may have a code with few symbols in the tables, and should not pay a burst for each.
  if (CROPLET_UNLIKELY(now == trace[CROPLET_BURST - 2]))
    now = restart_lane(tables, bytes, span, now, now == trace[CROPLET_BURST / 8] ? CROPLET_BURST : 1);
  bool goes_on = croplet_lane_bit(now) <= span->limit;
  while (!goes_on && span->count && croplet_lane_bit(span->ends[span->count - 1]) > span->limit) span->count--;
  *lane = now;
  return goes_on;
}

// False if the lane has no more.
CROPLET_INLINE bool start_span(croplet_lane_work *work, uint32_t *lane) {
  if (work->span == work->end) return false;
  work->span->bad_code = false;
  work->span->ends = work->ends;
  work->span->count = 0;
  *lane = lane_at(work->span->block, work->span->start);
  return true;
}

CROPLET_INLINE void run_lanes(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work,
                              int count) {
  _Alignas(CROPLET_ALIGNMENT) uint32_t trace[CROPLET_LANES][CROPLET_BURST];
  uint32_t lanes[CROPLET_LANES];
  int busy = 0;
  for (int l = 0; l < count; l++) {
    lanes[l] = lane_at(0, 0);  // where an idle lane marks time
    busy += start_span(&work[l], &lanes[l]);
  }
  while (busy) {
    run_burst(tables, bytes, count, lanes, trace);
    for (int l = 0; l < count; l++) {
      croplet_lane_work *lane = &work[l];
      if (lane->span == lane->end || follow_span(tables, bytes, trace[l], lane->span, &lanes[l])) continue;
      lane->ends += lane->span++->count;
      if (start_span(lane, &lanes[l])) continue;
      lanes[l] = lane_at(0, 0);
      busy--;
    }
  }
}

void CROPLET_THIS_ISA(croplet_run_lanes)(const croplet_scan_tables *tables, const uint8_t *bytes,
                                         croplet_lane_work *work) {
  run_lanes(tables, bytes, work, CROPLET_LANES);
}

void CROPLET_THIS_ISA(croplet_run_one_lane)(const croplet_scan_tables *tables, const uint8_t *bytes,
                                            croplet_lane_work *work) {
  run_lanes(tables, bytes, work, 1);
}

bool CROPLET_THIS_ISA(croplet_adopt_ends)(uint32_t *to, const uint32_t *ends, size_t count, uint32_t origin) {
  uint32_t past_end = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t end = ends[i];
    past_end |= state_in_block(end) - (CROPLET_STATE_ENDED + 1) < LONGEST_RUN;
    to[i] = croplet_lane_bit(end) + origin;
  }
  return past_end;
}
