#ifndef CROPLET_ATTRS_RESIZE_H
#define CROPLET_ATTRS_RESIZE_H

#include <croplet/resize.h>

// Each completes the caller's attrs with the defaults, and checks them.
croplet_status croplet_load_resize_attrs(croplet_context *ctx, const croplet_resize_attrs *given,
                                         croplet_resize_attrs *attrs);
croplet_status croplet_load_random_window_attrs(croplet_context *ctx, const croplet_random_window_attrs *given,
                                                croplet_random_window_attrs *attrs);

// Whether scale, mean or stddev changes any value.
bool croplet_normalises(const croplet_resize_attrs *attrs);

#endif
