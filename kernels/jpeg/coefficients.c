#include "jpeg/coefficients.h"

void *croplet_allocate_blocks(croplet_context *ctx, croplet_coefficients *coefficients, int count, size_t extra_bytes) {
  size_t total = 0;
  for (int c = 0; c < count; c++) total += croplet_area(coefficients->components[c].held);
  croplet_block *blocks = croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BLOCKS, total * sizeof *blocks + extra_bytes);
  for (int c = 0; blocks && c < count; c++) {
    coefficients->components[c].blocks = blocks;
    blocks += croplet_area(coefficients->components[c].held);
  }
  return blocks;
}

void croplet_clear_blocks(const croplet_component_blocks *component) {
  if (component->blocks) memset(component->blocks, 0, croplet_area(component->held) * sizeof *component->blocks);
}
