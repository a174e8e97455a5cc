#include "attrs/tile.h"

#include "attrs/attrs.h"
#include "attrs/tensor.h"

static const croplet_tile_attrs defaults = {.struct_size = sizeof defaults, .axis = 1, .layout = CROPLET_NCHW};

void croplet_tile_attrs_init(croplet_tile_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &defaults, sizeof defaults);
}

croplet_status croplet_load_tile_attrs(croplet_context *ctx, const croplet_tile_attrs *given,
                                       croplet_tile_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "tile", given, &defaults, sizeof defaults, attrs));
  if (attrs->tiles < 1)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "tiles must be set to 1 or more, not %d", attrs->tiles);
  return croplet_check_layout(ctx, attrs->layout);
}

croplet_status croplet_check_tile_attrs(croplet_context *ctx, const croplet_tile_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  croplet_tile_attrs loaded;
  return croplet_load_tile_attrs(ctx, attrs, &loaded);
}
