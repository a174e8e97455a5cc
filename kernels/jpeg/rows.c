#include "jpeg/rows.h"

#include "jpeg/decode.h"
#include "jpeg/opened.h"
#include "jpeg/pixels/pixels.h"
#include "jpeg/pixels/renderer.h"
#include "jpeg/sequential/sequential.h"

// An image that must be turned is made in *panels* of so many upright rows. Each panel decodes the blocks along its
// edges again, so fewer rows would waste time; more would fall out of the cache.
enum { PANEL_ROWS = 192 };

typedef struct {
  croplet_listener listener;
  croplet_context *ctx;
  const croplet_window_reading *reading;
  croplet_row_sink *sink;

  // The rows that the sink may hold take turns in these slots.
  uint8_t *slots;
  size_t pitch;
  int32_t next_slot;

  bool renders;  // The renderer has been started.
  croplet_renderer renderer;
} pusher;

static size_t row_bytes(const pusher *self) {
  return (size_t)self->reading->window.width * (size_t)self->reading->plan.channels;
}

// Returns room for `extra_rows` more after the slots, or NULL on failure.
static uint8_t *make_slots(pusher *self, int32_t extra_rows) {
  const size_t slots = (size_t)self->sink->rows_held;
  self->pitch = croplet_staggered(row_bytes(self) + CROPLET_PUSHED_ROW_MARGIN);
  self->slots = croplet_scratch(self->ctx, CROPLET_SCRATCH_PUSHED_ROWS, (slots + (size_t)extra_rows) * self->pitch);
  self->next_slot = 0;
  return self->slots ? self->slots + slots * self->pitch : NULL;
}

static uint8_t *take_slot(pusher *self) {
  uint8_t *slot = self->slots + (size_t)self->next_slot * self->pitch;
  if (++self->next_slot == self->sink->rows_held) self->next_slot = 0;
  return slot;
}

// A block map can give each panel's blocks by themselves, so the whole window's are never held.
static bool reads_by_panel(const croplet_window_reading *reading) {
  const croplet_opened_jpeg *opened = reading->source->opened;
  return opened && opened->keeps == CROPLET_KEEPS_MAP && reading->plan.orientation != 1;
}

static croplet_status render_panel(const pusher *self, croplet_window window, uint8_t *panel) {
  const croplet_window_reading *reading = self->reading;
  const croplet_plan plan = croplet_plan_window(reading->source->header, reading->attrs, &reading->info, window);
  const bool recalls = reads_by_panel(reading);
  croplet_coefficients recalled;
  if (recalls) CROPLET_TRY(croplet_recall_blocks(self->ctx, reading->source->opened, &plan, &recalled));
  return croplet_render(self->ctx, &plan, recalls ? &recalled : &reading->coefficients, plan.window.rows, panel,
                        self->pitch);
}

static croplet_status push_turned_rows(pusher *self) {
  const croplet_window_reading *reading = self->reading;
  croplet_row_sink *sink = self->sink;
  uint8_t *panel = make_slots(self, CROPLET_MIN(PANEL_ROWS, sink->end - sink->wanted));
  if (!panel) return self->ctx->status;
  while (sink->wanted != CROPLET_NO_MORE_ROWS) {
    const int32_t top = sink->wanted, rows = CROPLET_MIN(PANEL_ROWS, sink->end - top);
    const croplet_window window = {reading->window.y + top, reading->window.x, rows, reading->window.width};
    CROPLET_TRY(render_panel(self, window, panel));
    while (sink->wanted < top + rows)
      sink->push(sink, memcpy(take_slot(self), panel + (size_t)(sink->wanted - top) * self->pitch, row_bytes(self)));
  }
  return CROPLET_OK;
}

static bool start_rendering(pusher *self) {
  const croplet_window_reading *reading = self->reading;
  const croplet_range rows = {reading->window.y + self->sink->wanted, reading->window.y + self->sink->end};
  return self->renders = make_slots(self, 0) && croplet_start_renderer(self->ctx, &self->renderer, &reading->plan,
                                                                       &reading->coefficients, rows, 0);
}

// `end` is a row of the image.
static void push_rows_above(pusher *self, int end) {
  const int top = self->reading->window.y;
  for (croplet_row_sink *sink = self->sink; sink->wanted < end - top;) {
    uint8_t *row = take_slot(self);
    croplet_render_row(&self->renderer, top + sink->wanted, row);
    sink->push(sink, row);
  }
}

