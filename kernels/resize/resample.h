// Runs the two passes over images in memory. Uses CROPLET_SCRATCH_OP_TABLES and CROPLET_SCRATCH_OP_ROWS.
#ifndef CROPLET_RESIZE_RESAMPLE_H
#define CROPLET_RESIZE_RESAMPLE_H

#include "resize/filter.h"

// Places along an axis or within a row are int32, with room for a filter to reach beyond it.
enum { CROPLET_MAX_RESIZE_SIDE = 1 << 29 };

// Checked arguments.
typedef struct {
  const void *pixels;  // packed NHWC
  size_t count;
  croplet_resize_axis vertical, horizontal;
  int32_t channels;
  bool is_float;
  bool flip;  // only for bytes
  const croplet_resize_attrs *attrs;
  void *output;
} croplet_resampling;

croplet_status croplet_resample(croplet_context *ctx, const croplet_resampling *job);

#endif
