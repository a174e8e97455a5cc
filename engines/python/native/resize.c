// Resizing, and the window helpers.
#include "geometry.h"
#include "slices.h"

// Returns the array for `count` images of the size that *output has, and describes it there.
static PyObject *prepare_output(python_call *call, PyObject *out, bool is_batch, size_t count, int32_t channels,
                                const croplet_resize_attrs *attrs, croplet_resize_output *output) {
  int64_t shape[4];
  if (!check(call, croplet_plan_resize(call->ctx, count, channels, attrs, output, shape))) return NULL;
  return make_results(call, out, (result_shape){shape + 1, 3, false, is_batch, count}, attrs, output);
}

// Whether the result's shape depends on the image's.
static bool has_variable_shape(const croplet_resize_attrs *attrs, PyObject *size) {
  return size == Py_None || !croplet_fit_gives_size(attrs);
}

// The window is read last, so that an item that fails here keeps an empty one and the library zeroes its image.
static bool prepare_item(python_call *call, PyObject *request, croplet_resize_item *item) {
  PyObject *contents, *window, *flip;
  return PyArg_UnpackTuple(request, "request", 3, 3, &contents, &window, &flip) &&
         read_jpeg_source(call, contents, &item->bytes, &item->size, &item->opened) &&
         read_flag(flip, "each flip", &item->flip) && read_window(window, &item->window);
}

typedef struct {
  decoding_attrs attrs;
  croplet_resize_output output;
} resize_batch;

static void resize_slice(const python_call *call, size_t first, size_t count, const void *argument) {
  const resize_batch *batch = argument;
  croplet_resize_output output = batch->output;
  output.data = (char *)output.data + first * output.image_stride;
  output.capacity -= first * output.image_stride;
  croplet_resize_item *items = (croplet_resize_item *)call->items + first;
  croplet_decode_crop_resize(call->ctx, items, count, &batch->attrs.jpeg, &batch->attrs.resize, output);
}

// The file's headers have not been read, so the pixels to decode are left out.
static double guess_resize_seconds(const python_call *call, size_t index, const void *argument) {
  const resize_batch *batch = argument;
  double image_bytes = (double)batch->output.height * batch->output.width *
                       adapter_resized_channels(&batch->attrs.jpeg) *
                       (double)croplet_dtype_size(batch->attrs.resize.dtype);
  return guess_decoding_seconds(((const croplet_resize_item *)call->items)[index].size, image_bytes);
}

static PyObject *decode_crop_resize(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *requests, *size, *out, *attrs_sources, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "O!OOOiO", &PyTuple_Type, &requests, &size, &out, &attrs_sources, &threads, &limits))
    return NULL;
  Py_ssize_t count = PyTuple_Size(requests);
  SCOPED python_call call = {0};
  resize_batch batch;
  if (!begin_call(&call, threads, limits, count + 1, count * sizeof(croplet_resize_item)) ||
      !read_decoding_attrs(&call, attrs_sources, &batch.attrs) ||
      !read_size(size, &batch.output.height, &batch.output.width))
    return NULL;
  if (has_variable_shape(&batch.attrs.resize, size))
    return raise_status(CROPLET_INVALID_ARGUMENT,
                        "with this size and fit each file's result has a shape of its own, so "
                        "they cannot share an array: call decode_and_fit");
  OWNED PyObject *errors = list_of_none(count);
  OWNED PyObject *rows = list_of_none(count);
  if (!errors || !rows) return NULL;

  croplet_resize_item *items = call.items;
  for (Py_ssize_t i = 0; i < count; i++)
    if (!prepare_item(&call, PyTuple_GetItem(requests, i), &items[i]) && !defer_error(errors, i)) return NULL;
  OWNED PyObject *images = prepare_output(&call, out, true, count, adapter_resized_channels(&batch.attrs.jpeg),
                                          &batch.attrs.resize, &batch.output);
  if (!images || !run_in_slices(&call, (sliced_batch){count, resize_slice, guess_resize_seconds, &batch})) return NULL;

  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *pair = Py_BuildValue("ii", items[i].exact_rows, items[i].window_height);
    if (!pair || PyList_SetItem(rows, i, pair) != 0) return NULL;
    if (!record_outcome(errors, i, items[i].status, items[i].message)) return NULL;
  }
  return PyTuple_Pack(3, images, errors, rows);
}

// The images are all of one size, so one geometry serves them all. `flips` has an entry for each, or is NULL.
static croplet_status place_each(croplet_context *ctx, croplet_resize_input images, const int32_t *flips,
                                 croplet_geometry *geometry, const croplet_resize_attrs *attrs,
                                 const croplet_resize_output *output) {
  croplet_status status = CROPLET_OK;
  for (size_t i = 0; status == CROPLET_OK && i < images.count; i++) {
    croplet_resize_input image = images;
    image.count = 1;
    image.size = images.size / images.count;
    image.data = (const char *)images.data + i * image.size;
    aim_geometry(geometry, output, i);
    for (size_t t = 0; t < geometry->target_count; t++) geometry->targets[t].placement.flip = flips && flips[i];
    status = croplet_place(ctx, image, geometry->targets, geometry->target_count, attrs);
  }
  return status;
}

// Reads a tuple of flips into the call's items.
static bool read_flips(python_call *call, PyObject *flips, size_t count) {
  for (size_t i = 0; i < count; i++) {
    PyObject *flip = PyTuple_GetItem(flips, (Py_ssize_t)i);
    if (!flip || !read_flag(flip, "each flip", (int32_t *)call->items + i)) return false;
  }
  return true;
}

static PyObject *resize(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *array, *size, *flips, *grids, *out, *attrs_sources, *limits;
  int layout_is_named, threads;
  if (!PyArg_ParseTuple(args, "OpOOOOOiO", &array, &layout_is_named, &size, &flips, &grids, &out, &attrs_sources,
                        &threads, &limits))
    return NULL;
  bool has_flips = PyTuple_Check(flips), is_single;
  SCOPED python_call call = {0};
  croplet_resize_attrs attrs;
  croplet_resize_input input;
  croplet_grid room[MAX_GRIDS];
  croplet_fit_request request;
  if (!begin_call(&call, threads, limits, 2, has_flips ? PyTuple_Size(flips) * sizeof(int32_t) : 0) ||
      !read_images(&call, array, attrs_sources, layout_is_named, &attrs, &input, &is_single) ||
      !read_fit_request(size, grids, room, &request) || (has_flips && !read_flips(&call, flips, input.count)))
    return NULL;

  bool needs_placements = has_flips || request.grids || has_variable_shape(&attrs, size);
  croplet_resize_output output = {.height = request.height, .width = request.width};
  croplet_geometry geometry;
  OWNED PyObject *resized = NULL;
  if (needs_placements) {
    request.image_height = input.height;
    request.image_width = input.width;
    request.channels = input.channels;
    if (!check(&call, croplet_fit_image(call.ctx, request, &attrs, &geometry))) return NULL;
    result_shape results = shape_of_geometry(&geometry);
    results.is_batch = !is_single;
    results.count = input.count;
    resized = make_results(&call, out, results, &attrs, &output);
  } else {
    resized = prepare_output(&call, out, !is_single, input.count, input.channels, &attrs, &output);
  }
  if (!resized) return NULL;

  release_gil(&call);
  croplet_status status = needs_placements
                              ? place_each(call.ctx, input, has_flips ? call.items : NULL, &geometry, &attrs, &output)
                              : croplet_resize(call.ctx, input, &attrs, output);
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
