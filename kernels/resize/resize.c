// The checks on tensors, and the resize of images that are already in memory.
#include "resize/resize.h"

#include <inttypes.h>

#include "resize/resample.h"

// `what` is "input" or "output".
static croplet_status measure(croplet_context *ctx, const char *what, croplet_resize_input tensor,
                              croplet_buffer *buffer) {
  if (tensor.height < 1 || tensor.width < 1 || tensor.channels < 1)
    return CROPLET_REFUSE(ctx, "the %s's height, width and channels must be positive, not %d, %d and %d", what,
                          tensor.height, tensor.width, tensor.channels);
  int64_t row_samples = (int64_t)tensor.width * tensor.channels;
  if (tensor.height > CROPLET_MAX_RESIZE_SIDE || row_samples > CROPLET_MAX_RESIZE_SIDE)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the %s has %d rows of %" PRId64 " samples; the most for either is %d",
                        what, tensor.height, row_samples, CROPLET_MAX_RESIZE_SIDE);
  *buffer = (croplet_buffer){tensor.data, tensor.size, croplet_dtype_size((croplet_dtype)tensor.dtype), 0};
  const int64_t shape[] = {(int64_t)tensor.count, tensor.height, tensor.width, tensor.channels};
  return croplet_check_shape(ctx, what, shape, 4, buffer->element_size, &buffer->needed);
}

croplet_status croplet_measure_resize_output(croplet_context *ctx, croplet_resize_output output, size_t count,
                                             int32_t channels, const croplet_resize_attrs *attrs,
                                             croplet_buffer *buffer) {
  croplet_resize_input tensor = {output.data, count,        output.height,  output.width,
                                 channels,    attrs->dtype, output.capacity};
  CROPLET_TRY(measure(ctx, "output", tensor, buffer));
  CROPLET_TRY(croplet_check_pixel_limit(ctx, "resized image", output.height, output.width));
  for (int c = 1; c < 3 && channels != 3; c++)
    if (attrs->mean[c] != attrs->mean[0] || attrs->stddev[c] != attrs->stddev[0])
      return CROPLET_REFUSE(ctx, "mean and stddev can differ by channel only for 3 channels, not %d", channels);
  return CROPLET_OK;
}

croplet_status croplet_resize_output_size(croplet_context *ctx, size_t count, int32_t height, int32_t width,
                                          int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, bytes);
  croplet_resize_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), attrs, &loaded));
  croplet_buffer buffer = {0};
  croplet_resize_output output = {.height = height, .width = width};
  CROPLET_TRY(croplet_measure_resize_output(ctx, output, count, channels, &loaded, &buffer));
  *bytes = buffer.needed;
  return CROPLET_OK;
}

static croplet_status resize(croplet_context *ctx, croplet_resize_input input, const croplet_resize_attrs *given,
                             croplet_resize_output output) {
  croplet_resize_attrs attrs;
  croplet_buffer from = {0}, to = {0};
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_resize_table(), given, &attrs));
  CROPLET_TRY(croplet_check_image_dtype(ctx, input.dtype));
  if (attrs.match != CROPLET_MATCH_TENSORFLOW && input.dtype != CROPLET_UINT8)
    return CROPLET_REFUSE(ctx, "match \"%s\" takes uint8 images, not float32",
                          croplet_find_attr(croplet_resize_table(), "match")->choices[attrs.match]);
  CROPLET_TRY(measure(ctx, "input", input, &from));
  CROPLET_TRY(croplet_measure_resize_output(ctx, output, input.count, input.channels, &attrs, &to));
  CROPLET_TRY(croplet_check_buffers(ctx, from, to));
  if (!input.count) return CROPLET_OK;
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
  CROPLET_TRY(croplet_begin_call(ctx));
  return croplet_end_call(ctx, resize(ctx, input, attrs, output));
}
