// The passes in the integers of Pillow, PyTorch or OpenCV.
#include "resize/resampler.h"

// PyTorch's are the fastest. `antialias` alone takes them, and so does a plain copy, on which all agree.
static croplet_sums sums_of(const croplet_resampling *resampling, const croplet_resize_attrs *attrs) {
  if (croplet_keeps_size(resampling->vertical.resize) && croplet_keeps_size(resampling->horizontal.resize))
    return CROPLET_SUMS_PYTORCH;
  if (attrs->match == CROPLET_MATCH_PILLOW || attrs->match == CROPLET_MATCH_PILLOW12) return CROPLET_SUMS_PILLOW;
  return attrs->match == CROPLET_MATCH_OPENCV ? CROPLET_SUMS_OPENCV : CROPLET_SUMS_PYTORCH;
}

// Pillow 13 starts with the vertical pass when that removes over twice as many rows as the other removes columns.
static bool goes_down_first(const croplet_resampling *resampling, const croplet_resize_attrs *attrs) {
  const croplet_resize_axis vertical = resampling->vertical.resize, horizontal = resampling->horizontal.resize;
  const int32_t rows_lost = vertical.stored - vertical.output, columns_lost = horizontal.stored - horizontal.output;
  return attrs->match == CROPLET_MATCH_PILLOW && rows_lost > 0 && rows_lost > 2 * columns_lost;
}

// OpenCV halves an image by averaging four pixels. Only its vector code, for 1, 3 or 4 channels, rounds ties up.
static bool halves_with_even_ties(const croplet_resampling *resampling) {
  const croplet_resize_axis vertical = resampling->vertical.resize, horizontal = resampling->horizontal.resize;
  return vertical.stored == 2 * vertical.output && horizontal.stored == 2 * horizontal.output &&
         (resampling->channels == 2 || resampling->channels > 4);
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
  format->encoding = croplet_encoding_for(attrs);
  format->normalises = normalises(attrs);
  for (int run = 0; format->normalises && run < 3; run++)
    for (int i = 0; i < CROPLET_PATTERN_FLOATS; i++) {
      const int channel = format->to_planes ? run : i % 3;
      format->patterns[run].means[i] = format->encoding.means[channel];
      format->patterns[run].stddevs[i] = format->encoding.stddevs[channel];
    }
}

// The samples of a row that the horizontal pass writes, padded to whole vectors, which are the quickest to blend.
static size_t blended_samples(const croplet_row_format *format) {
  return CROPLET_ROUND_UP(format->padded_width * format->channels, CROPLET_ALIGNMENT);
}

static void size(croplet_resampler *self, croplet_isa isa, const croplet_resize_attrs *attrs) {
  const croplet_resampling *resampling = &self->resampling;
  croplet_exact_tables *tables = &self->exact;
  tables->weights_kernel = &CROPLET_SELECT(isa, croplet_exact_weights);
  tables->across_kernel = &CROPLET_SELECT(isa, croplet_exact_across_pass);
  tables->down = CROPLET_SELECT(isa, croplet_exact_down_pass);
  tables->store = CROPLET_SELECT(isa, croplet_exact_store);

  const croplet_sums sums = sums_of(resampling, attrs);
  const croplet_resize_method method = (croplet_resize_method)attrs->method;
  tables->vertical = (croplet_weights){
      .axis = resampling->vertical, .sums = sums, .method = method, .ties_to_even = halves_with_even_ties(resampling)};
  tables->across = (croplet_exact_across){
      .weights = {.axis = resampling->horizontal, .sums = sums, .method = method, .is_horizontal = true},
      .channels = resampling->channels,
      .flip = resampling->flip,
      .from_planes = resampling->from_planes,
      .interleaves = attrs->layout == CROPLET_NHWC && resampling->channels == 3};
  const uint64_t vertical_bytes = tables->weights_kernel->size(&tables->vertical);
  const uint64_t horizontal_bytes = tables->weights_kernel->size(&tables->across.weights);
  tables->weights_workspace_bytes = CROPLET_MAX(vertical_bytes, horizontal_bytes);
  plan_format(&tables->format, &tables->across, attrs);

  const bool has_bytes_between = sums != CROPLET_SUMS_OPENCV;
  const bool keeps_order = resampling->channels == 1 || resampling->from_planes != tables->across.interleaves;
  tables->copies_down = has_bytes_between && croplet_keeps_size(resampling->vertical.resize);
  tables->copies_across =
      has_bytes_between && croplet_keeps_size(resampling->horizontal.resize) && !resampling->flip && keeps_order;

  const size_t samples = blended_samples(&tables->format);
  self->goes_down_first = goes_down_first(resampling, attrs);
  self->needs_adjacent_results = true;
  self->stack_rows = tables->across_kernel->stack_rows;
  self->max_vertical_taps = tables->vertical.max_taps;
  self->across_pitch = croplet_staggered(samples * (has_bytes_between ? 1 : sizeof(int16_t)));
  self->workspace_bytes = tables->across_kernel->size(&tables->across);
  self->spare_bytes = samples + croplet_spare_row_bytes(&tables->format);  // a row of levels, then the store's own
}

