// A crew of 64 lanes on AVX-512, in two *sets* of 32 that take turns. vector_steps.h has the steps themselves.
//
//   burst   | round | round | round | round |     then the ends are collected, and finished lanes get new spans
//   round   | beat  | beat  | beat  | beat  |     before it, parked lanes are moved on and the queues are filled
//   beat    | step  | step  | step  | step  |     only its first step can start a block, and notes the end before it
//
// So three steps in four need no DC table, and a lane's ends from one burst fit one vector. The price is that a lane
// waits up to three steps after each block.
#include "jpeg/sequential/vector_steps.h"

enum {
  SETS = CROPLET_VECTOR_LANES / QUEUES,
  BEAT_STEPS = 4,
  ROUND_BEATS = 4,
  ROUND_STEPS = ROUND_BEATS * BEAT_STEPS,
  BURST_BEATS = VEC_I32,

  MAX_SKIPPED_BITS = 7,  // of the byte that a queue is filled from
  MAX_ROUND_BITS = CROPLET_MAX_SYMBOL_BITS + QUEUE_MAX_USED + QUEUE_MAX_DROP,  // a parked symbol, and a whole queue
  MAX_BURST_BITS = BURST_BEATS / ROUND_BEATS * MAX_ROUND_BITS,

  PARKS_PER_ROUND = 24,  // at which scalar lanes are as quick; photos have about 6
};

_Static_assert(MAX_BURST_BITS / 8 + 1 + QUEUE_BYTES <= CROPLET_LANE_OVERREAD, "a burst may start at a span's limit");

// The lanes between rounds, where scalar code can reach them.
typedef struct {
  step_tables step_tables;
  queue_origins origins[SETS];
  uint16_t skipped[CROPLET_VECTOR_LANES];  // bits after the origin, from 0 to 7
  uint16_t coefficients[CROPLET_VECTOR_LANES], places[CROPLET_VECTOR_LANES];

  // These are in the order of the origins, so each set has two halves.
  uint32_t goals[2 * SETS][VEC_I32], limits[2 * SETS][VEC_I32];
  uint32_t trace[2 * SETS][BURST_BEATS][VEC_I32];  // each lane's end in each beat, with a state of 0 if it had none

  uint32_t *next_ends[CROPLET_VECTOR_LANES];
  uint32_t unwanted_ends[BURST_BEATS];  // where lanes without work write
  const croplet_scan_tables *tables;
  const uint8_t *bytes;
} crew;

CROPLET_INLINE size_t half_of_lane(size_t lane) { return lane / QUEUES * 2 + half_of_queue(lane % QUEUES); }
CROPLET_INLINE uint32_t *origin_of_lane(crew *self, size_t lane) {
  return origin_of(&self->origins[lane / QUEUES], lane % QUEUES);
}

// One half of a set's positions, each `used` bits after its origin, with `high` added to their high 16 bits.
CROPLET_INLINE vu32 positions(const crew *self, int set, int half, vu16 used, vu16 high) {
  return (vu32)vec_load(self->origins[set].halves[half]) * 8 + widen_half(used, high, half);
}

CROPLET_INLINE void note_ends(crew *self, int set, int beat, const lane_vectors *lanes, __mmask32 ended) {
  vu16 state = (lanes->coefficient + CROPLET_STATE_ENDED) << (CROPLET_STATE_SHIFT - 16);
  for (int half = 0; half < 2; half++)
    vec_store(self->trace[2 * set + half][beat],
              (vu8)positions(self, set, half, lanes->used + -USED_BIAS, replace((vu16){0}, ended, state)));
}

CROPLET_INLINE void load_set(crew *self, int set, lane_vectors *lanes) {
  vu16 skipped = (vu16)vec_load(self->skipped + set * QUEUES);
  fill_queues(&lanes->queues, self->bytes, &self->origins[set], skipped);
  lanes->used = skipped - -USED_BIAS;
  lanes->coefficient = (vu16)vec_load(self->coefficients + set * QUEUES);
  lanes->place = (vu16)vec_load(self->places + set * QUEUES);
  lanes->of_second_pair = (vu16)((vi16)lanes->place >> 15);
}

CROPLET_INLINE void save_set(crew *self, int set, const lane_vectors *lanes) {
  vec_store(self->skipped + set * QUEUES, (vu8)advance_origins(&self->origins[set], lanes->used + -USED_BIAS));
  vec_store(self->coefficients + set * QUEUES, (vu8)lanes->coefficient);
  vec_store(self->places + set * QUEUES, (vu8)lanes->place);
}

