// TensorFlow functions. Each has a registry to itself, so that it is freed with its Python object.
#include "call.h"

#include <croplet/function.h>
#include <string.h>

static const char registry_name[] = "croplet_registry", result_name[] = "croplet_tf_tensor";

static void destroy_registry(PyObject *handle) {
  croplet_registry_destroy(PyCapsule_GetPointer(handle, registry_name));
}

static PyObject *list_parameters(const croplet_function_parameter *parameters, size_t count) {
  OWNED PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t i = 0; list && i < count; i++) {
    PyObject *pair = Py_BuildValue("ss", parameters[i].name, croplet_tf_type_name(parameters[i].type));
    if (!pair || PyList_SetItem(list, (Py_ssize_t)i, pair) != 0) return NULL;
  }
  return Py_XNewRef(list);
}

static PyObject *register_function(PyObject *Py_UNUSED(module), PyObject *serialized) {
  SCOPED python_call call = {0};
  const void *bytes;
  size_t size;
  if (!begin_call(&call, 1, NULL, 1, 0) || !read_bytes(&call, serialized, &bytes, &size)) return NULL;
  croplet_registry *registry = croplet_registry_create();
  if (!registry) return raise_status(CROPLET_OUT_OF_MEMORY, "no memory for a registry");
  OWNED PyObject *handle = PyCapsule_New(registry, registry_name, destroy_registry);
  if (!handle) {
    croplet_registry_destroy(registry);
    return NULL;
  }
  const croplet_function_signature *signature;
  adapter_error error;
  release_gil(&call);
  error.status = croplet_register_function(registry, bytes, size, &signature, error.message);
  reacquire_gil(&call);
  if (error.status != CROPLET_OK) return raise_error(&error);
  PyCapsule_SetContext(handle, (void *)signature);
  return Py_BuildValue("OKsNN", handle, (unsigned long long)signature->context_id, signature->name,
                       list_parameters(signature->arguments, signature->argument_count),
                       list_parameters(signature->results, signature->result_count));
}

static bool read_argument(python_call *call, PyObject *object, const croplet_function_parameter *parameter,
                          croplet_tf_tensor *argument) {
  argument->type = parameter->type;
  if (parameter->type == CROPLET_TF_STRING) return read_bytes(call, object, &argument->data, &argument->size_bytes);
  adapter_tensor tensor;
  if (!read_tensor(call, object, &tensor)) return false;
  argument->data = tensor.data;
  argument->size_bytes = tensor.bytes;
  argument->rank = (int32_t)tensor.rank;  // the library refuses a rank that its shape has no room for
  for (size_t i = 0; i < tensor.rank && i < CROPLET_TF_MAX_RANK; i++) argument->shape[i] = tensor.shape[i];
  return true;
}

static void free_result(PyObject *owner) {
  croplet_tf_tensor *result = PyCapsule_GetPointer(owner, result_name);
  croplet_free_result(result);
  PyMem_Free(result);
}

// Returns bytes for a string. Otherwise moves the data to an owner, and returns (owner, address, shape).
static PyObject *take_result(croplet_tf_tensor *result) {
  if (result->type == CROPLET_TF_STRING) return PyBytes_FromStringAndSize(result->data, (Py_ssize_t)result->size_bytes);
  croplet_tf_tensor *kept = PyMem_Malloc(sizeof *kept);
  PyObject *owner = kept ? PyCapsule_New(kept, result_name, free_result) : PyErr_NoMemory();
  if (!kept || !owner) {
    PyMem_Free(kept);
    return NULL;
  }
  *kept = *result;
  memset(result, 0, sizeof *result);
  return Py_BuildValue("NNN", owner, PyLong_FromVoidPtr((void *)kept->data), shape_as_tuple(kept->shape, kept->rank));
}

static PyObject *take_results(croplet_tf_tensor *results, size_t count) {
  PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t i = 0; i < count; i++) {
    PyObject *result = list ? take_result(&results[i]) : NULL;
    if (!result || PyList_SetItem(list, (Py_ssize_t)i, result) != 0) Py_CLEAR(list);
    croplet_free_result(&results[i]);
  }
  return list;
}

static PyObject *call_function(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *handle, *objects, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "OOiO", &handle, &objects, &threads, &limits)) return NULL;
  croplet_registry *registry = PyCapsule_GetPointer(handle, registry_name);
  if (!registry) return NULL;
  const croplet_function_signature *signature = PyCapsule_GetContext(handle);
  size_t argument_count = signature->argument_count, result_count = signature->result_count;
  SCOPED python_call call = {0};
  if (!begin_call(&call, threads, limits, argument_count, (argument_count + result_count) * sizeof(croplet_tf_tensor)))
    return NULL;
  croplet_tf_tensor *arguments = call.items, *results = arguments + argument_count;
  for (size_t i = 0; i < argument_count; i++) {
    PyObject *object = PyTuple_GetItem(objects, (Py_ssize_t)i);
    if (!object || !read_argument(&call, object, &signature->arguments[i], &arguments[i])) return NULL;
  }

  adapter_error error;
  release_gil(&call);
  error.status = croplet_call_function(call.ctx, registry, signature->context_id, signature->name, arguments,
                                       argument_count, results, result_count, error.message);
  reacquire_gil(&call);
  return error.status == CROPLET_OK ? take_results(results, result_count) : raise_error(&error);
}

PyMethodDef function_methods[] = {
    {"register_function", register_function, METH_O, NULL},
    {"call_function", call_function, METH_VARARGS, NULL},
    {0},
};
