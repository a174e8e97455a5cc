// Source rows that some output row needs go through the horizontal pass, once each, into a small ring that stays in
// cache. The vertical pass blends them from there straight into the output.
#include "resize/resample.h"

#include <string.h>

#include "core/parallel.h"
#include "resize/across.h"
#include "resize/down.h"

enum { MIN_SAMPLES_OF_THREAD = 1 << 18 };  // less work than this does not repay waking a thread

typedef struct {
  const croplet_resampling *job;
  croplet_filter_across *filter_across;
  croplet_across across;
  croplet_down down;
  croplet_filter vertical;  // its taps count along `needed_rows`
  int32_t *needed_rows, needed_count;
  size_t sample_bytes, row_bytes;  // of the source
  size_t passes;                   // over each image: one, or one for each channel that becomes a plane by itself
  size_t bands;                    // into which each pass is cut for threads
} plan;

// Hands out aligned pieces of one buffer. A first round with no buffer adds up their sizes.
typedef struct {
  char *memory;
  uint64_t used;
} arena;

static void *take(arena *from, uint64_t bytes) {
  void *piece = from->memory ? from->memory + from->used : NULL;
  from->used += CROPLET_ROUND_UP(bytes, CROPLET_ALIGNMENT);
  return piece;
}

// On failure the cause is in ctx->status, as it is for the callers below.
static bool reserve(croplet_context *ctx, croplet_scratch_slot slot, arena *sized) {
  *sized = (arena){.memory = croplet_scratch(ctx, slot, (size_t)CROPLET_MIN(sized->used, SIZE_MAX))};
  return sized->memory != NULL;
}

static void place_filter(arena *from, croplet_filter *filter) {
  filter->taps = take(from, (uint64_t)filter->length * sizeof *filter->taps);
  filter->weights = take(from, (uint64_t)filter->length * filter->max_taps * sizeof *filter->weights);
}

static void *place_tables(arena *from, plan *self, uint64_t step_bytes) {
  place_filter(from, &self->across.filter);
  place_filter(from, &self->vertical);
  self->needed_rows = take(from, (uint64_t)self->vertical.length * self->vertical.max_taps * sizeof(int32_t));
  return take(from, step_bytes);
}

static void list_needed_rows(plan *self) {
  int32_t listed = 0, next_row = 0;
  for (croplet_taps *taps = self->vertical.taps; taps < self->vertical.taps + self->vertical.length; taps++) {
    for (next_row = CROPLET_MAX(next_row, taps->first); next_row < taps->first + taps->count; next_row++)
      self->needed_rows[listed++] = next_row;
    taps->first += listed - next_row;
  }
  self->needed_count = listed;
}

static void plan_output(plan *self, bool planar) {
  const croplet_resampling *job = self->job;
  const croplet_resize_attrs *attrs = job->attrs;
  croplet_down *down = &self->down;
  down->dtype = (croplet_dtype)attrs->dtype;
  down->samples = (size_t)job->horizontal.output * self->across.channels;
  down->plane_bytes =
      planar ? (size_t)job->vertical.output * job->horizontal.output * croplet_dtype_size(down->dtype) : 0;
  // Pillow rounds after each pass, so an unrounded result could be a shade more than one level from its whole levels.
  down->rounder = attrs->antialias && !job->is_float && down->dtype != CROPLET_UINT8 ? 0x1p23F * self->across.unit : 0;
  for (int c = 0; c < 3; c++) {
    float gain = attrs->scale / attrs->stddev[c] / self->across.unit, bias = 0 - attrs->mean[c] / attrs->stddev[c];
    for (int i = c; i < CROPLET_DOWN_GROUP_FLOATS; i += 3) down->gains[i] = gain, down->biases[i] = bias;
  }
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

  uint64_t step_bytes = job->is_float ? 0 : bytes->table_bytes(&self->across);
  arena tables = {0};
  place_tables(&tables, self, step_bytes);
  if (!reserve(ctx, CROPLET_SCRATCH_OP_TABLES, &tables)) return false;
  void *steps = place_tables(&tables, self, step_bytes);

  croplet_fill_filter(&self->across.filter, job->horizontal, job->attrs);
  if (!job->is_float) bytes->plan(&self->across, steps);
  croplet_fill_filter(&self->vertical, job->vertical, job->attrs);
  list_needed_rows(self);
  plan_output(self, planar && !by_channel);
  return true;
}

