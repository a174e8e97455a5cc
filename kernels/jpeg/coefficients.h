// What the methods hand to the pixel stage: the window's blocks, either located in the stream or already decoded.
#ifndef CROPLET_JPEG_COEFFICIENTS_H
#define CROPLET_JPEG_COEFFICIENTS_H

#include "jpeg/fault.h"
#include "jpeg/workspace.h"

typedef int16_t croplet_block[64];

typedef enum {
  CROPLET_BLOCKS_LOCATED,    // not decoded yet: `ac_starts` and `dc`
  CROPLET_BLOCKS_ZIGZAG,     // from a progressive file: `blocks` but for coefficient 0, `nonzero` and `dc`
  CROPLET_BLOCKS_ROW_MAJOR,  // from libjpeg-turbo: `blocks`
} croplet_block_form;

typedef struct {
  croplet_rect held;  // `blocks` and `ac_starts` have an entry for each of these blocks, row by row
  uint16_t quantizers[64];

  // For located blocks, an entry for each one held. For zigzag blocks, rows of `dc_columns` from the frame's first
  // block.
  int16_t *dc;
  size_t dc_columns;

  croplet_block *blocks;

  // Bit k tells that AC coefficient k is not zero, and bit 0 means nothing. It has rows of `nonzero_columns` from the
  // frame's first block.
  uint64_t *nonzero;
  size_t nonzero_columns;

  uint32_t *ac_starts;    // in bits from the origin of the block's MCU row
  uint32_t *row_origins;  // for each MCU row held, in bytes from the coefficients' `bits`
  int rows_per_mcu;
  const struct croplet_table_pair *tables;
} croplet_component_blocks;

// The bytes that decoding may read after a located block. Each method of the AC stage asserts that they are enough.
enum { CROPLET_BLOCK_OVERREAD = 64 };

typedef struct {
  croplet_block_form form;
  croplet_component_blocks components[CROPLET_MAX_COMPONENTS];

  // For located blocks:
  const uint8_t *bits;  // unstuffed
  bool runs_past_end;   // some block does, which only the careful decoder handles

  // Only from separate scans: a header whose scan has every component's codes, from which to look up `tables` again.
  const croplet_jpeg_header *codes;
} croplet_coefficients;

CROPLET_INLINE size_t croplet_block_index(const croplet_component_blocks *component, int row, int column) {
  croplet_rect held = component->held;
  return (size_t)(row - held.rows.first) * (size_t)croplet_length(held.columns) + (size_t)(column - held.columns.first);
}

CROPLET_INLINE uint32_t croplet_row_origin(const croplet_component_blocks *component, int row) {
  return component->row_origins[(row - component->held.rows.first) / component->rows_per_mcu];
}

// Lays out blocks, in the context's scratch, for the `held` of the first `count` components. They are not cleared.
// Returns `extra_bytes` more of the same allocation, or NULL on failure.
void *croplet_allocate_blocks(croplet_context *ctx, croplet_coefficients *coefficients, int count, size_t extra_bytes);

void croplet_clear_blocks(const croplet_component_blocks *component);

// A method fills `coefficients` for the plan's blocks, in the context's scratch, and adds what it meets to `faults`.
// Blocks that a fault spoils may be missing. It fails only for a limit or for lack of memory.
typedef croplet_status croplet_method_fn(croplet_context *ctx, const croplet_jpeg_header *header,
                                         const croplet_plan *plan, croplet_coefficients *coefficients,
                                         croplet_faults *faults);

#endif
