// Glimpses of a JPEG file, from as little of it as they need.
#include "core/parallel.h"
#include "core/tensor.h"
#include "glimpse/place.h"
#include "jpeg/decode.h"
#include "jpeg/opened.h"

// A window costs about as much as one this much larger each way: whole blocks, their neighbours and the set-up.
enum { MARGIN_PIXELS = 24 };

typedef struct {
  croplet_jpeg_header header;
  const croplet_opened_jpeg *opened;  // or NULL
  croplet_jpeg_attrs attrs;
  croplet_jpeg_info info;
  croplet_glimpse_input shape;
  croplet_glimpse_call call;
  int32_t *exact_rows;  // or NULL
} job;

static croplet_status read_file(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                const croplet_glimpse_request *request, job *self) {
  if (!jpeg || !request) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s is null", jpeg ? "request" : "jpeg");
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), jpeg->attrs, &self->attrs));
  self->opened = jpeg->opened;
  self->exact_rows = jpeg->exact_rows;
  if (self->opened) {
    self->header = self->opened->header;
    CROPLET_TRY(croplet_check_pixel_limit(ctx, &self->header.frame));
  } else {
    CROPLET_TRY(croplet_read_jpeg_header(ctx, jpeg->bytes, jpeg->size, &self->header));
  }
  CROPLET_TRY(croplet_describe_jpeg(ctx, &self->header, &self->attrs, &self->info));
  self->shape = (croplet_glimpse_input){.batch = (int64_t)request->count,
                                        .height = self->info.height,
                                        .width = self->info.width,
                                        .channels = self->info.channels,
                                        .dtype = CROPLET_UINT8};
  return CROPLET_OK;
}

static croplet_status check_output(croplet_context *ctx, const croplet_glimpse_request *request,
                                   const croplet_glimpse_output *output, job *self) {
  CROPLET_TRY(croplet_check_glimpse_output(ctx, &self->shape, request, output, &self->call));
  if (!self->call.count) return CROPLET_OK;
  const croplet_raster *glimpse = &self->call.glimpse;
  size_t size = (self->call.count * glimpse->height - 1) * glimpse->row_stride + glimpse->row_bytes;
  return croplet_check_apart(ctx, self->header.bytes, self->header.size, self->call.glimpses, size);
}

static croplet_status decode(croplet_context *ctx, const job *self, croplet_window window, croplet_image *image) {
  return self->opened ? croplet_crop_opened(ctx, self->opened, window, &self->attrs, image)
                      : croplet_decode_window(ctx, &self->header, window, &self->attrs, image);
}

static croplet_window window_of(croplet_overlap overlap) {
  return (croplet_window){(int32_t)overlap.image_y, (int32_t)overlap.image_x, (int32_t)overlap.height,
                          (int32_t)overlap.width};
}

static int threads_for(double bytes, double bytes_per_thread) {
  return (int)CROPLET_MIN(bytes / bytes_per_thread, INT16_MAX);
}

// `exact_inside` counts the overlap's exact rows. Noise depends on every row of the image.
static void report_exact_rows(const job *self, size_t index, size_t exact_inside, bool noise_is_exact) {
  if (!self->exact_rows) return;
  const croplet_raster *glimpse = &self->call.glimpse;
  croplet_overlap overlap = croplet_place_glimpse(&self->call, index);
  size_t rows = exact_inside < overlap.height ? overlap.glimpse_y + exact_inside : glimpse->height;
  if (!noise_is_exact) {
    bool noise_in_first_row = overlap.glimpse_y || overlap.width < glimpse->width;
    rows = noise_in_first_row ? 0 : CROPLET_MIN(rows, overlap.height);
  }
  self->exact_rows[index] = (int32_t)CROPLET_MIN(rows, INT32_MAX);
}

// What the glimpses cover.

typedef struct {
  croplet_window box;  // around every overlap
  double area;         // of all the overlaps
  double rows_read;    // if each were decoded alone
  bool shows_noise;
} coverage;

// A decode reads every row above its window too, unless restart markers or an opened file let it jump.
static double rows_read_for(const job *self, croplet_window window) {
  if (self->opened && self->opened->keeps != CROPLET_KEEPS_NOTHING) return 0;
  bool jumps = self->header.scan.restart_interval && croplet_choose_method(&self->header) == CROPLET_METHOD_LOCATED;
  return window.height + (jumps ? window.y / 16.0 : window.y);
}

