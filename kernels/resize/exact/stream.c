// The passes run in either order:
//
//   source rows -> stack -> across -> ring -> down -> store
//   source rows -> ring -> down -> stack -> across -> store
#include "resize/exact/stream.h"

// The samples of a row that the horizontal pass writes, padded to whole vectors, which are the quickest to blend.
static size_t blended_samples(const croplet_exact_plan *plan) {
  return CROPLET_ROUND_UP(plan->format.padded_width * plan->format.channels, CROPLET_ALIGNMENT);
}

void croplet_place_stream(croplet_stream *self, const croplet_exact_plan *plan, croplet_parts *memory) {
  const int32_t stack_rows = plan->across_kernel->stack_rows, max_taps = plan->vertical.max_taps;
  const size_t source_samples = (size_t)plan->across.weights.axis.resize.stored * plan->across.channels;
  const size_t sample_bytes = plan->vertical.sums == CROPLET_SUMS_OPENCV ? sizeof(int16_t) : 1;
  self->plan = plan;
  self->rows_held = plan->down_first ? max_taps : stack_rows;
  // When a stack joins the ring, all but one of an output row's taps may be there, waiting for it.
  self->ring_size = plan->down_first ? max_taps : CROPLET_ROUND_UP(max_taps - 1, stack_rows) + stack_rows;
  self->across_pitch = croplet_staggered(blended_samples(plan) * sample_bytes);
  self->down_pitch = croplet_staggered(plan->down_first ? source_samples : blended_samples(plan));
  self->ring = croplet_take_part(memory, 2 * (uint64_t)self->ring_size, sizeof *self->ring);
  self->stack = croplet_take_part(memory, (uint64_t)stack_rows, sizeof *self->stack);
  self->across_results =
      croplet_take_part(memory, (uint64_t)(plan->down_first ? stack_rows : self->ring_size), self->across_pitch);
  self->down_results = croplet_take_part(memory, (uint64_t)(plan->down_first ? stack_rows : 1), self->down_pitch);
  self->spare_row = croplet_take_part(memory, croplet_spare_row_bytes(&plan->format), 1);
  // This comes last, so that a vector can be read past the end of any row above.
  self->workspace = croplet_take_part(memory, plan->across_workspace_bytes, 1);
}

static void set_ring_row(croplet_stream *self, int32_t slot, const uint8_t *row) {
  self->ring[slot] = self->ring[self->ring_size + slot] = row;
}

void croplet_start_stream(croplet_stream *self, int32_t first_y, int32_t end_y, size_t source_plane_bytes,
                          croplet_destination to) {
  const croplet_taps *taps = self->plan->vertical.taps;
  self->to = to;
  self->source_plane_bytes = source_plane_bytes;
  self->next_needed = taps[first_y].first;
  self->end_needed = taps[end_y - 1].first + taps[end_y - 1].count;
  self->next_y = first_y;
  self->end_y = end_y;
  self->stacked = self->next_slot = 0;
  for (int32_t slot = 0; !self->plan->down_first && slot < self->ring_size; slot++)
    set_ring_row(self, slot, self->across_results + slot * self->across_pitch);
}

static void advance_ring(croplet_stream *self, int32_t rows) {
  self->next_slot += rows;
  if (self->next_slot == self->ring_size) self->next_slot = 0;
}

// The taps of the next output row, or NULL if there is none or they have not all arrived.
static const uint8_t *const *ready_taps(const croplet_stream *self) {
  if (self->next_y == self->end_y) return NULL;
  const croplet_taps taps = self->plan->vertical.taps[self->next_y];
  const int32_t arrived = self->next_needed - taps.first;
  return arrived >= taps.count ? self->ring + self->ring_size + self->next_slot - arrived : NULL;
}

static void store_row(const croplet_stream *self, int32_t y, const uint8_t *levels) {
  self->plan->store(&self->plan->format, levels, self->spare_row, self->to.data + y * self->to.row_bytes,
                    self->to.plane_bytes);
}

// A stack that is not full repeats its last row.
static void filter_stack(croplet_stream *self, size_t plane_bytes, uint8_t *results) {
  const croplet_exact_across_kernel *kernel = self->plan->across_kernel;
  for (int32_t i = self->stacked; i < kernel->stack_rows; i++) self->stack[i] = self->stack[i - 1];
  kernel->filter(&self->plan->across, (croplet_source_rows){self->stack, plane_bytes}, results, self->across_pitch,
                 self->workspace);
  self->stacked = 0;
}

static __attribute__((noinline)) void finish_stack(croplet_stream *self) {
  const croplet_exact_plan *plan = self->plan;
  uint8_t *results = self->across_results + self->next_slot * self->across_pitch;
  advance_ring(self, self->stacked);
  filter_stack(self, self->source_plane_bytes, results);
  for (const uint8_t *const *taps; (taps = ready_taps(self)); self->next_y++) {
    plan->down(&plan->vertical, self->next_y, taps, 0, blended_samples(plan), self->down_results);
    store_row(self, self->next_y, self->down_results);
  }
}

static void push_across_first(croplet_stream *self, const uint8_t *row) {
  self->stack[self->stacked++] = row;
  if (++self->next_needed == self->end_needed || self->stacked == self->plan->across_kernel->stack_rows)
    finish_stack(self);
}

static __attribute__((noinline)) void push_down_first(croplet_stream *self, const uint8_t *row) {
  const croplet_exact_plan *plan = self->plan;
  const size_t channels = (size_t)plan->across.channels, planes = plan->across.from_planes ? channels : 1;
  const size_t samples = (size_t)croplet_needed_columns(plan).count * (plan->across.from_planes ? 1 : channels);
  set_ring_row(self, self->next_slot, row);
  advance_ring(self, 1);
  self->next_needed++;
  for (const uint8_t *const *taps; (taps = ready_taps(self));) {
    uint8_t *blended = self->down_results + self->stacked * self->down_pitch;
    for (size_t i = 0; i < planes; i++)
      plan->down(&plan->vertical, self->next_y, taps, i * self->source_plane_bytes, samples, blended + i * samples);
    self->stack[self->stacked++] = blended;
    self->next_y++;
    if (self->stacked < plan->across_kernel->stack_rows && self->next_y < self->end_y) continue;

    const int32_t rows = self->stacked;
    filter_stack(self, samples, self->across_results);
    for (int32_t i = 0; i < rows; i++)
      store_row(self, self->next_y - rows + i, self->across_results + i * self->across_pitch);
  }
}

void croplet_push_row(croplet_stream *self, const uint8_t *row) {
  if (self->plan->down_first)
    push_down_first(self, row);
  else
    push_across_first(self, row);
}
