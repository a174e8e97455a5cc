// What the look-up tables of all stages have in common.
#ifndef CROPLET_JPEG_TABLE_SIZES_H
#define CROPLET_JPEG_TABLE_SIZES_H

#include "core/isa.h"
#include "jpeg/parse/huffman.h"

enum {
  // Most tables are indexed by the next few bits of the stream, the *peek*. An entry of 0 leaves the symbol to
  // croplet_read_symbol.
  CROPLET_MAX_PEEK = 11,
  CROPLET_DC_PEEK = 9,

  // Tables are filled a vector at a time, so the last store may spill into this many entries after the end.
  CROPLET_TABLE_SLACK = CROPLET_ALIGNMENT / sizeof(uint32_t),
  CROPLET_TABLE_ENTRIES = (1 << CROPLET_MAX_PEEK) + CROPLET_TABLE_SLACK,

  // The scalar loops take this many look-ups from the bits of one croplet_peek_bits.
  CROPLET_STEPS_PER_LOAD = 3,
};

// A table of several symbols an entry is built from the tables for every smaller peek, its *levels*. This is room for
// two sets of them.
typedef struct {
  uint32_t entries[2][2 * CROPLET_TABLE_ENTRIES + CROPLET_MAX_PEEK * CROPLET_TABLE_SLACK];
} croplet_table_levels;

// Where the level for a peek of `bits` starts in a set.
CROPLET_INLINE size_t croplet_level_start(unsigned bits) { return ((size_t)1 << bits) + bits * CROPLET_TABLE_SLACK; }

// Fills one stage's tables from the pair's codes and peek.
struct croplet_table_pair;
typedef void croplet_build_tables_fn(struct croplet_table_pair *pair, croplet_table_levels *levels);

#endif
