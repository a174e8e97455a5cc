// What every function of croplet._native needs: its arguments as C values, and a way to run without the GIL.
// Functions here that fail return false or NULL with a Python exception set.
#ifndef CROPLET_PYTHON_CALL_H
#define CROPLET_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "common/adapter.h"

// Each file's functions. They are documented in _native.pyi.
extern PyMethodDef jpeg_methods[], glimpse_methods[], resize_methods[], placement_methods[], jitter_methods[],
    layer_methods[], function_methods[], caffe_methods[];

// Conversions that need NumPy are written in Python, which keeps its C interface out of the build.
typedef struct {
  PyObject *error_type, *error_for, *as_bytes, *as_list, *as_choice, *output, *main_thread;
} python_helpers;

extern python_helpers helpers;

static inline void drop_reference(PyObject **object) { Py_XDECREF(*object); }

// For a new reference, or NULL, that ends with its scope.
#define OWNED __attribute__((cleanup(drop_reference)))

// Both return NULL.
PyObject *raise_status(croplet_status status, const char *message);
PyObject *raise_error(const adapter_error *error);

// None for CROPLET_OK, and otherwise the exception, not raised.
PyObject *error_or_none(croplet_status status, const char *message);

// Moves a pending croplet.Error into errors[index], so that a batch can go on. Fails on any other exception.
bool defer_error(PyObject *errors, Py_ssize_t index);

// Puts an item's outcome in errors[index], unless an error was deferred to there.
bool record_outcome(PyObject *errors, Py_ssize_t index, croplet_status status, const char *message);

PyObject *list_of_none(Py_ssize_t count);

typedef struct {
  uintptr_t start, end;
} address_range;

typedef struct {
  croplet_context *ctx;
  int threads;
  croplet_limits limits;
  Py_buffer *views;  // held until the call ends, so that no other thread can free or resize what they show
  size_t view_count;
  address_range *inputs;  // of the views that the call only reads
  size_t input_count;
  bool inputs_are_sorted;
  void *items;  // zeroed
  PyThreadState *thread_state;
} python_call;

void end_call(python_call *call);

// For a zeroed python_call that ends with its scope.
#define SCOPED __attribute__((cleanup(end_call)))

// `limits` is a Limits, None or NULL. Leaves room for `max_views` buffers and `item_bytes` of items.
bool begin_call(python_call *call, int threads, PyObject *limits, size_t max_views, size_t item_bytes);

// Raises the failure of a call on call->ctx.
bool check(const python_call *call, croplet_status status);

void release_gil(python_call *call);
void reacquire_gil(python_call *call);

bool read_bytes(python_call *call, PyObject *object, const void **bytes, size_t *size);

// An input with any strides. The view lasts until the call ends.
const Py_buffer *read_view(python_call *call, PyObject *array);

// `array` is C-contiguous.
bool read_tensor(python_call *call, PyObject *array, adapter_tensor *tensor);

PyObject *shape_as_tuple(const int64_t *shape, size_t rank);

// Returns the array to write to: a view of `out` or, if that is None, a new one. A `dtype` of None means uint8. It must
// be packed unless the caller takes a row stride by passing `row_stride`.
PyObject *make_output(python_call *call, PyObject *out, const int64_t *shape, size_t rank, PyObject *dtype, void **data,
                      size_t *row_stride);

// The same where only the last `packed_axes` axes must be packed. The others may have gaps, but must be in order.
PyObject *make_strided_output(python_call *call, PyObject *out, const int64_t *shape, size_t rank, PyObject *dtype,
                              size_t packed_axes, const Py_buffer **view);

// The bytes from a view's first element to the end of its last.
size_t view_span(const Py_buffer *view);

// Refuses an `out` that shares memory with any of the call's inputs. The library compares an item's output only with
// that item's own input. Call it once every input has been read.
bool expect_apart_from_inputs(python_call *call, const void *out, size_t bytes);

// Lists and tuples stay as they are. Arrays and tensors become lists or, with rank 0, numbers.
PyObject *as_list(PyObject *object);

// Reads a sequence, array or tensor of from `least` to `most` integers, and returns their number or -1.
Py_ssize_t read_integers(PyObject *object, const char *name, Py_ssize_t least, Py_ssize_t most, int64_t *values);

bool read_int32(PyObject *object, const char *name, int32_t *value);
bool read_uint64(PyObject *object, const char *name, uint64_t *value);
bool read_flag(PyObject *object, const char *name, int32_t *value);

// None is the whole image.
bool read_named_window(PyObject *object, const char *name, croplet_window *window);

static inline bool read_window(PyObject *object, croplet_window *window) {
  return read_named_window(object, "crop_window", window);
}

// `value` is one that the library has accepted.
static inline const char *choice_name(const croplet_attr_table *table, const char *attribute, int32_t value) {
  return croplet_find_attr(table, attribute)->choices[value];
}

// A struct to fill in. Lists of these end with a NULL `table`.
typedef struct {
  const croplet_attr_table *table;
  void *attrs;
} attrs_target;

// Sets the fields that a dict or an attrs object names. None, as the source or as a value, sets nothing. A name that no
// target has is refused whatever its value, unless it is an attrs object's own and starts with an underscore.
bool read_fields(PyObject *source, const attrs_target *targets);

// The same for each of a tuple of sources, in order.
bool read_attrs(PyObject *sources, const attrs_target *targets);

// A JPEG file is either a handle from open_jpeg, which sets *opened, or its bytes.
bool read_jpeg_source(python_call *call, PyObject *object, const void **bytes, size_t *size,
                      const croplet_opened_jpeg **opened);

// Sets the source of a zeroed item in that way, and reads its headers.
bool read_source_info(python_call *call, PyObject *source, const croplet_jpeg_attrs *attrs, croplet_jpeg_item *item,
                      croplet_jpeg_info *info);

#endif
