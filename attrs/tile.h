#ifndef CROPLET_ATTRS_TILE_H
#define CROPLET_ATTRS_TILE_H

#include <croplet/tile.h>

// Completes the caller's attrs with the defaults, and checks them.
croplet_status croplet_load_tile_attrs(croplet_context *ctx, const croplet_tile_attrs *given,
                                       croplet_tile_attrs *attrs);

#endif
