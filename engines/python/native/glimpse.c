// Glimpses of arrays and of JPEG files.
#include "slices.h"

// Returns the array that the item's glimpses will be written to.
static PyObject *prepare_glimpse(python_call *call, PyObject *request, croplet_glimpse_item *item) {
  PyObject *input_array, *size_object, *offsets_array, *out, *dtype;
  adapter_tensor input, offsets;
  int64_t size[2], shape[4];
  adapter_error error;
  if (!PyArg_UnpackTuple(request, "request", 5, 5, &input_array, &size_object, &offsets_array, &out, &dtype) ||
      !read_tensor(call, input_array, &input) || read_integers(size_object, "size", 2, 2, size) < 0 ||
      !read_tensor(call, offsets_array, &offsets))
    return NULL;
  if (!adapter_plan_glimpse(call->ctx, &input, size[0], size[1], &offsets, item, shape, &error))
    return raise_error(&error);
  return make_output(call, out, shape, 4, dtype, &item->output.pixels, NULL);
}

typedef struct {
  croplet_status (*extract)(croplet_context *, croplet_glimpse_item *, size_t, const croplet_glimpse_attrs *);
  const croplet_glimpse_attrs *attrs;
  size_t count;
  int64_t *heights;  // of each item's glimpses
} glimpse_batch;

// Seeded noise depends on an item's place and on the batch's length. So the library is always given the whole batch,
// in which the items outside the slice ask for no rows. One that failed keeps its height, and so fails again.
static void extract_slice(const python_call *call, size_t first, size_t count, const void *argument) {
  const glimpse_batch *batch = argument;
  croplet_glimpse_item *items = call->items;
  if (first == 0)
    for (size_t i = count; i < batch->count; i++) items[i].request.height = 0;
  for (size_t i = first; i < first + count; i++) items[i].request.height = batch->heights[i];
  batch->extract(call->ctx, items, batch->count, batch->attrs);
  for (size_t i = first; i < first + count; i++)
    if (items[i].status == CROPLET_OK) items[i].request.height = 0;
}

// Noise needs a pass over the input.
static double guess_glimpse_seconds(const python_call *call, size_t index, const void *argument) {
  const glimpse_batch *batch = argument;
  const croplet_glimpse_item *item = (const croplet_glimpse_item *)call->items + index;
  size_t bytes_read = batch->attrs->noise == CROPLET_NOISE_ZERO ? 0 : item->input.size;
  return 1e-7 + 0.1e-9 * ((double)bytes_read + (double)item->output.capacity);
}

static PyObject *extract_glimpses(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *requests, *attrs_sources, *limits;
  int v2, threads;
  if (!PyArg_ParseTuple(args, "pO!OiO", &v2, &PyTuple_Type, &requests, &attrs_sources, &threads, &limits)) return NULL;
  Py_ssize_t count = PyTuple_Size(requests);
  SCOPED python_call call = {0};
  croplet_glimpse_attrs attrs = croplet_glimpse_defaults();
  if (!begin_call(&call, threads, limits, 3 * count, count * (sizeof(croplet_glimpse_item) + sizeof(int64_t))) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_glimpse_table(), &attrs}, {0}}))
    return NULL;
  OWNED PyObject *glimpses = list_of_none(count);
  OWNED PyObject *errors = list_of_none(count);
  if (!glimpses || !errors) return NULL;

  // An item that fails here has no output, so the library passes over it.
  croplet_glimpse_item *items = call.items;
  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *output = prepare_glimpse(&call, PyTuple_GetItem(requests, i), &items[i]);
    if (output ? PyList_SetItem(glimpses, i, output) != 0 : !defer_error(errors, i)) return NULL;
  }
  for (Py_ssize_t i = 0; i < count; i++) {
    croplet_glimpse_output *output = &items[i].output;
    if (!output->pixels || expect_apart_from_inputs(&call, output->pixels, output->capacity)) continue;
    output->pixels = NULL;
    if (!defer_error(errors, i)) return NULL;
  }

  glimpse_batch batch = {v2 ? croplet_extract_glimpse_v2_batch : croplet_extract_glimpse_batch, &attrs, count,
                         (int64_t *)(items + count)};
  for (Py_ssize_t i = 0; i < count; i++) batch.heights[i] = items[i].request.height;
  if (!run_in_slices(&call, (sliced_batch){count, extract_slice, guess_glimpse_seconds, &batch})) return NULL;

  for (Py_ssize_t i = 0; i < count; i++)
    if (!record_outcome(errors, i, items[i].status, items[i].message)) return NULL;
  return PyTuple_Pack(2, glimpses, errors);
}

static PyObject *extract_glimpses_from_jpeg(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *source, *size_object, *offsets_array, *out, *rows_out, *attrs_sources, *limits;
  int v2, threads;
  SCOPED python_call call = {0};
  croplet_glimpse_attrs attrs = croplet_glimpse_defaults();
  croplet_jpeg_attrs jpeg_attrs = croplet_jpeg_defaults();
  attrs_target targets[] = {{croplet_glimpse_table(), &attrs}, {croplet_jpeg_table(), &jpeg_attrs}, {0}};
  croplet_glimpse_jpeg jpeg = {.attrs = &jpeg_attrs};
  adapter_tensor offsets;
  int64_t size[2];
  if (!PyArg_ParseTuple(args, "pOOOOOOiO", &v2, &source, &size_object, &offsets_array, &out, &rows_out, &attrs_sources,
                        &threads, &limits) ||
      !begin_call(&call, threads, limits, 4, 0) || !read_attrs(attrs_sources, targets) ||
      !read_jpeg_source(&call, source, &jpeg.bytes, &jpeg.size, &jpeg.opened) ||
      read_integers(size_object, "size", 2, 2, size) < 0 || !read_tensor(&call, offsets_array, &offsets))
    return NULL;

  croplet_glimpse_request request;
  croplet_glimpse_output output = {0};
  int32_t channels;
  adapter_error error;
  if (!adapter_make_glimpse_request(size[0], size[1], &offsets, &request, &error)) return raise_error(&error);
  if (!check(&call, croplet_glimpse_from_jpeg_output_size(call.ctx, &jpeg, &request, &channels, &output.capacity)))
    return NULL;
  int64_t shape[] = {(int64_t)request.count, size[0], size[1], channels};
  OWNED PyObject *glimpses = make_output(&call, out, shape, 4, Py_None, &output.pixels, NULL);
  if (!glimpses || !expect_apart_from_inputs(&call, output.pixels, output.capacity)) return NULL;
  if (rows_out != Py_None) {
    OWNED PyObject *dtype = PyUnicode_FromString("int32");
    OWNED PyObject *rows =
        dtype ? make_output(&call, rows_out, shape, 1, dtype, (void **)&jpeg.exact_rows, NULL) : NULL;
    if (!rows || !expect_apart_from_inputs(&call, jpeg.exact_rows, request.count * sizeof(int32_t))) return NULL;
  }

  release_gil(&call);
  croplet_status status = (v2 ? croplet_extract_glimpse_v2_from_jpeg : croplet_extract_glimpse_from_jpeg)(
      call.ctx, &jpeg, &request, &attrs, &output);
  reacquire_gil(&call);
  return check(&call, status) ? Py_NewRef(glimpses) : NULL;
}

PyMethodDef glimpse_methods[] = {
    {"extract_glimpses", extract_glimpses, METH_VARARGS, NULL},
    {"extract_glimpses_from_jpeg", extract_glimpses_from_jpeg, METH_VARARGS, NULL},
    {0},
};
