// Checks of a glimpse call's shapes and buffers.
#include <inttypes.h>

#include "glimpse/glimpse.h"

static croplet_status check_shapes(croplet_context *ctx, const croplet_glimpse_input *input,
                                   const croplet_glimpse_request *request, size_t *output_bytes) {
  CROPLET_REFUSE_NULL(ctx, input);
  CROPLET_REFUSE_NULL(ctx, request);
  CROPLET_TRY(croplet_check_image_dtype(ctx, input->dtype));
  if (request->height < 0 || request->width < 0)
    return CROPLET_REFUSE(ctx, "the glimpse's size must not be negative, but is %" PRId64 " by %" PRId64,
                          request->height, request->width);
  size_t element_size = croplet_dtype_size(input->dtype), input_bytes;
  const int64_t input_shape[] = {input->batch, input->height, input->width, input->channels};
  CROPLET_TRY(croplet_check_shape(ctx, "input", input_shape, 4, element_size, &input_bytes));
  if (request->count != (uint64_t)input->batch)
    return CROPLET_REFUSE(ctx, "there are %zu offsets for a batch of %" PRId64 " images", request->count, input->batch);
  const int64_t output_shape[] = {input->batch, request->height, request->width, input->channels};
  CROPLET_TRY(croplet_check_shape(ctx, "output", output_shape, 4, element_size, output_bytes));
  return *output_bytes ? croplet_check_pixel_limit(ctx, "glimpse", request->height, request->width) : CROPLET_OK;
}

croplet_status croplet_glimpse_output_size(croplet_context *ctx, const croplet_glimpse_input *input,
                                           const croplet_glimpse_request *request, size_t *bytes) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, bytes);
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

static croplet_status check_stride(croplet_context *ctx, const char *what, const croplet_raster *raster, size_t count,
                                   croplet_buffer *buffer) {
  return croplet_check_stride(ctx, what, count * raster->height, raster->row_bytes, raster->row_stride, buffer);
}

croplet_status croplet_check_glimpse_item(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_region *file, const croplet_glimpse_request *request,
                                          const croplet_glimpse_output *output, croplet_glimpse_call *call) {
  size_t packed_bytes;
  CROPLET_TRY(check_shapes(ctx, input, request, &packed_bytes));
  CROPLET_REFUSE_NULL(ctx, output);
  call->count = packed_bytes ? request->count : 0;
  if (!call->count) return CROPLET_OK;
  if (!request->offsets) return CROPLET_REFUSE(ctx, "offsets is null, but count is %zu", request->count);
  call->image = raster_of(input, input->height, input->width, input->row_stride);
  call->glimpse = raster_of(input, request->height, request->width, output->row_stride);
  call->images = input->pixels;
  call->glimpses = output->pixels;
  call->offsets = request->offsets;
  croplet_buffer from = {input->pixels, input->size, call->image.element_size, 0};
  croplet_buffer to = {output->pixels, output->capacity, call->image.element_size, 0};
  CROPLET_TRY(check_stride(ctx, "output", &call->glimpse, call->count, &to));
  CROPLET_TRY(check_stride(ctx, "input", &call->image, call->count, &from));
  return file ? croplet_check_output(ctx, to, *file) : croplet_check_buffers(ctx, from, to);
}
