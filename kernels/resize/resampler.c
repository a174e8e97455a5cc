#include "resize/resampler.h"

void croplet_size_resampler(croplet_resampler *self, croplet_isa isa, const croplet_resampling *resampling,
                            const croplet_resize_attrs *attrs) {
  const bool is_exact = !resampling->is_float && (attrs->antialias || attrs->match != CROPLET_MATCH_TENSORFLOW);
  self->resampling = *resampling;
  self->passes = is_exact ? &croplet_exact_passes : &croplet_float_passes;
  self->passes->size(self, isa, attrs);
}

void croplet_lay_out_resampler(croplet_resampler *self, croplet_parts *memory) {
  const croplet_placed_axis vertical = self->resampling.vertical;
  const int64_t most_rows = CROPLET_MIN((int64_t)vertical.length * self->max_vertical_taps, vertical.resize.stored);
  self->needed_rows = croplet_take_part(memory, (uint64_t)most_rows, sizeof *self->needed_rows);
  self->passes->lay_out(self, memory);
}

static void list_needed_rows(croplet_resampler *self) {
  int32_t listed = 0, next_row = 0, *rows = self->needed_rows;
  for (croplet_taps *taps = self->vertical_taps, *end = taps + self->resampling.vertical.length; taps < end; taps++) {
    const croplet_taps own = *taps;
    for (next_row = CROPLET_MAX(next_row, own.first); next_row < own.first + own.count; next_row++)
      rows[listed++] = next_row;
    taps->first += listed - next_row;
  }
  self->needed_count = listed;
}

void croplet_fill_resampler(croplet_resampler *self, const croplet_resize_attrs *attrs) {
  self->passes->fill(self, attrs);
  list_needed_rows(self);
}
