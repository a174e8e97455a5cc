#include <string.h>

#include "core/parallel.h"
#include "jpeg/source.h"
#include "resize/resample.h"
#include "resize/resize.h"

enum { MAX_RATIO = 8 };

typedef struct {
  croplet_resize_item *items;
  croplet_jpeg_attrs jpeg_attrs;
  croplet_resize_attrs attrs;
  croplet_resize_output output;
  size_t image_bytes;
} batch_call;

// How much further the decoder can reduce the window without leaving fewer pixels than the output has.
static int32_t choose_factor(const batch_call *call, croplet_window window) {
  int32_t factor = 1;
  while (call->attrs.auto_ratio && call->jpeg_attrs.ratio * factor < MAX_RATIO &&
         window.height / (2 * factor) >= call->output.height && window.width / (2 * factor) >= call->output.width)
    factor *= 2;
  return factor;
}

// Replaces *start and *extent, one side of the window, with the pixels that cover it in the image reduced by `factor`.
// If the image's side is no multiple of the factor, its last reduced pixel stands for fewer than the others. On an axis
// that the orientation reverses, that pixel comes first and shifts all the rest.
static croplet_resize_axis reduce_side(int32_t *start, int32_t *extent, int32_t image_extent, bool reversed,
                                       int32_t factor, int32_t output) {
  int32_t place = *start + (reversed ? CROPLET_ROUND_UP(image_extent, factor) - image_extent : 0);
  croplet_resize_axis axis = {.extent = *extent, .output = output, .factor = factor, .offset = place % factor};
  *start = place / factor;
  *extent = axis.stored = CROPLET_CEIL_DIV(axis.offset + axis.extent, factor);
  return axis;
}

// How many of the window's rows lie in the first `reduced_rows` of those that were decoded for it.
static int32_t rows_covered(const croplet_resize_axis *axis, int32_t reduced_rows) {
  return reduced_rows ? CROPLET_MIN(reduced_rows * axis->factor - axis->offset, axis->extent) : 0;
}

static croplet_status decode_and_resize(croplet_context *ctx, const batch_call *call, croplet_resize_item *item,
                                        void *output) {
  if (item->flip != 0 && item->flip != 1) return CROPLET_REFUSE(ctx, "flip must be 0 or 1, not %d", item->flip);
  croplet_jpeg_attrs attrs = call->jpeg_attrs;
  croplet_parsed_source source;
  croplet_jpeg_info info;
  croplet_window window = item->window;
  CROPLET_TRY(croplet_parse_source(ctx, &CROPLET_SOURCE_OF(item), &attrs, &source, &info));
  CROPLET_TRY(croplet_fit_window(ctx, &info, &window));
  item->window_height = window.height;

  int32_t factor = choose_factor(call, window);
  croplet_turn turn = croplet_turn_for(attrs.apply_orientation ? info.orientation : 1);
  croplet_resampling job = {
      .count = 1, .channels = info.channels, .flip = item->flip, .attrs = &call->attrs, .output = output};
  job.vertical = reduce_side(&window.y, &window.height, info.height, turn.reverses_y, factor, call->output.height);
  job.horizontal = reduce_side(&window.x, &window.width, info.width, turn.reverses_x, factor, call->output.width);
  attrs.ratio *= factor;

  uint64_t bytes = (uint64_t)window.height * window.width * info.channels;
  croplet_image image = {.capacity = (size_t)CROPLET_MIN(bytes, SIZE_MAX)};
  job.pixels = image.pixels = croplet_scratch(ctx, CROPLET_SCRATCH_OP_IMAGE, image.capacity);
  if (!image.pixels) return ctx->status;
  croplet_status decoded = croplet_crop_source(ctx, &source, window, &attrs, &image);
  item->exact_rows = rows_covered(&job.vertical, image.exact_rows);
  return decoded == CROPLET_OK ? croplet_resample(ctx, &job) : decoded;
}

static croplet_status run_item(croplet_context *worker, size_t index, void *argument) {
  const batch_call *call = argument;
  void *output = (char *)call->output.data + index * call->image_bytes;
  croplet_status status = decode_and_resize(worker, call, &call->items[index], output);
  if (status != CROPLET_OK) memset(output, 0, call->image_bytes);
  return status;
}

static croplet_status prepare(croplet_context *ctx, size_t count, const croplet_jpeg_attrs *jpeg_attrs,
                              const croplet_resize_attrs *attrs, batch_call *call) {
  for (size_t i = 0; call->items && i < count; i++) call->items[i].window_height = call->items[i].exact_rows = 0;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), jpeg_attrs, &call->jpeg_attrs));
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &call->attrs));
  if (!call->jpeg_attrs.channels) call->jpeg_attrs.channels = 3;
  if (call->jpeg_attrs.dct_method == CROPLET_DCT_DEFAULT && call->attrs.match != CROPLET_MATCH_TENSORFLOW)
    call->jpeg_attrs.dct_method = CROPLET_DCT_INTEGER_ACCURATE;
  croplet_buffer output;
  CROPLET_TRY(
      croplet_measure_resize_output(ctx, call->output, count, call->jpeg_attrs.channels, &call->attrs, &output));
  call->image_bytes = count ? output.needed / count : 0;
  // An overlap fails the whole call. An item that failed alone would have its image cleared, and the file with it.
  for (size_t i = 0; call->items && i < count; i++)
    CROPLET_TRY(croplet_check_output(ctx, output, croplet_source_region(CROPLET_SOURCE_OF(&call->items[i]))));
  return CROPLET_OK;
}

croplet_status croplet_decode_crop_resize(croplet_context *ctx, croplet_resize_item *items, size_t count,
                                          const croplet_jpeg_attrs *jpeg_attrs, const croplet_resize_attrs *attrs,
                                          croplet_resize_output output) {
  CROPLET_TRY(croplet_begin_call(ctx));
  batch_call call = {.items = items, .output = output};
  croplet_status checked = prepare(ctx, count, jpeg_attrs, attrs, &call);
  return croplet_run_batch(ctx, checked, ctx->threads, CROPLET_BATCH(croplet_resize_item, items, count), run_item,
                           &call);
}
