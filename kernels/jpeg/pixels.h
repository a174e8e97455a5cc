// The pixel stage: blocks -> idct -> upsample -> color -> turn, in strips that stay in cache.
#ifndef CROPLET_JPEG_PIXELS_H
#define CROPLET_JPEG_PIXELS_H

#include "jpeg/coefficients.h"

// Writes `rows` of the plan's window, on the context's threads if there are enough pixels. `pixels` is the start of the
// whole output.
croplet_status croplet_render(croplet_context *ctx, const croplet_plan *plan, const croplet_coefficients *coefficients,
                              croplet_range rows, uint8_t *pixels, size_t row_stride);

#endif
