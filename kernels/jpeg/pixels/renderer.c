#include "jpeg/pixels/renderer.h"

#include "jpeg/pixels/color.h"

enum {
  BLOCK_SIDE = 8,
  STRIP_BLOCKS = 512  // fewer would reload each component's Huffman tables into the cache too often
};

static uint8_t *line_of(const croplet_plane_reader *self, int line) {
  if (line < self->lines.first) return self->line_above;
  int size = self->plane->block_size, within = line - self->lines.first;
  return self->strip + (size_t)(within & (size - 1)) * self->stride +
         (size_t)(within >> __builtin_ctz((unsigned)size)) * self->width;
}

static void read_strip(const croplet_renderer *renderer, croplet_plane_reader *self) {
  int size = self->plane->block_size, first_row = self->cursor.row;
  if (self->plane->vertical.smooth && croplet_length(self->lines))
    memcpy(self->line_above, line_of(self, self->lines.end - 1), self->width);
  int rows = CROPLET_MIN(self->strip_block_rows, self->end_block_row - first_row);
  assert(rows > 0);
  int blocks = rows * croplet_length(self->cursor.columns);
  for (int done = 0; done < blocks; done += CROPLET_BLOCKS_AT_ONCE) {
    int count = CROPLET_MIN(blocks - done, CROPLET_BLOCKS_AT_ONCE);
    assert((size_t)(done + CROPLET_ROUND_UP(count, CROPLET_GROUP_BLOCKS)) * (size_t)size <= self->stride);
    CROPLET_SELECT(renderer->isa, croplet_load_blocks)(&self->cursor, count, size == 1, renderer->groups);
    CROPLET_SELECT(renderer->isa, croplet_idct)
    (&self->transform, renderer->groups, count, self->strip + done * size, self->stride);
  }
  self->lines = (croplet_range){first_row * size, (first_row + rows) * size};
}

// Passes over any block rows that lie wholly above the upper line.
static void advance_to(const croplet_renderer *renderer, croplet_plane_reader *self, int upper_line, int lower_line) {
  if (upper_line >= self->lines.end) {
    self->cursor.row = upper_line / self->plane->block_size;
    self->lines.first = self->lines.end;
  }
  while (lower_line >= self->lines.end) read_strip(renderer, self);
}

// One sample for each pixel of the window's row.
static const uint8_t *read_row(const croplet_renderer *renderer, croplet_plane_reader *self, int row) {
  const croplet_axis *vertical = &self->plane->vertical;
  int near = vertical->expansion == 1 ? row : row / vertical->expansion, far = near;
  if (vertical->smooth)
    far = row % 2 ? CROPLET_MIN(near + 1, vertical->samples - 1) : CROPLET_MAX(near - 1, 0);
  else if (near == self->upsampled_line)
    return self->upsampled;
  if (CROPLET_MAX(near, far) >= self->lines.end)
    advance_to(renderer, self, CROPLET_MIN(near, far), CROPLET_MAX(near, far));

  self->upsampled_line = near;
  self->upsampled = self->upsampling.near = line_of(self, near) + self->first_sample;
  if (vertical->smooth || self->plane->horizontal.expansion > 1) {
    self->upsampling.far = line_of(self, far) + self->first_sample;
    self->upsampling.row = row;
    self->upsampled = CROPLET_SELECT(renderer->isa, croplet_upsample)(self->plane, &self->upsampling);
  }
  return self->upsampled;
}

// Every line is followed by CROPLET_LINE_MARGIN bytes, which also serve as the margin before the next line. The stage
// that runs furthest past a line's end is the inverse DCT, which finishes its last group of blocks.
_Static_assert((CROPLET_GROUP_BLOCKS - 1) * BLOCK_SIDE <= CROPLET_LINE_MARGIN, "the inverse DCT stays in the margin");
static size_t padded(size_t bytes) { return croplet_staggered(bytes + CROPLET_LINE_MARGIN); }

static croplet_range block_rows_for(const croplet_plane *plane, croplet_range rows) {
  return croplet_coarsen(croplet_samples_for(plane->vertical, rows), plane->block_size);
}

