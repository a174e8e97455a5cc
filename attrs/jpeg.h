#ifndef CROPLET_ATTRS_JPEG_H
#define CROPLET_ATTRS_JPEG_H

#include <croplet/jpeg.h>

// Completes the caller's attrs with the defaults, and checks them.
croplet_status croplet_load_jpeg_attrs(croplet_context *ctx, const croplet_jpeg_attrs *given,
                                       croplet_jpeg_attrs *attrs);

#endif