CROPLET_INLINE void run_round(crew *self, int first_beat) {
  const step_tables *tables = &self->step_tables;
  const vu16 fine_shift = (vu16)vec_splat_i16(tables->fine_shift);
  const vu16 fine_base = (vu16)vec_splat_i16(tier_base(AC_ENTRIES, tables->fine_shift));
  lane_vectors sets[SETS];
  CROPLET_UNROLL
  for (int set = 0; set < SETS; set++) load_set(self, set, &sets[set]);
  CROPLET_UNROLL
  for (int step = 0; step < ROUND_STEPS; step++) {
    const bool may_be_low = MAX_SKIPPED_BITS + step * QUEUE_MAX_DROP > QUEUE_MAX_USED;
    CROPLET_UNROLL
    for (int set = 0; set < SETS; set++) {
      CROPLET_FORGET(tables);  // so that each look-up loads its tier, which leaves the registers to the queues
      vu16 entries = find_ac_entries(tables, fine_shift, fine_base, &sets[set], may_be_low);
      if (step % BEAT_STEPS == 0) {
        __mmask32 ended = find_ended(&sets[set], may_be_low);
        note_ends(self, set, first_beat + step / BEAT_STEPS, &sets[set], ended);
        entries = start_blocks(tables, &sets[set], ended, entries);
      }
      take_step(&sets[set], entries, ROUND_STEPS - 1 - step);
    }
  }
  CROPLET_UNROLL
  for (int set = 0; set < SETS; set++) save_set(self, set, &sets[set]);
}

// A bit for each lane whose coefficient is one of the `count` from `first` on.
CROPLET_INLINE uint64_t lanes_among(const crew *self, uint16_t first, int count) {
  uint64_t found = 0;
  for (int set = 0; set < SETS; set++) {
    vu16 offsets = (vu16)vec_load(self->coefficients + set * QUEUES) - first;
    found |= (uint64_t)_mm512_cmplt_epu16_mask((__m512i)offsets, (__m512i)vec_splat_i16(count)) << set * QUEUES;
  }
  return found;
}

// A bit for each lane that is past its entry of `bounds`, the goals or the limits.
CROPLET_INLINE uint64_t lanes_past(const crew *self, uint32_t (*bounds)[VEC_I32]) {
  uint64_t found = 0;
  for (int set = 0; set < SETS; set++) {
    vi32 room[2];
    for (int half = 0; half < 2; half++)
      room[half] = (vi32)((vu32)vec_load(bounds[2 * set + half]) -
                          positions(self, set, half, (vu16)vec_load(self->skipped + set * QUEUES), (vu16){0}));
    found |= (uint64_t)_mm512_movepi16_mask((__m512i)vec_pack_i16(room[0], room[1])) << set * QUEUES;
  }
  return found;
}

// Returns how many there were.
CROPLET_INLINE int move_parked_lanes(crew *self) {
  uint64_t parked = lanes_among(self, PARKED, 64);
  int count = __builtin_popcountll(parked);
  for (; parked; parked &= parked - 1) {
    size_t lane = (size_t)__builtin_ctzll(parked);
    const croplet_table_pair *pair = self->tables->block_pairs[block_of_place(self->places[lane])];
    uint32_t *origin = origin_of_lane(self, lane), used = self->skipped[lane];
    int k = self->coefficients[lane] - PARKED;
    croplet_symbol read =
        croplet_read_symbol(k ? &pair->ac : &pair->dc, croplet_peek_bits(self->bytes + *origin, used % 8));
    int advance = CROPLET_UNLIKELY(croplet_ends_block(read.symbol)) && k ? END_OF_BLOCK : (int)(read.symbol >> 4) + 1;
    self->coefficients[lane] = (uint16_t)(read.length ? AT_DC + k + advance : HALTED);
    used += read.length + (read.symbol & 15);
    *origin += used / 8;
    self->skipped[lane] = used % 8;
  }
  return count;
}

// Four perfect shuffles transpose 16x16 words.
CROPLET_INLINE void transpose_words(__m512i v[VEC_I32]) {
  const vu32 zipped = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
  CROPLET_UNROLL
  for (int pass = 0; pass < 4; pass++) {
    __m512i shuffled[VEC_I32];
    CROPLET_UNROLL
    for (int i = 0; i < VEC_I32; i++)
      shuffled[i] = _mm512_permutex2var_epi32(v[i / 2], (__m512i)(i % 2 ? zipped + 8 : zipped), v[i / 2 + 8]);
    CROPLET_UNROLL
    for (int i = 0; i < VEC_I32; i++) v[i] = shuffled[i];
  }
}

