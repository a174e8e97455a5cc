// The checks on tensors, and the resize of images that are already in memory.
#include "resize/resize.h"

#include <inttypes.h>

#include "core/context.h"
#include "resize/resample.h"

// `name` is "input" or "output".
static croplet_status measure(croplet_context *ctx, const char *name, croplet_resize_input shape, size_t *bytes) {
  if (shape.height < 1 || shape.width < 1 || shape.channels < 1)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the %s's height, width and channels must be positive, not %d, %d and %d", name, shape.height,
                        shape.width, shape.channels);
  int64_t row_samples = (int64_t)shape.width * shape.channels;
  if (shape.height > CROPLET_MAX_RESIZE_SIDE || row_samples > CROPLET_MAX_RESIZE_SIDE)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the %s has %d rows of %" PRId64 " samples; the most for either is %d",
                        name, shape.height, row_samples, CROPLET_MAX_RESIZE_SIDE);
  uint64_t image_bytes = (uint64_t)row_samples * shape.height * croplet_dtype_size((croplet_dtype)shape.dtype);
  if (__builtin_mul_overflow(image_bytes, shape.count, bytes) || *bytes > PTRDIFF_MAX)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the size of an %s of %zu x %d x %d x %d overflows", name,
                        shape.count, shape.height, shape.width, shape.channels);
  return CROPLET_OK;
}

static croplet_status check_pointer(croplet_context *ctx, const char *name, const void *data, size_t bytes,
                                    int32_t dtype) {
  size_t alignment = croplet_dtype_size((croplet_dtype)dtype);
  if (!data && bytes) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s.data is null", name);
  if ((uintptr_t)data & (alignment - 1))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s.data is not aligned to %zu bytes", name, alignment);
  return CROPLET_OK;
}

static croplet_status measure_output(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                     int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes) {
  CROPLET_TRY(
      measure(ctx, "output", (croplet_resize_input){NULL, count, height, width, channels, attrs->dtype}, bytes));
  if ((uint64_t)height * width > ctx->limits.max_pixels)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the output's images have %d x %d pixels; max_pixels is %" PRIu64,
                        height, width, ctx->limits.max_pixels);
  for (int c = 1; c < 3 && channels != 3; c++)
    if (attrs->mean[c] != attrs->mean[0] || attrs->stddev[c] != attrs->stddev[0])
      return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                          "mean and stddev can differ by channel only for 3 channels, not %d", channels);
  return CROPLET_OK;
}

croplet_status croplet_resize_output_size(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                          int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!bytes) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "bytes is null");
  croplet_resize_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &loaded));
  return measure_output(ctx, count, height, width, channels, &loaded, bytes);
}

croplet_status croplet_check_resize_output(croplet_context *ctx, croplet_resize_output output, size_t count,
                                           int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes) {
  CROPLET_TRY(measure_output(ctx, count, output.height, output.width, channels, attrs, bytes));
  CROPLET_TRY(check_pointer(ctx, "output", output.data, *bytes, attrs->dtype));
  if (output.capacity < *bytes)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "an output of %zu x %d x %d x %d needs %zu bytes, but its capacity is %zu", count,
                        output.height, output.width, channels, *bytes, output.capacity);
  return CROPLET_OK;
}

static croplet_status resize(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *given,
                             croplet_resize_output output) {
  croplet_resize_attrs attrs;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), given, &attrs));
  if (input.dtype != CROPLET_FLOAT32 && input.dtype != CROPLET_UINT8)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "input.dtype must be 0 (float32) or 1 (uint8), not %d",
                        input.dtype);
  size_t input_bytes = 0, output_bytes = 0;
  CROPLET_TRY(measure(ctx, "input", input, &input_bytes));
  CROPLET_TRY(check_pointer(ctx, "input", input.data, input_bytes, input.dtype));
  CROPLET_TRY(croplet_check_resize_output(ctx, output, input.count, input.channels, &attrs, &output_bytes));
  if (!input.count) return CROPLET_OK;
  uintptr_t from = (uintptr_t)input.data, to = (uintptr_t)output.data;
  if (from < to + output_bytes && to < from + input_bytes)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the output overlaps the input");
  return croplet_resample(ctx, &(croplet_resampling){.pixels = input.data,
                                                     .count = input.count,
                                                     .vertical = croplet_plain_axis(input.height, output.height),
                                                     .horizontal = croplet_plain_axis(input.width, output.width),
                                                     .channels = input.channels,
                                                     .is_float = input.dtype == CROPLET_FLOAT32,
                                                     .attrs = &attrs,
                                                     .output = output.data});
}

croplet_status croplet_resize(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *attrs,
                              croplet_resize_output output) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  return croplet_end_call(ctx, resize(ctx, input, attrs, output));
}