typedef struct {
  float **rows;  // listed twice over, so that a run of them never wraps
  int32_t size;
  size_t row_floats;
  float *memory;
  uint8_t *last_bytes;  // for a padded copy of the source's end
} ring;

static void place_ring(arena *from, ring *self, const plan *planned) {
  self->size = planned->vertical.max_taps + CROPLET_ACROSS_ROWS - 1;
  self->row_floats = CROPLET_ROUND_UP(planned->down.samples, CROPLET_DOWN_GROUP_FLOATS) + CROPLET_ACROSS_MARGIN_FLOATS;
  self->memory = take(from, (uint64_t)self->size * self->row_floats * sizeof(float));
  self->rows = take(from, 2 * (uint64_t)self->size * sizeof *self->rows);
  self->last_bytes = take(from, planned->row_bytes + 2 * CROPLET_ACROSS_OVERREAD_BYTES);
}

static bool make_ring(croplet_context *ctx, const plan *planned, ring *self) {
  arena memory = {0};
  place_ring(&memory, self, planned);
  if (!reserve(ctx, CROPLET_SCRATCH_OP_ROWS, &memory)) return false;
  place_ring(&memory, self, planned);
  size_t samples = planned->down.samples;
  for (int32_t i = 0; i < self->size; i++) {
    self->rows[i] = self->rows[self->size + i] = self->memory + i * self->row_floats;
    memset(self->rows[i] + samples, 0, (self->row_floats - samples) * sizeof(float));
  }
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

static croplet_status run_band(croplet_context *worker, size_t index, void *argument) {
  const plan *planned = argument;
  const croplet_filter *vertical = &planned->vertical;
  ring rows;
  if (!make_ring(worker, planned, &rows)) return worker->status;
  size_t pass = index / planned->bands, band = index % planned->bands, height = (size_t)vertical->length;
  size_t origin = pass / planned->passes * planned->job->vertical.stored * planned->row_bytes +
                  pass % planned->passes * planned->sample_bytes;
  size_t output_row_bytes = planned->down.samples * croplet_dtype_size(planned->down.dtype);
  uint8_t *output = (uint8_t *)planned->job->output + pass * height * output_row_bytes;
  if (planned->down.plane_bytes) output_row_bytes /= 3;

  croplet_filter_down *filter_down = CROPLET_SELECT(worker->isa, croplet_down_row);
  size_t y = (uint64_t)height * band / planned->bands, end = (uint64_t)height * (band + 1) / planned->bands;
  for (int32_t filled = vertical->taps[y].first; y < end; y++) {
    croplet_taps taps = vertical->taps[y];
    for (; filled < taps.first + taps.count; filled += CROPLET_ACROSS_ROWS) fill_ring(planned, &rows, origin, filled);
    filter_down(&planned->down, rows.rows + taps.first % rows.size, vertical->weights + y * vertical->max_taps,
                taps.count, output + y * output_row_bytes);
  }
  return CROPLET_OK;
}

croplet_status croplet_resample(croplet_context *ctx, const croplet_resampling *job) {
  plan planned;
  if (!make_plan(ctx, job, &planned)) return ctx->status;
  size_t passes = job->count * planned.passes, height = (size_t)job->vertical.output;
  double rows = (double)planned.needed_count * planned.across.filter.max_taps / 2 + (double)height;
  double worthwhile = (double)passes * rows * (double)planned.down.samples / MIN_SAMPLES_OF_THREAD;
  int threads = croplet_usable_threads(ctx);
  if (worthwhile < threads) threads = CROPLET_MAX((int)worthwhile, 1);
  planned.bands = CROPLET_MIN(height, passes < 4 * (size_t)threads ? (size_t)threads : 1);
  return croplet_parallel_for(ctx, threads, passes * planned.bands, run_band, &planned);
}
