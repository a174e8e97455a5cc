// From a subsampled component's lines to one sample for each pixel of a row.
#ifndef CROPLET_JPEG_UPSAMPLE_H
#define CROPLET_JPEG_UPSAMPLE_H

#include "jpeg/plan.h"

// Lines may be read and written this far before and after their ends.
enum { CROPLET_LINE_MARGIN = 4 * CROPLET_ALIGNMENT };

typedef struct {
  const uint8_t *near;  // the line that the row lies in, from the sample that its first pixel lies in
  const uint8_t *far;   // likewise the next nearest, if the plane is smooth vertically
  int row;
  croplet_range columns;
  uint8_t *scratch;  // as large as `out`
  uint8_t *out;      // room for a line of pixels
} croplet_upsampling;

// Returns the first pixel's sample, in `out` or in `near`.
typedef const uint8_t *croplet_upsample_fn(const croplet_plane *plane, const croplet_upsampling *job);
CROPLET_PER_ISA(croplet_upsample_fn, croplet_upsample);

#endif
