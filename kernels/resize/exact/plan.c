#include "resize/exact/plan.h"

#include <string.h>

// `antialias` alone takes PyTorch's, which are the fastest.
static croplet_sums sums_of(const croplet_resize_attrs *attrs) {
  if (attrs->match == CROPLET_MATCH_PILLOW || attrs->match == CROPLET_MATCH_PILLOW12) return CROPLET_SUMS_PILLOW;
  return attrs->match == CROPLET_MATCH_OPENCV ? CROPLET_SUMS_OPENCV : CROPLET_SUMS_PYTORCH;
}

// Pillow 13 starts with the vertical pass when that removes over twice as many rows as the other removes columns.
static bool goes_down_first(const croplet_placement *placement, const croplet_resize_attrs *attrs) {
  const croplet_resize_axis vertical = placement->vertical.resize, horizontal = placement->horizontal.resize;
  const int32_t rows_lost = vertical.stored - vertical.output, columns_lost = horizontal.stored - horizontal.output;
  return attrs->match == CROPLET_MATCH_PILLOW && rows_lost > 0 && rows_lost > 2 * columns_lost;
}

// The libraries divide by 255, which a float cannot express as a factor. So the float nearest to that factor stands
// for the factor itself.
static void split_scale(float scale, croplet_row_format *format) {
  uint32_t bits;
  memcpy(&bits, &scale, sizeof bits);
  bits &= ~0xFFU;
  memcpy(&format->scale_high, &bits, sizeof bits);
  format->scale_low = (float)((scale == 1.0F / 255 ? 1.0 / 255 : scale) - format->scale_high);
}

static bool normalises(const croplet_resize_attrs *attrs) {
  for (int c = 0; c < 3; c++)
    if (attrs->mean[c] != 0 || attrs->stddev[c] != 1) return true;
  return attrs->scale != 1;
}

static void plan_format(croplet_row_format *format, const croplet_exact_across *across,
                        const croplet_resize_attrs *attrs) {
  format->width = (size_t)across->weights.axis.length;
  format->padded_width = croplet_padded_width(across);
  format->channels = (size_t)across->channels;
  format->to_planes = attrs->layout == CROPLET_NCHW || across->channels == 1;
  format->interleaves = !format->to_planes && !across->interleaves;
  format->dtype = (croplet_dtype)attrs->dtype;
  format->normalises = normalises(attrs);
  split_scale(attrs->scale, format);
  for (int run = 0; format->normalises && run < 3; run++)
    for (int i = 0; i < CROPLET_PATTERN_FLOATS; i++) {
      const int channel = format->to_planes ? run : i % 3;
      format->patterns[run].means[i] = attrs->mean[channel];
      format->patterns[run].stddevs[i] = attrs->stddev[channel];
    }
}

void croplet_size_exact_plan(croplet_exact_plan *self, croplet_isa isa, const croplet_placement *placement,
                             const croplet_resize_attrs *attrs) {
  self->weights_kernel = &CROPLET_SELECT(isa, croplet_exact_weights);
  self->across_kernel = &CROPLET_SELECT(isa, croplet_exact_across_pass);
  self->down = CROPLET_SELECT(isa, croplet_exact_down_pass);
  self->store = CROPLET_SELECT(isa, croplet_exact_store);
  self->down_first = goes_down_first(placement, attrs);

  const croplet_sums sums = sums_of(attrs);
  const croplet_resize_method method = (croplet_resize_method)attrs->method;
  self->vertical = (croplet_weights){.axis = placement->vertical, .sums = sums, .method = method};
  self->across = (croplet_exact_across){
      .weights = {.axis = placement->horizontal, .sums = sums, .method = method, .is_horizontal = true},
      .channels = placement->channels,
      .flip = placement->flip,
      .from_planes = placement->from_planes,
      .interleaves = attrs->layout == CROPLET_NHWC && placement->channels == 3};
  const uint64_t vertical_bytes = self->weights_kernel->size(&self->vertical);
  const uint64_t horizontal_bytes = self->weights_kernel->size(&self->across.weights);
  self->weights_workspace_bytes = CROPLET_MAX(vertical_bytes, horizontal_bytes);
  self->across_workspace_bytes = self->across_kernel->size(&self->across);
  plan_format(&self->format, &self->across, attrs);
}

static void place_weights(croplet_weights *weights, croplet_parts *memory) {
  const uint64_t length = CROPLET_ROUND_UP((uint64_t)weights->axis.length, CROPLET_EXACT_BUNDLE);
  weights->taps = croplet_take_part(memory, length, sizeof *weights->taps);
  weights->words =
      croplet_take_part(memory, length * weights->pairs * croplet_words_of_pair(weights->sums), sizeof *weights->words);
}

void croplet_place_exact_plan(croplet_exact_plan *self, croplet_parts *memory) {
  const croplet_placed_axis vertical = self->vertical.axis;
  place_weights(&self->vertical, memory);
  place_weights(&self->across.weights, memory);
  const int64_t most_rows = CROPLET_MIN((int64_t)vertical.length * self->vertical.max_taps, vertical.resize.stored);
  self->needed_rows = croplet_take_part(memory, (uint64_t)most_rows, sizeof *self->needed_rows);
  self->weights_workspace = croplet_take_part(memory, self->weights_workspace_bytes, 1);
}

void croplet_fill_exact_plan(croplet_exact_plan *self) {
  self->weights_kernel->fill(&self->across.weights, self->weights_workspace);
  self->across_kernel->arrange(&self->across);
  self->weights_kernel->fill(&self->vertical, self->weights_workspace);
  croplet_list_needed_rows(self->vertical.taps, self->vertical.axis.length, self->needed_rows);
}
