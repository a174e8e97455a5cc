// Decodes the AC coefficients of located blocks. With their starts known, blocks are independent.
#ifndef CROPLET_JPEG_AC_H
#define CROPLET_JPEG_AC_H

#include "jpeg/pixels/blocks.h"
#include "jpeg/sequential/tables.h"

// Stores the non-zero coefficients of the blocks that start at bits starts[0..count) into cleared groups. The first row
// of each group already holds the DC values. The last start is repeated to the end of its group, whose spare elements
// may be filled from it. A block with a bad code or a run past coefficient 63 gets unspecified values, but no bits at
// all lead outside the groups, or further than CROPLET_BLOCK_OVERREAD past the longest block.
typedef void croplet_decode_ac_fn(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                  int count, croplet_block_group *groups);
CROPLET_PER_ISA(croplet_decode_ac_fn, croplet_decode_ac);

// One symbol at a time, for blocks with such runs.
void croplet_decode_ac_carefully(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                 int count, croplet_block_group *groups);

#endif
