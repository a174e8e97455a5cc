// Info, crops and opened files.
#include "slices.h"

static const char opened_name[] = "croplet_opened_jpeg";

bool read_jpeg_source(python_call *call, PyObject *object, const void **bytes, size_t *size,
                      const croplet_opened_jpeg **opened) {
  if (!PyCapsule_CheckExact(object)) return read_bytes(call, object, bytes, size);
  *opened = PyCapsule_GetPointer(object, opened_name);
  return *opened;
}

static bool read_jpeg_attrs(const python_call *call, PyObject *sources, croplet_jpeg_attrs *attrs) {
  *attrs = croplet_jpeg_defaults();
  return read_attrs(sources, (attrs_target[]){{croplet_jpeg_table(), attrs}, {0}}) &&
         check(call, croplet_check_jpeg_attrs(call->ctx, attrs));
}

bool read_source_info(python_call *call, PyObject *source, const croplet_jpeg_attrs *attrs, croplet_jpeg_item *item,
                      croplet_jpeg_info *info) {
  return read_jpeg_source(call, source, &item->bytes, &item->size, &item->opened) &&
         check(call, item->opened ? croplet_read_opened_jpeg_info(call->ctx, item->opened, attrs, info)
                                  : croplet_read_jpeg_info(call->ctx, item->bytes, item->size, attrs, info));
}

static PyObject *jpeg_info(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *source, *attrs_sources, *limits;
  SCOPED python_call call = {0};
  croplet_jpeg_attrs attrs;
  croplet_jpeg_item item = {0};
  croplet_jpeg_info info;
  if (!PyArg_ParseTuple(args, "OOO", &source, &attrs_sources, &limits) || !begin_call(&call, 1, limits, 1, 0) ||
      !read_jpeg_attrs(&call, attrs_sources, &attrs) || !read_source_info(&call, source, &attrs, &item, &info))
    return NULL;
  const int32_t *across = info.horizontal_sampling, *down = info.vertical_sampling;
  OWNED PyObject *sampling =
      Py_BuildValue("(ii)(ii)(ii)(ii)", across[0], down[0], across[1], down[1], across[2], down[2], across[3], down[3]);
  if (!sampling) return NULL;
  return Py_BuildValue("iiiiiisNNNii", info.height, info.width, info.channels, info.file_height, info.file_width,
                       info.file_components, croplet_color_space_name(info.color_space),
                       PyTuple_GetSlice(sampling, 0, info.file_components), PyBool_FromLong(info.progressive),
                       PyBool_FromLong(info.arithmetic), info.restart_interval, info.orientation);
}

// Returns the array that the item will be decoded into.
static PyObject *prepare_crop(python_call *call, PyObject *request, const croplet_jpeg_attrs *attrs,
                              croplet_jpeg_item *item) {
  PyObject *source, *window, *out;
  croplet_jpeg_info info;
  adapter_error error;
  if (!PyArg_UnpackTuple(request, "request", 3, 3, &source, &window, &out) || !read_window(window, &item->window) ||
      !read_source_info(call, source, attrs, item, &info))
    return NULL;
  if (!adapter_plan_crop(call->ctx, &info, item, &error)) return raise_error(&error);
  croplet_image *image = &item->image;
  PyObject *array = make_output(call, out, (int64_t[]){image->height, image->width, image->channels}, 3, Py_None,
                                &image->pixels, &image->row_stride);
  if (array) image->capacity = (image->height - 1) * image->row_stride + (size_t)image->width * image->channels;
  return array;
}

static void crop_slice(const python_call *call, size_t first, size_t count, const void *attrs) {
  croplet_decode_and_crop_jpeg_batch(call->ctx, (croplet_jpeg_item *)call->items + first, count, attrs);
}

static double guess_crop_seconds(const python_call *call, size_t index, const void *Py_UNUSED(argument)) {
  const croplet_jpeg_item *item = (const croplet_jpeg_item *)call->items + index;
  return guess_decoding_seconds(item->size, (double)item->image.height * item->image.width * item->image.channels);
}

static PyObject *crop_jpegs(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *requests, *attrs_sources, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "O!OiO", &PyTuple_Type, &requests, &attrs_sources, &threads, &limits)) return NULL;
  Py_ssize_t count = PyTuple_Size(requests);
  SCOPED python_call call = {0};
  croplet_jpeg_attrs attrs;
  if (!begin_call(&call, threads, limits, 2 * count, count * sizeof(croplet_jpeg_item)) ||
      !read_jpeg_attrs(&call, attrs_sources, &attrs))
    return NULL;
  OWNED PyObject *images = list_of_none(count);
  OWNED PyObject *exact_rows = list_of_none(count);
  OWNED PyObject *errors = list_of_none(count);
  if (!images || !exact_rows || !errors) return NULL;

  // An item that fails here has no pixels, so the library passes over it.
  croplet_jpeg_item *items = call.items;
  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *image = prepare_crop(&call, PyTuple_GetItem(requests, i), &attrs, &items[i]);
    if (image ? PyList_SetItem(images, i, image) != 0 : !defer_error(errors, i)) return NULL;
  }
  for (Py_ssize_t i = 0; i < count; i++) {
    croplet_image *image = &items[i].image;
    if (!image->pixels || expect_apart_from_inputs(&call, image->pixels, image->capacity)) continue;
    image->pixels = NULL;
    if (!defer_error(errors, i)) return NULL;
  }

  if (!run_in_slices(&call, (sliced_batch){count, crop_slice, guess_crop_seconds, &attrs})) return NULL;

  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *rows = PyLong_FromLong(items[i].image.exact_rows);
    if (!rows || PyList_SetItem(exact_rows, i, rows) != 0) return NULL;
    if (!record_outcome(errors, i, items[i].status, items[i].message)) return NULL;
  }
  return PyTuple_Pack(3, images, exact_rows, errors);
}

static void close_jpeg(PyObject *handle) {
  croplet_close_jpeg(PyCapsule_GetPointer(handle, opened_name));
  Py_XDECREF((PyObject *)PyCapsule_GetContext(handle));
}

static PyObject *open_jpeg(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *contents, *limits;
  int threads;
  SCOPED python_call call = {0};
  const void *bytes;
  size_t size;
  if (!PyArg_ParseTuple(args, "SiO", &contents, &threads, &limits) || !begin_call(&call, threads, limits, 1, 0) ||
      !read_bytes(&call, contents, &bytes, &size))
    return NULL;
  croplet_opened_jpeg *opened;
  release_gil(&call);
  croplet_status status = croplet_open_jpeg(call.ctx, bytes, size, &opened);
  reacquire_gil(&call);
  if (!check(&call, status)) return NULL;
  PyObject *handle = PyCapsule_New(opened, opened_name, close_jpeg);
  if (!handle) {
    croplet_close_jpeg(opened);
    return NULL;
  }
  PyCapsule_SetContext(handle, Py_NewRef(contents));  // the opened file borrows these bytes
  return Py_BuildValue("Nn", handle, (Py_ssize_t)croplet_opened_jpeg_memory(opened));
}

PyMethodDef jpeg_methods[] = {
    {"jpeg_info", jpeg_info, METH_VARARGS, NULL},
    {"crop_jpegs", crop_jpegs, METH_VARARGS, NULL},
    {"open_jpeg", open_jpeg, METH_VARARGS, NULL},
    {0},
};
