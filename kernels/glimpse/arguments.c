// Checks of a glimpse call's shapes and buffers.
#include <inttypes.h>

#include "glimpse/glimpse.h"

// An image's three axes follow the batch in the layout's order. These are their places among the four.
typedef struct {
  int row, column, channel;
} axes;

static axes axes_of(croplet_layout layout) { return layout == CROPLET_NCHW ? (axes){2, 3, 1} : (axes){1, 2, 3}; }

static void set_extents(int64_t shape[4], croplet_layout layout, int64_t height, int64_t width, int64_t channels) {
  shape[axes_of(layout).row] = height;
  shape[axes_of(layout).column] = width;
  shape[axes_of(layout).channel] = channels;
}

static croplet_status check_count(croplet_context *ctx, int64_t batch, const croplet_glimpse_request *request) {
  int64_t count;
  if (!__builtin_mul_overflow(batch, CROPLET_MAX(request->per_image, 1), &count) && request->count == (uint64_t)count)
    return CROPLET_OK;
  if (!request->per_image)
    return CROPLET_REFUSE(ctx, "there are %zu offsets for a batch of %" PRId64 " images", request->count, batch);
  return CROPLET_REFUSE(ctx, "there are %zu offsets, but %zu for each of %" PRId64 " images are needed", request->count,
                        request->per_image, batch);
}

// The last scale's field counts as a glimpse of its size would. Its sums are floats, and need room for twice as many.
static croplet_status check_field(croplet_context *ctx, const croplet_glimpse_request *request, int64_t channels,
                                  int32_t scales) {
  int64_t factor = INT64_C(1) << (scales - 1);
  size_t bytes;
  if (croplet_shape_bytes((int64_t[]){request->height, request->width, factor * factor, channels}, 4, 2 * sizeof(float),
                          &bytes))
    return CROPLET_REFUSE(ctx, "a retina of %d scales from %" PRId64 " by %" PRId64 " is too large", scales,
                          request->height, request->width);
  return croplet_check_pixel_limit(ctx, "retina's last scale", request->height * factor, request->width * factor);
}

CROPLET_INLINE croplet_status check_shapes(croplet_context *ctx, const croplet_glimpse_input *input,
                                           const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                                           croplet_glimpse_shape *output) {
  CROPLET_REFUSE_NULL(ctx, input);
  CROPLET_REFUSE_NULL(ctx, request);
  if (input->dtype < CROPLET_FLOAT32 || input->dtype > CROPLET_BFLOAT16)
    return CROPLET_REFUSE(ctx, "the input's dtype must be 0 (float32), 1 (uint8), 2 (float16) or 3 (bfloat16), not %d",
                          input->dtype);
  if (request->height < 0 || request->width < 0)
    return CROPLET_REFUSE(ctx, "the glimpse's size must not be negative, but is %" PRId64 " by %" PRId64,
                          request->height, request->width);
  size_t element_size = croplet_element_size(input->dtype), input_bytes;
  int64_t input_shape[4] = {input->batch};
  set_extents(input_shape, attrs->layout, input->height, input->width, input->channels);
  CROPLET_TRY(croplet_check_shape(ctx, "input", input_shape, 4, element_size, &input_bytes));
  CROPLET_TRY(check_count(ctx, input->batch, request));

  size_t last_leading = 0;
  output->extents[0] = input->batch;
  if (request->per_image) output->extents[++last_leading] = (int64_t)request->per_image;
  if (attrs->scales) output->extents[++last_leading] = attrs->scales;
  set_extents(output->extents + last_leading, attrs->layout, request->height, request->width, input->channels);
  output->rank = last_leading + 4;
  CROPLET_TRY(croplet_check_shape(ctx, "output", output->extents, output->rank, element_size, &output->bytes));
  if (!output->bytes) return CROPLET_OK;
  if (attrs->scales > 1) return check_field(ctx, request, input->channels, attrs->scales);
  return croplet_check_pixel_limit(ctx, "glimpse", request->height, request->width);
}

croplet_status croplet_glimpse_output_shape(croplet_context *ctx, const croplet_glimpse_input *input,
                                            const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                                            croplet_glimpse_shape *shape) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, shape);
  croplet_glimpse_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_glimpse_table(), attrs, &loaded));
  return check_shapes(ctx, input, request, &loaded, shape);
}

croplet_status croplet_glimpse_output_size(croplet_context *ctx, const croplet_glimpse_input *input,
                                           const croplet_glimpse_request *request, size_t *bytes) {
  croplet_glimpse_shape shape;
  CROPLET_TRY(croplet_glimpse_output_shape(ctx, input, request, NULL, &shape));
  CROPLET_REFUSE_NULL(ctx, bytes);
  *bytes = shape.bytes;
  return CROPLET_OK;
}

