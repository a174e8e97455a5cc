// A call's errors, context and buffers.
#include "call.h"

#include <stdlib.h>
#include <string.h>

python_helpers helpers;

PyObject *error_or_none(croplet_status status, const char *message) {
  if (status == CROPLET_OK) Py_RETURN_NONE;
  // A message can quote the caller's text, cut in the middle of a character.
  PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
  return PyObject_CallFunction(helpers.error_for, "iN", (int)status, text);
}

PyObject *raise_status(croplet_status status, const char *message) {
  OWNED PyObject *error = error_or_none(status, message);
  if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  return NULL;
}

PyObject *raise_error(const adapter_error *error) { return raise_status(error->status, error->message); }

bool check(const python_call *call, croplet_status status) {
  return status == CROPLET_OK || raise_status(status, croplet_error_message(call->ctx));
}

bool defer_error(PyObject *errors, Py_ssize_t index) {
  if (!PyErr_ExceptionMatches(helpers.error_type)) return false;
  OWNED PyObject *type = NULL;
  OWNED PyObject *traceback = NULL;
  PyObject *error;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  // Either would lead back, through the caller's frame, to the list that holds the error.
  PyException_SetTraceback(error, Py_None);
  PyException_SetContext(error, NULL);
  return PyList_SetItem(errors, index, error) == 0;
}

bool record_outcome(PyObject *errors, Py_ssize_t index, croplet_status status, const char *message) {
  if (status == CROPLET_OK || PyList_GetItem(errors, index) != Py_None) return true;
  PyObject *error = error_or_none(status, message);
  return error && PyList_SetItem(errors, index, error) == 0;
}

PyObject *list_of_none(Py_ssize_t count) {
  PyObject *list = PyList_New(count);
  for (Py_ssize_t i = 0; list && i < count; i++) PyList_SetItem(list, i, Py_NewRef(Py_None));
  return list;
}

static croplet_status configure_context(const python_call *call) {
  croplet_status status = croplet_context_set_pool(call->ctx, NULL, NULL, call->threads);
  return status == CROPLET_OK ? croplet_context_set_limits(call->ctx, call->limits) : status;
}

bool begin_call(python_call *call, int threads, PyObject *limits, size_t max_views, size_t item_bytes) {
  adapter_error error;
  call->ctx = adapter_thread_context(&error);
  if (!call->ctx) return raise_error(&error);
  call->threads = threads;
  call->limits = croplet_context_limits(NULL);
  if (limits && !read_fields(limits, (attrs_target[]){{croplet_limits_table(), &call->limits}, {0}})) return false;
  call->views = PyMem_Calloc(1, max_views * (sizeof *call->views + sizeof *call->inputs) + item_bytes);
  if (!call->views) return raise_status(CROPLET_OUT_OF_MEMORY, "no memory for the call's arguments");
  call->inputs = (address_range *)(call->views + max_views);
  call->items = call->inputs + max_views;
  return check(call, configure_context(call));
}

void end_call(python_call *call) {
  for (size_t i = 0; i < call->view_count; i++) PyBuffer_Release(&call->views[i]);
  PyMem_Free(call->views);
}

void release_gil(python_call *call) {
  // Reading the arguments can run Python code, which may have made another call on this thread's context.
  configure_context(call);
  call->thread_state = PyEval_SaveThread();
}

void reacquire_gil(python_call *call) { PyEval_RestoreThread(call->thread_state); }

// From the lowest byte of a view to just past its highest.
static address_range range_of(const Py_buffer *view) {
  uintptr_t first = (uintptr_t)view->buf;
  if (!view->strides || !view->len) return (address_range){first, first + (size_t)view->len};
  address_range range = {first, first + (size_t)view->itemsize};
  for (int i = 0; i < view->ndim; i++)
    *(view->strides[i] < 0 ? &range.start : &range.end) += (uintptr_t)view->strides[i] * (view->shape[i] - 1);
  return range;
}

static const Py_buffer *hold_view(python_call *call, PyObject *object, int flags) {
  if (!object || PyObject_GetBuffer(object, &call->views[call->view_count], flags) != 0) return NULL;
  const Py_buffer *view = &call->views[call->view_count++];
  if (!(flags & PyBUF_WRITABLE) && view->len) call->inputs[call->input_count++] = range_of(view);
  return view;
}

