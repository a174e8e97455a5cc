// Helpers for a binding, which must know the shape of an output before it can allocate one of its own tensors for it.
// The command, the function runner and the adapters for Python, TensorFlow and ONNX Runtime all use these.
#ifndef CROPLET_BINDING_H
#define CROPLET_BINDING_H

#include <croplet/glimpse.h>
#include <croplet/resize.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// Prepares glimpses of packed images, which have `size` bytes and `shape` in the attrs' layout. It fills in the item's
// input, request and output capacity, and sets *output_shape. The caller then allocates the output and sets
// item->output.pixels. It refuses what croplet_glimpse_output_shape refuses.
static inline croplet_status croplet_plan_glimpse(croplet_context *ctx, const void *pixels, size_t size,
                                                  croplet_dtype dtype, const int64_t shape[4],
                                                  croplet_glimpse_request request, const croplet_glimpse_attrs *attrs,
                                                  croplet_glimpse_item *item, croplet_glimpse_shape *output_shape) {
  const croplet_glimpse_input nhwc = {pixels, size, 0, shape[0], shape[1], shape[2], shape[3], dtype, NULL};
  const croplet_glimpse_input nchw = {pixels, size, 0, shape[0], shape[2], shape[3], shape[1], dtype, NULL};
  item->input = attrs && attrs->layout == CROPLET_NCHW ? nchw : nhwc;
  item->request = request;
  memset(&item->output, 0, sizeof item->output);
  CROPLET_TRY(croplet_glimpse_output_shape(ctx, &item->input, &item->request, attrs, output_shape));
  item->output.capacity = output_shape->bytes;
  return CROPLET_OK;
}

// Prepares a resize of `count` images to the height and width that the caller has put in *output. It sets
// output->capacity, packed strides, and `output_shape` in the attrs' layout. The caller then allocates the output and
// sets output->data. It refuses what croplet_resize_output_size refuses.
static inline croplet_status croplet_plan_resize(croplet_context *ctx, size_t count, int32_t channels,
                                                 const croplet_resize_attrs *attrs, croplet_resize_output *output,
                                                 int64_t output_shape[4]) {
  output->row_stride = output->plane_stride = output->image_stride = 0;
  const int64_t nhwc[] = {(int64_t)count, output->height, output->width, channels};
  const int64_t nchw[] = {(int64_t)count, channels, output->height, output->width};
  memcpy(output_shape, attrs && attrs->layout == CROPLET_NCHW ? nchw : nhwc, sizeof nhwc);
  return croplet_resize_output_size(ctx, count, output->height, output->width, channels, attrs, &output->capacity);
}

#ifdef __cplusplus
}
#endif

#endif