// Spaces the rows of a packed raster `row_stride` apart, unless that is 0. Sets what `count` such rasters need of the
// buffer, and *step to the bytes from one to the next.
CROPLET_INLINE croplet_status space_rows(croplet_context *ctx, const char *what, size_t count, size_t row_stride,
                                         croplet_raster *raster, croplet_buffer *buffer, size_t *step) {
  size_t planes = croplet_is_planar(raster) ? raster->channels : 1, run_bytes = (size_t)raster->row_stride;
  if (!row_stride) row_stride = run_bytes;
  raster->row_stride = (ptrdiff_t)row_stride;
  if (planes > 1) raster->channel_stride = (ptrdiff_t)(raster->height * row_stride);
  *step = planes * raster->height * row_stride;
  return croplet_check_stride(ctx, what, count * planes * raster->height, run_bytes, row_stride, buffer);
}

// Gives the call's images the input's strides, and moves the buffer back to the lowest address that they reach.
static croplet_status take_strides(croplet_context *ctx, const croplet_glimpse_input *input, croplet_glimpse_call *call,
                                   croplet_buffer *buffer) {
  if (input->row_stride)
    return CROPLET_REFUSE(ctx, "the input has both strides and a row_stride of %zu; give only one", input->row_stride);
  croplet_raster *image = &call->image;
  if (!image->row_bytes) return CROPLET_OK;
  int64_t shape[4] = {input->batch};
  set_extents(shape, call->attrs.layout, input->height, input->width, input->channels);
  ptrdiff_t strides[4], size = (ptrdiff_t)image->element_size, lowest = 0, needed = size;
  for (int i = 0; i < 4; i++) {
    ptrdiff_t reach;
    int64_t stride = shape[i] > 1 ? input->strides[i] : 0;
    if (stride & (size - 1))
      return CROPLET_REFUSE(ctx, "the input's strides are %s, but must be multiples of %td bytes",
                            croplet_describe_shape(input->strides, 4).text, size);
    if (__builtin_mul_overflow(shape[i] - 1, stride, &reach) ||
        (reach < 0 ? __builtin_sub_overflow(needed, reach, &needed) : __builtin_add_overflow(needed, reach, &needed)))
      return CROPLET_REFUSE(ctx, "the input is too large: its strides %s overflow",
                            croplet_describe_shape(input->strides, 4).text);
    strides[i] = (ptrdiff_t)stride;
    lowest += CROPLET_MIN(reach, 0);
  }
  axes axis = axes_of(call->attrs.layout);
  call->image_stride = strides[0];
  image->channel_stride = image->channels > 1 ? strides[axis.channel] : size;
  image->column_stride = image->width > 1 ? strides[axis.column] : (ptrdiff_t)image->channels * size;
  image->row_stride = image->height > 1 ? strides[axis.row] : (ptrdiff_t)(image->width * (size_t)image->column_stride);
  buffer->needed = (size_t)needed;
  if (!input->pixels) return CROPLET_OK;
  if ((uintptr_t)input->pixels <= (uintptr_t)-lowest)
    return CROPLET_REFUSE(ctx, "the input's strides %s reach below the start of memory",
                          croplet_describe_shape(input->strides, 4).text);
  buffer->data = call->images + lowest;
  return CROPLET_OK;
}

croplet_status croplet_check_glimpse_item(croplet_context *ctx, const croplet_glimpse_input *input,
                                          const croplet_region *file, const croplet_glimpse_request *request,
                                          const croplet_glimpse_output *output, croplet_glimpse_call *call) {
  croplet_glimpse_shape shape;
  CROPLET_TRY(check_shapes(ctx, input, request, &call->attrs, &shape));
  CROPLET_REFUSE_NULL(ctx, output);
  call->per_image = CROPLET_MAX(request->per_image, 1);
  call->scales = (size_t)CROPLET_MAX(call->attrs.scales, 1);
  call->count = shape.bytes ? request->count : 0;
  if (!call->count) return CROPLET_OK;
  if (!request->offsets) return CROPLET_REFUSE(ctx, "offsets is null, but count is %zu", request->count);
  const croplet_raster pixel = {
      .channels = (size_t)input->channels, .dtype = input->dtype, .element_size = croplet_element_size(input->dtype)};
  croplet_layout layout = call->attrs.layout;
  call->image =
      croplet_packed_raster(&pixel, (size_t)input->height, (size_t)input->width, file ? CROPLET_NHWC : layout);
  call->glimpse = croplet_packed_raster(&pixel, (size_t)request->height, (size_t)request->width, layout);
  call->images = input->pixels;
  call->glimpses = output->pixels;
  call->offsets = request->offsets;
  croplet_buffer from = {input->pixels, input->size, pixel.element_size, 0};
  croplet_buffer to = {output->pixels, output->capacity, pixel.element_size, 0};
  CROPLET_TRY(space_rows(ctx, "output", call->count * call->scales, output->row_stride, &call->glimpse, &to,
                         &call->glimpse_stride));
  if (input->strides) {
    CROPLET_TRY(take_strides(ctx, input, call, &from));
  } else {
    size_t step;
    CROPLET_TRY(space_rows(ctx, "input", (size_t)input->batch, input->row_stride, &call->image, &from, &step));
    call->image_stride = (ptrdiff_t)step;
  }
  call->row_for_row =
      call->scales == 1 && croplet_is_interleaved(&call->image) && croplet_is_interleaved(&call->glimpse);
  return file ? croplet_check_output(ctx, to, *file) : croplet_check_buffers(ctx, from, to);
}
