// Where every block of a single-scan Huffman file starts, in about four bytes a block, and without a copy of its bits.
#ifndef CROPLET_JPEG_BLOCK_MAP_H
#define CROPLET_JPEG_BLOCK_MAP_H

#include "jpeg/coefficients.h"

typedef struct {
  size_t columns, anchors_per_row;
  uint32_t *anchors;     // the whole AC start of every few blocks, in bits from the row's origin
  uint16_t *low_starts;  // the low bits of every one, which are enough to get from one block to the next
  int16_t *dc;
} croplet_mapped_component;

// Positions count through the scan's data as if it were unstuffed, and its restart markers removed.
typedef struct {
  uint32_t *row_origins;  // the byte at which each MCU row starts
  uint32_t *landmarks;    // for evenly spaced positions, the offset in the stuffed data
  croplet_mapped_component components[CROPLET_MAX_COMPONENTS];
  bool runs_past_end;
} croplet_block_map;

size_t croplet_block_map_bytes(const croplet_jpeg_header *header);

// From what croplet_locate_positions found. False if stray bytes among the blocks put them beyond a map.
bool croplet_make_block_map(croplet_isa isa, const croplet_jpeg_header *header, const croplet_coefficients *located,
                            void *memory, croplet_block_map *map);

// Gives what croplet_locate_blocks would, at the cost of the window's own blocks.
croplet_status croplet_read_block_map(croplet_context *ctx, const croplet_jpeg_header *header,
                                      const croplet_block_map *map, const croplet_plan *plan,
                                      croplet_coefficients *coefficients);

#endif
