#include "jpeg/coefficients.h"

croplet_status croplet_allocate_blocks(croplet_context *ctx, croplet_coefficients *coefficients, int count) {
  size_t total = 0;
  for (int c = 0; c < count; c++) total += croplet_area(coefficients->components[c].held);
  croplet_block *blocks = croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BLOCKS, total * sizeof *blocks);
  if (!blocks) return ctx->status;
  memset(blocks, 0, total * sizeof *blocks);
  for (int c = 0; c < count; c++) {
    coefficients->components[c].blocks = blocks;
    blocks += croplet_area(coefficients->components[c].held);
  }
  return CROPLET_OK;
}
