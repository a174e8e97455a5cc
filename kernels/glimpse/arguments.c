// Checks of a glimpse call's shapes and buffers.
#include <inttypes.h>

#include "core/tensor.h"
#include "glimpse/glimpse.h"

static croplet_status check_shapes(croplet_context *ctx, const croplet_glimpse_input *input,
                                   const croplet_glimpse_request *request, size_t *output_bytes) {
  if (!input || !request) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s is null", input ? "request" : "input");
  if (input->dtype != CROPLET_FLOAT32 && input->dtype != CROPLET_UINT8)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "dtype must be 0 (float32) or 1 (uint8), not %d", input->dtype);
  if (request->height < 0 || request->width < 0)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the glimpse's size must not be negative, but is %" PRId64 " by %" PRId64, request->height,
                        request->width);
  size_t element_size = croplet_dtype_size(input->dtype), input_bytes;
  const int64_t input_shape[] = {input->batch, input->height, input->width, input->channels};
  CROPLET_TRY(croplet_check_shape(ctx, "input", input_shape, 4, element_size, &input_bytes));
  if (request->count != (uint64_t)input->batch)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "there are %zu offsets for a batch of %" PRId64 " images",
                        request->count, input->batch);
  const int64_t output_shape[] = {input->batch, request->height, request->width, input->channels};
  CROPLET_TRY(croplet_check_shape(ctx, "output", output_shape, 4, element_size, output_bytes));
  if (*output_bytes && (uint64_t)(request->height * request->width) > ctx->limits.max_pixels)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT,
                        "the glimpse has %" PRId64 " by %" PRId64 " pixels; max_pixels is %" PRIu64, request->height,
                        request->width, ctx->limits.max_pixels);
  return CROPLET_OK;
}

croplet_status croplet_glimpse_output_size(croplet_context *ctx, const croplet_glimpse_input *input,
                                           const croplet_glimpse_request *request, size_t *bytes) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!bytes) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "bytes is null");
  return check_shapes(ctx, input, request, bytes);
}

static croplet_raster raster_of(const croplet_glimpse_input *input, int64_t height, int64_t width, size_t row_stride) {
  croplet_raster raster = {.height = (size_t)height,
                           .width = (size_t)width,
                           .channels = (size_t)input->channels,
                           .element_size = croplet_dtype_size(input->dtype)};
  if (height) raster.row_bytes = raster.width * raster.channels * raster.element_size;
  raster.row_stride = row_stride ? row_stride : raster.row_bytes;
  return raster;
}

// Sets *span to the bytes from the first pixel of `count` rasters to the end of the last.
static croplet_status check_rasters(croplet_context *ctx, const char *what, const croplet_raster *raster, size_t count,
                                    const void *pixels, size_t size, size_t *span) {
  *span = 0;
  if (!count || !raster->row_bytes) return CROPLET_OK;
  if (raster->row_stride < raster->row_bytes || raster->row_stride % raster->element_size)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the %s's row_stride is %zu, but must be at least %zu and a multiple of %zu", what,
                        raster->row_stride, raster->row_bytes, raster->element_size);
  size_t rows = count * raster->height;
  if (__builtin_mul_overflow(rows - 1, raster->row_stride, span) ||
      __builtin_add_overflow(*span, raster->row_bytes, span))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the %s is too large: %zu rows with a row_stride of %zu overflow", what, rows,
                        raster->row_stride);
  return croplet_check_buffer(ctx, what, pixels, size, *span, raster->element_size);
}

static croplet_status check_output(croplet_context *ctx, const croplet_glimpse_input *shape,
                                   const croplet_glimpse_request *request, const croplet_glimpse_output *output,
                                   croplet_glimpse_call *call, size_t *span) {
  size_t packed_bytes = 0;
  CROPLET_TRY(check_shapes(ctx, shape, request, &packed_bytes));
  if (!output) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "output is null");
  call->count = packed_bytes ? request->count : 0;
  if (!call->count) return CROPLET_OK;
  if (!request->offsets)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "offsets is null, but count is %zu", request->count);
  call->image = raster_of(shape, shape->height, shape->width, shape->row_stride);
  call->glimpse = raster_of(shape, request->height, request->width, output->row_stride);
  call->glimpses = output->pixels;
  call->offsets = request->offsets;
  return check_rasters(ctx, "output", &call->glimpse, call->count, output->pixels, output->capacity, span);
}

croplet_status croplet_check_glimpse_output(croplet_context *ctx, const croplet_glimpse_input *shape,
                                            const croplet_glimpse_request *request,
                                            const croplet_glimpse_output *output, croplet_glimpse_call *call) {
  size_t span;
  return check_output(ctx, shape, request, output, call, &span);
}

croplet_status croplet_check_glimpse_item(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_glimpse_request *request, const croplet_glimpse_output *output,
                                          croplet_glimpse_call *call) {
  size_t input_span, output_span = 0;
  CROPLET_TRY(check_output(ctx, input, request, output, call, &output_span));
  if (!output_span) return CROPLET_OK;
  call->images = input->pixels;
  CROPLET_TRY(check_rasters(ctx, "input", &call->image, call->count, input->pixels, input->size, &input_span));
  return croplet_check_apart(ctx, call->images, input_span, call->glimpses, output_span);
}
