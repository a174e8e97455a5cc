// Random sequential scans: their codes and MCU, unstuffed data for them, and a plain reading of that data.
#ifndef CROPLET_TESTS_STAGES_SCANS_H
#define CROPLET_TESTS_STAGES_SCANS_H

#include "jpeg/sequential/lanes.h"
#include "stages/codes.h"

typedef struct {
  croplet_huffman_spec dc[CROPLET_TABLE_SLOTS], ac[CROPLET_TABLE_SLOTS];
  int mcu_blocks, slots[CROPLET_MAX_MCU_BLOCKS];  // each block's pair of codes
  const croplet_scan_tables *tables;              // in the context's cache, so valid until the next scan is made
} test_scan;

// Its first pair of codes is of this kind. The others are too, unless chance mixes in another.
test_scan random_scan(code_kind kind, int most_pairs);

// With the standard codes and 4:2:0 sampling.
test_scan usual_scan(void);

// Blocks count from the start of an MCU, and on through later ones.
static inline const croplet_huffman_spec *dc_code_of(const test_scan *scan, size_t block) {
  return &scan->dc[scan->slots[block % (size_t)scan->mcu_blocks]];
}
static inline const croplet_huffman_spec *ac_code_of(const test_scan *scan, size_t block) {
  return &scan->ac[scan->slots[block % (size_t)scan->mcu_blocks]];
}

// Bits past the end read as zeros, and are not written.
typedef struct {
  uint8_t *bytes;
  size_t size;
} test_data;

static inline test_data guarded_data(size_t size) { return (test_data){guarded_bytes(size), size}; }

// The 33 bits or more from `bit` on, at the top of a word.
uint64_t word_at(test_data data, uint32_t bit);

void write_word(test_data data, uint32_t bit, uint64_t word);

typedef enum {
  DATA_USUAL,         // each symbol as often as its length suggests
  DATA_RARE_SYMBOLS,  // and some, or all, picked with no regard to their lengths
  DATA_FULL_BLOCKS,   // which end with coefficient 63 where the code allows
  DATA_LONG_RUNS,     // which may pass coefficient 63
  DATA_REPEATING,     // a few MCUs over and over
  DATA_DAMAGED,       // usual but for a few bytes of ones
  DATA_ANY_BITS,
  DATA_KINDS
} data_kind;

// Overwrites the bits from `start` to `end`. The first block is number `block`, and the last is cut short.
void write_blocks(const test_scan *scan, data_kind kind, test_data data, uint32_t start, uint32_t end, size_t block);

typedef struct {
  uint32_t ac_start, end;  // `end` is where the bad code starts, if there is one
  bool bad_code, runs_past_end;
  int16_t coefficients[64];  // in zigzag order, with the DC difference first
} plain_block;

plain_block read_plain_block(const test_scan *scan, test_data data, uint32_t start, size_t block);

#endif
