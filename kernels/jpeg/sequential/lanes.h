// A *lane* skips through Huffman data without decoding values, and notes where each block ends. One lane alone would
// wait on each of its look-ups, so a *crew* of them runs interleaved in one thread.
#ifndef CROPLET_JPEG_LANES_H
#define CROPLET_JPEG_LANES_H

#include <assert.h>

#include "jpeg/sequential/tables.h"

enum {
  CROPLET_SCALAR_LANES = 6,
  CROPLET_VECTOR_LANES = 64,

  // A lane's progress is looked at only between *bursts* of steps. A scalar burst has this many; a vector one covers
  // fewer bits and fewer blocks.
  CROPLET_BURST = 48,

  // So a lane may run a burst past its limit, and load a word there.
  CROPLET_LANE_OVERREAD = CROPLET_CEIL_DIV(CROPLET_BURST * CROPLET_MAX_SKIP_BITS, 8) + sizeof(uint64_t),

  // Each of those steps may end a block, as may the one careful step that crosses the limit, and the ends are stored a
  // whole vector at a time.
  CROPLET_LANE_OVERWRITE = CROPLET_BURST + 1 + CROPLET_ALIGNMENT / sizeof(uint32_t),
};

// The bits that one lane reads without a break. Positions count from the crew's `bytes`, and fit CROPLET_BIT_MASK.
typedef struct {
  uint32_t start;  // where a block starts, or is guessed to
  uint32_t goal;   // the lane goes at least this far, unless it meets a bad code
  uint32_t limit;  // blocks that end after this are left out
  int block;       // the first block's place in the period; 0 for a guess
  bool guessed;

  // Results. A guess may read rubbish until it falls into step, so only the ends that others confirm can be trusted.
  bool bad_code;   // a code in no table stopped the span
  uint32_t *ends;  // a word for each block, from which croplet_lane_bit and croplet_adopt_ends read its end
  size_t count;
} croplet_span;

// One lane's spans, in order, and room for their ends. Only the last may have a goal before its limit.
typedef struct {
  croplet_span *span, *end;
  uint32_t *ends;
} croplet_lane_work;

// The room for the ends of spans that have this many bits in all. A block takes two bits at least.
CROPLET_INLINE size_t croplet_most_ends(size_t bits) { return bits / 2 + CROPLET_LANE_OVERWRITE; }

// `work` has an entry for each lane of the crew. Vector lanes return false, with their work unfinished, if the data has
// so many long symbols that scalar ones would be quicker.
typedef bool croplet_run_lanes_fn(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work);
CROPLET_PER_ISA(croplet_run_lanes_fn, croplet_run_one_lane);
CROPLET_PER_ISA(croplet_run_lanes_fn, croplet_run_scalar_lanes);
croplet_run_lanes_fn croplet_run_vector_lanes;

enum {
  CROPLET_VECTOR_LANE_PAIRS = 2,             // the pairs of codes that fit their tables; nearly all scans have no more
  CROPLET_MIN_VECTOR_LANE_BYTES = 36 << 10,  // in fewer, so many guesses cost more than they gain
};

CROPLET_INLINE bool croplet_has_vector_lanes(croplet_isa isa, int pair_count) {
  return isa == CROPLET_ISA_AVX512 && pair_count <= CROPLET_VECTOR_LANE_PAIRS;
}

// Stores each end's bit plus `origin`, and tells whether any of the blocks ran past coefficient 63. `to` may be `ends`.
typedef bool croplet_adopt_ends_fn(uint32_t *to, const uint32_t *ends, size_t count, uint32_t origin);
CROPLET_PER_ISA(croplet_adopt_ends_fn, croplet_adopt_ends);

CROPLET_INLINE uint32_t croplet_lane_bit(uint32_t lane) { return lane & CROPLET_BIT_MASK; }

// For both kinds of lane:

// Shifting an end left by this much puts its CROPLET_STATE_ENDED in the sign bit.
enum { CROPLET_ENDED_TO_SIGN = 31 - CROPLET_STATE_SHIFT - 7 };
_Static_assert(CROPLET_STATE_ENDED == 1 << 7, "one bit tells that a block has ended");

// The lane's next span, with no ends yet. NULL if it has no more.
CROPLET_INLINE croplet_span *croplet_begin_span(croplet_lane_work *work) {
  if (work->span == work->end) return NULL;
  work->span->bad_code = false;
  work->span->ends = work->ends;
  work->span->count = 0;
  return work->span;
}

// A bad code early in a guess most likely means that the lane was out of step, so it forgets its ends and guesses
// again, one bit further on. False if the span stops here instead.
CROPLET_INLINE bool croplet_guess_again(croplet_span *span, uint32_t bit) {
  if (span->guessed && bit < (span->start + span->goal) / 2) {
    span->count = 0;
    return true;
  }
  span->bad_code = bit < span->limit;
  return false;
}

CROPLET_INLINE void croplet_finish_span(croplet_lane_work *work) {
  croplet_span *span = work->span++;
  assert(span->count + CROPLET_ALIGNMENT / sizeof(uint32_t) <= croplet_most_ends(span->limit - span->start));
  while (span->count && croplet_lane_bit(span->ends[span->count - 1]) > span->limit) span->count--;
  work->ends += span->count;
}

#endif
