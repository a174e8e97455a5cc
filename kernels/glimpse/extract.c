// Glimpses of tensors: the public calls, and how they share out their work.
#include "core/parallel.h"
#include "glimpse/place.h"

// Work is counted in bytes read or written. A thread must have several times more than it costs to wake.
enum { THREAD_WORK = 1 << 20, TASKS_PER_THREAD = 8, GLIMPSE_OVERHEAD_WORK = 256 };

typedef struct {
  croplet_glimpse_call call;
  uint64_t first_stream, stream_step;  // which noise each glimpse gets
  size_t glimpses_per_task;
} job;

// What one thread keeps from each glimpse to the next.
typedef struct {
  uint64_t seed, key;
  bool has_model;
  const uint8_t *measured;  // the image that the model is of
  croplet_noise_model model;
} noise_state;

// Makes the model that of the image at `pixels`, and the key that of the glimpse at offset `index`.
CROPLET_INLINE croplet_status prepare_noise(croplet_context *ctx, const job *self, size_t index, const uint8_t *pixels,
                                            noise_state *noise) {
  if (!noise->has_model) CROPLET_TRY(croplet_draw_seed(ctx, &noise->seed));
  noise->key = croplet_noise_key(noise->seed, self->first_stream + index * self->stream_step);
  if (noise->has_model && noise->measured == pixels) return CROPLET_OK;
  noise->has_model = true;
  noise->measured = pixels;
  ctx->op_record++;  // the images measured
  return croplet_measure_image(ctx, &self->call, pixels, &noise->model);
}

CROPLET_INLINE const uint8_t *image_or_null(const croplet_glimpse_call *call, size_t index) {
  return call->image.row_bytes ? croplet_image_pixels(call, index) : NULL;
}

static croplet_status extract_any(croplet_context *ctx, const job *self, size_t index, bool noisy, noise_state *noise) {
  const croplet_glimpse_source source = {&self->call.image, image_or_null(&self->call, index),
                                         .model = noisy ? &noise->model : NULL};
  if (noisy) CROPLET_TRY(prepare_noise(ctx, self, index, source.pixels, noise));
  return croplet_write_glimpse(ctx, &self->call, index, &source, noise->key);
}

// The same for a call that is copied row for row, without the steps that would be much of a small glimpse's time.
CROPLET_INLINE croplet_status extract_rows(croplet_context *ctx, const job *self, size_t index,
                                           const croplet_overlap *overlap, bool noisy, noise_state *noise) {
  const croplet_glimpse_call *call = &self->call;
  const uint8_t *pixels = image_or_null(call, index);
  if (noisy) CROPLET_TRY(prepare_noise(ctx, self, index, pixels, noise));
  const uint8_t *from = pixels ? pixels + croplet_pixel_place(&call->image, overlap->image_y, overlap->image_x) : NULL;
  croplet_paint_fn *paint = CROPLET_SELECT(ctx->isa, croplet_paint_field);
  paint(&call->glimpse, croplet_glimpse_pixels(call, index), overlap, from, call->image.row_stride,
        noisy ? &noise->model : NULL, noise->key);
  return CROPLET_OK;
}

static croplet_status extract_range(croplet_context *ctx, const job *self, size_t begin, size_t end) {
  const croplet_glimpse_call *call = &self->call;
  noise_state noise = {.seed = call->attrs.seed};
  if (call->scales > 1) {
    for (size_t i = begin; i < end; i++)
      CROPLET_TRY(extract_any(ctx, self, i, croplet_glimpse_shows_noise(call, i), &noise));
    return CROPLET_OK;
  }
  bool noisy = call->attrs.noise != CROPLET_NOISE_ZERO;
  for (size_t i = begin; i < end;) {
    croplet_overlap overlap = croplet_place_field(call, i, 0);
    if (croplet_field_is_inside(&call->glimpse, 0, &overlap)) {
      i = CROPLET_SELECT(ctx->isa, croplet_copy_inside)(call, i, end);
      continue;
    }
    CROPLET_TRY(call->row_for_row ? extract_rows(ctx, self, i, &overlap, noisy, &noise)
                                  : extract_any(ctx, self, i, noisy, &noise));
    i++;
  }
  return CROPLET_OK;
}

static croplet_status extract_task(croplet_context *worker, size_t index, void *argument) {
  const job *self = argument;
  size_t begin = index * self->glimpses_per_task;
  return extract_range(worker, self, begin, CROPLET_MIN(begin + self->glimpses_per_task, self->call.count));
}

