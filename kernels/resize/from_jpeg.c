// The calls on JPEG files. Each item is one job, which the decoder feeds.
#include <stdlib.h>

#include "core/parallel.h"
#include "jpeg/regions.h"
#include "jpeg/rows.h"
#include "resize/checks.h"
#include "resize/fit.h"
#include "resize/job.h"

enum { MAX_RATIO = 8 };

// What decoding a sample takes, in units of a pair of taps.
static const double decoding_cost = 2;

typedef struct {
  void *items;
  croplet_jpeg_attrs jpeg_attrs;
  croplet_resize_attrs attrs;
  croplet_resize_output output;  // only for croplet_decode_crop_resize
  croplet_regions files;         // only for croplet_decode_and_place: those that a target might overlap
} batch_call;

typedef struct {
  croplet_parsed_source source;
  croplet_jpeg_info info;
  croplet_jpeg_attrs attrs;  // with any further reduction by auto_ratio
  croplet_resize_job job;
  croplet_window_reading reading;
  croplet_window window;  // the least that holds every placement's
} image_call;

// How much further the decoder can reduce a window without leaving fewer pixels than it is resized to.
static int32_t choose_factor(const batch_call *call, croplet_window window, const croplet_placement *placement) {
  int32_t factor = 1;
  while (call->attrs.auto_ratio && call->jpeg_attrs.ratio * factor < MAX_RATIO &&
         window.height / (2 * factor) >= placement->resized_height &&
         window.width / (2 * factor) >= placement->resized_width)
    factor *= 2;
  return factor;
}

// If a side is no multiple of the factor, its last reduced pixel stands for fewer than the others. On an axis that the
// orientation reverses, that pixel comes first.
static croplet_reduction reduce(int32_t side, bool reversed, int32_t factor) {
  return (croplet_reduction){factor, reversed ? CROPLET_ROUND_UP(side, factor) - side : 0};
}

static croplet_status plan_image(croplet_context *ctx, const batch_call *call, image_call *self,
                                 const croplet_target *targets, size_t count) {
  const croplet_jpeg_info *info = &self->info;
  int32_t factor = MAX_RATIO;
  for (const croplet_target *target = targets; target < targets + count; target++) {
    const croplet_region *file = croplet_find_region(call->files, croplet_region_at(target->data, target->capacity));
    CROPLET_TRY(croplet_check_target(ctx, target, info, &call->attrs, file ? *file : (croplet_region){0}));
    const croplet_window window = croplet_window_within(target->placement.window, info->height, info->width);
    const int32_t own_factor = choose_factor(call, window, &target->placement);
    factor = CROPLET_MIN(factor, own_factor);
    self->window = croplet_unite_windows(self->window, window);
  }
  self->attrs = call->jpeg_attrs;
  self->attrs.ratio *= factor;
  const croplet_turn turn = croplet_turn_for(self->attrs.apply_orientation ? info->orientation : 1);
  self->job = (croplet_resize_job){&call->attrs,
                                   targets,
                                   count,
                                   info->height,
                                   info->width,
                                   info->channels,
                                   .vertical = reduce(info->height, turn.reverses_y, factor),
                                   .horizontal = reduce(info->width, turn.reverses_x, factor),
                                   .images = 1};
  return croplet_plan_job(ctx, &self->job, decoding_cost);
}

// The quickest ways to feed several shares, or to turn an image, hold all of the window's bits. If the file is large
// for the limit, this chooses a way that holds only a few at a time. The caller closes *opened.
static croplet_status spare_memory(croplet_context *ctx, image_call *self, croplet_opened_jpeg **opened) {
  const croplet_jpeg_info *info = &self->info;
  if (self->source.header->size <= ctx->limits.max_memory_bytes / 4 || info->progressive || info->arithmetic)
    return CROPLET_OK;
  self->job.shares_of_image = 1;
  const bool turns = self->attrs.apply_orientation && info->orientation != 1;
  return turns && !self->source.opened ? croplet_open_source(ctx, &self->source, opened) : CROPLET_OK;
}

static const croplet_source_rows decoded_rows = {.end = UINTPTR_MAX};
_Static_assert((int)CROPLET_ACROSS_OVERREAD_BYTES <= CROPLET_PUSHED_ROW_MARGIN, "no pass reads beyond a row's margin");

