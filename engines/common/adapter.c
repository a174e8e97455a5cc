#include "common/adapter.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

bool adapter_fail(adapter_error *error, croplet_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->status = status;
  return false;
}

bool adapter_check(const croplet_context *ctx, croplet_status status, adapter_error *error) {
  return status == CROPLET_OK || adapter_fail(error, status, "%s", croplet_error_message(ctx));
}

bool adapter_parse_choice(const croplet_attr *attr, const char *name, int32_t *value, adapter_error *error) {
  return (error->status = croplet_parse_choice(attr, name, value, error->message)) == CROPLET_OK;
}

static pthread_key_t context_key;
static bool have_context_key;

static void destroy_context(void *ctx) { croplet_context_destroy(ctx); }
static void create_context_key(void) { have_context_key = pthread_key_create(&context_key, destroy_context) == 0; }

croplet_context *adapter_thread_context(adapter_error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_context_key);
  if (have_context_key) {
    croplet_context *ctx = pthread_getspecific(context_key);
    if (ctx) return ctx;
    ctx = croplet_context_create(1);
    if (ctx && pthread_setspecific(context_key, ctx) == 0) return ctx;
    croplet_context_destroy(ctx);
  }
  adapter_fail(error, CROPLET_OUT_OF_MEMORY, "no memory for this thread's context");
  return NULL;
}

bool adapter_expect_rank_fits(size_t rank, adapter_error *error) {
  return rank <= ADAPTER_MAX_RANK || adapter_fail(error, CROPLET_INVALID_ARGUMENT, "an input has rank %zu", rank);
}

bool adapter_expect_shape(const adapter_tensor *tensor, const char *name, const int64_t *shape, size_t rank,
                          const char *expected, adapter_error *error) {
  bool matches = tensor->rank == rank;
  for (size_t i = 0; matches && i < rank; i++) matches = shape[i] < 0 || shape[i] == tensor->shape[i];
  return matches || adapter_fail(error, CROPLET_INVALID_ARGUMENT, "%s must have the shape %s, not %s", name, expected,
                                 croplet_describe_shape(tensor->shape, tensor->rank).text);
}

bool adapter_expect_images(const adapter_tensor *tensor, const char *name, adapter_error *error) {
  return adapter_expect_shape(tensor, name, (int64_t[]){-1, -1, -1, -1}, 4, "[batch, height, width, channels]", error);
}

bool adapter_narrow(int64_t value, const char *name, int32_t *narrowed, adapter_error *error) {
  *narrowed = (int32_t)value;
  return *narrowed == value ||
         adapter_fail(error, CROPLET_INVALID_ARGUMENT, "%s must fit in 32 bits, but is %" PRId64, name, value);
}

static bool is_coordinate(int64_t value) { return value > INT32_MIN && value <= INT32_MAX; }

bool adapter_make_window(int64_t y, int64_t x, int64_t height, int64_t width, croplet_window *window,
                         adapter_error *error) {
  if (!is_coordinate(y) || !is_coordinate(x) || !is_coordinate(height) || !is_coordinate(width))
    return adapter_fail(error, CROPLET_BAD_WINDOW,
                        "the window (y %" PRId64 ", x %" PRId64 ", height %" PRId64 ", width %" PRId64
                        ") lies outside any image",
                        y, x, height, width);
  *window = (croplet_window){(int32_t)y, (int32_t)x, (int32_t)height, (int32_t)width};
  return true;
}

bool adapter_read_window(const adapter_tensor *tensor, croplet_window *window, adapter_error *error) {
  const int32_t *values = tensor->data;
  return adapter_expect_shape(tensor, "crop_window", (int64_t[]){4}, 1, "[4]", error) &&
         adapter_make_window(values[0], values[1], values[2], values[3], window, error);
}

bool adapter_plan_crop(croplet_context *ctx, const croplet_jpeg_info *info, croplet_jpeg_item *item,
                       adapter_error *error) {
  if (!adapter_check(ctx, croplet_resolve_window(ctx, info, &item->window), error)) return false;
  item->image = (croplet_image){.height = item->window.height, .width = item->window.width, .channels = info->channels};
  item->image.capacity = (size_t)item->image.height * item->image.width * item->image.channels;
  return true;
}

bool adapter_make_glimpse_request(int64_t height, int64_t width, const adapter_tensor *offsets,
                                  croplet_glimpse_request *request, adapter_error *error) {
  size_t rank = offsets->rank == 3 ? 3 : 2;
  if (!adapter_expect_shape(offsets, "offsets", (int64_t[]){-1, -1, 2} + 3 - rank, rank, "[count, 2] or [batch, k, 2]",
                            error))
    return false;
  size_t per_image = rank == 3 ? (size_t)offsets->shape[1] : 0;
  if (rank == 3 && !per_image)
    return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                        "offsets of %s give no glimpse of any image; k must be at least 1",
                        croplet_describe_shape(offsets->shape, rank).text);
  *request = (croplet_glimpse_request){height, width, offsets->data,
                                       (size_t)offsets->shape[0] * (per_image ? per_image : 1), per_image};
  return true;
}

bool adapter_plan_glimpse(croplet_context *ctx, const adapter_tensor *input, croplet_dtype dtype, int64_t height,
                          int64_t width, const adapter_tensor *offsets, const croplet_glimpse_attrs *attrs,
                          croplet_glimpse_item *item, croplet_glimpse_shape *shape, adapter_error *error) {
  croplet_glimpse_request request;
  bool is_batch = attrs->layout == CROPLET_NCHW ? adapter_expect_shape(input, "input", (int64_t[]){-1, -1, -1, -1}, 4,
                                                                       "[batch, channels, height, width]", error)
                                                : adapter_expect_images(input, "input", error);
  return is_batch && adapter_make_glimpse_request(height, width, offsets, &request, error) &&
         adapter_check(
             ctx,
             croplet_plan_glimpse(ctx, input->data, input->bytes, dtype, input->shape, request, attrs, item, shape),
             error);
}

bool adapter_run_crop(croplet_context *ctx, const croplet_jpeg_info *info, croplet_jpeg_item *item,
                      const croplet_jpeg_attrs *attrs, adapter_output output, adapter_error *error) {
  if (!adapter_plan_crop(ctx, info, item, error)) return false;
  croplet_image *image = &item->image;
  int64_t shape[] = {image->height, image->width, image->channels};
  return output.allocate(output.engine, shape, 3, image->capacity, &image->pixels, error) &&
         adapter_check(ctx, croplet_decode_and_crop_jpeg(ctx, item->bytes, item->size, item->window, attrs, image),
                       error);
}

bool adapter_run_glimpse(croplet_context *ctx, bool v2, const adapter_tensor inputs[3], croplet_dtype dtype,
                         const croplet_glimpse_attrs *attrs, adapter_output output, adapter_error *error) {
  const int32_t *size = inputs[1].data;
  croplet_glimpse_item item;
  croplet_glimpse_shape shape;
  if (!adapter_expect_shape(&inputs[1], "size", (int64_t[]){2}, 1, "[2]", error) ||
      !adapter_plan_glimpse(ctx, &inputs[0], dtype, size[0], size[1], &inputs[2], attrs, &item, &shape, error) ||
      !output.allocate(output.engine, shape.extents, shape.rank, item.output.capacity, &item.output.pixels, error))
    return false;
  croplet_status status =
      (v2 ? croplet_extract_glimpse_v2 : croplet_extract_glimpse)(ctx, &item.input, &item.request, attrs, &item.output);
  return adapter_check(ctx, status, error);
}
