// The horizontal pass turns source rows into floats. The vertical pass blends those straight into the output.
#include "resize/resampler.h"

static size_t element_bytes(const croplet_float_tables *tables) {
  return croplet_dtype_size(tables->downs->encoding.dtype);
}

// Room for the longest run of the source, and for what is read after it.
static size_t padded_source_bytes(const croplet_resampling *resampling) {
  const size_t samples =
      (size_t)resampling->horizontal.resize.stored * (resampling->from_planes ? 1 : resampling->channels);
  return CROPLET_ROUND_UP(samples * croplet_sample_bytes(resampling) + CROPLET_ACROSS_OVERREAD_BYTES,
                          CROPLET_ALIGNMENT);
}

static void size(croplet_resampler *self, croplet_isa isa, const croplet_resize_attrs *attrs) {
  const croplet_resampling *resampling = &self->resampling;
  const int32_t channels = resampling->channels;
  const bool planar = attrs->layout == CROPLET_NCHW;
  const bool by_channel = resampling->from_planes || (planar && channels != 3);
  croplet_float_tables *tables = &self->floats;
  tables->bytes_kernel = resampling->is_float ? NULL : &CROPLET_SELECT(isa, croplet_across_bytes);
  tables->filter_down = CROPLET_SELECT(isa, croplet_float_down_pass).by_dtype[attrs->dtype];
  tables->runs = by_channel ? (size_t)channels : 1;
  tables->interleaves = tables->runs > 1 && !planar;
  tables->vertical = croplet_size_filter(resampling->vertical, attrs);
  tables->across = (croplet_across){.filter = croplet_size_filter(resampling->horizontal, attrs),
                                    .channels = by_channel ? 1 : channels,
                                    .pixel_stride = resampling->from_planes ? 1 : channels,
                                    .unit = 1};
  tables->step_bytes = tables->bytes_kernel ? tables->bytes_kernel->table_bytes(&tables->across) : 0;
  const size_t samples = (size_t)resampling->horizontal.length * tables->across.channels;
  tables->run_bytes =
      (CROPLET_ROUND_UP(samples, CROPLET_DOWN_GROUP_FLOATS) + CROPLET_ACROSS_MARGIN_FLOATS) * sizeof(float);
  for (int i = 0; i < 3; i++) {
    tables->downs[i].samples = samples;
    tables->downs[i].to_planes = planar && !by_channel;
    tables->downs[i].encoding = croplet_encoding_for(attrs);
  }

  self->goes_down_first = self->needs_adjacent_results = false;
  self->stack_rows = CROPLET_ACROSS_ROWS;
  self->max_vertical_taps = tables->vertical.max_taps;
  self->across_pitch = tables->runs * tables->run_bytes;
  self->workspace_bytes = (uint64_t)CROPLET_ACROSS_ROWS * padded_source_bytes(resampling);
  self->spare_bytes = tables->interleaves ? samples * element_bytes(tables) : 0;
}

static void lay_out_filter(croplet_filter *filter, croplet_parts *memory) {
  filter->taps = croplet_take_part(memory, (uint64_t)filter->length, sizeof *filter->taps);
  filter->weights = croplet_take_part(memory, (uint64_t)filter->length * filter->max_taps, sizeof *filter->weights);
}

static void lay_out(croplet_resampler *self, croplet_parts *memory) {
  lay_out_filter(&self->floats.across.filter, memory);
  lay_out_filter(&self->floats.vertical, memory);
  self->floats.steps = croplet_take_part(memory, self->floats.step_bytes, 1);
}

static void fill_gains(croplet_float_tables *tables, const croplet_resize_attrs *attrs) {
  float gains[3], biases[3];
  for (int c = 0; c < 3; c++) {
    gains[c] = attrs->scale / attrs->stddev[c] / tables->across.unit;
    biases[c] = 0 - attrs->mean[c] / attrs->stddev[c];
  }
  for (size_t run = 0; run < CROPLET_MIN(tables->runs, 3); run++)
    for (size_t i = 0; i < CROPLET_DOWN_GROUP_FLOATS; i++) {
      const size_t channel = tables->runs > 1 ? run : i % 3;
      tables->downs[run].gains[i] = gains[channel];
      tables->downs[run].biases[i] = biases[channel];
    }
}

