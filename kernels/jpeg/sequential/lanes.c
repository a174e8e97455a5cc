// Scalar lanes. Each is one word, which skip_tables.h draws, and a step is one look-up and an addition.
#include "jpeg/sequential/lanes.h"

#include "simd/vec.h"

// The bits that this many lanes have loaded fit in registers, beside the words of all the lanes.
enum { LANES_AT_ONCE = 3 };

_Static_assert(CROPLET_BURST % VEC_I32 == 0 && CROPLET_BURST % CROPLET_STEPS_PER_LOAD == 0, "no partial rounds");

// The lane's word after each step of a burst.
typedef uint32_t trace[CROPLET_BURST];

CROPLET_INLINE uint32_t lane_at(int block, uint32_t bit) {
  return (uint32_t)(block * CROPLET_STATES_PER_BLOCK + CROPLET_STATE_LIVE) << CROPLET_STATE_SHIFT | bit;
}

CROPLET_INLINE unsigned state_of(uint32_t lane) { return lane >> CROPLET_STATE_SHIFT; }
CROPLET_INLINE unsigned state_in_block(uint32_t lane) { return state_of(lane) % CROPLET_STATES_PER_BLOCK; }

// Loads bits for `count` lanes, and takes the steps that they last for. No branch depends on the data: a lane that
// meets an entry of 0 stands still until the burst is over.
CROPLET_INLINE void run_round(const croplet_scan_tables *tables, const uint8_t *bytes, uint64_t index_shift, int count,
                              uint32_t *lanes, trace *traces, size_t first_step) {
  uint64_t words[LANES_AT_ONCE];
  CROPLET_UNROLL
  for (size_t step = 0; step < CROPLET_STEPS_PER_LOAD; step++) {
    CROPLET_UNROLL
    for (int l = 0; l < count; l++) {
      uint32_t lane = lanes[l], state = state_of(lane);
      if (!step) words[l] = croplet_peek_bits(bytes, croplet_lane_bit(lane));
      uint32_t entry = tables->skip_table[state][words[l] >> index_shift];
      words[l] <<= entry & 63;
      lanes[l] = traces[l][first_step + step] = lane + tables->to_next_block[state] + entry;
      CROPLET_FORGET(lanes[l]);
    }
  }
}

CROPLET_INLINE void run_burst(const croplet_scan_tables *tables, const uint8_t *bytes, int count,
                              const uint32_t *starts, trace *traces) {
  const uint64_t index_shift = 64 - tables->peek;
  uint32_t lanes[CROPLET_SCALAR_LANES];
  CROPLET_UNROLL
  for (int l = 0; l < count; l++) lanes[l] = starts[l];
  for (size_t step = 0; step < CROPLET_BURST; step += CROPLET_STEPS_PER_LOAD) {
    CROPLET_UNROLL
    for (int l = 0; l < count; l += LANES_AT_ONCE)
      run_round(tables, bytes, index_shift, CROPLET_MIN(count - l, LANES_AT_ONCE), lanes + l, traces + l, step);
  }
}

// A function of its own has all the registers to itself.
static __attribute__((noinline)) void run_crew_burst(const croplet_scan_tables *tables, const uint8_t *bytes,
                                                     const uint32_t *starts, trace *traces) {
  run_burst(tables, bytes, CROPLET_SCALAR_LANES, starts, traces);
}

// The step for a symbol that no look-up table holds. False for a code in no table.
static bool step_carefully(const croplet_scan_tables *tables, const uint8_t *bytes, uint32_t *lane) {
  *lane += tables->to_next_block[state_of(*lane)];
  const croplet_table_pair *pair = tables->block_pairs[state_of(*lane) / CROPLET_STATES_PER_BLOCK];
  if (state_in_block(*lane) < CROPLET_STATE_LIVE)  // go back to the start of the long code
    *lane += ((uint32_t)CROPLET_STATE_LIVE << CROPLET_STATE_SHIFT) - pair->skips.leading_ones;
  bool is_dc = state_in_block(*lane) == CROPLET_STATE_LIVE;
  croplet_symbol read =
      croplet_read_symbol(is_dc ? &pair->dc : &pair->ac, croplet_peek_bits(bytes, croplet_lane_bit(*lane)));
  if (read.length) *lane += croplet_skip_entry(read.length, read.symbol, is_dc);
  return read.length;
}

