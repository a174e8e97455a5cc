// The lanes alone. locate repairs a wrong or idle lane by walking, so no test of pixels would notice one.
#include "stages/scans.h"

enum { MAX_SPANS = 4, LEAST_GUESSED_BITS = 64 };

typedef struct {
  int lanes;
  test_data data;
  croplet_span spans[CROPLET_VECTOR_LANES][MAX_SPANS];
  int span_counts[CROPLET_VECTOR_LANES];
  croplet_lane_work work[CROPLET_VECTOR_LANES];
} crew;

// Gives each lane some spans of up to `most_bits`, as restarts would, or none. The data ends CROPLET_LANE_OVERREAD
// after the last limit, and each lane has exactly the room for its ends that lanes.h asks for.
static void lay_out(crew *self, int lanes, int most_bits, bool all_busy) {
  uint32_t bit = 0;
  self->lanes = lanes;
  for (int lane = 0; lane < lanes; lane++) {
    int count = self->span_counts[lane] = all_busy || one_in(2) ? 1 : pick(0, MAX_SPANS);
    size_t bits = 0;
    for (int i = 0; i < count; i++) {
      croplet_span *span = &self->spans[lane][i];
      *span = (croplet_span){.start = bit + (uint32_t)pick(0, 7), .guessed = !all_busy && one_in(3)};
      span->goal = span->start + (span->guessed ? LEAST_GUESSED_BITS : 0) +
                   (uint32_t)(all_busy ? most_bits : pick_size(most_bits));
      bit = span->limit = span->goal + (i == count - 1 && one_in(2) ? (uint32_t)pick_size(most_bits) : 0);
      bits += span->limit - span->start;
    }
    self->work[lane] = (croplet_lane_work){self->spans[lane], self->spans[lane] + count,
                                           guarded_bytes(croplet_most_ends(bits) * sizeof(uint32_t))};
  }
  self->data = guarded_data(CROPLET_CEIL_DIV(bit, 8) + CROPLET_LANE_OVERREAD);
}

// Each span's blocks go on past its limit, until the next span's overwrite them. A guess starts anywhere in a block.
static void write_data(crew *self, const test_scan *scan, data_kind kind) {
  uint32_t all_bits = (uint32_t)self->data.size * 8;
  for (int lane = 0; lane < self->lanes; lane++)
    for (croplet_span *span = self->spans[lane]; span < self->work[lane].end; span++) {
      span->block = span->guessed ? 0 : pick(0, scan->tables->period - 1);
      bool is_last = span->limit + 8 * (CROPLET_LANE_OVERREAD + 1) > all_bits;
      uint32_t early = span->guessed ? (uint32_t)pick(0, 20) : 0;
      write_blocks(scan, kind, self->data, span->start - CROPLET_MIN(early, span->start),
                   is_last ? all_bits : span->limit + 8, (size_t)span->block);
    }
}

static bool ran_past_end(uint32_t end) { return STAGE(croplet_adopt_ends)(&end, &end, 1, 0); }

// Where the span's ends start from: a guess starts again after each early bad code.
static uint32_t last_guess(const test_scan *scan, test_data data, const croplet_span *span) {
  uint32_t guess = span->start, middle = (span->start + span->goal) / 2;
  for (uint32_t bit = guess, block = 0; span->guessed && bit < middle;) {
    plain_block plain = read_plain_block(scan, data, bit, block++);
    bit = plain.end;
    if (plain.bad_code && bit < middle) guess = ++bit, block = 0;
  }
  return guess;
}

static void check_span(const test_scan *scan, test_data data, const croplet_span *span, int lane) {
  plain_block plain = read_plain_block(scan, data, last_guess(scan, data, span), (size_t)span->block);
  for (size_t i = 0; i < span->count; i++) {
    uint32_t end = croplet_lane_bit(span->ends[i]);
    CHECK(!plain.bad_code && end == plain.end && end <= span->limit, "lane %d, end %zu: %u for %u", lane, i, end,
          plain.end);
    CHECK(ran_past_end(span->ends[i]) == plain.runs_past_end, "lane %d, end %zu", lane, i);
    plain = read_plain_block(scan, data, end, (size_t)span->block + i + 1);
  }
  CHECK(plain.bad_code || plain.end > span->goal, "lane %d stops before %u, short of %u", lane, plain.end, span->goal);
  if (span->bad_code)
    CHECK(plain.bad_code && plain.end < span->limit, "lane %d makes up a bad code", lane);
  else
    CHECK(!plain.bad_code || plain.end + CROPLET_MAX_CODE_BITS > span->goal,
          "lane %d misses the bad code at %u, before %u", lane, plain.end, span->goal);
}

// False if the lanes declined.
static bool run_and_check(crew *self, const test_scan *scan, croplet_run_lanes_fn *run) {
  if (!run(scan->tables, self->data.bytes, self->work)) return false;
  for (int lane = 0; lane < self->lanes; lane++)
    for (int i = 0; i < self->span_counts[lane]; i++) check_span(scan, self->data, &self->spans[lane][i], lane);
  return true;
}

_Static_assert(CODE_KINDS % DATA_KINDS == 1, "so that successive cases go through every pairing of the two");

