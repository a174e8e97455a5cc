// What the methods hand to the pixel stage: the window's blocks, either located in the stream or already decoded.
#ifndef CROPLET_JPEG_COEFFICIENTS_H
#define CROPLET_JPEG_COEFFICIENTS_H

#include "jpeg/fault.h"
#include "jpeg/workspace.h"

typedef int16_t croplet_block[64];  // in row-major order

typedef struct {
  croplet_rect held;  // the arrays below have an entry for each of these blocks, row by row
  uint16_t quantizers[64];

  croplet_block *blocks;  // NULL if they are only located

  uint32_t *ac_starts;  // in bits from the origin of the block's MCU row
  int16_t *dc;
  int rows_per_mcu;
  const struct croplet_table_pair *tables;
} croplet_component_blocks;

// The bytes that decoding may read after a located block.
enum { CROPLET_BLOCK_OVERREAD = 64 };

typedef struct {
  croplet_component_blocks components[CROPLET_MAX_COMPONENTS];

  // For located blocks:
  const uint8_t *bits;    // unstuffed
  uint32_t *row_origins;  // for each MCU row held, in bytes from `bits`
  bool runs_past_end;     // some block does, which only the careful decoder handles
} croplet_coefficients;

CROPLET_INLINE size_t croplet_block_index(const croplet_component_blocks *component, int row, int column) {
  croplet_rect held = component->held;
  return (size_t)(row - held.rows.first) * (size_t)croplet_length(held.columns) + (size_t)(column - held.columns.first);
}

CROPLET_INLINE uint32_t croplet_row_origin(const croplet_coefficients *coefficients,
                                           const croplet_component_blocks *component, int row) {
  return coefficients->row_origins[(row - component->held.rows.first) / component->rows_per_mcu];
}

// Lays out cleared blocks, in the context's scratch, for the `held` of the first `count` components.
croplet_status croplet_allocate_blocks(croplet_context *ctx, croplet_coefficients *coefficients, int count);

// A method fills `coefficients` for the plan's blocks, in the context's scratch, and adds what it meets to `faults`.
// Blocks that a fault spoils may be missing. It fails only for a limit or for lack of memory.
typedef croplet_status croplet_method_fn(croplet_context *ctx, const croplet_jpeg_header *header,
                                         const croplet_plan *plan, croplet_coefficients *coefficients,
                                         croplet_faults *faults);

#endif
