#ifndef CROPLET_RESIZE_FIT_H
#define CROPLET_RESIZE_FIT_H

#include <croplet/placement.h>

// The target for one image of a batch: the attrs' fit, from a fitted `window` to the output's size. The attrs are
// loaded ones, and the output has passed croplet_measure_resize_output.
croplet_status croplet_fit_into_output(croplet_context *ctx, croplet_window window, const croplet_resize_attrs *attrs,
                                       const croplet_resize_output *output, size_t index, croplet_target *target);

#endif