static void check_scalar_lanes(croplet_run_lanes_fn *run, int lanes) {
  test_scan scan = random_scan(case_number % CODE_KINDS, CROPLET_MAX_COMPONENTS);
  crew self;
  lay_out(&self, lanes, 6000, false);
  write_data(&self, &scan, case_number % DATA_KINDS);
  CHECK(run_and_check(&self, &scan, run), "scalar lanes never decline");
}

STAGE_TEST(lanes, one) { FOR_EACH_CASE(1200) check_scalar_lanes(&STAGE(croplet_run_one_lane), 1); }

STAGE_TEST(lanes, scalar_crew) {
  FOR_EACH_CASE(600) check_scalar_lanes(&STAGE(croplet_run_scalar_lanes), CROPLET_SCALAR_LANES);
}

// The cases that the margins are derived from: a burst that starts at the limit, with the widest steps or the most
// ends.
STAGE_TEST(lanes, a_burst_at_the_limit_stays_within_the_margins) {
  FOR_EACH_CASE(400) {
    test_scan scan = random_scan(case_number % 2 ? CODE_SHORTEST : CODE_WIDEST, 1);
    crew self;
    lay_out(&self, 1, 0, true);
    write_data(&self, &scan, DATA_USUAL);
    CHECK(run_and_check(&self, &scan, &STAGE(croplet_run_one_lane)), "scalar lanes never decline");
  }
}

STAGE_TEST(lanes, adopting_ends_adds_the_origin) {
  FOR_EACH_CASE(300) {
    size_t count = (size_t)pick_size(200), past_end_at = (size_t)pick(0, 2 * (int)count);
    uint32_t *ends = guarded_bytes(count * sizeof *ends), origin = (uint32_t)pick(0, 1 << 23);
    for (size_t i = 0; i < count; i++) {
      int state = CROPLET_STATE_ENDED + (i == past_end_at ? pick(1, 15) : one_in(2) ? 0 : pick(16, 127));
      state += pick(0, CROPLET_MAX_MCU_BLOCKS - 1) * CROPLET_STATES_PER_BLOCK;
      ends[i] = (uint32_t)state << CROPLET_STATE_SHIFT | (uint32_t)pick(0, CROPLET_BIT_MASK);
    }
    uint32_t *to = guarded_copy(ends, count * sizeof *ends);
    bool past_end = STAGE(croplet_adopt_ends)(to, one_in(2) ? to : ends, count, origin);
    CHECK(past_end == (past_end_at < count), "of %zu ends", count);
    for (size_t i = 0; i < count; i++) CHECK(to[i] == (ends[i] & CROPLET_BIT_MASK) + origin, "end %zu", i);
  }
}

#if defined(__x86_64__)

// A few lanes may park at every symbol without making the crew decline. So each code and kind of data is tried on a
// few lanes anywhere in the crew, where declining is a failure.
AVX512_TEST(lanes, a_few_vector_lanes_take_any_data) {
  enum { FEW = 12 };
  FOR_EACH_CASE(1200) {
    test_scan scan = random_scan(case_number % CODE_KINDS, CROPLET_VECTOR_LANE_PAIRS);
    crew self;
    lay_out(&self, pick(1, FEW), 4000, false);
    write_data(&self, &scan, case_number % DATA_KINDS);
    croplet_lane_work work[CROPLET_VECTOR_LANES] = {0};
    for (int lane = 0, place = pick(0, CROPLET_VECTOR_LANES - 1); lane < self.lanes; lane++, place += 5)
      work[place % CROPLET_VECTOR_LANES] = self.work[lane];
    memcpy(self.work, work, sizeof work);
    CHECK(run_and_check(&self, &scan, croplet_run_vector_lanes), "%d lanes declined", self.lanes);
  }
}

AVX512_TEST(lanes, the_whole_vector_crew_is_right_unless_it_declines) {
  int finished = 0;
  FOR_EACH_CASE(300) {
    test_scan scan = random_scan(case_number % CODE_KINDS, CROPLET_VECTOR_LANE_PAIRS);
    crew self;
    lay_out(&self, CROPLET_VECTOR_LANES, 3000, false);
    write_data(&self, &scan, case_number % DATA_KINDS);
    finished += run_and_check(&self, &scan, croplet_run_vector_lanes);
  }
  CHECK(finished > case_number / 4, "only %d finished", finished);
}

// The spans fill nearly all the positions that a lane's word can hold.
AVX512_TEST(lanes, vector_lanes_finish_usual_data) {
  FOR_EACH_CASE(8) {
    test_scan scan = usual_scan();
    crew self;
    lay_out(&self, CROPLET_VECTOR_LANES, 14000, true);
    CHECK(self.data.size * 8 <= CROPLET_BIT_MASK, "%zu bytes", self.data.size);
    write_data(&self, &scan, case_number % 2 ? DATA_FULL_BLOCKS : DATA_USUAL);
    CHECK(run_and_check(&self, &scan, croplet_run_vector_lanes), "they declined");
  }
}

AVX512_TEST(lanes, vector_lanes_decline_long_codes) {
  FOR_EACH_CASE(8) {
    test_scan scan = random_scan(CODE_ALL_LONG, 1);
    crew self;
    lay_out(&self, CROPLET_VECTOR_LANES, 2000, true);
    write_data(&self, &scan, DATA_USUAL);
    CHECK(!run_and_check(&self, &scan, croplet_run_vector_lanes), "they parked at every symbol to the end");
  }
}

#endif