static void start_reader(croplet_plane_reader *self, croplet_isa isa, const croplet_plan *plan,
                         const croplet_coefficients *coefficients, int component, croplet_range rows) {
  const croplet_plane *plane = self->plane = &plan->planes[component];
  const croplet_component_blocks *blocks = &coefficients->components[component];
  int size = plane->block_size, columns = croplet_length(plane->blocks.columns);
  croplet_range block_rows = block_rows_for(plane, rows);
  CROPLET_SELECT(isa, croplet_prepare_idct)(&self->transform, blocks->quantizers, size, plan->accurate);
  self->cursor = (croplet_block_cursor){coefficients, blocks, plane->blocks.columns, block_rows.first,
                                        plane->blocks.columns.first};
  self->end_block_row = block_rows.end;
  self->strip_block_rows = CROPLET_MIN(CROPLET_MAX(STRIP_BLOCKS / columns, 1), croplet_length(block_rows));
  self->width = (size_t)columns * (size_t)size;
  self->stride = padded(self->width * (size_t)self->strip_block_rows);
  self->lines = (croplet_range){0, 0};
  self->upsampling.columns = plan->window.columns;
  self->first_sample = plan->window.columns.first / plane->horizontal.expansion - plane->blocks.columns.first * size;
  self->upsampled_line = -1;
}

static bool lay_out(croplet_context *ctx, croplet_renderer *renderer, size_t extra_bytes) {
  const croplet_plan *plan = renderer->plan;
  // Groups must be aligned to their own size, so there is room for one more to slide them in.
  const size_t group_bytes = sizeof *renderer->groups, group_count = CROPLET_BLOCKS_AT_ONCE / CROPLET_GROUP_BLOCKS;
  uint8_t *groups = croplet_scratch_cache(ctx, CROPLET_SCRATCH_BLOCK_GROUPS, (group_count + 1) * group_bytes);
  if (!groups) return false;
  renderer->groups = (croplet_block_group *)(groups + -(uintptr_t)groups % group_bytes);

  // A line of samples is made of whole blocks, which can reach a block's side beyond each end of the window.
  size_t width = (size_t)croplet_length(plan->window.columns), line_bytes = padded(width + 2 * BLOCK_SIDE);
  size_t bytes = line_bytes + extra_bytes;
  for (int c = 0; c < plan->plane_count; c++)
    bytes += (size_t)plan->planes[c].block_size * renderer->readers[c].stride + 2 * line_bytes;
  uint8_t *memory = croplet_scratch(ctx, CROPLET_SCRATCH_SAMPLES, bytes);
  if (!memory) return false;

  uint8_t *scratch_line = memory;
  memory += line_bytes;
  for (croplet_plane_reader *reader = renderer->readers; reader < renderer->readers + plan->plane_count; reader++) {
    assert(reader->width + CROPLET_LINE_MARGIN <= line_bytes);
    reader->upsampling.scratch = scratch_line;
    reader->upsampling.out = memory;
    reader->line_above = memory += line_bytes;
    reader->strip = memory += line_bytes;
    memory += (size_t)reader->plane->block_size * reader->stride;
  }
  renderer->extra = memory;
  return true;
}

bool croplet_start_renderer(croplet_context *ctx, croplet_renderer *self, const croplet_plan *plan,
                            const croplet_coefficients *coefficients, croplet_range rows, size_t extra_bytes) {
  self->isa = ctx->isa;
  self->plan = plan;
  self->rows = rows;
  for (int c = 0; c < plan->plane_count; c++) start_reader(&self->readers[c], ctx->isa, plan, coefficients, c, rows);
  return lay_out(ctx, self, extra_bytes);
}

void croplet_render_row(croplet_renderer *self, int row, uint8_t *out) {
  const uint8_t *lines[CROPLET_MAX_COMPONENTS] = {0};
  for (int c = 0; c < self->plan->plane_count; c++) lines[c] = read_row(self, &self->readers[c], row);
  CROPLET_SELECT(self->isa, croplet_convert_row)(self->plan, lines, out);
}

int croplet_confine_renderer(croplet_renderer *self, int end) {
  int end_row = self->rows.end;
  for (croplet_plane_reader *reader = self->readers; reader < self->readers + self->plan->plane_count; reader++) {
    const int needed = block_rows_for(reader->plane, self->rows).end,
              allowed = end * reader->cursor.component->rows_per_mcu;
    reader->end_block_row = CROPLET_MIN(needed, allowed);
    if (allowed < needed) end_row = CROPLET_MIN(end_row, croplet_rows_above_block_row(reader->plane, allowed));
  }
  return end_row;
}

int croplet_first_mcu_row_for(const croplet_renderer *self, int row) {
  int first = INT32_MAX;
  for (const croplet_plane_reader *reader = self->readers; reader < self->readers + self->plan->plane_count; reader++) {
    const int block_row = block_rows_for(reader->plane, (croplet_range){row, row + 1}).first;
    first = CROPLET_MIN(first, block_row / reader->cursor.component->rows_per_mcu);
  }
  return first;
}
