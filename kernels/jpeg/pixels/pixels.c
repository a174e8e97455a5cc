#include "jpeg/pixels/pixels.h"

#include "core/parallel.h"
#include "jpeg/pixels/color.h"
#include "jpeg/pixels/idct.h"
#include "jpeg/pixels/turn.h"
#include "jpeg/pixels/upsample.h"

enum {
  BLOCK_SIDE = 8,
  STRIP_BLOCKS = 512,           // fewer would reload each component's Huffman tables into the cache too often
  MIN_THREAD_BLOCKS = 6 << 10,  // about ten times what waking a thread costs
  SHARES_PER_THREAD = 8,
  SHARE_ALIGNMENT = 32,  // the tallest MCU
};

typedef struct {
  const croplet_plan *plan;
  const croplet_coefficients *coefficients;
  croplet_row_shares shares;
  uint8_t *pixels;
  size_t row_stride;
} rendering;

// Gives one component's lines of samples, from the top down, and makes them a strip of block rows at a time. In a
// strip, line y of all its blocks is contiguous, so the blocks taken at once may span rows.
typedef struct {
  const croplet_plane *plane;
  croplet_transform transform;
  croplet_block_cursor cursor;
  int end_block_row, strip_block_rows;
  size_t width, stride;  // the bytes of a block row's line, and of a strip's
  uint8_t *strip;
  croplet_range lines;  // those in the strip
  uint8_t *line_above;  // the last of the strip before
  int first_sample;     // the offset in a line of the window's first pixel
  croplet_upsampling upsampling;
  int upsampled_line;  // the one that `upsampled` repeats, or -1
  const uint8_t *upsampled;
} plane_reader;

typedef struct {
  croplet_isa isa;
  croplet_block_group *groups;
  plane_reader readers[CROPLET_MAX_COMPONENTS];
  uint8_t *unturned;
  size_t unturned_stride;
} renderer;

static uint8_t *line_of(const plane_reader *self, int line) {
  if (line < self->lines.first) return self->line_above;
  int size = self->plane->block_size, within = line - self->lines.first;
  return self->strip + (size_t)(within & (size - 1)) * self->stride +
         (size_t)(within >> __builtin_ctz((unsigned)size)) * self->width;
}

static void read_strip(const renderer *stage, plane_reader *self) {
  int size = self->plane->block_size, first_row = self->cursor.row;
  if (self->plane->vertical.smooth && croplet_length(self->lines))
    memcpy(self->line_above, line_of(self, self->lines.end - 1), self->width);
  int rows = CROPLET_MIN(self->strip_block_rows, self->end_block_row - first_row);
  int blocks = rows * croplet_length(self->cursor.columns);
  for (int done = 0; done < blocks; done += CROPLET_BLOCKS_AT_ONCE) {
    int count = CROPLET_MIN(blocks - done, CROPLET_BLOCKS_AT_ONCE);
    assert((size_t)(done + CROPLET_ROUND_UP(count, CROPLET_GROUP_BLOCKS)) * (size_t)size <= self->stride);
    CROPLET_SELECT(stage->isa, croplet_load_blocks)(&self->cursor, count, size == 1, stage->groups);
    CROPLET_SELECT(stage->isa, croplet_idct)
    (&self->transform, stage->groups, count, self->strip + done * size, self->stride);
  }
  self->lines = (croplet_range){first_row * size, (first_row + rows) * size};
}

// One sample for each pixel of the window's row.
static const uint8_t *read_row(const renderer *stage, plane_reader *self, int row) {
  const croplet_axis *vertical = &self->plane->vertical;
  int near = vertical->expansion == 1 ? row : row / vertical->expansion, far = near;
  if (vertical->smooth)
    far = row % 2 ? CROPLET_MIN(near + 1, vertical->samples - 1) : CROPLET_MAX(near - 1, 0);
  else if (near == self->upsampled_line)
    return self->upsampled;
  while (CROPLET_MAX(near, far) >= self->lines.end) read_strip(stage, self);

  self->upsampled_line = near;
  self->upsampled = self->upsampling.near = line_of(self, near) + self->first_sample;
  if (vertical->smooth || self->plane->horizontal.expansion > 1) {
    self->upsampling.far = line_of(self, far) + self->first_sample;
    self->upsampling.row = row;
    self->upsampled = CROPLET_SELECT(stage->isa, croplet_upsample)(self->plane, &self->upsampling);
  }
  return self->upsampled;
}

// Every line is followed by CROPLET_LINE_MARGIN bytes, which also serve as the margin before the next line. The stage
// that runs furthest past a line's end is the inverse DCT, which finishes its last group of blocks.
_Static_assert((CROPLET_GROUP_BLOCKS - 1) * BLOCK_SIDE <= CROPLET_LINE_MARGIN, "the inverse DCT stays in the margin");
static size_t padded(size_t bytes) { return croplet_staggered(bytes + CROPLET_LINE_MARGIN); }

static void start_reader(plane_reader *self, croplet_isa isa, const rendering *job, int component, croplet_range rows) {
  const croplet_plane *plane = self->plane = &job->plan->planes[component];
  const croplet_component_blocks *blocks = &job->coefficients->components[component];
  int size = plane->block_size, columns = croplet_length(plane->blocks.columns);
  croplet_range block_rows = croplet_coarsen(croplet_samples_for(plane->vertical, rows), size);
  CROPLET_SELECT(isa, croplet_prepare_idct)(&self->transform, blocks->quantizers, size, job->plan->accurate);
  self->cursor = (croplet_block_cursor){job->coefficients, blocks, plane->blocks.columns, block_rows.first,
                                        plane->blocks.columns.first};
  self->end_block_row = block_rows.end;
  self->strip_block_rows = CROPLET_MIN(CROPLET_MAX(STRIP_BLOCKS / columns, 1), croplet_length(block_rows));
  self->width = (size_t)columns * (size_t)size;
  self->stride = padded(self->width * (size_t)self->strip_block_rows);
  self->lines = (croplet_range){0, 0};
  self->upsampling.columns = job->plan->window.columns;
  self->first_sample =
      job->plan->window.columns.first / plane->horizontal.expansion - plane->blocks.columns.first * size;
  self->upsampled_line = -1;
}