// Gets a lane that stands still going again, with up to `steps` careful ones. Returns its word, which is past the limit
// if a bad code has stopped the span.
static uint32_t restart_lane(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_span *span, uint32_t lane,
                             int steps) {
  for (; steps && croplet_lane_bit(lane) <= span->limit; steps--) {
    if (step_carefully(tables, bytes, &lane)) {
      if (state_in_block(lane) >= CROPLET_STATE_ENDED) span->ends[span->count++] = lane;
    } else if (croplet_guess_again(span, croplet_lane_bit(lane))) {
      lane = lane_at(0, croplet_lane_bit(lane) + 1);
    } else {
      return span->limit + 1;
    }
  }
  return lane;
}

// Keeps the ends of one burst, and returns the lane's word for the next.
CROPLET_INLINE uint32_t follow_span(const croplet_scan_tables *tables, const uint8_t *bytes, const trace steps,
                                    croplet_span *span) {
  uint32_t *ends = span->ends + span->count, lane = steps[CROPLET_BURST - 1];
  assert(croplet_lane_bit(lane) / 8 + sizeof(uint64_t) <= CROPLET_CEIL_DIV(span->limit, 8) + CROPLET_LANE_OVERREAD);
  CROPLET_UNROLL
  for (int i = 0; i < CROPLET_BURST; i += VEC_I32) {
    vu32 words = (vu32)vec_load(steps + i);
    ends += vec_store_if_negative(ends, words, (vi32)(words << CROPLET_ENDED_TO_SIGN));
  }
  span->count = (size_t)(ends - span->ends);
  if (!CROPLET_UNLIKELY(lane == steps[CROPLET_BURST - 2])) return lane;
  // A lane that stood still early in the burst may have a code of mostly long symbols. It should not pay a whole burst
  // for each of them.
  enum { EARLY_STEP = CROPLET_BURST / 8 };
  return restart_lane(tables, bytes, span, lane, lane == steps[EARLY_STEP] ? CROPLET_BURST : 1);
}

// False if the lane has no more. It then marks time at the start of the bytes.
CROPLET_INLINE bool start_span(croplet_lane_work *work, uint32_t *lane) {
  const croplet_span *span = croplet_begin_span(work);
  *lane = span ? lane_at(span->block, span->start) : lane_at(0, 0);
  return span;
}

CROPLET_INLINE void run_lanes(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work,
                              int count) {
  _Alignas(CROPLET_ALIGNMENT) trace traces[CROPLET_SCALAR_LANES];
  uint32_t lanes[CROPLET_SCALAR_LANES];
  int busy = 0;
  for (int l = 0; l < count; l++) busy += start_span(&work[l], &lanes[l]);
  while (busy) {
    if (count == 1)
      run_burst(tables, bytes, 1, lanes, traces);
    else
      run_crew_burst(tables, bytes, lanes, traces);
    for (int l = 0; l < count; l++) {
      if (work[l].span == work[l].end) continue;
      lanes[l] = follow_span(tables, bytes, traces[l], work[l].span);
      if (croplet_lane_bit(lanes[l]) <= work[l].span->goal) continue;
      croplet_finish_span(&work[l]);
      busy -= !start_span(&work[l], &lanes[l]);
    }
  }
}

bool CROPLET_THIS_ISA(croplet_run_scalar_lanes)(const croplet_scan_tables *tables, const uint8_t *bytes,
                                                croplet_lane_work *work) {
  run_lanes(tables, bytes, work, CROPLET_SCALAR_LANES);
  return true;
}

bool CROPLET_THIS_ISA(croplet_run_one_lane)(const croplet_scan_tables *tables, const uint8_t *bytes,
                                            croplet_lane_work *work) {
  run_lanes(tables, bytes, work, 1);
  return true;
}

CROPLET_INLINE bool ran_past_end(uint32_t end) {
  enum { LONGEST_RUN = 15 };
  unsigned state = state_in_block(end);
  return (state > CROPLET_STATE_ENDED) & (state <= CROPLET_STATE_ENDED + LONGEST_RUN);
}

bool CROPLET_THIS_ISA(croplet_adopt_ends)(uint32_t *to, const uint32_t *ends, size_t count, uint32_t origin) {
  uint32_t any_past_end = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t end = ends[i];
    any_past_end |= ran_past_end(end);
    to[i] = croplet_lane_bit(end) + origin;
  }
  return any_past_end;
}