static croplet_status push_located_rows(croplet_listener *listener, int end, int *first_needed) {
  pusher *self = (pusher *)listener;
  if (!self->renders && !start_rendering(self)) return self->ctx->status;
  push_rows_above(self, croplet_confine_renderer(&self->renderer, end));
  const int32_t wanted = self->sink->wanted;
  *first_needed = wanted == CROPLET_NO_MORE_ROWS
                      ? end
                      : croplet_first_mcu_row_for(&self->renderer, self->reading->window.y + wanted);
  return CROPLET_OK;
}

// All the window's blocks have been read.
static croplet_status push_remaining_rows(pusher *self) {
  const croplet_window_reading *reading = self->reading;
  if (self->sink->wanted == CROPLET_NO_MORE_ROWS) return CROPLET_OK;
  if (reading->plan.orientation != 1) return push_turned_rows(self);
  if (self->renders)
    croplet_confine_renderer(&self->renderer, reading->source->header->scan.mcu_rows);
  else if (!start_rendering(self))
    return self->ctx->status;
  push_rows_above(self, self->renderer.rows.end);
  return CROPLET_OK;
}

// The renderer is large, and is left alone until it starts.
static void start_pusher(pusher *self, croplet_context *ctx, const croplet_window_reading *reading,
                         croplet_row_sink *sink) {
  self->listener.hear = push_located_rows;
  self->ctx = ctx;
  self->reading = reading;
  self->sink = sink;
  self->renders = false;
}

// A buffer that grows needs its old and its new memory at once, so one that will hold most of the file starts that
// large.
static bool reserve_bits(croplet_context *ctx, const croplet_window_reading *reading) {
  const croplet_jpeg_header *header = reading->source->header;
  const size_t image_pixels = (size_t)reading->info.height * (size_t)reading->info.width;
  // Bytes beyond two for each pixel are more likely a video after the picture.
  const size_t bytes = CROPLET_MIN((size_t)(header->end - header->scan.data), 2 * image_pixels);
  return croplet_area(reading->plan.window) < image_pixels / 2 ||
         croplet_scratch(ctx, CROPLET_SCRATCH_WINDOW_BITS, bytes);
}

static croplet_status read_blocks(croplet_context *ctx, croplet_window_reading *reading, croplet_listener *listener,
                                  croplet_faults *faults) {
  const croplet_opened_jpeg *opened = reading->source->opened;
  const croplet_jpeg_header *header = reading->source->header;
  const croplet_plan *plan = &reading->plan;
  if (reads_by_panel(reading)) return CROPLET_OK;
  if (opened && opened->keeps != CROPLET_KEEPS_NOTHING)
    return croplet_recall_blocks(ctx, opened, plan, &reading->coefficients);
  const croplet_jpeg_method method = croplet_choose_method(header);
  croplet_record_method(ctx, method);
  if (method == CROPLET_METHOD_LOCATED && listener && plan->orientation == 1)
    return croplet_locate_for_listener(ctx, header, plan, &reading->coefficients, faults, listener);
  if (method == CROPLET_METHOD_LOCATED && !reserve_bits(ctx, reading)) return ctx->status;
  return croplet_method_function(method)(ctx, header, plan, &reading->coefficients, faults);
}

croplet_status croplet_read_window(croplet_context *ctx, croplet_window_reading *reading, croplet_row_sink *sink) {
  const croplet_jpeg_header *header = reading->source->header;
  reading->exact_rows = 0;
  CROPLET_TRY(croplet_describe_jpeg(ctx, header, reading->attrs, &reading->info));
  reading->plan = croplet_plan_window(header, reading->attrs, &reading->info, reading->window);
  pusher self;
  start_pusher(&self, ctx, reading, sink);
  croplet_faults faults = {0};
  CROPLET_TRY(read_blocks(ctx, reading, sink ? &self.listener : NULL, &faults));
  reading->exact_rows = croplet_count_exact_rows(&faults, &reading->plan);
  if (reading->exact_rows == reading->window.height) return sink ? push_remaining_rows(&self) : CROPLET_OK;
  const croplet_image image = {.height = reading->window.height, .exact_rows = reading->exact_rows};
  return croplet_check_faults(ctx, &faults, reading->attrs, &image);
}

croplet_status croplet_push_window(croplet_context *worker, const croplet_window_reading *reading,
                                   croplet_row_sink *sink) {
  pusher self;
  start_pusher(&self, worker, reading, sink);
  return push_remaining_rows(&self);
}