static croplet_status run_share(croplet_context *worker, size_t index, void *argument) {
  const image_call *self = argument;
  croplet_share share;
  CROPLET_TRY(croplet_start_share(worker, &self->job, index, decoded_rows, &share));
  return croplet_push_window(worker, &self->reading, &share.sink);
}

// A cut or damaged file that the attrs accept is decoded into memory first, where its missing rows can be filled in.
static croplet_status run_from_decoded_image(croplet_context *ctx, image_call *self) {
  const croplet_window reach = self->job.reach;
  const size_t row_bytes = (size_t)reach.width * self->info.channels;
  croplet_image image = {.capacity = row_bytes * reach.height};
  const uint8_t *pixels = image.pixels = croplet_scratch(ctx, CROPLET_SCRATCH_OP_IMAGE, image.capacity);
  if (!pixels) return ctx->status;
  CROPLET_TRY(croplet_crop_source(ctx, &self->source, reach, &self->attrs, &image));
  return croplet_feed_from_memory(ctx, &self->job,
                                  (croplet_stored_images){pixels, row_bytes, .end = pixels + image.capacity});
}

static croplet_status run_job(croplet_context *ctx, image_call *self) {
  const croplet_resize_job *job = &self->job;
  croplet_window_reading *reading = &self->reading;
  reading->source = &self->source;
  reading->attrs = &self->attrs;
  reading->window = job->reach;
  reading->exact_rows = 0;
  const bool is_shared = job->shares_of_image > 1;
  croplet_share share;
  if (!is_shared) CROPLET_TRY(croplet_start_share(ctx, job, 0, decoded_rows, &share));
  if (!job->reach.height) return CROPLET_OK;
  CROPLET_TRY(croplet_read_window(ctx, reading, is_shared ? NULL : &share.sink));
  if (reading->exact_rows < job->reach.height) return run_from_decoded_image(ctx, self);
  return is_shared ? croplet_parallel_for(ctx, job->threads, job->shares_of_image, run_share, self) : CROPLET_OK;
}

// The rows of the window above the first that was needed and is not exact.
static int32_t count_exact_rows(const image_call *self) {
  const croplet_resize_job *job = &self->job;
  if (self->reading.exact_rows == job->reach.height) return self->window.height;
  if (!self->reading.exact_rows) return 0;
  const int32_t end = (job->reach.y + self->reading.exact_rows) * job->vertical.factor - job->vertical.missing;
  return CROPLET_MIN(end - self->window.y, self->window.height);
}

// The source has been parsed.
static croplet_status decode_and_place(croplet_context *ctx, const batch_call *call, image_call *self,
                                       const croplet_target *targets, size_t count, int32_t *window_height,
                                       int32_t *exact_rows) {
  self->window = (croplet_window){0};
  CROPLET_TRY(plan_image(ctx, call, self, targets, count));
  croplet_opened_jpeg *opened = NULL;
  CROPLET_TRY(spare_memory(ctx, self, &opened));
  const croplet_status status = run_job(ctx, self);
  croplet_close_jpeg(opened);
  *window_height = self->window.height;
  *exact_rows = count_exact_rows(self);
  return status;
}

static croplet_status load_attrs(croplet_context *ctx, const croplet_jpeg_attrs *jpeg_attrs,
                                 const croplet_resize_attrs *attrs, batch_call *call) {
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), jpeg_attrs, &call->jpeg_attrs));
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &call->attrs));
  if (!call->jpeg_attrs.channels) call->jpeg_attrs.channels = 3;
  if (call->jpeg_attrs.dct_method == CROPLET_DCT_DEFAULT && call->attrs.match != CROPLET_MATCH_TENSORFLOW)
    call->jpeg_attrs.dct_method = CROPLET_DCT_INTEGER_ACCURATE;
  return CROPLET_OK;
}

static croplet_status place_item(croplet_context *worker, size_t index, void *argument) {
  const batch_call *call = argument;
  croplet_place_item *item = (croplet_place_item *)call->items + index;
  image_call self;
  CROPLET_TRY(croplet_parse_source(worker, &CROPLET_SOURCE_OF(item), &call->jpeg_attrs, &self.source, &self.info));
  if (!item->target_count) return CROPLET_OK;
  if (!item->targets) return CROPLET_REFUSE(worker, "targets is null");
  return decode_and_place(worker, call, &self, item->targets, item->target_count, &item->window_height,
                          &item->exact_rows);
}

static croplet_source source_at(const void *items, size_t index) {
  return CROPLET_SOURCE_OF((const croplet_place_item *)items + index);
}

