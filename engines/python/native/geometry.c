#include "geometry.h"

#include <string.h>

bool read_decoding_attrs(const python_call *call, PyObject *sources, decoding_attrs *attrs) {
  *attrs = (decoding_attrs){croplet_jpeg_defaults(), croplet_resize_defaults()};
  attrs_target targets[] = {{croplet_resize_table(), &attrs->resize}, {croplet_jpeg_table(), &attrs->jpeg}, {0}};
  return read_attrs(sources, targets) && check(call, croplet_check_jpeg_attrs(call->ctx, &attrs->jpeg));
}

bool read_pair(PyObject *object, const char *name, int32_t *first, int32_t *second) {
  int64_t values[2];
  adapter_error error;
  if (read_integers(object, name, 2, 2, values) < 0) return false;
  return (adapter_narrow(values[0], name, first, &error) && adapter_narrow(values[1], name, second, &error)) ||
         raise_error(&error);
}

bool read_size(PyObject *object, int32_t *height, int32_t *width) {
  *height = *width = 0;
  if (object == Py_None) return true;
  OWNED PyObject *numbers = as_list(object);
  if (!numbers) return false;
  if (!PyLong_Check(numbers)) return read_pair(numbers, "size", height, width);
  return read_int32(numbers, "size", height) && read_int32(numbers, "size", width);
}

bool read_fit_request(PyObject *size, PyObject *grids, croplet_grid room[MAX_GRIDS], croplet_fit_request *request) {
  *request = (croplet_fit_request){0};
  if (!read_size(size, &request->height, &request->width)) return false;
  if (grids == Py_None) return true;
  OWNED PyObject *list = as_list(grids);
  Py_ssize_t count = list ? PySequence_Size(list) : -1;
  if (count < 0) return false;
  adapter_error error;
  if (count < 1 || count > MAX_GRIDS) {
    adapter_fail(&error, CROPLET_INVALID_ARGUMENT, "grids must have from 1 to %d entries, not %zd", MAX_GRIDS, count);
    return raise_error(&error);
  }
  for (Py_ssize_t i = 0; i < count; i++) {
    OWNED PyObject *grid = PySequence_GetItem(list, i);
    if (!grid || !read_pair(grid, "each grid", &room[i].rows, &room[i].columns)) return false;
  }
  request->grids = room;
  request->grid_count = (size_t)count;
  return true;
}

// Asking for an NCHW result of an NCHW input, and leaving input_layout at NHWC, would silently resize the wrong axes.
static bool expect_plausible_layout(const adapter_tensor *images, const croplet_resize_attrs *attrs,
                                    adapter_error *error) {
  enum { MOST_USUAL_CHANNELS = 4 };
  const int64_t *image = images->shape + images->rank - 3;
  bool wants_planes = attrs->layout == CROPLET_NCHW || attrs->fit == CROPLET_FIT_QWEN;
  bool looks_planar = image[0] <= MOST_USUAL_CHANNELS && image[2] > MOST_USUAL_CHANNELS;
  if (!wants_planes || !looks_planar || attrs->input_layout == CROPLET_NCHW) return true;
  return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                      "the input %s looks like NCHW, but layout is only the result's: pass input_layout=\"NCHW\", or "
                      "input_layout=\"NHWC\" if its channels do come last",
                      croplet_describe_shape(images->shape, images->rank).text);
}

static bool describe_images(const adapter_tensor *images, const croplet_resize_attrs *attrs,
                            croplet_resize_input *input, adapter_error *error) {
  bool is_planar = attrs->input_layout == CROPLET_NCHW;
  if (images->rank != 3 && !adapter_expect_shape(images, "images", (int64_t[]){-1, -1, -1, -1}, 4,
                                                 is_planar ? "[batch, channels, height, width], or that of one image"
                                                           : "[batch, height, width, channels], or that of one image",
                                                 error))
    return false;
  const int64_t *image = images->shape + images->rank - 3;
  *input = (croplet_resize_input){.data = images->data,
                                  .count = images->rank == 3 ? 1 : (size_t)images->shape[0],
                                  .dtype = adapter_image_dtype(images),
                                  .size = images->bytes};
  return adapter_narrow(image[is_planar ? 1 : 0], "the images' height", &input->height, error) &&
         adapter_narrow(image[is_planar ? 2 : 1], "the images' width", &input->width, error) &&
         adapter_narrow(image[is_planar ? 0 : 2], "the number of channels", &input->channels, error);
}

bool read_images(python_call *call, PyObject *array, PyObject *attrs_sources, bool layout_is_named,
                 croplet_resize_attrs *attrs, croplet_resize_input *input, bool *is_single) {
  adapter_tensor images;
  adapter_error error;
  *attrs = croplet_resize_defaults();
  if (!read_attrs(attrs_sources, (attrs_target[]){{croplet_resize_table(), attrs}, {0}}) ||
      !read_tensor(call, array, &images))
    return false;
  *is_single = images.rank == 3;
  return (describe_images(&images, attrs, input, &error) &&
          (layout_is_named || expect_plausible_layout(&images, attrs, &error))) ||
         raise_error(&error);
}

// To the library 0 means packed. NumPy's stride along an axis of one element can be anything.
static size_t stride_of(const Py_buffer *view, size_t axis) {
  return view->shape[axis] > 1 ? (size_t)view->strides[axis] : 0;
}

PyObject *make_results(python_call *call, PyObject *out, result_shape results, const croplet_resize_attrs *attrs,
                       croplet_resize_output *output) {
  int64_t shape[5] = {(int64_t)results.count};
  size_t first = results.is_batch, rank = first + results.rank;
  memcpy(shape + first, results.shape, results.rank * sizeof *shape);
  bool is_planar = attrs->layout == CROPLET_NCHW || attrs->fit == CROPLET_FIT_QWEN;
  size_t packed_axes = results.is_tiled ? results.rank : is_planar ? 1 : 2;
  OWNED PyObject *dtype = PyUnicode_FromString(choice_name(croplet_resize_table(), "dtype", attrs->dtype));
  const Py_buffer *view;
  OWNED PyObject *array = dtype ? make_strided_output(call, out, shape, rank, dtype, packed_axes, &view) : NULL;
  if (!array) return NULL;
  output->data = view->buf;
  output->capacity = view_span(view);
  output->image_stride = results.is_batch ? stride_of(view, 0) : 0;
  output->row_stride = results.is_tiled ? 0 : stride_of(view, first + is_planar);
  output->plane_stride = results.is_tiled || !is_planar ? 0 : stride_of(view, first);
  return out == Py_None || expect_apart_from_inputs(call, output->data, output->capacity) ? Py_NewRef(array) : NULL;
}
