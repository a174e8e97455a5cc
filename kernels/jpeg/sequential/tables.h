// The look-up tables of a sequential Huffman scan. Each stage has tables of its own, which its header describes.
#ifndef CROPLET_JPEG_TABLES_H
#define CROPLET_JPEG_TABLES_H

#include "jpeg/parse/header.h"
#include "jpeg/sequential/ac_table.h"
#include "jpeg/sequential/skip_tables.h"

// A block's first skip runs on from its DC symbol into its AC symbols, so tables belong to a pair of codes.
typedef struct croplet_table_pair {
  croplet_ac_table ac_table;
  croplet_value_entry dc_table[(1 << CROPLET_DC_PEEK) + CROPLET_TABLE_SLACK];
  croplet_skip_tables skips;
  unsigned peek;
  croplet_huffman_code dc, ac;
} croplet_table_pair;

enum { CROPLET_STATES = CROPLET_MAX_MCU_BLOCKS * CROPLET_STATES_PER_BLOCK };

typedef struct {
  // For each state of a lane, the table of its next step, and what to add to it first. That is 0, unless its block has
  // ended: then it moves the lane to the start of the next block.
  const uint32_t *skip_table[CROPLET_STATES];
  uint32_t to_next_block[CROPLET_STATES];

  unsigned peek;
  int pair_count;
  int period;  // blocks after which the MCU's sequence of pairs repeats, which is all that a lane can know of its place
  const croplet_table_pair *block_pairs[CROPLET_MAX_MCU_BLOCKS];  // for each block of the period
  const croplet_table_pair *part_pairs[CROPLET_MAX_COMPONENTS];   // for each component of the scan
} croplet_scan_tables;

// The tables for a sequential scan, from the context's cache if it has them. NULL on failure.
const croplet_scan_tables *croplet_get_scan_tables(croplet_context *ctx, const croplet_jpeg_header *header);

#endif