static coverage measure_coverage(const job *self) {
  coverage covered = {0};
  int32_t top = INT32_MAX, left = INT32_MAX, bottom = 0, right = 0;
  for (size_t i = 0; i < self->call.count; i++) {
    croplet_overlap overlap = croplet_place_glimpse(&self->call, i);
    covered.shows_noise |= croplet_glimpse_shows_noise(&self->call, &overlap);
    if (!overlap.height) continue;
    croplet_window window = window_of(overlap);
    top = CROPLET_MIN(top, window.y);
    left = CROPLET_MIN(left, window.x);
    bottom = CROPLET_MAX(bottom, window.y + window.height);
    right = CROPLET_MAX(right, window.x + window.width);
    covered.area += (double)(window.height + MARGIN_PIXELS) * (window.width + MARGIN_PIXELS);
    covered.rows_read += rows_read_for(self, window);
  }
  if (bottom) covered.box = (croplet_window){top, left, bottom - top, right - left};
  return covered;
}

// Each glimpse decodes its own overlap, straight into the output.

static croplet_status decode_glimpse(croplet_context *worker, size_t index, void *argument) {
  const job *self = argument;
  const croplet_raster *glimpse = &self->call.glimpse;
  croplet_overlap overlap = croplet_place_glimpse(&self->call, index);
  uint8_t *pixels = croplet_glimpse_pixels(&self->call, index);
  if (!croplet_glimpse_is_inside(glimpse, &overlap))
    CROPLET_SELECT(worker->isa, croplet_paint_glimpse)(glimpse, pixels, &(croplet_overlap){0}, NULL, 0, NULL, 0);
  if (!overlap.height) return CROPLET_OK;
  croplet_image image = {
      .pixels = pixels + overlap.glimpse_y * glimpse->row_stride + overlap.glimpse_x * glimpse->channels,
      .capacity = (overlap.height - 1) * glimpse->row_stride + overlap.width * glimpse->channels,
      .row_stride = glimpse->row_stride};
  CROPLET_TRY(decode(worker, self, window_of(overlap), &image));
  report_exact_rows(self, index, (size_t)image.exact_rows, true);
  return CROPLET_OK;
}

static croplet_status decode_apart(croplet_context *ctx, job *self, const coverage *covered) {
  int threads = threads_for(covered->area + covered->rows_read * self->info.width, 128 << 10);
  return croplet_parallel_for(ctx, threads, self->call.count, decode_glimpse, self);
}

static croplet_status open_and_decode_apart(croplet_context *ctx, job *self, coverage covered) {
  croplet_opened_jpeg *opened = NULL;
  CROPLET_TRY(croplet_open(ctx, &self->header, &opened));
  self->opened = opened;
  covered.rows_read = 0;
  croplet_status status = decode_apart(ctx, self, &covered);
  croplet_close_jpeg(opened);
  return status;
}

// One window is decoded for all the glimpses.

typedef struct {
  const job *owner;
  croplet_window window;
  croplet_image image;
  croplet_noise_model model;
} shared_window;

static croplet_status decode_shared(croplet_context *ctx, const job *self, croplet_window window,
                                    shared_window *shared) {
  size_t bytes = 0;
  CROPLET_TRY(
      croplet_check_shape(ctx, "image", (int64_t[]){window.height, window.width, self->info.channels}, 3, 1, &bytes));
  *shared = (shared_window){
      self, window, .image = {.pixels = croplet_scratch(ctx, CROPLET_SCRATCH_OP_IMAGE, bytes), .capacity = bytes}};
  return shared->image.pixels ? decode(ctx, self, window, &shared->image) : ctx->status;
}

static croplet_status paint_glimpse(croplet_context *worker, size_t index, void *argument) {
  const shared_window *shared = argument;
  const croplet_glimpse_call *call = &shared->owner->call;
  croplet_overlap overlap = croplet_place_glimpse(call, index);
  size_t stride = croplet_row_stride(&shared->image);
  const uint8_t *from = shared->image.pixels;
  if (overlap.height)
    from += (overlap.image_y - shared->window.y) * stride + (overlap.image_x - shared->window.x) * call->image.channels;
  const croplet_noise_model *model = croplet_glimpse_shows_noise(call, &overlap) ? &shared->model : NULL;
  croplet_paint_fn *paint = CROPLET_SELECT(worker->isa, croplet_paint_glimpse);
  paint(&call->glimpse, croplet_glimpse_pixels(call, index), &overlap, from, stride, model,
        croplet_noise_key(call->attrs.seed, index));
  size_t exact_end = (size_t)shared->window.y + (size_t)shared->image.exact_rows;
  report_exact_rows(shared->owner, index, exact_end - CROPLET_MIN(overlap.image_y, exact_end),
                    !model || shared->image.exact_rows == shared->window.height);
  return CROPLET_OK;
}

