// Resizing, and the window helpers.
#include "slices.h"

#include <croplet/resize.h>

// Returns the array for `count` images of the given size, and describes it in *output.
static PyObject *prepare_output(python_call *call, PyObject *out, size_t count, PyObject *size_object, int32_t channels,
                                const croplet_resize_attrs *attrs, croplet_resize_output *output) {
  int64_t size[2], shape[4];
  adapter_error error;
  if (read_integers(size_object, "size", 2, 2, size) < 0) return NULL;
  if (!adapter_plan_resize(call->ctx, count, size, channels, attrs, output, shape, &error)) return raise_error(&error);
  OWNED PyObject *dtype = PyUnicode_FromString(choice_name(croplet_resize_table(), "dtype", attrs->dtype));
  return dtype ? make_output(call, out, shape, 4, dtype, &output->data, NULL) : NULL;
}

// The window is read last, so that an item that fails here keeps an empty one and the library zeroes its image.
static bool prepare_item(python_call *call, PyObject *request, croplet_resize_item *item) {
  PyObject *contents, *window, *flip;
  return PyArg_UnpackTuple(request, "request", 3, 3, &contents, &window, &flip) &&
         read_jpeg_source(call, contents, &item->bytes, &item->size, &item->opened) &&
         read_flag(flip, "each flip", &item->flip) && read_window(window, &item->window);
}

typedef struct {
  const croplet_jpeg_attrs *jpeg_attrs;
  const croplet_resize_attrs *attrs;
  croplet_resize_output output;
  size_t image_bytes;
} resize_batch;

static void resize_slice(const python_call *call, size_t first, size_t count, const void *argument) {
  const resize_batch *batch = argument;
  croplet_resize_output output = batch->output;
  output.data = (char *)output.data + first * batch->image_bytes;
  output.capacity = count * batch->image_bytes;
  croplet_resize_item *items = (croplet_resize_item *)call->items + first;
  croplet_decode_crop_resize(call->ctx, items, count, batch->jpeg_attrs, batch->attrs, output);
}

// The file's headers have not been read, so the pixels to decode are left out.
static double guess_resize_seconds(const python_call *call, size_t index, const void *argument) {
  const resize_batch *batch = argument;
  return guess_decoding_seconds(((const croplet_resize_item *)call->items)[index].size, (double)batch->image_bytes);
}

static PyObject *decode_crop_resize(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *requests, *size, *out, *attrs_sources, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "O!OOOiO", &PyTuple_Type, &requests, &size, &out, &attrs_sources, &threads, &limits))
    return NULL;
  Py_ssize_t count = PyTuple_Size(requests);
  SCOPED python_call call = {0};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  croplet_jpeg_attrs jpeg_attrs = croplet_jpeg_defaults();
  attrs_target targets[] = {{croplet_resize_table(), &attrs}, {croplet_jpeg_table(), &jpeg_attrs}, {0}};
  if (!begin_call(&call, threads, limits, count + 1, count * sizeof(croplet_resize_item)) ||
      !read_attrs(attrs_sources, targets) || !check(&call, croplet_check_jpeg_attrs(call.ctx, &jpeg_attrs)))
    return NULL;
  croplet_resize_output output;
  OWNED PyObject *images =
      prepare_output(&call, out, count, size, adapter_resized_channels(&jpeg_attrs), &attrs, &output);
  OWNED PyObject *errors = images ? list_of_none(count) : NULL;
  OWNED PyObject *rows = errors ? list_of_none(count) : NULL;
  if (!rows) return NULL;

  croplet_resize_item *items = call.items;
  for (Py_ssize_t i = 0; i < count; i++)
    if (!prepare_item(&call, PyTuple_GetItem(requests, i), &items[i]) && !defer_error(errors, i)) return NULL;
  if (out != Py_None && !expect_apart_from_inputs(&call, output.data, output.capacity)) return NULL;

  resize_batch batch = {&jpeg_attrs, &attrs, output, .image_bytes = count ? output.capacity / count : 0};
  if (!run_in_slices(&call, (sliced_batch){count, resize_slice, guess_resize_seconds, &batch})) return NULL;

  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *pair = Py_BuildValue("ii", items[i].exact_rows, items[i].window_height);
    if (!pair || PyList_SetItem(rows, i, pair) != 0) return NULL;
    if (!record_outcome(errors, i, items[i].status, items[i].message)) return NULL;
  }
  return PyTuple_Pack(3, images, errors, rows);
}

