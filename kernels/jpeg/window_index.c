#include "jpeg/window_index.h"

#include "jpeg/dc.h"

croplet_status croplet_start_window_index(croplet_window_index *index, croplet_context *ctx,
                                          const croplet_jpeg_header *header, const croplet_scan_tables *tables,
                                          const croplet_plan *plan, croplet_coefficients *coefficients) {
  const croplet_scan *scan = &header->scan;
  croplet_rect mcus = croplet_needed_mcus(plan, scan);
  *index = (croplet_window_index){.ctx = ctx,
                                  .scan = scan,
                                  .tables = tables,
                                  .mcus = mcus,
                                  .plane_count = plan->plane_count,
                                  .coefficients = coefficients};
  size_t blocks = 0, rows = (size_t)croplet_length(mcus.rows);
  for (int p = 0; p < scan->part_count; p++)
    if (scan->parts[p].component < plan->plane_count) blocks += croplet_area(croplet_blocks_of(mcus, &scan->parts[p]));
  uint32_t *words = croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BLOCKS,
                                    (rows + blocks) * sizeof(uint32_t) + blocks * sizeof(int16_t));
  if (!words) return ctx->status;

  coefficients->row_origins = words;
  coefficients->runs_past_end = false;
  uint32_t *ac_starts = words + rows;
  int16_t *dc = (int16_t *)(ac_starts + blocks);
  for (int p = 0; p < scan->part_count; p++) {
    const croplet_scan_part *part = &scan->parts[p];
    if (part->component >= plan->plane_count) continue;
    croplet_component_blocks *component = &coefficients->components[part->component];
    *component = (croplet_component_blocks){.held = croplet_blocks_of(mcus, part),
                                            .ac_starts = ac_starts,
                                            .dc = dc,
                                            .rows_per_mcu = part->v,
                                            .tables = tables->part_pairs[p]};
    croplet_read_quantizers(header, part->component, component->quantizers);
    ac_starts += croplet_area(component->held);
    dc += croplet_area(component->held);
  }
  return CROPLET_OK;
}

uint8_t *croplet_extend_window_bits(croplet_window_index *index, size_t size) {
  size_t kept = index->bytes_kept;
  uint8_t *bits =
      croplet_scratch_extend(index->ctx, CROPLET_SCRATCH_WINDOW_BITS, kept + size + CROPLET_BLOCK_OVERREAD, kept);
  if (!bits) return NULL;
  memset(bits + kept + size, 0, CROPLET_BLOCK_OVERREAD);
  index->coefficients->bits = bits;
  index->bytes_kept += size;
  return bits + kept;
}

// MCUs that lie wholly outside the window, or inside it from `row` and `column` on.
static void read_dc(croplet_window_index *self, croplet_block_run run, bool inside, int row, int column,
                    uint32_t bit_offset) {
  for (int p = 0; p < self->scan->part_count; p++, run.starts += run.h * run.v) {
    const croplet_scan_part *part = &self->scan->parts[p];
    run.h = part->h;
    run.v = part->v;
    run.tables = self->tables->part_pairs[p];
    if (part->component >= self->plane_count) continue;
    uint16_t *dc = &self->dc[part->component];
    if (inside) {
      const croplet_component_blocks *to = &self->coefficients->components[part->component];
      size_t first = croplet_block_index(to, row * part->v, column * part->h);
      *dc = CROPLET_SELECT(self->ctx->isa, croplet_record_blocks)(&run, *dc, bit_offset, to, first);
    } else {
      *dc += CROPLET_SELECT(self->ctx->isa, croplet_sum_dc)(&run);
    }
  }
}

static croplet_status keep_mcus(croplet_window_index *self, croplet_block_run run, size_t position, int row,
                                int column) {
  size_t first_byte = run.starts[0] / 8, size = CROPLET_CEIL_DIV(run.starts[run.mcus * run.mcu_blocks], 8) - first_byte;
  size_t place = self->positions_only ? position + first_byte : self->bytes_kept;
  if (!self->positions_only) {
    uint8_t *copy = croplet_extend_window_bits(self, size);
    if (!copy) return self->ctx->status;
    memcpy(copy, run.bytes + first_byte, size);
  }
  uint32_t *origin = &self->coefficients->row_origins[row - self->mcus.rows.first];
  if (column == self->mcus.columns.first) *origin = (uint32_t)place;
  read_dc(self, run, true, row, column, (uint32_t)(place - *origin - first_byte) * 8);
  return CROPLET_OK;
}

croplet_status croplet_index_mcus(croplet_window_index *index, croplet_range mcus, const uint8_t *bytes,
                                  size_t position, const uint32_t *starts) {
  const croplet_range wanted = index->mcus.columns;
  const int columns = index->scan->mcu_columns;
  croplet_block_run run = {.bytes = bytes, .starts = starts, .mcu_blocks = (size_t)index->scan->mcu_blocks};
  for (int mcu = mcus.first; mcu < mcus.end; mcu += (int)run.mcus, run.starts += run.mcus * run.mcu_blocks) {
    int needed = croplet_next_needed_mcu(index->mcus, columns, mcu);
    if (needed > mcu) {
      run.mcus = (size_t)(CROPLET_MIN(needed, mcus.end) - mcu);
      read_dc(index, run, false, 0, 0, 0);
    } else {
      int row = mcu / columns, column = mcu % columns;
      run.mcus = (size_t)CROPLET_MIN(wanted.end - column, mcus.end - mcu);
      CROPLET_TRY(keep_mcus(index, run, position, row, column));
    }
  }
  return CROPLET_OK;
}