static void fill(croplet_resampler *self, const croplet_resize_attrs *attrs) {
  croplet_float_tables *tables = &self->floats;
  croplet_fill_filter(&tables->across.filter, self->resampling.horizontal, attrs);
  self->columns = croplet_trim_filter(&tables->across.filter);
  if (self->resampling.flip) croplet_reverse_filter(&tables->across.filter);
  if (tables->bytes_kernel) tables->bytes_kernel->plan(&tables->across, tables->steps);
  croplet_fill_filter(&tables->vertical, self->resampling.vertical, attrs);
  self->vertical_taps = tables->vertical.taps;
  self->horizontal_pairs = tables->across.filter.max_taps / 2.0;
  fill_gains(tables, attrs);
}

// `run` itself, or a copy of it in `room` where reading a little past its `bytes` would leave the source.
static const uint8_t *readable(const uint8_t *run, size_t bytes, uintptr_t end, uint8_t *room) {
  if (end - (uintptr_t)run >= bytes + CROPLET_ACROSS_OVERREAD_BYTES) return run;
  memset(room + bytes, 0, CROPLET_ACROSS_OVERREAD_BYTES);
  return memcpy(room, run, bytes);
}

static void across(const croplet_resampler *self, const croplet_source_rows *source, uint8_t *const *results,
                   void *workspace) {
  const croplet_float_tables *tables = &self->floats;
  const size_t sample_bytes = croplet_sample_bytes(&self->resampling), room = padded_source_bytes(&self->resampling);
  // From a run's first sample through its last.
  const size_t samples = (size_t)(self->columns.count - 1) * tables->across.pixel_stride + tables->across.channels;
  for (size_t run = 0; run < tables->runs; run++) {
    const size_t start = run * (self->resampling.from_planes ? source->plane_bytes : sample_bytes);
    const uint8_t *from[CROPLET_ACROSS_ROWS];
    float *to[CROPLET_ACROSS_ROWS];
    for (size_t i = 0; i < CROPLET_ACROSS_ROWS; i++) {
      from[i] = readable(source->rows[i] + start, samples * sample_bytes, source->end, (uint8_t *)workspace + i * room);
      to[i] = (float *)(results[i] + run * tables->run_bytes);
    }
    (tables->bytes_kernel ? tables->bytes_kernel->filter : croplet_across_floats)(&tables->across, from, to);
  }
}

CROPLET_INLINE void spread_any(size_t bytes, const uint8_t *elements, size_t count, uint8_t *to, size_t channels) {
  for (size_t i = 0; i < count; i++) memcpy(to + i * channels * bytes, elements + i * bytes, bytes);
}

// Puts one channel's elements in their places among the others'. A constant size makes each copy one instruction.
static void spread(size_t bytes, const uint8_t *elements, size_t count, uint8_t *to, size_t channels) {
  if (bytes == 4)
    spread_any(4, elements, count, to, channels);
  else if (bytes == 2)
    spread_any(2, elements, count, to, channels);
  else
    spread_any(1, elements, count, to, channels);
}

static void down(const croplet_resampler *self, int32_t y, const uint8_t *const *taps, uint8_t *spare,
                 croplet_output_row to) {
  const croplet_float_tables *tables = &self->floats;
  croplet_blend blend = {.rows = taps,
                         .weights = tables->vertical.weights + (size_t)y * tables->vertical.max_taps,
                         .count = tables->vertical.taps[y].count};
  for (size_t run = 0; run < tables->runs; run++, blend.start += tables->run_bytes) {
    const croplet_down *format = &tables->downs[CROPLET_MIN(run, 2)];
    uint8_t *output = tables->interleaves ? spare : to.data + run * to.plane_bytes;
    tables->filter_down(format, &blend, output, to.plane_bytes);
    if (tables->interleaves)
      spread(element_bytes(tables), spare, format->samples, to.data + run * element_bytes(tables), tables->runs);
  }
}

const croplet_passes croplet_float_passes = {size, lay_out, fill, across, down, NULL, NULL};