static PyObject *resize(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *array, *size, *out, *attrs_sources, *limits;
  int threads;
  SCOPED python_call call = {0};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  adapter_tensor images;
  adapter_error error;
  if (!PyArg_ParseTuple(args, "OOOOiO", &array, &size, &out, &attrs_sources, &threads, &limits) ||
      !begin_call(&call, threads, limits, 2, 0) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_resize_table(), &attrs}, {0}}) ||
      !read_tensor(&call, array, &images))
    return NULL;
  croplet_resize_input input = {.data = images.data, .size = images.bytes, .dtype = adapter_image_dtype(&images)};
  if (!adapter_expect_images(&images, "images", &error) ||
      !adapter_narrow(images.shape[1], "the images' height", &input.height, &error) ||
      !adapter_narrow(images.shape[2], "the images' width", &input.width, &error) ||
      !adapter_narrow(images.shape[3], "the number of channels", &input.channels, &error))
    return raise_error(&error);
  input.count = (size_t)images.shape[0];
  croplet_resize_output output;
  OWNED PyObject *resized = prepare_output(&call, out, input.count, size, input.channels, &attrs, &output);
  if (!resized) return NULL;

  release_gil(&call);
  croplet_status status = croplet_resize(call.ctx, input, &attrs, output);
  reacquire_gil(&call);
  return check(&call, status) ? Py_NewRef(resized) : NULL;
}

static PyObject *window_result(const python_call *call, croplet_status status, const croplet_window *window) {
  return check(call, status) ? Py_BuildValue("iiii", window->y, window->x, window->height, window->width) : NULL;
}

static PyObject *center_window(PyObject *Py_UNUSED(module), PyObject *args) {
  int height, width;
  double fraction;
  SCOPED python_call call = {0};
  if (!PyArg_ParseTuple(args, "iid", &height, &width, &fraction) || !begin_call(&call, 1, NULL, 0, 0)) return NULL;
  croplet_window window;
  return window_result(&call, croplet_center_window(call.ctx, height, width, fraction, &window), &window);
}

static PyObject *random_window(PyObject *Py_UNUSED(module), PyObject *args) {
  int height, width;
  PyObject *seed_object, *index_object, *attrs_sources;
  uint64_t seed, index;
  SCOPED python_call call = {0};
  croplet_random_window_attrs attrs = croplet_random_window_defaults();
  if (!PyArg_ParseTuple(args, "iiOOO", &height, &width, &seed_object, &index_object, &attrs_sources) ||
      !read_uint64(seed_object, "seed", &seed) || !read_uint64(index_object, "index", &index) ||
      !begin_call(&call, 1, NULL, 0, 0) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_random_window_table(), &attrs}, {0}}))
    return NULL;
  croplet_window window;
  return window_result(&call, croplet_random_window(call.ctx, height, width, seed, index, &attrs, &window), &window);
}

static PyObject *random_flip(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *seed_object, *index_object;
  uint64_t seed, index;
  if (!PyArg_ParseTuple(args, "OO", &seed_object, &index_object) || !read_uint64(seed_object, "seed", &seed) ||
      !read_uint64(index_object, "index", &index))
    return NULL;
  return PyBool_FromLong(croplet_random_flip(seed, index));
}

PyMethodDef resize_methods[] = {
    {"decode_crop_resize", decode_crop_resize, METH_VARARGS, NULL},
    {"resize", resize, METH_VARARGS, NULL},
    {"center_window", center_window, METH_VARARGS, NULL},
    {"random_window", random_window, METH_VARARGS, NULL},
    {"random_flip", random_flip, METH_VARARGS, NULL},
    {0},
};