// The trace has a vector for each beat. Transposed, it has one for each lane, whose ends are then closed up.
CROPLET_INLINE void collect_ends(crew *self) {
  for (size_t half = 0; half < 2 * SETS; half++) {
    __m512i words[VEC_I32];
    CROPLET_UNROLL
    for (int beat = 0; beat < BURST_BEATS; beat++) words[beat] = (__m512i)vec_load(self->trace[half][beat]);
    transpose_words(words);
    uint32_t **next_ends = self->next_ends + half / 2 * QUEUES + queue_at(half % 2, 0);
    CROPLET_UNROLL
    for (size_t i = 0; i < VEC_I32; i++) {
      uint32_t **to = &next_ends[queue_at(0, i)];
      *to += vec_store_if_negative(*to, (vu32)words[i], (vi32)((vu32)words[i] << CROPLET_ENDED_TO_SIGN));
    }
  }
}

// A lane starts parked, so that scalar code takes its first DC symbol and no end is noted before it.
static void place_lane(crew *self, size_t lane, uint32_t bit, int block) {
  *origin_of_lane(self, lane) = bit / 8;
  self->skipped[lane] = bit % 8;
  self->coefficients[lane] = PARKED;
  self->places[lane] = self->step_tables.places[block];
}

// False if the lane has no more.
static bool start_span(crew *self, size_t lane, croplet_lane_work *work) {
  const croplet_span *span = croplet_begin_span(work);
  place_lane(self, lane, span ? span->start : 0, span ? span->block : 0);
  self->goals[half_of_lane(lane)][place_in_half(lane % QUEUES)] = span ? span->goal : 0;
  self->limits[half_of_lane(lane)][place_in_half(lane % QUEUES)] = span ? span->limit : 0;
  self->next_ends[lane] = span ? span->ends : self->unwanted_ends;
  if (!span) self->coefficients[lane] = HALTED;
  return span;
}

// For a lane that has halted or gone far enough. False if it has no more work.
static bool end_span(crew *self, size_t lane, croplet_lane_work *work) {
  croplet_span *span = work->span;
  uint32_t bit = *origin_of_lane(self, lane) * 8 + self->skipped[lane];
  assert(bit <= span->limit + MAX_BURST_BITS);
  span->count = (size_t)(self->next_ends[lane] - span->ends);
  if (self->coefficients[lane] == HALTED && croplet_guess_again(span, bit)) {
    self->next_ends[lane] = span->ends;
    place_lane(self, lane, bit + 1, 0);
    return true;
  }
  croplet_finish_span(work);
  return start_span(self, lane, work);
}

// Returns the lanes among `ending` that have no more work.
CROPLET_INLINE uint64_t end_spans(crew *self, uint64_t ending, croplet_lane_work *work) {
  uint64_t idle = 0;
  for (; ending; ending &= ending - 1) {
    size_t lane = (size_t)__builtin_ctzll(ending);
    idle |= (uint64_t)!end_span(self, lane, &work[lane]) << lane;
  }
  return idle;
}

bool croplet_run_vector_lanes(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work) {
  crew self;
  self.tables = tables;
  self.bytes = bytes;
  build_step_tables(&self.step_tables, tables);
  uint64_t busy = 0;
  for (size_t lane = 0; lane < CROPLET_VECTOR_LANES; lane++)
    busy |= (uint64_t)start_span(&self, lane, &work[lane]) << lane;

  // A burst costs the same however many lanes take part. So lanes run on past their goals until the last has reached
  // its own, which gives the guesses after them longer to fall into step.
  // Every lane starts parked. As many again are allowed, so that a few unlucky first rounds do not decide it.
  int parks_allowed = 2 * CROPLET_VECTOR_LANES;
  while (busy & ~lanes_past(&self, self.goals)) {
    for (int beat = 0; beat < BURST_BEATS; beat += ROUND_BEATS) {
      parks_allowed += PARKS_PER_ROUND - move_parked_lanes(&self);
      if (parks_allowed < 0) return false;
      run_round(&self, beat);
    }
    collect_ends(&self);
    busy &= ~end_spans(&self, busy & (lanes_past(&self, self.limits) | lanes_among(&self, HALTED, 1)), work);
  }
  end_spans(&self, busy, work);
  return true;
}
