// With restart markers, shares of rows are independent from the first byte on, so threads have no stage in common.
#ifndef CROPLET_JPEG_SPLIT_H
#define CROPLET_JPEG_SPLIT_H

#include "jpeg/plan.h"

// Locates and renders each share of the plan's window on a thread of its own. False if the file or the window does not
// suit that, or if any share met a fault or failed: the ordinary way then decides what becomes of the crop.
bool croplet_decode_split(croplet_context *ctx, const croplet_jpeg_header *header, const croplet_plan *plan,
                          const croplet_image *image);

#endif
