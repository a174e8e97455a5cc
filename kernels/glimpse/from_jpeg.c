// Glimpses of a JPEG file, from as little of it as they need.
#include "core/parallel.h"
#include "glimpse/place.h"
#include "jpeg/source.h"

typedef struct {
  croplet_parsed_source source;
  croplet_region file;
  croplet_jpeg_attrs attrs;
  croplet_jpeg_info info;
  croplet_glimpse_input shape;  // of a batch that repeats the decoded image
  croplet_glimpse_call call;
  int32_t *exact_rows;  // or NULL
} job;

static croplet_status read_file(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                const croplet_glimpse_request *request, job *self) {
  CROPLET_REFUSE_NULL(ctx, jpeg);
  CROPLET_REFUSE_NULL(ctx, request);
  croplet_source source = {jpeg->opened != NULL, jpeg->bytes, jpeg->size, jpeg->opened};
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), jpeg->attrs, &self->attrs));
  CROPLET_TRY(croplet_parse_source(ctx, &source, &self->attrs, &self->source, &self->info));
  self->file = croplet_source_region(source);
  self->exact_rows = jpeg->exact_rows;
  self->shape = (croplet_glimpse_input){.batch = (int64_t)(request->count / CROPLET_MAX(request->per_image, 1)),
                                        .height = self->info.height,
                                        .width = self->info.width,
                                        .channels = self->info.channels,
                                        .dtype = CROPLET_UINT8};
  return CROPLET_OK;
}

// The last scale's field holds all the others.
static croplet_overlap covered_by(const job *self, size_t index) {
  return croplet_place_field(&self->call, index, self->call.scales - 1);
}

static croplet_window window_of(croplet_overlap overlap) {
  return (croplet_window){(int32_t)overlap.image_y, (int32_t)overlap.image_x, (int32_t)overlap.height,
                          (int32_t)overlap.width};
}

static int threads_for(double work, double work_per_thread) {
  return (int)CROPLET_MIN(work / work_per_thread, INT16_MAX);
}

// The image's rows before `exact_end` are exact. Noise is drawn from the statistics of the whole image, so unless all
// of that is exact, no row that shows noise is.
static size_t count_exact_rows(const job *self, size_t index, size_t scale, size_t exact_end) {
  const croplet_raster *glimpse = &self->call.glimpse;
  croplet_overlap overlap = croplet_place_field(&self->call, index, scale);
  size_t exact_inside = exact_end - CROPLET_MIN(overlap.image_y, exact_end);
  size_t rows = exact_inside < overlap.height ? overlap.field_y + exact_inside : glimpse->height << scale;
  if (self->call.attrs.noise != CROPLET_NOISE_ZERO && exact_end < (size_t)self->info.height) {
    bool noise_in_first_row = overlap.field_y || overlap.width < glimpse->width << scale;
    rows = noise_in_first_row ? 0 : CROPLET_MIN(rows, overlap.height);
  }
  return rows >> scale;
}

static void report_exact_rows(const job *self, size_t index, size_t exact_end) {
  if (!self->exact_rows) return;
  size_t rows = INT32_MAX;
  for (size_t scale = 0; scale < self->call.scales; scale++) {
    size_t in_scale = count_exact_rows(self, index, scale, exact_end);
    rows = CROPLET_MIN(rows, in_scale);
  }
  self->exact_rows[index] = (int32_t)rows;
}

// What the glimpses cover.

typedef struct {
  croplet_window box;  // around every overlap
  croplet_cost apart;  // of decoding each overlap alone
  bool shows_noise;
} coverage;

