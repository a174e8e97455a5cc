// Glimpses of arrays and of JPEG files.
#include "slices.h"

// Gives `tensor` the shape of an array of any strides, and the bytes that its elements span.
static const Py_buffer *read_images(python_call *call, PyObject *array, adapter_tensor *tensor) {
  const Py_buffer *view = read_view(call, array);
  if (!view) return NULL;
  tensor->data = view->buf;
  tensor->bytes = view_span(view);
  tensor->element_size = (size_t)view->itemsize;
  tensor->rank = (size_t)view->ndim;
  for (int i = 0; i < view->ndim; i++) tensor->shape[i] = view->shape[i];
  return view;
}

// What an item needs beside its croplet_glimpse_item.
typedef struct {
  int64_t height;  // of its glimpses
  int64_t strides[4];
} item_notes;

// Returns the array that the item's glimpses will be written to.
static PyObject *prepare_glimpse(python_call *call, PyObject *request, const croplet_glimpse_attrs *attrs,
                                 croplet_glimpse_item *item, item_notes *notes) {
  PyObject *input_array, *size_object, *offsets_array, *out, *dtype, *dtype_number;
  if (!PyArg_UnpackTuple(request, "request", 6, 6, &input_array, &size_object, &offsets_array, &out, &dtype,
                         &dtype_number))
    return NULL;
  adapter_tensor input, offsets;
  int64_t size[2];
  int32_t type;
  const Py_buffer *view = read_images(call, input_array, &input);
  if (!view || !read_int32(dtype_number, "dtype", &type) || read_integers(size_object, "size", 2, 2, size) < 0 ||
      !read_tensor(call, offsets_array, &offsets))
    return NULL;
  croplet_glimpse_shape shape;
  adapter_error error;
  if (!adapter_plan_glimpse(call->ctx, &input, type, size[0], size[1], &offsets, attrs, item, &shape, &error))
    return raise_error(&error);
  notes->height = size[0];
  for (int i = 0; i < 4; i++) notes->strides[i] = view->strides[i];
  item->input.strides = notes->strides;
  return make_output(call, out, shape.extents, shape.rank, dtype, &item->output.pixels, NULL);
}

typedef struct {
  croplet_status (*extract)(croplet_context *, croplet_glimpse_item *, size_t, const croplet_glimpse_attrs *);
  const croplet_glimpse_attrs *attrs;
  size_t count;
  const item_notes *notes;
} glimpse_batch;

// Seeded noise depends on an item's place and on the batch's length. So the library is always given the whole batch,
// in which the items outside the slice ask for no rows. One that failed keeps its height, and so fails again.
static void extract_slice(const python_call *call, size_t first, size_t count, const void *argument) {
  const glimpse_batch *batch = argument;
  croplet_glimpse_item *items = call->items;
  if (first == 0)
    for (size_t i = count; i < batch->count; i++) items[i].request.height = 0;
  for (size_t i = first; i < first + count; i++) items[i].request.height = batch->notes[i].height;
  batch->extract(call->ctx, items, batch->count, batch->attrs);
  for (size_t i = first; i < first + count; i++)
    if (items[i].status == CROPLET_OK) items[i].request.height = 0;
}

// Noise needs a pass over the input, and a retina's last field is four times as large for each scale.
static double guess_glimpse_seconds(const python_call *call, size_t index, const void *argument) {
  const glimpse_batch *batch = argument;
  const croplet_glimpse_item *item = (const croplet_glimpse_item *)call->items + index;
  size_t bytes_read = batch->attrs->noise == CROPLET_NOISE_ZERO ? 0 : item->input.size;
  int32_t scales = batch->attrs->scales;
  double field_ratio = item->output.capacity && scales ? (double)(1 << 2 * (scales - 1)) / scales : 1;
  return 1e-7 + 0.1e-9 * ((double)bytes_read + field_ratio * (double)item->output.capacity);
}

static PyObject *extract_glimpses(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *requests, *attrs_sources, *limits;
  int v2, threads;
  if (!PyArg_ParseTuple(args, "pO!OiO", &v2, &PyTuple_Type, &requests, &attrs_sources, &threads, &limits)) return NULL;
  Py_ssize_t count = PyTuple_Size(requests);
  SCOPED python_call call = {0};
  croplet_glimpse_attrs attrs = croplet_glimpse_defaults();
  if (!begin_call(&call, threads, limits, 3 * count, count * (sizeof(croplet_glimpse_item) + sizeof(item_notes))) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_glimpse_table(), &attrs}, {0}}))
    return NULL;
  OWNED PyObject *glimpses = list_of_none(count);
  OWNED PyObject *errors = list_of_none(count);
  if (!glimpses || !errors) return NULL;

  // An item that fails here has no output, so the library passes over it.
  croplet_glimpse_item *items = call.items;
  item_notes *notes = (item_notes *)(items + count);
  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *output = prepare_glimpse(&call, PyTuple_GetItem(requests, i), &attrs, &items[i], &notes[i]);
    if (output ? PyList_SetItem(glimpses, i, output) != 0 : !defer_error(errors, i)) return NULL;
  }
  for (Py_ssize_t i = 0; i < count; i++) {
    croplet_glimpse_output *output = &items[i].output;
    if (!output->pixels || expect_apart_from_inputs(&call, output->pixels, output->capacity)) continue;
    output->pixels = NULL;
    if (!defer_error(errors, i)) return NULL;
  }

  glimpse_batch batch = {v2 ? croplet_extract_glimpse_v2_batch : croplet_extract_glimpse_batch, &attrs, count, notes};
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
  croplet_glimpse_shape shape;
  adapter_error error;
  if (!adapter_make_glimpse_request(size[0], size[1], &offsets, &request, &error)) return raise_error(&error);
  if (!check(&call, croplet_glimpse_from_jpeg_output_shape(call.ctx, &jpeg, &request, &attrs, &shape))) return NULL;
  output.capacity = shape.bytes;
  OWNED PyObject *glimpses = make_output(&call, out, shape.extents, shape.rank, Py_None, &output.pixels, NULL);
  if (!glimpses || !expect_apart_from_inputs(&call, output.pixels, output.capacity)) return NULL;
  if (rows_out != Py_None) {
    OWNED PyObject *dtype = PyUnicode_FromString("int32");
    OWNED PyObject *rows =
        dtype ? make_output(&call, rows_out, offsets.shape, offsets.rank - 1, dtype, (void **)&jpeg.exact_rows, NULL)
              : NULL;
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
