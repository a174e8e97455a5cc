// The image ops, each on one of croplet's kernels. An attribute that a node leaves out has TensorFlow's default.
#include <croplet/binding.h>
#include <string.h>

#include "ops.h"
#include "types.h"

croplet_status croplet_fn_prepare_decode(croplet_fn_node *node, croplet_fn_step *step) {
  step->type = CROPLET_TF_UINT8;
  step->attrs.jpeg = croplet_jpeg_defaults();
  return croplet_fn_read_attrs(node, croplet_jpeg_table(), &step->attrs.jpeg);
}

croplet_status croplet_fn_decode(croplet_fn_call *call) {
  const croplet_tf_tensor *file = croplet_fn_input(call, 0);
  const croplet_jpeg_attrs *attrs = &call->step->attrs.jpeg;
  CROPLET_TRY(croplet_fn_expect_vector(call, 1, "crop_window", 4));
  const int32_t *numbers = croplet_fn_input(call, 1)->data;
  croplet_window window = {numbers[0], numbers[1], numbers[2], numbers[3]}, whole = CROPLET_WHOLE_IMAGE;
  if (memcmp(&window, &whole, sizeof window) == 0)  // TensorFlow gives these numbers no such meaning
    return FAIL(call->message, CROPLET_BAD_WINDOW, "the window's height and width are %d", window.height);

  croplet_jpeg_info info;
  CROPLET_TRY(croplet_read_jpeg_info(call->ctx, file->data, file->size_bytes, attrs, &info));
  CROPLET_TRY(croplet_resolve_window(call->ctx, &info, &window));
  croplet_tf_tensor shaped = {.rank = 3, .shape = {window.height, window.width, info.channels}};
  croplet_image image = {.capacity = (size_t)window.height * window.width * info.channels};
  CROPLET_TRY(croplet_fn_new_output(call, &shaped, &image.pixels));
  return croplet_decode_and_crop_jpeg(call->ctx, file->data, file->size_bytes, window, attrs, &image);
}

croplet_status croplet_fn_prepare_jpeg_shape(croplet_fn_node *node, croplet_fn_step *step) {
  step->type = croplet_fn_type_attr(node, "output_type", CROPLET_TF_INT32);
  if (step->type == CROPLET_TF_INT32 || step->type == CROPLET_TF_INT64) return CROPLET_OK;
  return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "output_type must be int32 or int64, not %s",
              croplet_fn_type_of(step->type)->name);
}

croplet_status croplet_fn_jpeg_shape(croplet_fn_call *call) {
  const croplet_tf_tensor *file = croplet_fn_input(call, 0);
  croplet_jpeg_info info;
  CROPLET_TRY(croplet_read_jpeg_info(call->ctx, file->data, file->size_bytes, NULL, &info));
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, &(croplet_tf_tensor){.rank = 1, .shape = {3}}, &output));
  int32_t shape[] = {info.file_height, info.file_width, info.file_components};
  croplet_fn_convert(call->ctx, output, call->step->type, shape, CROPLET_TF_INT32, 3);
  return CROPLET_OK;
}

croplet_status croplet_fn_prepare_glimpse(croplet_fn_node *node, croplet_fn_step *step) {
  step->attrs.glimpse = croplet_glimpse_with_noise(croplet_glimpse_defaults(), CROPLET_NOISE_UNIFORM);
  return croplet_fn_read_attrs(node, croplet_glimpse_table(), &step->attrs.glimpse);
}

typedef croplet_status glimpse_kernel(croplet_context *ctx, const croplet_glimpse_input *input,
                                      const croplet_glimpse_request *request, const croplet_glimpse_attrs *attrs,
                                      const croplet_glimpse_output *output);

static croplet_status extract_glimpse(croplet_fn_call *call, glimpse_kernel *kernel) {
  const croplet_tf_tensor *images = croplet_fn_input(call, 0), *offsets = croplet_fn_input(call, 2);
  CROPLET_TRY(croplet_fn_expect_rank(call, 0, "input", 4));
  CROPLET_TRY(croplet_fn_expect_vector(call, 1, "size", 2));
  if (offsets->rank != 2 || offsets->shape[1] != 2)
    return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "offsets must have shape [batch, 2], not %s",
                croplet_fn_shape_text(offsets).text);

  const int32_t *size = croplet_fn_input(call, 1)->data;
  croplet_glimpse_request request = {size[0], size[1], offsets->data, offsets->shape[0], 0};
  croplet_glimpse_item item;
  croplet_glimpse_shape shape;
  CROPLET_TRY(croplet_plan_glimpse(call->ctx, images->data, images->size_bytes, CROPLET_FLOAT32, images->shape, request,
                                   &call->step->attrs.glimpse, &item, &shape));
  croplet_tf_tensor shaped = {.rank = (int32_t)shape.rank};
  memcpy(shaped.shape, shape.extents, shape.rank * sizeof *shape.extents);
  CROPLET_TRY(croplet_fn_new_output(call, &shaped, &item.output.pixels));
  return kernel(call->ctx, &item.input, &request, &call->step->attrs.glimpse, &item.output);
}

