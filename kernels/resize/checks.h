// The checks on the caller's placements, tensors and memory. Attrs are loaded ones.
#ifndef CROPLET_RESIZE_CHECKS_H
#define CROPLET_RESIZE_CHECKS_H

#include <string.h>

#include "core/tensor.h"
#include "resize/canvas.h"

// Replaces CROPLET_WHOLE_IMAGE with its numbers.
static inline croplet_window croplet_window_within(croplet_window window, int32_t height, int32_t width) {
  const croplet_window whole = CROPLET_WHOLE_IMAGE;
  return memcmp(&window, &whole, sizeof window) ? window : (croplet_window){0, 0, height, width};
}

static inline croplet_window croplet_written_window(const croplet_placement *placement) {
  return croplet_window_within(placement->written, placement->resized_height, placement->resized_width);
}

// The least window that holds both. The first may be empty.
static inline croplet_window croplet_unite_windows(croplet_window a, croplet_window b) {
  if (!a.height) return b;
  const int32_t y = CROPLET_MIN(a.y, b.y), x = CROPLET_MIN(a.x, b.x);
  return (croplet_window){y, x, CROPLET_MAX(a.y + a.height, b.y + b.height) - y,
                          CROPLET_MAX(a.x + a.width, b.x + b.width) - x};
}

// Refuses an image, which `what` names, if it is empty or its sides are too long.
croplet_status croplet_check_sides(croplet_context *ctx, const char *what, int32_t height, int32_t width,
                                   int32_t channels);

// croplet_placement_shape, within a call.
croplet_status croplet_measure_placement(croplet_context *ctx, const croplet_placement *placement, int32_t channels,
                                         const croplet_resize_attrs *attrs, int64_t shape[4], size_t *rank,
                                         size_t *bytes);

// Checks a target of an image of this shape. Its memory may not overlap `input`.
croplet_status croplet_check_target(croplet_context *ctx, const croplet_target *target, const croplet_jpeg_info *image,
                                    const croplet_resize_attrs *attrs, croplet_region input);

// The canvas of a target that has been checked, as yet with no picture.
croplet_canvas croplet_canvas_of(const croplet_target *target, int32_t channels, const croplet_resize_attrs *attrs);

// Checks the shape and the strides of an output of `count` images, and says in *buffer what it needs of its memory.
// Strides that were 0 become the packed ones.
croplet_status croplet_measure_resize_output(croplet_context *ctx, croplet_resize_output *output, size_t count,
                                             int32_t channels, const croplet_resize_attrs *attrs,
                                             croplet_buffer *buffer);

#endif
