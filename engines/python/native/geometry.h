// The arguments that the calls which resize share: sizes, fits, images in memory and strided outputs.
#ifndef CROPLET_PYTHON_GEOMETRY_H
#define CROPLET_PYTHON_GEOMETRY_H

#include "call.h"

#include <croplet/placement.h>

// Both sets of attrs of a call that resizes JPEG files.
typedef struct {
  croplet_jpeg_attrs jpeg;
  croplet_resize_attrs resize;
} decoding_attrs;

bool read_decoding_attrs(const python_call *call, PyObject *sources, decoding_attrs *attrs);

bool read_pair(PyObject *object, const char *name, int32_t *first, int32_t *second);

// (height, width), or one number for a square. None gives zeros, which mean no size.
bool read_size(PyObject *object, int32_t *height, int32_t *width);

enum { MAX_GRIDS = 256 };

// Fills in all of a request but what depends on the image. It keeps its grids in `room`.
bool read_fit_request(PyObject *size, PyObject *grids, croplet_grid room[MAX_GRIDS], croplet_fit_request *request);

// Reads the attrs, and a packed batch or single image in their input_layout. `layout_is_named` says whether the caller
// gave that as a keyword.
bool read_images(python_call *call, PyObject *array, PyObject *attrs_sources, bool layout_is_named,
                 croplet_resize_attrs *attrs, croplet_resize_input *input, bool *is_single);

// The packed shape of each result, and how many of them an array holds.
typedef struct {
  const int64_t *shape;
  size_t rank;
  bool is_tiled;  // or else it is a plain image, whose rows and planes may lie apart
  bool is_batch;  // whether the array has a first axis, of `count`
  size_t count;
} result_shape;

// Returns the array for the results, as make_output does, and sets all of *output but its height and width. Call it
// once every input has been read.
PyObject *make_results(python_call *call, PyObject *out, result_shape results, const croplet_resize_attrs *attrs,
                       croplet_resize_output *output);

static inline result_shape shape_of_geometry(const croplet_geometry *geometry) {
  bool is_tiled = geometry->target_count > 1 || geometry->targets[0].placement.tiling.height;
  return (result_shape){geometry->shape, geometry->rank, .is_tiled = is_tiled};
}

// Points a target at image `index` of an output.
static inline void aim_target(croplet_target *target, const croplet_resize_output *output, size_t index) {
  target->data = (char *)output->data + index * output->image_stride;
  target->capacity = output->capacity - index * output->image_stride;
  target->row_stride = output->row_stride;
  target->plane_stride = output->plane_stride;
}

// The same for all of a geometry's targets.
static inline void aim_geometry(croplet_geometry *geometry, const croplet_resize_output *output, size_t index) {
  if (geometry->target_count == 1)
    aim_target(geometry->targets, output, index);
  else
    croplet_set_geometry_output(geometry, (char *)output->data + index * output->image_stride);
}

#endif
