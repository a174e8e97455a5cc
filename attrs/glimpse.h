#ifndef CROPLET_ATTRS_GLIMPSE_H
#define CROPLET_ATTRS_GLIMPSE_H

#include <croplet/glimpse.h>

// Completes the caller's attrs with the defaults, and checks them. `noise` comes back set.
croplet_status croplet_load_glimpse_attrs(croplet_context *ctx, const croplet_glimpse_attrs *given,
                                          croplet_glimpse_attrs *attrs);

#endif
