// The pixel stage into memory: renderers for shares of the rows, and then the turn.
#ifndef CROPLET_JPEG_PIXELS_H
#define CROPLET_JPEG_PIXELS_H

#include "jpeg/coefficients.h"

// Rows cut at multiples of `height`, for threads to take one share at a time.
typedef struct {
  croplet_range rows;
  int height, count;
} croplet_row_shares;

// One share, unless there are threads and enough work for them.
croplet_row_shares croplet_divide_rows(const croplet_context *ctx, const croplet_plan *plan, croplet_range rows,
                                       int shares_per_thread);

CROPLET_INLINE croplet_range croplet_share_rows(croplet_row_shares shares, size_t index) {
  int top = (shares.rows.first / shares.height + (int)index) * shares.height;
  return (croplet_range){CROPLET_MAX(top, shares.rows.first), CROPLET_MIN(top + shares.height, shares.rows.end)};
}

// Writes `rows` of the plan's window, on the context's threads if there are enough pixels. `pixels` is the start of the
// whole output.
croplet_status croplet_render(croplet_context *ctx, const croplet_plan *plan, const croplet_coefficients *coefficients,
                              croplet_range rows, uint8_t *pixels, size_t row_stride);

#endif