static void lay_out_weights(croplet_weights *weights, croplet_parts *memory) {
  const uint64_t length = CROPLET_ROUND_UP((uint64_t)weights->axis.length, CROPLET_EXACT_BUNDLE);
  weights->taps = croplet_take_part(memory, length, sizeof *weights->taps);
  weights->words =
      croplet_take_part(memory, length * weights->pairs * croplet_words_of_pair(weights->sums), sizeof *weights->words);
}

static void lay_out(croplet_resampler *self, croplet_parts *memory) {
  lay_out_weights(&self->exact.vertical, memory);
  lay_out_weights(&self->exact.across.weights, memory);
  self->exact.weights_workspace = croplet_take_part(memory, self->exact.weights_workspace_bytes, 1);
}

static void fill(croplet_resampler *self, const croplet_resize_attrs *attrs) {
  (void)attrs;
  croplet_exact_tables *tables = &self->exact;
  tables->weights_kernel->fill(&tables->across.weights, tables->weights_workspace);
  tables->across_kernel->arrange(&tables->across);
  tables->weights_kernel->fill(&tables->vertical, tables->weights_workspace);
  self->columns = tables->across.weights.reach;
  self->vertical_taps = tables->vertical.taps;
  self->horizontal_pairs = tables->across.weights.pairs;
}

static void copy_stack(const croplet_resampler *self, const croplet_source_rows *source, uint8_t *results) {
  const croplet_row_format *format = &self->exact.format;
  const size_t planes = self->resampling.from_planes ? format->channels : 1,
               bytes = format->width * format->channels / planes;
  for (int32_t row = 0; row < self->stack_rows; row++, results += self->across_pitch)
    for (size_t i = 0; i < planes; i++)
      memcpy(results + i * format->padded_width, source->rows[row] + i * source->plane_bytes, bytes);
}

static void across(const croplet_resampler *self, const croplet_source_rows *source, uint8_t *const *results,
                   void *workspace) {
  if (self->exact.copies_across)
    copy_stack(self, source, *results);
  else
    self->exact.across_kernel->filter(&self->exact.across, *source, *results, self->across_pitch, workspace);
}

static void store(const croplet_resampler *self, const uint8_t *levels, uint8_t *spare, croplet_output_row to) {
  self->exact.store(&self->exact.format, levels, spare + blended_samples(&self->exact.format), to);
}

static void down(const croplet_resampler *self, int32_t y, const uint8_t *const *taps, uint8_t *spare,
                 croplet_output_row to) {
  const bool copies = self->exact.copies_down;
  if (!copies) self->exact.down(&self->exact.vertical, y, taps, 0, blended_samples(&self->exact.format), spare);
  store(self, copies ? *taps : spare, spare, to);
}

static void down_first(const croplet_resampler *self, int32_t y, const croplet_source_rows *taps, uint8_t *blended) {
  const size_t channels = (size_t)self->resampling.channels, planes = self->resampling.from_planes ? channels : 1;
  const size_t samples = (size_t)self->columns.count * (self->resampling.from_planes ? 1 : channels);
  for (size_t i = 0; i < planes; i++)
    self->exact.down(&self->exact.vertical, y, taps->rows, i * taps->plane_bytes, samples, blended + i * samples);
}

const croplet_passes croplet_exact_passes = {size, lay_out, fill, across, down, down_first, store};
