#ifndef CROPLET_RESIZE_RESIZE_H
#define CROPLET_RESIZE_RESIZE_H

#include <croplet/resize.h>

// Checks that `output` can hold `count` images under attrs that are already loaded, and sets *bytes to their size.
croplet_status croplet_check_resize_output(croplet_context *ctx, croplet_resize_output output, size_t count,
                                           int32_t channels, const croplet_resize_attrs *attrs, size_t *bytes);

#endif
