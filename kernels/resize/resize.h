#ifndef CROPLET_RESIZE_RESIZE_H
#define CROPLET_RESIZE_RESIZE_H

#include <croplet/resize.h>

#include "core/tensor.h"

// Checks the shape of an output of `count` images, under attrs that are already loaded, and says in *buffer what it
// needs of its memory.
croplet_status croplet_measure_resize_output(croplet_context *ctx, croplet_resize_output output, size_t count,
                                             int32_t channels, const croplet_resize_attrs *attrs,
                                             croplet_buffer *buffer);

#endif
