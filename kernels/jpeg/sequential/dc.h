// DC values of located blocks: one look-up for each, and a running sum.
#ifndef CROPLET_JPEG_DC_H
#define CROPLET_JPEG_DC_H

#include "jpeg/coefficients.h"
#include "jpeg/sequential/tables.h"

// One component's blocks in consecutive MCUs.
typedef struct {
  const uint8_t *bytes;
  const uint32_t *starts;  // from the component's first block in the first MCU
  size_t mcus, mcu_blocks;
  int h, v;
  const croplet_table_pair *tables;
} croplet_block_run;

// The sum of the differences, modulo 2^16 like every DC value.
typedef uint16_t croplet_sum_dc_fn(const croplet_block_run *run);
CROPLET_PER_ISA(croplet_sum_dc_fn, croplet_sum_dc);

// Stores each block's DC value, and the start of its AC symbols plus `bit_offset`, from entry `index` of `to` on. The
// MCUs lie in one row. Takes the DC value before them and returns their last.
typedef uint16_t croplet_record_blocks_fn(const croplet_block_run *run, uint16_t dc, uint32_t bit_offset,
                                          const croplet_component_blocks *to, size_t index);
CROPLET_PER_ISA(croplet_record_blocks_fn, croplet_record_blocks);

#endif
