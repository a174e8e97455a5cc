// Tile's and LRN's attrs from and to Caffe's messages.
#include "layers.h"

#include <croplet/caffe.h>

static bool read_message(python_call *call, PyObject *serialized, const void **bytes, size_t *size) {
  return begin_call(call, 1, NULL, 1, 0) && read_bytes(call, serialized, bytes, size);
}

static PyObject *read_caffe_tile(PyObject *Py_UNUSED(module), PyObject *serialized) {
  SCOPED python_call call = {0};
  const void *bytes;
  size_t size;
  if (!read_message(&call, serialized, &bytes, &size)) return NULL;
  croplet_tile_attrs attrs = croplet_tile_defaults();
  croplet_caffe_fields fields;
  adapter_error error;
  error.status = croplet_read_caffe_tile(bytes, size, &attrs, &fields, error.message);
  return error.status ? raise_error(&error) : Py_BuildValue("(ii)I", attrs.axis, attrs.tiles, fields);
}

static PyObject *read_caffe_lrn(PyObject *Py_UNUSED(module), PyObject *serialized) {
  SCOPED python_call call = {0};
  const void *bytes;
  size_t size;
  if (!read_message(&call, serialized, &bytes, &size)) return NULL;
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  croplet_caffe_fields fields;
  adapter_error error;
  error.status = croplet_read_caffe_lrn(bytes, size, &attrs, &fields, error.message);
  return error.status ? raise_error(&error) : Py_BuildValue("NI", lrn_attrs_as_tuple(&attrs), fields);
}

static bool read_writer_arguments(PyObject *args, attrs_target target, croplet_caffe_fields *fields) {
  PyObject *source;
  return PyArg_ParseTuple(args, "OI", &source, fields) && read_fields(source, (attrs_target[]){target, {0}});
}

typedef struct {
  uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES];
  size_t size;
  char failure[CROPLET_MESSAGE_SIZE];
} written_message;

static PyObject *written_result(croplet_status status, const written_message *message) {
  if (status != CROPLET_OK) return raise_status(status, message->failure);
  return PyBytes_FromStringAndSize((const char *)message->bytes, (Py_ssize_t)message->size);
}

static PyObject *write_caffe_tile(PyObject *Py_UNUSED(module), PyObject *args) {
  croplet_tile_attrs attrs = croplet_tile_defaults();
  croplet_caffe_fields fields;
  written_message out;
  if (!read_writer_arguments(args, (attrs_target){croplet_tile_table(), &attrs}, &fields)) return NULL;
  return written_result(croplet_write_caffe_tile(&attrs, fields, out.bytes, &out.size, out.failure), &out);
}

static PyObject *write_caffe_lrn(PyObject *Py_UNUSED(module), PyObject *args) {
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  croplet_caffe_fields fields;
  written_message out;
  if (!read_writer_arguments(args, (attrs_target){croplet_lrn_table(), &attrs}, &fields)) return NULL;
  return written_result(croplet_write_caffe_lrn(&attrs, fields, out.bytes, &out.size, out.failure), &out);
}

PyMethodDef caffe_methods[] = {
    {"read_caffe_tile", read_caffe_tile, METH_O, NULL},
    {"read_caffe_lrn", read_caffe_lrn, METH_O, NULL},
    {"write_caffe_tile", write_caffe_tile, METH_VARARGS, NULL},
    {"write_caffe_lrn", write_caffe_lrn, METH_VARARGS, NULL},
    {0},
};