const Py_buffer *read_view(python_call *call, PyObject *array) { return hold_view(call, array, PyBUF_STRIDES); }

bool read_bytes(python_call *call, PyObject *object, const void **bytes, size_t *size) {
  OWNED PyObject *buffer =
      PyBytes_CheckExact(object) ? Py_NewRef(object) : PyObject_CallFunctionObjArgs(helpers.as_bytes, object, NULL);
  const Py_buffer *view = hold_view(call, buffer, PyBUF_SIMPLE);
  if (!view) return false;
  *bytes = view->buf;
  *size = (size_t)view->len;
  return true;
}

bool read_tensor(python_call *call, PyObject *array, adapter_tensor *tensor) {
  _Static_assert(PyBUF_MAX_NDIM <= ADAPTER_MAX_RANK, "every buffer's shape fits");
  const Py_buffer *view = hold_view(call, array, PyBUF_C_CONTIGUOUS);
  if (!view) return false;
  tensor->data = view->buf;
  tensor->bytes = (size_t)view->len;
  tensor->element_size = (size_t)view->itemsize;
  tensor->rank = (size_t)view->ndim;
  for (int i = 0; i < view->ndim; i++) tensor->shape[i] = view->shape[i];
  return true;
}

PyObject *shape_as_tuple(const int64_t *shape, size_t rank) {
  OWNED PyObject *extents = PyTuple_New((Py_ssize_t)rank);
  for (size_t i = 0; extents && i < rank; i++) {
    PyObject *extent = PyLong_FromLongLong(shape[i]);
    if (!extent || PyTuple_SetItem(extents, (Py_ssize_t)i, extent) != 0) return NULL;
  }
  return Py_XNewRef(extents);
}

PyObject *make_strided_output(python_call *call, PyObject *out, const int64_t *shape, size_t rank, PyObject *dtype,
                              size_t packed_axes, const Py_buffer **view) {
  OWNED PyObject *array =
      PyObject_CallFunction(helpers.output, "ONOn", out, shape_as_tuple(shape, rank), dtype, (Py_ssize_t)packed_axes);
  *view = hold_view(call, array, PyBUF_STRIDES | PyBUF_WRITABLE);
  return *view ? Py_NewRef(array) : NULL;
}

PyObject *make_output(python_call *call, PyObject *out, const int64_t *shape, size_t rank, PyObject *dtype, void **data,
                      size_t *row_stride) {
  const Py_buffer *view;
  PyObject *array = make_strided_output(call, out, shape, rank, dtype, row_stride ? rank - 1 : rank, &view);
  if (!array) return NULL;
  *data = view->buf;
  if (row_stride) *row_stride = (size_t)view->strides[0];
  return array;
}

size_t view_span(const Py_buffer *view) {
  address_range range = range_of(view);
  return range.end - range.start;
}

static int compare_starts(const void *first, const void *second) {
  const address_range *a = first, *b = second;
  return (a->start > b->start) - (a->start < b->start);
}

// Each end is raised to the greatest so far, so that one search also finds an input that encloses later ones.
static void sort_inputs(python_call *call) {
  address_range *inputs = call->inputs;
  if (call->input_count > 1) qsort(inputs, call->input_count, sizeof *inputs, compare_starts);
  for (size_t i = 1; i < call->input_count; i++)
    if (inputs[i].end < inputs[i - 1].end) inputs[i].end = inputs[i - 1].end;
  call->inputs_are_sorted = true;
}

bool expect_apart_from_inputs(python_call *call, const void *out, size_t bytes) {
  if (!call->inputs_are_sorted) sort_inputs(call);
  uintptr_t start = (uintptr_t)out, end = start + bytes;
  size_t starting_before_end = 0;
  for (size_t at_most = call->input_count; starting_before_end < at_most;) {
    size_t middle = starting_before_end + (at_most - starting_before_end) / 2;
    if (call->inputs[middle].start < end)
      starting_before_end = middle + 1;
    else
      at_most = middle;
  }
  bool overlaps = bytes && starting_before_end && call->inputs[starting_before_end - 1].end > start;
  return !overlaps || raise_status(CROPLET_INVALID_ARGUMENT, "out overlaps an input of the call");
}
