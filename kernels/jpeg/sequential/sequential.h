// The located method, for single-scan Huffman files: unstuff -> locate -> window index, a piece at a time.
// by_component.h does the same with each scan of a file that has several.
#ifndef CROPLET_JPEG_SEQUENTIAL_H
#define CROPLET_JPEG_SEQUENTIAL_H

#include "jpeg/parse/intervals.h"
#include "jpeg/sequential/window_index.h"

croplet_method_fn croplet_locate_blocks;

// The same for a plan of all blocks, but it copies no bits: rows' origins count through the scan's unstuffed data.
croplet_method_fn croplet_locate_positions;

// One scan, into an index that has been started for it. `data_end` only helps to guess how far to read at a time.
croplet_status croplet_locate_scan(croplet_window_index *index, croplet_intervals *intervals, const uint8_t *data_end,
                                   const croplet_plan *plan, croplet_faults *faults);

#endif