croplet_status croplet_fn_glimpse(croplet_fn_call *call) { return extract_glimpse(call, croplet_extract_glimpse); }

croplet_status croplet_fn_glimpse_v2(croplet_fn_call *call) {
  return extract_glimpse(call, croplet_extract_glimpse_v2);
}

croplet_status croplet_fn_prepare_resize(croplet_fn_node *node, croplet_fn_step *step) {
  static const int32_t types[] = {[CROPLET_FLOAT32] = CROPLET_TF_FLOAT32,
                                  [CROPLET_UINT8] = CROPLET_TF_UINT8,
                                  [CROPLET_FLOAT16] = CROPLET_TF_FLOAT16};
  step->attrs.resize = croplet_resize_with_half_pixel_centers(croplet_resize_defaults(), false);
  CROPLET_TRY(croplet_fn_read_attrs(node, croplet_resize_table(), &step->attrs.resize));
  if ((size_t)step->attrs.resize.dtype >= sizeof types / sizeof *types ||
      step->attrs.resize.input_layout != CROPLET_NHWC)
    return FAIL(node->message, CROPLET_UNSUPPORTED,
                "a function's resize takes NHWC, and gives float32, float16 or uint8");
  step->type = types[step->attrs.resize.dtype];
  return CROPLET_OK;
}

// The kernel reads uint8 and float32; any other type is cast first, as TensorFlow casts each pixel.
static croplet_status resize_any_type(croplet_fn_call *call, croplet_resize_input input, croplet_resize_output output) {
  const croplet_tf_tensor *images = croplet_fn_input(call, 0);
  const croplet_resize_attrs *attrs = &call->step->attrs.resize;
  input.dtype = images->type == CROPLET_TF_UINT8 ? CROPLET_UINT8 : CROPLET_FLOAT32;
  if (images->type == CROPLET_TF_UINT8 || images->type == CROPLET_TF_FLOAT32)
    return croplet_resize(call->ctx, input, attrs, output);

  size_t count = croplet_fn_element_count(images);
  void *floats;
  CROPLET_TRY(croplet_fn_acquire(call, count * sizeof(float), &floats));
  croplet_fn_convert(call->ctx, floats, CROPLET_TF_FLOAT32, images->data, images->type, count);
  input.data = floats;
  input.size = count * sizeof(float);
  croplet_status status = croplet_resize(call->ctx, input, attrs, output);
  croplet_fn_give_back(call, count * sizeof(float), floats);
  return status;
}

croplet_status croplet_fn_resize(croplet_fn_call *call) {
  const croplet_tf_tensor *images = croplet_fn_input(call, 0);
  CROPLET_TRY(croplet_fn_expect_rank(call, 0, "images", 4));
  CROPLET_TRY(croplet_fn_expect_vector(call, 1, "size", 2));
  const int64_t *shape = images->shape;
  if (shape[1] > INT32_MAX || shape[2] > INT32_MAX || shape[3] > INT32_MAX)
    return FAIL(call->message, CROPLET_OVER_LIMIT, "an extent of shape %s overflows int32",
                croplet_fn_shape_text(images).text);

  const int32_t *size = croplet_fn_input(call, 1)->data;
  croplet_resize_input input = {.data = images->data,
                                .size = images->size_bytes,
                                .count = shape[0],
                                .height = (int32_t)shape[1],
                                .width = (int32_t)shape[2],
                                .channels = (int32_t)shape[3]};
  croplet_resize_output output = {.height = size[0], .width = size[1]};
  croplet_tf_tensor shaped = {.rank = 4};
  CROPLET_TRY(
      croplet_plan_resize(call->ctx, input.count, input.channels, &call->step->attrs.resize, &output, shaped.shape));
  CROPLET_TRY(croplet_fn_new_output(call, &shaped, &output.data));
  return resize_any_type(call, input, output);
}

croplet_status croplet_fn_prepare_lrn(croplet_fn_node *node, croplet_fn_step *step) {
  int64_t depth_radius = croplet_fn_int_attr(node, "depth_radius", 5);
  float bias = croplet_fn_float_attr(node, "bias", 1);
  float alpha = croplet_fn_float_attr(node, "alpha", 1);
  float beta = croplet_fn_float_attr(node, "beta", 0.5f);
  step->attrs.lrn = croplet_lrn_defaults();
  return croplet_lrn_attrs_from_tensorflow(node->ctx, depth_radius, bias, alpha, beta, &step->attrs.lrn);
}

croplet_status croplet_fn_lrn(croplet_fn_call *call) {
  const croplet_tf_tensor *tensor = croplet_fn_input(call, 0);
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, tensor, &output));
  croplet_lrn_input input = {tensor->data, tensor->size_bytes, tensor->shape, tensor->rank};
  return croplet_lrn(call->ctx, &input, &call->step->attrs.lrn, output, tensor->size_bytes);
}
