// Turns a run of blocks into the pixel stage's layout: one block in each 16-bit element, one row for each coefficient.
#ifndef CROPLET_JPEG_BLOCKS_H
#define CROPLET_JPEG_BLOCKS_H

#include "jpeg/coefficients.h"

enum { CROPLET_GROUP_BLOCKS = 32, CROPLET_BLOCKS_AT_ONCE = 256 };

// Rows are in zigzag order. The second 64 take what the AC decoder stores after its block's end; a group is aligned
// to its size, so that one bit of an address tells that it has got there. Between uses the AC rows are all zero:
// the inverse DCT clears them as it reads.
typedef struct {
  int16_t rows[128][CROPLET_GROUP_BLOCKS];
} croplet_block_group;

// From row-major to zigzag order.
static const uint8_t croplet_zigzag_order[64] = {0,  1,  5,  6,  14, 15, 27, 28, 2,  4,  7,  13, 16, 26, 29, 42,
                                                 3,  8,  12, 17, 25, 30, 41, 43, 9,  11, 18, 24, 31, 40, 44, 53,
                                                 10, 19, 23, 32, 39, 45, 52, 54, 20, 22, 33, 38, 46, 51, 55, 60,
                                                 21, 34, 37, 47, 50, 56, 59, 61, 35, 36, 48, 49, 57, 58, 62, 63};

// Blocks in reading order through a range of columns.
typedef struct {
  const croplet_coefficients *coefficients;
  const croplet_component_blocks *component;
  croplet_range columns;
  int row, column;  // of the next
} croplet_block_cursor;

// Takes the next `count` blocks, at most CROPLET_BLOCKS_AT_ONCE. With `dc_only`, it need fill only the first rows.
typedef void croplet_load_blocks_fn(croplet_block_cursor *cursor, int count, bool dc_only, croplet_block_group *groups);
CROPLET_PER_ISA(croplet_load_blocks_fn, croplet_load_blocks);

#endif
