#ifndef CROPLET_ATTRS_LRN_H
#define CROPLET_ATTRS_LRN_H

#include <croplet/lrn.h>

// Completes the caller's attrs with the defaults, and checks them.
croplet_status croplet_load_lrn_attrs(croplet_context *ctx, const croplet_lrn_attrs *given, croplet_lrn_attrs *attrs);

#endif
