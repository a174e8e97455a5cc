// Tile and LRN.
#include "layers.h"

#include <croplet/tile.h>

static PyObject *tile(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *array, *dtype, *multiples_object, *out, *attrs_sources;
  int threads;
  SCOPED python_call call = {0};
  croplet_tile_attrs attrs = croplet_tile_defaults();
  adapter_tensor tensor;
  if (!PyArg_ParseTuple(args, "OOOOOi", &array, &dtype, &multiples_object, &out, &attrs_sources, &threads) ||
      !begin_call(&call, threads, NULL, 2, 0) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_tile_table(), &attrs}, {0}}) ||
      !read_tensor(&call, array, &tensor))
    return NULL;
  bool by_attrs = multiples_object == Py_None;
  int64_t multiples[ADAPTER_MAX_RANK], shape[ADAPTER_MAX_RANK];
  Py_ssize_t count = by_attrs ? 0 : read_integers(multiples_object, "multiples", 0, ADAPTER_MAX_RANK, multiples);
  if (count < 0) return NULL;

  croplet_tile_input input = {tensor.data, tensor.bytes, tensor.element_size, tensor.shape, tensor.rank};
  size_t bytes;
  if (!check(&call, by_attrs ? croplet_tile_output_shape(call.ctx, &input, &attrs, shape, &bytes)
                             : croplet_tile_multiples_output_shape(call.ctx, &input, multiples, count, shape, &bytes)))
    return NULL;
  void *data;
  OWNED PyObject *tiled = make_output(&call, out, shape, input.rank, dtype, &data, NULL);
  if (!tiled) return NULL;

  release_gil(&call);
  croplet_status status = by_attrs ? croplet_tile(call.ctx, &input, &attrs, data, bytes)
                                   : croplet_tile_multiples(call.ctx, &input, multiples, count, data, bytes);
  reacquire_gil(&call);
  return check(&call, status) ? Py_NewRef(tiled) : NULL;
}

static PyObject *lrn(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *array, *dtype, *out, *attrs_sources, *limits;
  int threads;
  SCOPED python_call call = {0};
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  adapter_tensor tensor;
  if (!PyArg_ParseTuple(args, "OOOOiO", &array, &dtype, &out, &attrs_sources, &threads, &limits) ||
      !begin_call(&call, threads, limits, 2, 0) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_lrn_table(), &attrs}, {0}}) ||
      !read_tensor(&call, array, &tensor))
    return NULL;
  void *data;
  OWNED PyObject *normalized = make_output(&call, out, tensor.shape, tensor.rank, dtype, &data, NULL);
  if (!normalized) return NULL;

  croplet_lrn_input input = {tensor.data, tensor.bytes, tensor.shape, tensor.rank};
  release_gil(&call);
  croplet_status status = croplet_lrn(call.ctx, &input, &attrs, data, tensor.bytes);
  reacquire_gil(&call);
  return check(&call, status) ? Py_NewRef(normalized) : NULL;
}

PyObject *lrn_attrs_as_tuple(const croplet_lrn_attrs *attrs) {
  return Py_BuildValue("ifffss", attrs->local_size, attrs->alpha, attrs->beta, attrs->k,
                       choice_name(croplet_lrn_table(), "norm_region", attrs->norm_region),
                       choice_name(croplet_lrn_table(), "engine", attrs->engine));
}

static PyObject *lrn_attrs_from_tensorflow(PyObject *Py_UNUSED(module), PyObject *args) {
  long long depth_radius;
  float bias, alpha, beta;
  SCOPED python_call call = {0};
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  if (!PyArg_ParseTuple(args, "Lfff", &depth_radius, &bias, &alpha, &beta) || !begin_call(&call, 1, NULL, 0, 0) ||
      !check(&call, croplet_lrn_attrs_from_tensorflow(call.ctx, depth_radius, bias, alpha, beta, &attrs)))
    return NULL;
  return lrn_attrs_as_tuple(&attrs);
}

PyMethodDef layer_methods[] = {
    {"tile", tile, METH_VARARGS, NULL},
    {"lrn", lrn, METH_VARARGS, NULL},
    {"lrn_attrs_from_tensorflow", lrn_attrs_from_tensorflow, METH_VARARGS, NULL},
    {0},
};
