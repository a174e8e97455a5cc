// The tables with which a lane skips symbols without decoding their values.
//
// A scalar lane is one word, and an entry is what a step adds to it:
//
//            31    28 27           20 19               0
//   lane     | block |  coefficient  |  bit in the data |      block and coefficient together are the lane's *state*
//   entry    |        advance        |    bits taken    |
//
// `block` counts through the period of the MCU. `coefficient` is one of:
//
//     0 + k  at coefficient k, after the leading ones of a long code
//    64 + k  at coefficient k; 64 itself is the start of the block, before its DC symbol
//   128      the block has just ended with coefficient 63; 129 to 143, with a run past it
//   192 + k  the block has just ended with an end-of-block code, which advances by 128
//
// So one bit tells that a block has ended, whichever way it did.
//
// In the standard luminance code, 00 is a value of one bit, 01 a value of two bits, and 1010 the end of a block. The
// peek 00 1 01 01 1010 therefore has the entry (1 + 1 + 128) << 20 | 11, and one addition skips all three symbols.
#ifndef CROPLET_JPEG_SKIP_TABLES_H
#define CROPLET_JPEG_SKIP_TABLES_H

#include "jpeg/sequential/table_sizes.h"

enum {
  CROPLET_STATE_SHIFT = 20,
  CROPLET_BIT_MASK = (1 << CROPLET_STATE_SHIFT) - 1,
  CROPLET_STATES_PER_BLOCK = 256,
  CROPLET_STATE_LIVE = 64,
  CROPLET_STATE_ENDED = 128,

  // The coefficients that an entry of several symbols may cover, not counting an end of block. If the symbols in a peek
  // cover more, its entry has only the first. Nearer than this to coefficient 63 a lane takes one
  // symbol a step, as the block might end after any of them.
  CROPLET_MAX_SKIP_ADVANCE = 8,

  // The last step of a load still needs a whole peek, and the steps before it share the other bits.
  CROPLET_MAX_SKIP_BITS = (CROPLET_PEEKED_BITS - CROPLET_MAX_PEEK) / (CROPLET_STEPS_PER_LOAD - 1),
};

CROPLET_INLINE uint32_t croplet_skip_entry(unsigned length, unsigned symbol, bool is_dc) {
  unsigned advance = !is_dc && croplet_ends_block(symbol) ? CROPLET_STATE_ENDED : (symbol >> 4) + 1;
  return advance << CROPLET_STATE_SHIFT | (length + (symbol & 15));
}

typedef struct {
  uint32_t first[CROPLET_TABLE_ENTRIES];    // the DC symbol, and the AC symbols whose codes fit after it
  uint32_t several[CROPLET_TABLE_ENTRIES];  // the AC symbols whose codes fit
  uint32_t one[CROPLET_TABLE_ENTRIES];      // one AC symbol

  // AC codes that are longer than the peek lie at the top of the code space, so they all start with some ones. One step
  // drops those, and the next finds the rest of the code here.
  uint32_t after_ones[CROPLET_TABLE_ENTRIES];
  unsigned leading_ones;
} croplet_skip_tables;

CROPLET_PER_ISA(croplet_build_tables_fn, croplet_build_skip_tables);

#endif
