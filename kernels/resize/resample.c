// TensorFlow's resize, and any resize of floats. Source rows that some output row needs go through the horizontal pass,
// once each, into a small ring that stays in cache. The vertical pass blends them from there straight into the output.
#include "resize/resample.h"

#include <string.h>

#include "resize/across.h"
#include "resize/down.h"
#include "resize/exact/images.h"
#include "resize/parts.h"
#include "resize/shares.h"

typedef struct {
  const croplet_resampling *job;
  croplet_filter_across *filter_across;
  croplet_across across;
  croplet_down down;
  croplet_filter vertical;  // its taps count along `needed_rows`
  int32_t *needed_rows, needed_count;
  size_t sample_bytes, row_bytes;  // of the source
  size_t passes;                   // over each image: one, or one for each channel that becomes a plane by itself
  croplet_shares shares;           // which take each pass for an image
} plan;

static void place_filter(croplet_parts *from, croplet_filter *filter) {
  filter->taps = croplet_take_part(from, (uint64_t)filter->length, sizeof *filter->taps);
  filter->weights = croplet_take_part(from, (uint64_t)filter->length * filter->max_taps, sizeof *filter->weights);
}

static void *place_tables(croplet_parts *from, plan *self, uint64_t step_bytes) {
  place_filter(from, &self->across.filter);
  place_filter(from, &self->vertical);
  self->needed_rows =
      croplet_take_part(from, (uint64_t)self->vertical.length * self->vertical.max_taps, sizeof *self->needed_rows);
  return croplet_take_part(from, step_bytes, 1);
}

static void plan_output(plan *self, bool planar) {
  const croplet_resampling *job = self->job;
  const croplet_resize_attrs *attrs = job->attrs;
  croplet_down *down = &self->down;
  down->dtype = (croplet_dtype)attrs->dtype;
  down->plane_bytes =
      planar ? (size_t)job->vertical.output * job->horizontal.output * croplet_dtype_size(down->dtype) : 0;
  for (int c = 0; c < 3; c++) {
    float gain = attrs->scale / attrs->stddev[c] / self->across.unit, bias = 0 - attrs->mean[c] / attrs->stddev[c];
    for (int i = c; i < CROPLET_DOWN_GROUP_FLOATS; i += 3) down->gains[i] = gain, down->biases[i] = bias;
  }
}

typedef struct {
  float **rows;  // listed twice over, so that a run of them never wraps
  int32_t size;
  size_t row_floats;
  float *memory;
  uint8_t *last_bytes;  // for a padded copy of the source's end
} ring;

static void place_ring(croplet_parts *from, ring *self, const plan *planned) {
  self->size = planned->vertical.max_taps + CROPLET_ACROSS_ROWS - 1;
  self->row_floats = CROPLET_ROUND_UP(planned->down.samples, CROPLET_DOWN_GROUP_FLOATS) + CROPLET_ACROSS_MARGIN_FLOATS;
  self->memory = croplet_take_part(from, (uint64_t)self->size * self->row_floats, sizeof(float));
  self->rows = croplet_take_part(from, 2 * (uint64_t)self->size, sizeof *self->rows);
  self->last_bytes = croplet_take_part(from, planned->row_bytes + 2 * CROPLET_ACROSS_OVERREAD_BYTES, 1);
}

// On failure the cause is in ctx->status, as it is for the callers below.
static bool reserve_ring(croplet_context *ctx, const plan *planned, ring *self) {
  croplet_parts memory = {0};
  place_ring(&memory, self, planned);
  if (!croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_ROWS, &memory)) return false;
  place_ring(&memory, self, planned);
  return true;
}

static bool make_ring(croplet_context *ctx, const plan *planned, ring *self) {
  if (!reserve_ring(ctx, planned, self)) return false;
  size_t samples = planned->down.samples;
  for (int32_t i = 0; i < self->size; i++) {
    self->rows[i] = self->rows[self->size + i] = self->memory + i * self->row_floats;
    memset(self->rows[i] + samples, 0, (self->row_floats - samples) * sizeof(float));
  }
  return true;
}