static coverage measure_coverage(const job *self) {
  coverage covered = {0};
  int32_t top = INT32_MAX, left = INT32_MAX, bottom = 0, right = 0;
  for (size_t i = 0; i < self->call.count; i++) {
    croplet_overlap overlap = covered_by(self, i);
    covered.shows_noise |= croplet_glimpse_shows_noise(&self->call, i);
    if (!overlap.height) continue;
    croplet_window window = window_of(overlap);
    top = CROPLET_MIN(top, window.y);
    left = CROPLET_MIN(left, window.x);
    bottom = CROPLET_MAX(bottom, window.y + window.height);
    right = CROPLET_MAX(right, window.x + window.width);
    croplet_cost cost = croplet_window_cost(&self->source, &self->info, window);
    covered.apart.pixels_made += cost.pixels_made;
    covered.apart.pixels_read += cost.pixels_read;
    covered.apart.reading_time += cost.reading_time;
  }
  if (bottom) covered.box = (croplet_window){top, left, bottom - top, right - left};
  return covered;
}

// One window is decoded for all the glimpses.

typedef struct {
  const job *owner;
  croplet_window window;
  croplet_image image;
  croplet_noise_model model;  // all zeros unless some glimpse shows noise
} shared_window;

static croplet_status decode_shared(croplet_context *ctx, const job *self, croplet_window window,
                                    shared_window *shared) {
  size_t bytes;
  CROPLET_TRY(
      croplet_check_shape(ctx, "image", (int64_t[]){window.height, window.width, self->info.channels}, 3, 1, &bytes));
  *shared = (shared_window){
      self, window, .image = {.pixels = croplet_scratch(ctx, CROPLET_SCRATCH_OP_IMAGE, bytes), .capacity = bytes}};
  if (!shared->image.pixels) return ctx->status;
  return croplet_crop_source(ctx, &self->source, window, &self->attrs, &shared->image);
}

static croplet_status paint_glimpse(croplet_context *worker, size_t index, void *argument) {
  const shared_window *shared = argument;
  const croplet_glimpse_call *call = &shared->owner->call;
  croplet_window window = shared->window;
  const croplet_raster decoded =
      croplet_packed_raster(&call->image, (size_t)window.height, (size_t)window.width, CROPLET_NHWC);
  const croplet_glimpse_source source = {&decoded, shared->image.pixels, (size_t)window.y, (size_t)window.x,
                                         shared->model.period ? &shared->model : NULL};
  CROPLET_TRY(croplet_write_glimpse(worker, call, index, &source, croplet_noise_key(call->attrs.seed, index)));
  report_exact_rows(shared->owner, index, (size_t)window.y + (size_t)shared->image.exact_rows);
  return CROPLET_OK;
}

