// The passes run in either order:
//
//   source rows -> stack -> across -> ring -> down -> canvas
//   source rows -> ring -> down -> stack -> across -> canvas
#include "resize/stream.h"

void croplet_lay_out_stream(croplet_stream *self, croplet_isa isa, const croplet_resampler *resampler,
                            const croplet_canvas *canvas, croplet_parts *memory) {
  const int32_t stack_rows = resampler->stack_rows, max_taps = resampler->max_vertical_taps;
  const bool down_first = resampler->goes_down_first;
  self->resampler = resampler;
  self->canvas = canvas;
  self->writer = &CROPLET_SELECT(isa, croplet_canvas_writer);
  // When a stack joins the ring, all but one of an output row's taps may be there, waiting for it.
  self->ring_size = down_first ? max_taps : max_taps - 1 + stack_rows;
  if (!down_first && resampler->needs_adjacent_results) self->ring_size = CROPLET_ROUND_UP(self->ring_size, stack_rows);
  self->blended_pitch =
      croplet_staggered((size_t)resampler->resampling.horizontal.resize.stored * resampler->resampling.channels);
  self->ring = croplet_take_part(memory, 2 * (uint64_t)self->ring_size, sizeof *self->ring);
  self->stack = croplet_take_part(memory, (uint64_t)stack_rows, sizeof *self->stack);
  self->across_results =
      croplet_take_part(memory, (uint64_t)(down_first ? stack_rows : self->ring_size), resampler->across_pitch);
  self->blended_rows = croplet_take_part(memory, (uint64_t)(down_first ? stack_rows : 0), self->blended_pitch);
  self->spare = croplet_take_part(memory, resampler->spare_bytes, 1);
  self->staging = croplet_take_part(memory, croplet_has_tiles(canvas), croplet_packed_row_bytes(canvas));
  // This comes last, so that a vector can be read past the end of any row above.
  self->workspace = croplet_take_part(memory, resampler->workspace_bytes, 1);
}

static void set_ring_row(croplet_stream *self, int32_t slot, const uint8_t *row) {
  self->ring[slot] = self->ring[self->ring_size + slot] = row;
}

void croplet_start_stream(croplet_stream *self, int32_t first_y, int32_t end_y, croplet_source_rows source,
                          uint8_t *output) {
  const croplet_resampler *resampler = self->resampler;
  const croplet_taps *taps = resampler->vertical_taps;
  self->output = output;
  self->source = source;
  self->source.rows = self->stack;
  self->next_needed = taps[first_y].first;
  self->end_needed = taps[end_y - 1].first + taps[end_y - 1].count;
  self->next_y = first_y;
  self->end_y = end_y;
  self->stacked = self->next_slot = 0;
  for (int32_t slot = 0; !resampler->goes_down_first && slot < self->ring_size; slot++)
    set_ring_row(self, slot, self->across_results + slot * resampler->across_pitch);
  // Floats are blended past a row's end, where leftover bytes could be subnormal numbers, which are slow.
  if (resampler->passes == &croplet_float_passes)
    memset(self->across_results, 0, self->ring_size * resampler->across_pitch);
  if (croplet_has_tiles(self->canvas) && croplet_has_padding(self->canvas))
    memcpy(self->staging, self->canvas->padding, croplet_packed_row_bytes(self->canvas));
}

static void advance_ring(croplet_stream *self, int32_t rows) {
  self->next_slot += rows;
  if (self->next_slot >= self->ring_size) self->next_slot -= self->ring_size;
}

// The taps of the next output row, or NULL if there is none or they have not all arrived.
static const uint8_t *const *ready_taps(const croplet_stream *self) {
  if (self->next_y == self->end_y) return NULL;
  const croplet_taps taps = self->resampler->vertical_taps[self->next_y];
  const int32_t arrived = self->next_needed - taps.first;
  return arrived >= taps.count ? self->ring + self->ring_size + self->next_slot - arrived : NULL;
}

static croplet_output_row begin_row(const croplet_stream *self, int32_t y) {
  return croplet_picture_row(self->canvas, self->output, self->staging, y);
}

static void finish_row(const croplet_stream *self, int32_t y) {
  if (self->canvas->padding || croplet_has_tiles(self->canvas))
    self->writer->finish_row(self->canvas, self->output, self->staging, y);
}

// A stack that is not full repeats its last row.
static void filter_stack(croplet_stream *self, const croplet_source_rows *source, uint8_t *const *results) {
  for (int32_t i = self->stacked; i < self->resampler->stack_rows; i++) self->stack[i] = self->stack[i - 1];
  self->resampler->passes->across(self->resampler, source, results, self->workspace);
  self->stacked = 0;
}

void croplet_finish_stack(croplet_stream *self) {
  const croplet_resampler *resampler = self->resampler;
  uint8_t *const *results = (uint8_t *const *)self->ring + self->next_slot;
  advance_ring(self, self->stacked);
  filter_stack(self, &self->source, results);
  for (const uint8_t *const *taps; (taps = ready_taps(self)); self->next_y++) {
    resampler->passes->down(resampler, self->next_y, taps, self->spare, begin_row(self, self->next_y));
    finish_row(self, self->next_y);
  }
}

static void finish_blended_stack(croplet_stream *self) {
  const croplet_resampler *resampler = self->resampler;
  const int32_t first_y = self->next_y - self->stacked;
  const croplet_source_rows blended = {self->stack, (size_t)resampler->columns.count, (uintptr_t)self->spare};
  filter_stack(self, &blended, &self->across_results);
  for (int32_t y = first_y; y < self->next_y; y++) {
    const uint8_t *result = self->across_results + (y - first_y) * resampler->across_pitch;
    resampler->passes->store(resampler, result, self->spare, begin_row(self, y));
    finish_row(self, y);
  }
}

void croplet_push_down_first(croplet_stream *self, const uint8_t *row) {
  const croplet_resampler *resampler = self->resampler;
  set_ring_row(self, self->next_slot, row);
  advance_ring(self, 1);
  self->next_needed++;
  for (croplet_source_rows taps = self->source; (taps.rows = ready_taps(self));) {
    uint8_t *blended = self->blended_rows + self->stacked * self->blended_pitch;
    resampler->passes->down_first(resampler, self->next_y++, &taps, blended);
    self->stack[self->stacked++] = blended;
    if (self->stacked == resampler->stack_rows || self->next_y == self->end_y) finish_blended_stack(self);
  }
}
