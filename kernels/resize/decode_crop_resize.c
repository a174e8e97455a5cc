#include <string.h>

#include "core/parallel.h"
#include "core/tensor.h"
#include "jpeg/decode.h"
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

// Turns one side of the window into the pixels that cover it in an image reduced by `factor`. The file's last reduced
// pixel may be a partial one, which comes first on an axis that the orientation reverses.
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
  if (item->flip != 0 && item->flip != 1)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "flip must be 0 or 1, not %d", item->flip);
  croplet_jpeg_attrs attrs = call->jpeg_attrs;
  croplet_jpeg_header header;
  croplet_jpeg_info info;
  croplet_window window = item->window;
  CROPLET_TRY(croplet_read_jpeg_header(ctx, item->bytes, item->size, &header));
  CROPLET_TRY(croplet_describe_jpeg(ctx, &header, &attrs, &info));
  CROPLET_TRY(croplet_fit_window(ctx, &info, &window));

  int32_t factor = choose_factor(call, window), turn = attrs.apply_orientation ? info.orientation : 1;
  bool upside_down = turn == 3 || turn == 4 || turn == 7 || turn == 8,
       mirrored = turn == 2 || turn == 3 || turn == 6 || turn == 7;
  croplet_resampling job = {
      .count = 1, .channels = info.channels, .flip = item->flip, .attrs = &call->attrs, .output = output};
  job.vertical = reduce_side(&window.y, &window.height, info.height, upside_down, factor, call->output.height);
  job.horizontal = reduce_side(&window.x, &window.width, info.width, mirrored, factor, call->output.width);
  attrs.ratio *= factor;

  uint64_t bytes = (uint64_t)window.height * window.width * info.channels;
  croplet_image image = {.capacity = (size_t)CROPLET_MIN(bytes, SIZE_MAX)};
  job.pixels = image.pixels = croplet_scratch(ctx, CROPLET_SCRATCH_OP_IMAGE, image.capacity);
  if (!image.pixels) return ctx->status;
  CROPLET_TRY(croplet_decode_window(ctx, &header, window, &attrs, &image));
  item->window_height = job.vertical.extent;
  item->exact_rows = rows_covered(&job.vertical, image.exact_rows);
  return croplet_resample(ctx, &job);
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
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_jpeg_table(), jpeg_attrs, &call->jpeg_attrs));
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &call->attrs));
  if (!call->jpeg_attrs.channels) call->jpeg_attrs.channels = 3;
  size_t bytes;
  CROPLET_TRY(croplet_check_resize_output(ctx, call->output, count, call->jpeg_attrs.channels, &call->attrs, &bytes));
  call->image_bytes = count ? bytes / count : 0;
  // This fails the whole call, because an item that fails alone has its output cleared.
  for (size_t i = 0; call->items && i < count; i++) {
    const croplet_resize_item *item = &call->items[i];
    if (item->bytes && item->size <= CROPLET_MAX_FILE_BYTES)
      CROPLET_TRY(croplet_check_apart(ctx, item->bytes, item->size, call->output.data, bytes));
  }
  return CROPLET_OK;
}

croplet_status croplet_decode_crop_resize(croplet_context *ctx, croplet_resize_item *items, size_t count,
                                          const croplet_jpeg_attrs *jpeg_attrs, const croplet_resize_attrs *attrs,
                                          croplet_resize_output output) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  batch_call call = {.items = items, .output = output};
  croplet_status checked = prepare(ctx, count, jpeg_attrs, attrs, &call);
  return croplet_run_batch(ctx, checked, ctx->threads, CROPLET_BATCH(croplet_resize_item, items, count), run_item,
                           &call);
}
