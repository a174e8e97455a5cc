// The look-up tables of the located source. Each is indexed by the next `peek` bits of the stream, and an entry of 0
// leaves the symbol to croplet_read_symbol.
#ifndef CROPLET_JPEG_TABLES_H
#define CROPLET_JPEG_TABLES_H

#include "jpeg/header.h"

enum {
  CROPLET_MAX_PEEK = 11,
  CROPLET_DC_PEEK = 9,
  CROPLET_TABLE_SLACK = 16,  // entries that a vector store may spill into
  CROPLET_TABLE_ENTRIES = (1 << CROPLET_MAX_PEEK) + CROPLET_TABLE_SLACK,
};

// Skipping. A lane is one word, state << 20 | bit, where state is 256 * (block of the MCU) + one of:
//     0 + k  amid a long code, at coefficient k
//    64 + k  at coefficient k
//   128      the block has just ended with coefficient 63; up to 143, with a run past it
//   192 + k  the block has just ended with an end-of-block code
// An entry is (change of state) << 20 | bits, and may cover several symbols, so a step is one addition.
enum {
  CROPLET_STATE_SHIFT = 20,
  CROPLET_BIT_MASK = (1 << CROPLET_STATE_SHIFT) - 1,
  CROPLET_STATES_PER_BLOCK = 256,
  CROPLET_STATE_LIVE = 64,
  CROPLET_STATE_ENDED = 128,
  CROPLET_MAX_SKIP_ADVANCE = 8,  // coefficients in an entry of several symbols
};

CROPLET_INLINE uint32_t croplet_skip_entry(unsigned length, unsigned symbol, bool is_dc) {
  unsigned advance = !is_dc && croplet_ends_block(symbol) ? CROPLET_STATE_ENDED : (symbol >> 4) + 1;
  return advance << CROPLET_STATE_SHIFT | (length + (symbol & 15));
}

// Decoding. An entry covers one symbol or two. The last one's value is (word >> shift) + bias in 16 bits: its sign is
// inside the peek, so the bias can both cancel the bits before the value and extend it.
typedef struct {
  uint16_t bias;
  uint8_t shift;
  uint8_t bits;  // to drop, plus CROPLET_ENDS_BLOCK. That code is never dropped, so further steps are harmless.
} croplet_value_entry;

typedef struct {
  croplet_value_entry last;
  int8_t first_value;    // of two; 0 if there is only one
  uint8_t first_offset;  // in coefficients times CROPLET_OFFSET_UNIT
  uint16_t advance;      // over all that the entry covers, in coefficients times CROPLET_ROW_BYTES
} croplet_ac_entry;

enum {
  CROPLET_ROW_BYTES = 64,
  CROPLET_OFFSET_UNIT = CROPLET_ROW_BYTES / 8,  // an address can scale by 8 for nothing
  CROPLET_ENDS_BLOCK = 64,                      // which a shift count ignores
  CROPLET_STEPS_PER_LOAD = 3,
  CROPLET_MAX_VALUE_BITS = 56 / CROPLET_STEPS_PER_LOAD,
  CROPLET_MAX_AC_ADVANCE = 64 / CROPLET_STEPS_PER_LOAD,
};

// The first skip of a block runs on from DC into AC symbols, so tables belong to a pair of codes.
typedef struct croplet_table_pair {
  croplet_ac_entry ac_values[CROPLET_TABLE_ENTRIES];
  croplet_value_entry dc_values[(1 << CROPLET_DC_PEEK) + CROPLET_TABLE_SLACK];
  uint32_t skip_first[CROPLET_TABLE_ENTRIES];
  uint32_t skip_many[CROPLET_TABLE_ENTRIES];
  uint32_t skip_one[CROPLET_TABLE_ENTRIES];   // for the end of a block, which several symbols might pass
  uint32_t skip_long[CROPLET_TABLE_ENTRIES];  // for what follows a long code's leading ones
  unsigned peek, leading_ones;
  croplet_huffman_code dc, ac;
} croplet_table_pair;

enum { CROPLET_STATES = CROPLET_MAX_MCU_BLOCKS * CROPLET_STATES_PER_BLOCK };

typedef struct {
  const uint32_t *skip_table[CROPLET_STATES];
  uint32_t fix[CROPLET_STATES];  // moves a lane whose block has ended to the start of the next
  unsigned peek;
  int period;  // blocks after which the MCU's sequence of tables repeats: all that a lane can know of its place
  const croplet_table_pair *block_pairs[CROPLET_MAX_MCU_BLOCKS];
  const croplet_table_pair *part_pairs[CROPLET_MAX_COMPONENTS];
} croplet_scan_tables;

// Room for the tables of every smaller peek, from which larger ones are built.
typedef struct {
  uint32_t entries[2][2 * CROPLET_TABLE_ENTRIES + CROPLET_MAX_PEEK * CROPLET_TABLE_SLACK];
} croplet_table_levels;

// Each fills its tables from the pair's codes and peek.
typedef void croplet_build_tables_fn(croplet_table_pair *pair, croplet_table_levels *levels);
CROPLET_PER_ISA(croplet_build_tables_fn, croplet_build_skip_tables);
CROPLET_PER_ISA(croplet_build_tables_fn, croplet_build_value_tables);

// The tables for a sequential scan, from the context's cache if it has them. They are larger the more bytes they
// serve. NULL on failure.
const croplet_scan_tables *croplet_get_scan_tables(croplet_context *ctx, const croplet_jpeg_header *header);

#endif
