// The located method, for single-scan Huffman files: unstuff -> locate -> window index, a piece at a time.
// by_component.h does the same with each scan of a file that has several.
#ifndef CROPLET_JPEG_SEQUENTIAL_H
#define CROPLET_JPEG_SEQUENTIAL_H

#include "jpeg/parse/intervals.h"
#include "jpeg/sequential/window_index.h"

croplet_method_fn croplet_locate_blocks;

// Uses the blocks of the MCU rows above `end`, and sets *first_needed to the first MCU row that it will use again.
typedef struct croplet_listener {
  croplet_status (*hear)(struct croplet_listener *self, int end, int *first_needed);
} croplet_listener;

// The same, but it tells the listener how far it has got after each piece, and keeps only the bits that the listener
// still needs. A fault that it finds later may spoil rows that the listener has been told of.
croplet_status croplet_locate_for_listener(croplet_context *ctx, const croplet_jpeg_header *header,
                                           const croplet_plan *plan, croplet_coefficients *coefficients,
                                           croplet_faults *faults, croplet_listener *listener);

// croplet_locate_blocks for a plan of all blocks, but it copies no bits: rows' origins count through the scan's
// unstuffed data.
croplet_method_fn croplet_locate_positions;

// One scan, into an index that has been started for it. `data_end` only helps to guess how far to read at a time.
croplet_status croplet_locate_scan(croplet_window_index *index, croplet_intervals *intervals, const uint8_t *data_end,
                                   const croplet_plan *plan, croplet_faults *faults);

#endif
