// Placements, and the fits that make them.
#include "geometry.h"
#include "slices.h"

static PyObject *window_as_tuple(croplet_window window) {
  if (window.y == CROPLET_WHOLE_IMAGE.y) Py_RETURN_NONE;
  return Py_BuildValue("iiii", window.y, window.x, window.height, window.width);
}

static PyObject *placement_as_tuple(const croplet_placement *placement) {
  croplet_tiling tiling = placement->tiling;
  return Py_BuildValue("(ii)NNN", placement->resized_height, placement->resized_width,
                       window_as_tuple(placement->window), window_as_tuple(placement->written),
                       tiling.height ? Py_BuildValue("iiii", tiling.height, tiling.width,
                                                     tiling.group ? tiling.group : 1, tiling.frames ? tiling.frames : 1)
                                     : Py_NewRef(Py_None));
}

static PyObject *fit_image(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *height, *width, *size, *channels, *grids, *attrs_sources, *limits;
  SCOPED python_call call = {0};
  croplet_resize_attrs attrs = croplet_resize_defaults();
  croplet_grid room[MAX_GRIDS];
  croplet_fit_request request;
  croplet_geometry geometry;
  if (!PyArg_ParseTuple(args, "OOOOOOO", &height, &width, &size, &channels, &grids, &attrs_sources, &limits) ||
      !begin_call(&call, 1, limits, 0, 0) ||
      !read_attrs(attrs_sources, (attrs_target[]){{croplet_resize_table(), &attrs}, {0}}) ||
      !read_fit_request(size, grids, room, &request) || !read_int32(height, "height", &request.image_height) ||
      !read_int32(width, "width", &request.image_width) || !read_int32(channels, "channels", &request.channels) ||
      !check(&call, croplet_fit_image(call.ctx, request, &attrs, &geometry)))
    return NULL;
  OWNED PyObject *placements = list_of_none((Py_ssize_t)geometry.target_count);
  for (size_t i = 0; placements && i < geometry.target_count; i++) {
    PyObject *placement = placement_as_tuple(&geometry.targets[i].placement);
    if (!placement || PyList_SetItem(placements, (Py_ssize_t)i, placement) != 0) return NULL;
  }
  return Py_BuildValue("ON(ii)", placements, shape_as_tuple(geometry.shape, geometry.rank), geometry.grid.rows,
                       geometry.grid.columns);
}

static bool has_fields(PyObject *object, Py_ssize_t count, const char *expected) {
  return (PyTuple_Check(object) && PyTuple_Size(object) == count) ||
         PyErr_Format(PyExc_TypeError, "expected a croplet.%s, not %.80R", expected, object);
}

static bool read_tiling(PyObject *object, croplet_tiling *tiling) {
  return object == Py_None || (has_fields(object, 4, "Tiling") &&
                               read_int32(PyTuple_GetItem(object, 0), "a tile's height", &tiling->height) &&
                               read_int32(PyTuple_GetItem(object, 1), "a tile's width", &tiling->width) &&
                               read_int32(PyTuple_GetItem(object, 2), "group", &tiling->group) &&
                               read_int32(PyTuple_GetItem(object, 3), "frames", &tiling->frames));
}

static bool read_placement(PyObject *object, croplet_placement *placement) {
  return has_fields(object, 5, "Placement") &&
         read_pair(PyTuple_GetItem(object, 0), "resized", &placement->resized_height, &placement->resized_width) &&
         read_named_window(PyTuple_GetItem(object, 1), "window", &placement->window) &&
         read_named_window(PyTuple_GetItem(object, 2), "written", &placement->written) &&
         read_flag(PyTuple_GetItem(object, 3), "flip", &placement->flip) &&
         read_tiling(PyTuple_GetItem(object, 4), &placement->tiling);
}

