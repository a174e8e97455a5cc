// Skips through Huffman data without decoding values, noting where each block ends. One stream is bound by the latency
// of its look-ups, so several lanes run interleaved in one thread.
#ifndef CROPLET_JPEG_LANES_H
#define CROPLET_JPEG_LANES_H

#include "jpeg/tables.h"

enum {
  CROPLET_LANES = 6,
  CROPLET_BURST = 48,                               // steps between looks at a lane's progress
  CROPLET_LANE_OVERREAD = 3 * CROPLET_BURST + 16,   // bytes read after a span's limit
  CROPLET_LANE_OVERWRITE = CROPLET_BURST + 16 + 1,  // ends written after a span's last
};

// A stretch of bits for one lane. Positions count from the `bytes` of the run, and fit CROPLET_BIT_MASK.
typedef struct {
  uint32_t start;  // where a block starts, or is guessed to
  uint32_t limit;  // blocks that end after it are left out
  int block;       // that block's place in the period
  bool guessed;

  // Results. A guess may read rubbish until it falls into step, so only the ends that others confirm can be trusted.
  bool bad_code;   // a code in no table stopped the span
  uint32_t *ends;  // the lane's word after each block
  size_t count;
} croplet_span;

// One lane's spans, in order, and room for their ends.
typedef struct {
  croplet_span *span, *end;
  uint32_t *ends;
} croplet_lane_work;

// A block takes two bits at least.
CROPLET_INLINE size_t croplet_most_ends(size_t bits) { return bits / 2 + CROPLET_LANE_OVERWRITE; }

typedef void croplet_run_lanes_fn(const croplet_scan_tables *tables, const uint8_t *bytes, croplet_lane_work *work);
CROPLET_PER_ISA(croplet_run_lanes_fn, croplet_run_lanes);     // `work` has CROPLET_LANES entries
CROPLET_PER_ISA(croplet_run_lanes_fn, croplet_run_one_lane);  // it has one

// Stores each end's bit plus `origin`, and tells whether any of the blocks ran past coefficient 63. `to` may be `ends`.
typedef bool croplet_adopt_ends_fn(uint32_t *to, const uint32_t *ends, size_t count, uint32_t origin);
CROPLET_PER_ISA(croplet_adopt_ends_fn, croplet_adopt_ends);

CROPLET_INLINE uint32_t croplet_lane_bit(uint32_t lane) { return lane & CROPLET_BIT_MASK; }
CROPLET_INLINE int croplet_lane_block(uint32_t lane) {
  return (int)(lane >> CROPLET_STATE_SHIFT) / CROPLET_STATES_PER_BLOCK;
}

#endif