// False, with the failure in `ctx`, if there is no memory.
static bool lay_out(croplet_context *ctx, renderer *stage, const croplet_plan *plan) {
  // Groups must be aligned to their own size, so there is room for one more to slide them in.
  const size_t group_bytes = sizeof *stage->groups, group_count = CROPLET_BLOCKS_AT_ONCE / CROPLET_GROUP_BLOCKS;
  uint8_t *groups = croplet_scratch_cache(ctx, CROPLET_SCRATCH_BLOCK_GROUPS, (group_count + 1) * group_bytes);
  if (!groups) return false;
  stage->groups = (croplet_block_group *)(groups + -(uintptr_t)groups % group_bytes);

  // A line of samples is made of whole blocks, which can reach a block's side beyond each end of the window.
  size_t width = (size_t)croplet_length(plan->window.columns), line_bytes = padded(width + 2 * BLOCK_SIDE);
  stage->unturned_stride = plan->orientation == 1 ? 0 : padded(width * (size_t)plan->channels);
  size_t bytes = line_bytes + CROPLET_TURNED_ROWS * stage->unturned_stride;
  for (int c = 0; c < plan->plane_count; c++)
    bytes += (size_t)plan->planes[c].block_size * stage->readers[c].stride + 2 * line_bytes;
  uint8_t *memory = croplet_scratch(ctx, CROPLET_SCRATCH_SAMPLES, bytes);
  if (!memory) return false;

  uint8_t *scratch_line = memory;
  memory += line_bytes;
  for (plane_reader *reader = stage->readers; reader < stage->readers + plan->plane_count; reader++) {
    assert(reader->width + CROPLET_LINE_MARGIN <= line_bytes);
    reader->upsampling.scratch = scratch_line;
    reader->upsampling.out = memory;
    reader->line_above = memory += line_bytes;
    reader->strip = memory += line_bytes;
    memory += (size_t)reader->plane->block_size * reader->stride;
  }
  stage->unturned = memory;
  return true;
}

static void render_rows(renderer *stage, const croplet_plan *plan, croplet_range rows, uint8_t *out, size_t stride) {
  const uint8_t *lines[CROPLET_MAX_COMPONENTS] = {0};
  for (int row = rows.first; row < rows.end; row++) {
    for (int c = 0; c < plan->plane_count; c++) lines[c] = read_row(stage, &stage->readers[c], row);
    CROPLET_SELECT(stage->isa, croplet_convert_row)(plan, lines, out + (size_t)(row - rows.first) * stride);
  }
}

static croplet_status render_share(croplet_context *worker, size_t index, void *argument) {
  const rendering *job = argument;
  const croplet_plan *plan = job->plan;
  croplet_range rows = croplet_share_rows(job->shares, index);
  renderer stage;
  stage.isa = worker->isa;
  for (int c = 0; c < plan->plane_count; c++) start_reader(&stage.readers[c], stage.isa, job, c, rows);
  if (!lay_out(worker, &stage, plan)) return worker->status;

  if (plan->orientation == 1) {
    uint8_t *out = job->pixels + (size_t)(rows.first - plan->window.rows.first) * job->row_stride;
    render_rows(&stage, plan, rows, out, job->row_stride);
    return CROPLET_OK;
  }
  for (croplet_range part = {rows.first, 0}; part.first < rows.end; part.first = part.end) {
    part.end = CROPLET_MIN(part.first + CROPLET_TURNED_ROWS, rows.end);
    render_rows(&stage, plan, part, stage.unturned, stage.unturned_stride);
    croplet_turn_rows(plan, part, stage.unturned, stage.unturned_stride, job->pixels, job->row_stride);
  }
  return CROPLET_OK;
}

// Smooth upsampling needs the block rows on both sides of the edge between two shares, and each share decodes them. So
// there are no more shares than it takes to keep the threads equally busy.
croplet_row_shares croplet_divide_rows(const croplet_context *ctx, const croplet_plan *plan, croplet_range rows,
                                       int shares_per_thread) {
  size_t blocks = 0;
  for (int c = 0; c < plan->plane_count; c++) blocks += croplet_area(plan->planes[c].blocks);
  int most = (int)(blocks / MIN_THREAD_BLOCKS), usable = croplet_usable_threads(ctx);
  if (most < 2 || usable < 2) return (croplet_row_shares){rows, rows.end, 1};
  int wanted = CROPLET_MIN(most, usable * shares_per_thread);
  int height = CROPLET_ROUND_UP(CROPLET_CEIL_DIV(croplet_length(rows), wanted), SHARE_ALIGNMENT);
  return (croplet_row_shares){rows, height, croplet_length(croplet_coarsen(rows, height))};
}

croplet_status croplet_render(croplet_context *ctx, const croplet_plan *plan, const croplet_coefficients *coefficients,
                              croplet_range rows, uint8_t *pixels, size_t row_stride) {
  if (!croplet_length(rows)) return CROPLET_OK;
  rendering job = {plan, coefficients, croplet_divide_rows(ctx, plan, rows, SHARES_PER_THREAD), NULL, row_stride};
  job.pixels = pixels;
  return croplet_parallel_for(ctx, job.shares.count, (size_t)job.shares.count, render_share, &job);
}