static croplet_status list_files(croplet_context *ctx, const croplet_place_item *items, size_t count,
                                 croplet_regions *files) {
  croplet_region outputs = CROPLET_NO_REGION;
  for (const croplet_place_item *item = items; item < items + count; item++)
    for (size_t i = 0; item->targets && i < item->target_count; i++)
      outputs = croplet_unite_regions(outputs, croplet_region_at(item->targets[i].data, item->targets[i].capacity));
  return croplet_list_file_regions(ctx, outputs, items, count, source_at, files);
}

croplet_status croplet_decode_and_place(croplet_context *ctx, croplet_place_item *items, size_t count,
                                        const croplet_jpeg_attrs *jpeg_attrs, const croplet_resize_attrs *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  for (size_t i = 0; items && i < count; i++) items[i].window_height = items[i].exact_rows = 0;
  batch_call call = {.items = items};
  croplet_status checked = load_attrs(ctx, jpeg_attrs, attrs, &call);
  if (checked == CROPLET_OK && items) checked = list_files(ctx, items, count, &call.files);
  const croplet_status status =
      croplet_run_batch(ctx, checked, ctx->threads, CROPLET_BATCH(croplet_place_item, items, count), place_item, &call);
  free(call.files.list);
  return status;
}

static croplet_status fit_and_place(croplet_context *ctx, const batch_call *call, size_t index) {
  croplet_resize_item *item = (croplet_resize_item *)call->items + index;
  image_call self;
  croplet_window window = item->window;
  croplet_target target;
  CROPLET_TRY(croplet_parse_source(ctx, &CROPLET_SOURCE_OF(item), &call->jpeg_attrs, &self.source, &self.info));
  CROPLET_TRY(croplet_fit_window(ctx, &self.info, &window));
  item->window_height = window.height;
  CROPLET_TRY(croplet_fit_into_output(ctx, window, &call->attrs, &call->output, index, &target));
  target.placement.flip = item->flip;
  return decode_and_place(ctx, call, &self, &target, 1, &item->window_height, &item->exact_rows);
}

static void clear_image(const batch_call *call, size_t index) {
  const croplet_resize_output *output = &call->output;
  const size_t channels = (size_t)call->jpeg_attrs.channels, planes = call->attrs.layout == CROPLET_NCHW ? channels : 1;
  const size_t row_bytes = output->width * channels / planes * croplet_dtype_size((croplet_dtype)call->attrs.dtype);
  char *image = (char *)output->data + index * output->image_stride;
  for (size_t plane = 0; plane < planes; plane++)
    for (int32_t y = 0; y < output->height; y++)
      memset(image + plane * output->plane_stride + y * output->row_stride, 0, row_bytes);
}

static croplet_status resize_item(croplet_context *worker, size_t index, void *argument) {
  const croplet_status status = fit_and_place(worker, argument, index);
  if (status != CROPLET_OK) clear_image(argument, index);
  return status;
}

static croplet_status check_batch(croplet_context *ctx, size_t count, batch_call *call) {
  const croplet_resize_item *items = call->items;
  croplet_buffer output;
  CROPLET_TRY(
      croplet_measure_resize_output(ctx, &call->output, count, call->jpeg_attrs.channels, &call->attrs, &output));
  // An overlap fails the whole call. An item that failed alone would have its image cleared, and the file with it.
  for (size_t i = 0; items && i < count; i++)
    CROPLET_TRY(croplet_check_output(ctx, output, croplet_source_region(CROPLET_SOURCE_OF(&items[i]))));
  return CROPLET_OK;
}

croplet_status croplet_decode_crop_resize(croplet_context *ctx, croplet_resize_item *items, size_t count,
                                          const croplet_jpeg_attrs *jpeg_attrs, const croplet_resize_attrs *attrs,
                                          croplet_resize_output output) {
  CROPLET_TRY(croplet_begin_call(ctx));
  for (size_t i = 0; items && i < count; i++) items[i].window_height = items[i].exact_rows = 0;
  batch_call call = {.items = items, .output = output};
  croplet_status checked = load_attrs(ctx, jpeg_attrs, attrs, &call);
  if (checked == CROPLET_OK) checked = check_batch(ctx, count, &call);
  return croplet_run_batch(ctx, checked, ctx->threads, CROPLET_BATCH(croplet_resize_item, items, count), resize_item,
                           &call);
}