static croplet_status paint_all(croplet_context *ctx, shared_window *shared) {
  const croplet_glimpse_call *call = &shared->owner->call;
  // Threads take one glimpse at a time, which small ones are not worth.
  size_t bytes = croplet_last_field_bytes(call);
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

// Each glimpse decodes its own overlap.

static croplet_status decode_into_output(croplet_context *worker, const job *self, size_t index,
                                         croplet_overlap overlap) {
  const croplet_raster *glimpse = &self->call.glimpse;
  uint8_t *pixels = croplet_glimpse_pixels(&self->call, index);
  if (!croplet_field_is_inside(glimpse, 0, &overlap))
    CROPLET_SELECT(worker->isa, croplet_paint_field)(glimpse, pixels, &(croplet_overlap){0}, NULL, 0, NULL, 0);
  croplet_image image = {.pixels = pixels + croplet_pixel_place(glimpse, overlap.field_y, overlap.field_x),
                         .capacity = (size_t)croplet_pixel_place(glimpse, overlap.height - 1, overlap.width),
                         .row_stride = (size_t)glimpse->row_stride};
  CROPLET_TRY(croplet_crop_source(worker, &self->source, window_of(overlap), &self->attrs, &image));
  report_exact_rows(self, index, overlap.image_y + (size_t)image.exact_rows);
  return CROPLET_OK;
}

static croplet_status decode_glimpse(croplet_context *worker, size_t index, void *argument) {
  const job *self = argument;
  croplet_overlap overlap = covered_by(self, index);
  if (overlap.height && self->call.row_for_row) return decode_into_output(worker, self, index, overlap);
  shared_window own = {.owner = self};
  if (overlap.height) CROPLET_TRY(decode_shared(worker, self, window_of(overlap), &own));
  return paint_glimpse(worker, index, &own);
}

// `pixels` are all those that the decodes make or read.
static croplet_status decode_apart(croplet_context *ctx, job *self, double pixels) {
  return croplet_parallel_for(ctx, threads_for(pixels, 128 << 10), self->call.count, decode_glimpse, self);
}

// Choosing the cheapest way.

// A fault should count only against the glimpses that depend on it, and a decode of the box around them all cannot tell
// which those are. So if it met one that could change the outcome, each glimpse is decoded alone instead.
static bool fault_could_matter(const job *self, croplet_status status, const shared_window *box) {
  if (status != CROPLET_OK) return status == CROPLET_TRUNCATED || status == CROPLET_CORRUPT;
  return box->image.exact_rows < box->window.height && (self->attrs.acceptable_fraction < 1 || self->exact_rows);
}

static croplet_status run(croplet_context *ctx, job *self) {
  coverage covered = measure_coverage(self);
  if (covered.shows_noise) return decode_whole_image(ctx, self);
  double made = covered.apart.pixels_made, made_and_read = made + covered.apart.pixels_read;
  if (self->call.count == 1 || !covered.box.height) return decode_apart(ctx, self, made_and_read);
  double time_apart = made + covered.apart.reading_time;
  double time_if_opened = made + croplet_opening_time(&self->source, &self->info);
  // The box counts without a margin, which would stand for the set-up of many small windows, not one large one.
  double time_boxed = (double)covered.box.height * covered.box.width +
                      croplet_window_cost(&self->source, &self->info, covered.box).reading_time;
  if (time_boxed < time_apart && time_boxed < time_if_opened) {
    shared_window box;
    croplet_status status = decode_shared(ctx, self, covered.box, &box);
    if (!fault_could_matter(self, status, &box)) return status == CROPLET_OK ? paint_all(ctx, &box) : status;
  }
  croplet_opened_jpeg *opened = NULL;
  if (time_if_opened < time_apart) CROPLET_TRY(croplet_open_source(ctx, &self->source, &opened));
  croplet_status status = decode_apart(ctx, self, opened ? made : made_and_read);
  croplet_close_jpeg(opened);
  return status;
}

static croplet_status extract(croplet_context *ctx, croplet_glimpse_version version, const croplet_glimpse_jpeg *jpeg,
                              const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                              const croplet_glimpse_output *output) {
  CROPLET_TRY(croplet_begin_call(ctx));
  job self = {.call.version = version};
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_glimpse_table(), attrs, &self.call.attrs));
  CROPLET_TRY(read_file(ctx, jpeg, request, &self));
  CROPLET_TRY(croplet_check_glimpse_item(ctx, &self.shape, &self.file, request, output, &self.call));
  // A glimpse that misses the image needs nothing decoded, and keeps this count.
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

croplet_status croplet_glimpse_from_jpeg_output_shape(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                      const croplet_glimpse_request *request,
                                                      const croplet_glimpse_attrs *attrs,
                                                      croplet_glimpse_shape *shape) {
  CROPLET_TRY(croplet_begin_call(ctx));
  job self = {0};
  CROPLET_TRY(read_file(ctx, jpeg, request, &self));
  return croplet_glimpse_output_shape(ctx, &self.shape, request, attrs, shape);
}

croplet_status croplet_glimpse_from_jpeg_output_size(croplet_context *ctx, const croplet_glimpse_jpeg *jpeg,
                                                     const croplet_glimpse_request *request, int32_t *channels,
                                                     size_t *bytes) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, channels);
  job self = {0};
  CROPLET_TRY(read_file(ctx, jpeg, request, &self));
  *channels = self.info.channels;
  return croplet_glimpse_output_size(ctx, &self.shape, request, bytes);
}
