#include "jpeg/sequential/window_index.h"

#include "core/parallel.h"
#include "jpeg/sequential/dc.h"
#include "jpeg/sequential/locate.h"

enum { MIN_THREAD_BLOCKS = 4 << 10 };

// The arrays must suit any scan that a component may turn up in. No scan holds more of its blocks than a scan of every
// component would, and none has more rows of MCUs than rows of blocks.
void *croplet_allocate_window_index(croplet_context *ctx, const croplet_frame *frame, const croplet_plan *plan,
                                    croplet_coefficients *coefficients, size_t extra_bytes) {
  croplet_rect mcus = croplet_needed_frame_mcus(plan, frame);
  size_t rows[CROPLET_MAX_COMPONENTS], blocks[CROPLET_MAX_COMPONENTS], words = 0, dc_count = 0;
  for (int c = 0; c < plan->plane_count; c++) {
    rows[c] = (size_t)croplet_length(mcus.rows) * (size_t)frame->components[c].v;
    blocks[c] = rows[c] * (size_t)croplet_length(mcus.columns) * (size_t)frame->components[c].h;
    words += rows[c] + blocks[c];
    dc_count += blocks[c];
  }
  extra_bytes = CROPLET_ROUND_UP(extra_bytes, sizeof(uint32_t));
  char *extra = croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BLOCKS,
                                extra_bytes + words * sizeof(uint32_t) + dc_count * sizeof(int16_t));
  if (!extra) return NULL;

  coefficients->form = CROPLET_BLOCKS_LOCATED;
  coefficients->runs_past_end = false;
  coefficients->codes = NULL;
  uint32_t *word = (uint32_t *)(extra + extra_bytes);
  int16_t *dc = (int16_t *)(word + words);
  for (int c = 0; c < plan->plane_count; word += rows[c] + blocks[c], dc += blocks[c], c++)
    coefficients->components[c] =
        (croplet_component_blocks){.row_origins = word, .ac_starts = word + rows[c], .dc = dc};
  return extra;
}

croplet_status croplet_start_window_index(croplet_window_index *index, croplet_context *ctx,
                                          const croplet_jpeg_header *header, const croplet_plan *plan,
                                          croplet_coefficients *coefficients) {
  const croplet_scan *scan = &header->scan;
  *index = (croplet_window_index){.ctx = ctx,
                                  .threads = 1,
                                  .scan = scan,
                                  .tables = croplet_get_scan_tables(ctx, header),
                                  .mcus = croplet_needed_mcus(plan, scan),
                                  .plane_count = plan->plane_count,
                                  .coefficients = coefficients};
  if (!index->tables) return ctx->status;
  index->end_of_whole_rows = index->end_of_begun_rows = index->mcus.rows.first;
  for (int p = 0; p < scan->part_count; p++) {
    const croplet_scan_part *part = &scan->parts[p];
    if (part->component >= plan->plane_count) continue;
    croplet_component_blocks *component = &coefficients->components[part->component];
    component->held = croplet_blocks_of(index->mcus, part);
    component->rows_per_mcu = part->v;
    component->tables = index->tables->part_pairs[p];
    croplet_read_quantizers(header, part->component, component->quantizers);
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

void croplet_drop_window_bits(croplet_window_index *index, int first) {
  const int top = index->mcus.rows.first;
  const croplet_range kept = {CROPLET_MIN(first, index->end_of_whole_rows) - top, index->end_of_begun_rows - top};
  croplet_component_blocks *components = index->coefficients->components;
  const size_t dropped = croplet_length(kept) ? components->row_origins[kept.first] : index->bytes_kept;
  if (!dropped) return;
  uint8_t *bits = index->ctx->scratch[CROPLET_SCRATCH_WINDOW_BITS].memory;
  index->bytes_kept -= dropped;
  memmove(bits, bits + dropped, index->bytes_kept + CROPLET_BLOCK_OVERREAD);
  for (int c = 0; c < index->plane_count; c++)
    for (int row = kept.first; row < kept.end; row++) components[c].row_origins[row] -= (uint32_t)dropped;
}

// Narrows a run of MCUs to one part's blocks. False if the plan does not use that component.
static bool select_part(const croplet_window_index *self, int p, croplet_block_run *run) {
  run->starts += run->h * run->v;
  run->h = self->scan->parts[p].h;
  run->v = self->scan->parts[p].v;
  run->tables = self->tables->part_pairs[p];
  return self->scan->parts[p].component < self->plane_count;
}

static void add_dc(const croplet_window_index *self, croplet_block_run run, uint16_t *dc) {
  for (int p = 0; p < self->scan->part_count; p++)
    if (select_part(self, p, &run)) dc[p] += CROPLET_SELECT(self->ctx->isa, croplet_sum_dc)(&run);
}

typedef struct {
  const croplet_window_index *index;
  croplet_block_run run;
  size_t shares;
  uint16_t sums[CROPLET_MAX_LOCATING_THREADS][CROPLET_MAX_COMPONENTS];
} shared_sum;

static croplet_status add_share(croplet_context *worker, size_t share, void *argument) {
  (void)worker;
  shared_sum *self = argument;
  croplet_block_run run = self->run;
  size_t first = run.mcus * share / self->shares;
  run.starts += first * run.mcu_blocks;
  run.mcus = run.mcus * (share + 1) / self->shares - first;
  add_dc(self->index, run, self->sums[share]);
  return CROPLET_OK;
}

// MCUs outside the window only move the predictors on.
static void pass_mcus(croplet_window_index *self, croplet_block_run run) {
  size_t shares = CROPLET_MIN(run.mcus * run.mcu_blocks / MIN_THREAD_BLOCKS, (size_t)self->threads);
  if (shares < 2) {
    add_dc(self, run, self->dc);
    return;
  }
  shared_sum sum = {self, run, shares, {{0}}};
  croplet_parallel_for(self->ctx, self->threads, shares, add_share, &sum);
  for (size_t share = 0; share < shares; share++)
    for (int p = 0; p < self->scan->part_count; p++) self->dc[p] += sum.sums[share][p];
}

// The run's first byte is `place` bytes into the window's bits.
static void record_mcus(croplet_window_index *self, croplet_block_run run, int row, int column, size_t place) {
  size_t first_byte = run.starts[0] / 8;
  for (int p = 0; p < self->scan->part_count; p++) {
    if (!select_part(self, p, &run)) continue;
    const croplet_component_blocks *to = &self->coefficients->components[self->scan->parts[p].component];
    uint32_t *origin = &to->row_origins[row - self->mcus.rows.first];
    if (column == self->mcus.columns.first) *origin = (uint32_t)place;
    uint32_t bit_offset = (uint32_t)(place - *origin - first_byte) * 8;
    size_t first = croplet_block_index(to, row * run.v, column * run.h);
    self->dc[p] = CROPLET_SELECT(self->ctx->isa, croplet_record_blocks)(&run, self->dc[p], bit_offset, to, first);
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
  record_mcus(self, run, row, column, place);
  self->end_of_begun_rows = row + 1;
  self->end_of_whole_rows = row + (column + (int)run.mcus == self->mcus.columns.end);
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
      pass_mcus(index, run);
    } else {
      int row = mcu / columns, column = mcu % columns;
      run.mcus = (size_t)CROPLET_MIN(wanted.end - column, mcus.end - mcu);
      CROPLET_TRY(keep_mcus(index, run, position, row, column));
    }
  }
  return CROPLET_OK;
}