static bool make_plan(croplet_context *ctx, const croplet_resampling *job, plan *self) {
  const croplet_across_bytes_kernel *bytes = &CROPLET_SELECT(ctx->isa, croplet_across_bytes);
  bool planar = job->attrs->layout == CROPLET_NCHW, by_channel = planar && job->channels != 3;
  self->job = job;
  self->sample_bytes = job->is_float ? sizeof(float) : 1;
  self->row_bytes = (size_t)job->horizontal.stored * job->channels * self->sample_bytes;
  self->passes = by_channel ? (size_t)job->channels : 1;
  self->filter_across = job->is_float ? croplet_across_floats : bytes->filter;
  self->vertical = croplet_size_filter(job->vertical, job->attrs);
  self->across = (croplet_across){.filter = croplet_size_filter(job->horizontal, job->attrs),
                                  .channels = by_channel ? 1 : job->channels,
                                  .pixel_stride = job->channels,
                                  .flip = job->flip,
                                  .unit = 1};
  self->down.samples = (size_t)job->horizontal.output * self->across.channels;

  uint64_t step_bytes = job->is_float ? 0 : bytes->table_bytes(&self->across);
  croplet_parts tables = {0};
  place_tables(&tables, self, step_bytes);
  // This ring only shows that the limit has room for one, before any table is built.
  if (!reserve_ring(ctx, self, &(ring){0}) || !croplet_reserve_parts(ctx, CROPLET_SCRATCH_OP_TABLES, &tables))
    return false;
  void *steps = place_tables(&tables, self, step_bytes);

  croplet_fill_filter(&self->across.filter, job->horizontal, job->attrs);
  if (!job->is_float) bytes->plan(&self->across, steps);
  croplet_fill_filter(&self->vertical, job->vertical, job->attrs);
  self->needed_count = croplet_list_needed_rows(self->vertical.taps, self->vertical.length, self->needed_rows);
  plan_output(self, planar && !by_channel);
  return true;
}

// The row at `place` in the source, or a copy of it where reading a little further would leave the source.
static const uint8_t *readable_row(const plan *planned, const ring *self, size_t place) {
  const croplet_resampling *job = planned->job;
  size_t total = job->count * job->vertical.stored * planned->row_bytes;
  size_t copied = CROPLET_MIN(total, planned->row_bytes + CROPLET_ACROSS_OVERREAD_BYTES), start = total - copied;
  if (place < start) return (const uint8_t *)job->pixels + place;
  memcpy(self->last_bytes, (const uint8_t *)job->pixels + start, copied);
  memset(self->last_bytes + copied, 0, CROPLET_ACROSS_OVERREAD_BYTES);
  return self->last_bytes + (place - start);
}

// Filters the next few needed rows, from number `next` on, of the pass whose first sample is at `origin`.
static void fill_ring(const plan *planned, const ring *self, size_t origin, int32_t next) {
  const uint8_t *sources[CROPLET_ACROSS_ROWS];
  for (int i = 0; i < CROPLET_ACROSS_ROWS; i++) {
    int32_t row = planned->needed_rows[CROPLET_MIN(next + i, planned->needed_count - 1)];
    sources[i] = readable_row(planned, self, origin + row * planned->row_bytes);
  }
  planned->filter_across(&planned->across, sources, self->rows + next % self->size);
}

static croplet_status run_share(croplet_context *worker, size_t index, void *argument) {
  const plan *planned = argument;
  const croplet_filter *vertical = &planned->vertical;
  ring rows;
  if (!make_ring(worker, planned, &rows)) return worker->status;
  const croplet_share share = croplet_share_at(planned->shares, index);
  size_t pass = share.image, height = (size_t)vertical->length;
  size_t origin = pass / planned->passes * planned->job->vertical.stored * planned->row_bytes +
                  pass % planned->passes * planned->sample_bytes;
  size_t output_row_bytes = planned->down.samples * croplet_dtype_size(planned->down.dtype);
  uint8_t *output = (uint8_t *)planned->job->output + pass * height * output_row_bytes;
  if (planned->down.plane_bytes) output_row_bytes /= 3;

  croplet_filter_down *filter_down = CROPLET_SELECT(worker->isa, croplet_down_row);
  size_t y = (size_t)share.first_y, end = (size_t)share.end_y;
  for (int32_t filled = vertical->taps[y].first; y < end; y++) {
    croplet_taps taps = vertical->taps[y];
    for (; filled < taps.first + taps.count; filled += CROPLET_ACROSS_ROWS) fill_ring(planned, &rows, origin, filled);
    filter_down(&planned->down, rows.rows + taps.first % rows.size, vertical->weights + y * vertical->max_taps,
                taps.count, output + y * output_row_bytes);
  }
  return CROPLET_OK;
}

croplet_status croplet_resample(croplet_context *ctx, const croplet_resampling *job) {
  if (!job->is_float && (job->attrs->antialias || job->attrs->match != CROPLET_MATCH_TENSORFLOW))
    return croplet_resample_exactly(ctx, job);
  plan planned;
  if (!make_plan(ctx, job, &planned)) return ctx->status;
  planned.shares = croplet_plan_shares(ctx, job->count * planned.passes, planned.down.samples, planned.vertical.taps,
                                       planned.vertical.length, planned.across.filter.max_taps / 2.0);
  return croplet_run_shares(ctx, planned.shares, run_share, &planned);
}
