// The colour jitter, for croplet.torch.
#include "call.h"

#include <croplet/jitter.h>

static PyObject *jitter(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *planes, *steps;
  if (!PyArg_ParseTuple(args, "OO!", &planes, &PyTuple_Type, &steps)) return NULL;
  const Py_ssize_t count = PyTuple_Size(steps);
  SCOPED python_call call = {0};
  if (!begin_call(&call, 1, NULL, 0, count * sizeof(croplet_adjustment))) return NULL;
  croplet_adjustment *adjustments = call.items;
  for (Py_ssize_t i = 0; i < count; i++)
    if (!PyArg_Parse(PyTuple_GetItem(steps, i), "(if)", &adjustments[i].quality, &adjustments[i].factor)) return NULL;
  Py_buffer view;
  if (PyObject_GetBuffer(planes, &view, PyBUF_WRITABLE) != 0) return NULL;

  release_gil(&call);
  croplet_status status = croplet_jitter(call.ctx, view.buf, (size_t)view.len, adjustments, (size_t)count);
  reacquire_gil(&call);
  PyBuffer_Release(&view);
  return check(&call, status) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef jitter_methods[] = {{"jitter", jitter, METH_VARARGS, NULL}, {0}};