// Makes a target of each placement, among the call's items, and returns the list of their arrays.
static PyObject *prepare_targets(python_call *call, PyObject *placements, PyObject *outs, int32_t channels,
                                 const croplet_resize_attrs *attrs) {
  Py_ssize_t count = PyTuple_Size(placements);
  OWNED PyObject *arrays = list_of_none(count);
  for (Py_ssize_t i = 0; arrays && i < count; i++) {
    croplet_target *target = (croplet_target *)call->items + i;
    int64_t shape[4];
    size_t rank, bytes;
    if (!read_placement(PyTuple_GetItem(placements, i), &target->placement) ||
        !check(call, croplet_placement_shape(call->ctx, &target->placement, channels, attrs, shape, &rank, &bytes)))
      return NULL;
    PyObject *out = outs == Py_None ? Py_None : PyTuple_GetItem(outs, i);
    result_shape result = {shape, rank, .is_tiled = target->placement.tiling.height};
    croplet_resize_output output;
    PyObject *array = out ? make_results(call, out, result, attrs, &output) : NULL;
    if (!array || PyList_SetItem(arrays, i, array) != 0) return NULL;
    aim_target(target, &output, 0);
  }
  return Py_XNewRef(arrays);
}

static PyObject *decode_and_place(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *source, *placements, *outs, *attrs_sources, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "OO!OOiO", &source, &PyTuple_Type, &placements, &outs, &attrs_sources, &threads, &limits))
    return NULL;
  size_t count = (size_t)PyTuple_Size(placements);
  SCOPED python_call call = {0};
  decoding_attrs attrs;
  croplet_place_item item = {.target_count = count};
  if (!begin_call(&call, threads, limits, count + 1, count * sizeof(croplet_target)) ||
      !read_decoding_attrs(&call, attrs_sources, &attrs) ||
      !read_jpeg_source(&call, source, &item.bytes, &item.size, &item.opened))
    return NULL;
  OWNED PyObject *arrays =
      prepare_targets(&call, placements, outs, adapter_resized_channels(&attrs.jpeg), &attrs.resize);
  if (!arrays) return NULL;
  item.targets = call.items;

  release_gil(&call);
  croplet_status status = croplet_decode_and_place(call.ctx, &item, 1, &attrs.jpeg, &attrs.resize);
  reacquire_gil(&call);
  return status == CROPLET_OK ? Py_NewRef(arrays) : raise_status(item.status, item.message);
}

static PyObject *place(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *array, *placements, *outs, *attrs_sources, *limits;
  int layout_is_named, threads;
  if (!PyArg_ParseTuple(args, "OpO!OOiO", &array, &layout_is_named, &PyTuple_Type, &placements, &outs, &attrs_sources,
                        &threads, &limits))
    return NULL;
  size_t count = (size_t)PyTuple_Size(placements);
  SCOPED python_call call = {0};
  croplet_resize_attrs attrs;
  croplet_resize_input input;
  bool is_single;
  if (!begin_call(&call, threads, limits, count + 1, count * sizeof(croplet_target)) ||
      !read_images(&call, array, attrs_sources, layout_is_named, &attrs, &input, &is_single))
    return NULL;
  OWNED PyObject *arrays = prepare_targets(&call, placements, outs, input.channels, &attrs);
  if (!arrays) return NULL;

  release_gil(&call);
  croplet_status status = croplet_place(call.ctx, input, call.items, count, &attrs);
  reacquire_gil(&call);
  return check(&call, status) ? Py_NewRef(arrays) : NULL;
}

typedef struct {
  decoding_attrs attrs;
  croplet_geometry *geometries;  // one for each item
} fit_batch;

static bool fit_item(python_call *call, PyObject *source, croplet_fit_request request, const decoding_attrs *attrs,
                     croplet_place_item *item, croplet_geometry *geometry) {
  croplet_jpeg_item file = {0};
  croplet_jpeg_info info;
  if (!read_source_info(call, source, &attrs->jpeg, &file, &info)) return false;
  *item = (croplet_place_item){file.bytes, file.size, file.opened, .targets = geometry->targets};
  request.image_height = info.height;
  request.image_width = info.width;
  request.channels = adapter_resized_channels(&attrs->jpeg);
  return check(call, croplet_fit_image(call->ctx, request, &attrs->resize, geometry));
}