static croplet_status paint_all(croplet_context *ctx, shared_window *shared) {
  const croplet_glimpse_call *call = &shared->owner->call;
  // Threads take one glimpse at a time, which small ones are not worth.
  size_t bytes = call->glimpse.height * call->glimpse.row_bytes;
  int threads = bytes < 16 << 10 ? 1 : threads_for((double)(call->count * bytes), 1 << 20);
  return croplet_parallel_for(ctx, threads, call->count, paint_glimpse, shared);
}

static croplet_status decode_whole_image(croplet_context *ctx, job *self) {
  shared_window shared;
  CROPLET_TRY(croplet_draw_seed(ctx, &self->call.attrs.seed));
  CROPLET_TRY(decode_shared(ctx, self, (croplet_window){0, 0, self->info.height, self->info.width}, &shared));
  CROPLET_TRY(croplet_measure_image(ctx, &self->call, shared.image.pixels, &shared.model));
  return paint_all(ctx, &shared);
}

// Choosing the cheapest way. Costs are in the time that it takes to turn one pixel's coefficients into colours.

typedef struct {
  double apart, boxed, opening;
} costs;

static costs estimate_costs(const job *self, const coverage *covered) {
  double row_cost = self->info.width * (croplet_choose_method(&self->header) == CROPLET_METHOD_LOCATED ? 0.5 : 5);
  return (costs){
      .apart = covered->area + covered->rows_read * row_cost,
      .boxed = (double)covered->box.height * covered->box.width + rows_read_for(self, covered->box) * row_cost,
      .opening = self->opened ? INFINITY : covered->area + 1.25 * self->info.height * row_cost};
}

// A fault counts only against the glimpses that depend on it, so any that could matter sends each to decode alone.
static bool fault_could_matter(const job *self, croplet_status status, const shared_window *box) {
  if (status != CROPLET_OK) return status == CROPLET_TRUNCATED || status == CROPLET_CORRUPT;
  return box->image.exact_rows < box->window.height && (self->attrs.acceptable_fraction < 1 || self->exact_rows);
}

static croplet_status run(croplet_context *ctx, job *self) {
  coverage covered = measure_coverage(self);
  if (covered.shows_noise) return decode_whole_image(ctx, self);
  if (self->call.count == 1 || !covered.box.height) return decode_apart(ctx, self, &covered);
  costs cost = estimate_costs(self, &covered);
  if (cost.boxed < cost.apart && cost.boxed < cost.opening) {
    shared_window box;
    croplet_status status = decode_shared(ctx, self, covered.box, &box);
    if (!fault_could_matter(self, status, &box)) return status == CROPLET_OK ? paint_all(ctx, &box) : status;
  }
  return cost.opening < cost.apart ? open_and_decode_apart(ctx, self, covered) : decode_apart(ctx, self, &covered);
}

static croplet_status extract(croplet_context *ctx, croplet_glimpse_version version, const croplet_glimpse_jpeg *jpeg,
                              const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                              const croplet_glimpse_output *output) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  job self = {.call.version = version};
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_glimpse_table(), attrs, &self.call.attrs));
  CROPLET_TRY(read_file(ctx, jpeg, request, &self));
  CROPLET_TRY(check_output(ctx, request, output, &self));
  // This stands for the glimpses that need nothing decoded.
  for (size_t i = 0; self.exact_rows && i < request->count; i++)
    self.exact_rows[i] = (int32_t)CROPLET_MIN(request->height, INT32_MAX);
  return croplet_end_call(ctx, run(ctx, &self));
}

croplet_status croplet_extract_glimpse_from_jpeg(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                 const croplet_glimpse_request *request,
                                                 const croplet_glimpse_attrs *attrs,
                                                 const croplet_glimpse_output *output) {
  return extract(ctx, CROPLET_GLIMPSE_V1, jpeg, request, attrs, output);
}

croplet_status croplet_extract_glimpse_v2_from_jpeg(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                    const croplet_glimpse_request *request,
                                                    const croplet_glimpse_attrs *attrs,
                                                    const croplet_glimpse_output *output) {
  return extract(ctx, CROPLET_GLIMPSE_V2, jpeg, request, attrs, output);
}

croplet_status croplet_glimpse_from_jpeg_output_size(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                     const croplet_glimpse_request *request, int32_t *channels,
                                                     size_t *bytes) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!channels) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "channels is null");
  job self = {0};
  CROPLET_TRY(read_file(ctx, jpeg, request, &self));
  *channels = self.info.channels;
  return croplet_glimpse_output_size(ctx, &self.shape, request, bytes);
}
