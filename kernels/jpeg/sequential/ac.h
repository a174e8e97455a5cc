// Decodes the AC coefficients of located blocks. With their starts known, blocks are independent.
#ifndef CROPLET_JPEG_AC_H
#define CROPLET_JPEG_AC_H

#include "jpeg/pixels/blocks.h"
#include "jpeg/sequential/tables.h"

// Stores the non-zero coefficients of the blocks that start at bits starts[0..count) into cleared groups. The blocks
// hold no bad code and no run past coefficient 63. The last start is repeated to the end of its group, and the first
// row of each group holds the DC values.
typedef void croplet_decode_ac_fn(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                  int count, croplet_block_group *groups);
CROPLET_PER_ISA(croplet_decode_ac_fn, croplet_decode_ac);

// One symbol at a time, for blocks with such runs.
void croplet_decode_ac_carefully(const croplet_table_pair *tables, const uint8_t *bytes, const uint32_t *starts,
                                 int count, croplet_block_group *groups);

#endif
