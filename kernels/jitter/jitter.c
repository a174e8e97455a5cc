#include <math.h>

#include "core/context.h"
#include "jitter/adjust.h"

croplet_status croplet_jitter(croplet_context *ctx, uint8_t *planes, size_t size, const croplet_adjustment *adjustments,
                              size_t count) {
  CROPLET_TRY(croplet_begin_call(ctx));
  if (!size || size % 3) return CROPLET_REFUSE(ctx, "size must be that of three equal planes, not %zu", size);
  CROPLET_REFUSE_NULL(ctx, planes);
  if (count) CROPLET_REFUSE_NULL(ctx, adjustments);
  for (size_t i = 0; i < count; i++)
    if (adjustments[i].quality < CROPLET_BRIGHTNESS || adjustments[i].quality > CROPLET_SATURATION ||
        !isfinite(adjustments[i].factor))
      return CROPLET_REFUSE(ctx, "adjustment %zu needs a quality from 0 to 2 and a finite factor, not %d and %g", i,
                            adjustments[i].quality, (double)adjustments[i].factor);
  for (size_t i = 0; i < count; i++) CROPLET_SELECT(ctx->isa, croplet_adjust)(planes, size / 3, adjustments[i]);
  return CROPLET_OK;
}