// Adds the call's work to *work, but stops counting at `enough`.
static void count_work(const croplet_glimpse_call *call, uint64_t enough, uint64_t *work) {
  if (!call->count) return;
  uint64_t image_bytes = call->image.height * call->image.row_bytes;
  *work += call->count * (croplet_last_field_bytes(call) + GLIMPSE_OVERHEAD_WORK);
  if (call->attrs.noise == CROPLET_NOISE_ZERO) return;
  // A glimpse that shows noise reads its whole image. Only some glimpses are tried, since placing them all would take
  // as long as copying the smallest.
  size_t step = CROPLET_CEIL_DIV(call->count, 16);
  for (size_t i = 0; i < call->count && *work < enough; i += step)
    if (croplet_glimpse_shows_noise(call, i)) *work += step * image_bytes / call->per_image;
}

static int threads_for(uint64_t work, int usable) {
  return (int)CROPLET_MAX(CROPLET_MIN(work / THREAD_WORK, (uint64_t)usable), 1);
}

static croplet_status run(croplet_context *ctx, job *self) {
  size_t count = self->call.count;
  int threads = count > 1 ? croplet_usable_threads(ctx) : 1;
  if (threads > 1) {
    uint64_t work = 0;
    count_work(&self->call, (uint64_t)threads * THREAD_WORK, &work);
    threads = threads_for(work, threads);
  }
  if (threads == 1) return extract_range(ctx, self, 0, count);
  // Where noise may show, an image's glimpses stay in one task, which measures it once.
  size_t together = self->call.attrs.noise == CROPLET_NOISE_ZERO ? 1 : self->call.per_image;
  self->glimpses_per_task = together * CROPLET_CEIL_DIV(count / together, (size_t)threads * TASKS_PER_THREAD);
  return croplet_parallel_for(ctx, threads, CROPLET_CEIL_DIV(count, self->glimpses_per_task), extract_task, self);
}

static croplet_status extract(croplet_context *ctx, croplet_glimpse_version version, const croplet_glimpse_input *input,
                              const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                              const croplet_glimpse_output *output) {
  CROPLET_TRY(croplet_begin_call(ctx));
  job self = {.call.version = version, .stream_step = 1};
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_glimpse_table(), attrs, &self.call.attrs));
  CROPLET_TRY(croplet_check_glimpse_item(ctx, input, NULL, request, output, &self.call));
  return croplet_end_call(ctx, run(ctx, &self));
}

croplet_status croplet_extract_glimpse(croplet_context *ctx, const croplet_glimpse_input *input,
                                       const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                                       const croplet_glimpse_output *output) {
  return extract(ctx, CROPLET_GLIMPSE_V1, input, request, attrs, output);
}

croplet_status croplet_extract_glimpse_v2(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                                          const croplet_glimpse_output *output) {
  return extract(ctx, CROPLET_GLIMPSE_V2, input, request, attrs, output);
}

typedef struct {
  croplet_glimpse_call shared;  // the version and attrs
  const croplet_glimpse_item *items;
  size_t count;
} batch;

static croplet_status prepare_item(croplet_context *ctx, const batch *self, size_t index, job *item_job) {
  const croplet_glimpse_item *item = &self->items[index];
  *item_job = (job){.call = self->shared, .first_stream = index, .stream_step = self->count};
  return croplet_check_glimpse_item(ctx, &item->input, NULL, &item->request, &item->output, &item_job->call);
}

static croplet_status extract_item(croplet_context *worker, size_t index, void *argument) {
  job item_job;
  CROPLET_TRY(prepare_item(worker, argument, index, &item_job));
  return run(worker, &item_job);
}

static int batch_threads(croplet_context *ctx, const batch *self) {
  int usable = croplet_usable_threads(ctx);
  if (usable == 1 || !self->items) return 1;
  uint64_t work = 0, enough = (uint64_t)usable * THREAD_WORK;
  for (size_t i = 0; i < self->count && work < enough; i++) {
    job item_job;
    if (prepare_item(ctx, self, i, &item_job) == CROPLET_OK) count_work(&item_job.call, enough, &work);
  }
  return threads_for(work, usable);
}

static croplet_status extract_batch(croplet_context *ctx, croplet_glimpse_version version, croplet_glimpse_item *items,
                                    size_t count, const croplet_glimpse_attrs *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  batch self = {.shared.version = version, .items = items, .count = count};
  croplet_status checked = croplet_load_attrs(ctx, croplet_glimpse_table(), attrs, &self.shared.attrs);
  int threads = checked == CROPLET_OK ? batch_threads(ctx, &self) : 1;
  return croplet_run_batch(ctx, checked, threads, CROPLET_BATCH(croplet_glimpse_item, items, count), extract_item,
                           &self);
}

croplet_status croplet_extract_glimpse_batch(croplet_context *ctx, croplet_glimpse_item *items, size_t count,
                                             const croplet_glimpse_attrs *attrs) {
  return extract_batch(ctx, CROPLET_GLIMPSE_V1, items, count, attrs);
}

croplet_status croplet_extract_glimpse_v2_batch(croplet_context *ctx, croplet_glimpse_item *items, size_t count,
                                                const croplet_glimpse_attrs *attrs) {
  return extract_batch(ctx, CROPLET_GLIMPSE_V2, items, count, attrs);
}
