// The pixel stage: blocks -> idct -> upsample -> color -> turn, in strips that stay in cache.
#ifndef CROPLET_JPEG_PIXELS_H
#define CROPLET_JPEG_PIXELS_H

#include "jpeg/coefficients.h"

// Rows cut at multiples of `height`, for threads to share.
typedef struct {
  croplet_range rows;
  int height, count;
} croplet_row_bands;

// One band, unless there are threads and enough work for them.
croplet_row_bands croplet_divide_rows(const croplet_context *ctx, const croplet_plan *plan, croplet_range rows,
                                      int bands_per_thread);

CROPLET_INLINE croplet_range croplet_band_rows(croplet_row_bands bands, size_t index) {
  int top = (bands.rows.first / bands.height + (int)index) * bands.height;
  return (croplet_range){CROPLET_MAX(top, bands.rows.first), CROPLET_MIN(top + bands.height, bands.rows.end)};
}

// Writes `rows` of the plan's window, on the context's threads if there are enough pixels. `pixels` is the start of the
// whole output.
croplet_status croplet_render(croplet_context *ctx, const croplet_plan *plan, const croplet_coefficients *coefficients,
                              croplet_range rows, uint8_t *pixels, size_t row_stride);

#endif
