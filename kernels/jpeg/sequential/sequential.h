// The located method, for single-scan Huffman files: unstuff -> locate -> window index, a piece at a time.
#ifndef CROPLET_JPEG_SEQUENTIAL_H
#define CROPLET_JPEG_SEQUENTIAL_H

#include "jpeg/coefficients.h"

croplet_method_fn croplet_locate_blocks;

// The same for a plan of all blocks, but it copies no bits: rows' origins count through the scan's unstuffed data.
croplet_method_fn croplet_locate_positions;

#endif