static void place_slice(const python_call *call, size_t first, size_t count, const void *argument) {
  const decoding_attrs *attrs = &((const fit_batch *)argument)->attrs;
  croplet_decode_and_place(call->ctx, (croplet_place_item *)call->items + first, count, &attrs->jpeg, &attrs->resize);
}

static double guess_place_seconds(const python_call *call, size_t index, const void *argument) {
  size_t file_bytes = ((const croplet_place_item *)call->items)[index].size;
  return guess_decoding_seconds(file_bytes, (double)((const fit_batch *)argument)->geometries[index].bytes);
}

static PyObject *decode_and_fit(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *sources, *size, *grids, *outs, *attrs_sources, *limits;
  int threads;
  if (!PyArg_ParseTuple(args, "O!OOO!OiO", &PyTuple_Type, &sources, &size, &grids, &PyTuple_Type, &outs, &attrs_sources,
                        &threads, &limits))
    return NULL;
  Py_ssize_t count = PyTuple_Size(sources);
  SCOPED python_call call = {0};
  fit_batch batch;
  croplet_grid room[MAX_GRIDS];
  croplet_fit_request request;
  if (!begin_call(&call, threads, limits, 2 * count, count * (sizeof(croplet_place_item) + sizeof(croplet_geometry))) ||
      !read_decoding_attrs(&call, attrs_sources, &batch.attrs) ||
      !check(&call, croplet_check_resize_attrs(call.ctx, &batch.attrs.resize)) ||
      !read_fit_request(size, grids, room, &request))
    return NULL;
  OWNED PyObject *arrays = list_of_none(count);
  OWNED PyObject *exact_rows = list_of_none(count);
  OWNED PyObject *errors = list_of_none(count);
  if (!arrays || !exact_rows || !errors) return NULL;

  // An item that fails in either loop has no targets, so the library passes over it.
  croplet_place_item *items = call.items;
  batch.geometries = (croplet_geometry *)(items + count);
  for (Py_ssize_t i = 0; i < count; i++)
    if (!fit_item(&call, PyTuple_GetItem(sources, i), request, &batch.attrs, &items[i], &batch.geometries[i]) &&
        !defer_error(errors, i))
      return NULL;
  for (Py_ssize_t i = 0; i < count; i++) {
    if (PyList_GetItem(errors, i) != Py_None) continue;
    croplet_geometry *geometry = &batch.geometries[i];
    croplet_resize_output output;
    PyObject *out = PyTuple_GetItem(outs, i);
    PyObject *array = out ? make_results(&call, out, shape_of_geometry(geometry), &batch.attrs.resize, &output) : NULL;
    if (array ? PyList_SetItem(arrays, i, array) != 0 : !defer_error(errors, i)) return NULL;
    if (!array) continue;
    aim_geometry(geometry, &output, 0);
    items[i].target_count = geometry->target_count;
  }

  if (!run_in_slices(&call, (sliced_batch){count, place_slice, guess_place_seconds, &batch})) return NULL;

  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject *rows = PyLong_FromLong(items[i].exact_rows);
    if (!rows || PyList_SetItem(exact_rows, i, rows) != 0) return NULL;
    if (!record_outcome(errors, i, items[i].status, items[i].message)) return NULL;
  }
  return PyTuple_Pack(3, arrays, exact_rows, errors);
}

PyMethodDef placement_methods[] = {
    {"fit_image", fit_image, METH_VARARGS, NULL},
    {"decode_and_place", decode_and_place, METH_VARARGS, NULL},
    {"place", place, METH_VARARGS, NULL},
    {"decode_and_fit", decode_and_fit, METH_VARARGS, NULL},
    {0},
};
