// From one line of each plane to a row of the output.
#ifndef CROPLET_JPEG_COLOR_H
#define CROPLET_JPEG_COLOR_H

#include "jpeg/plan.h"

// Writes exactly the row's bytes, but may read a vector past the end of each line.
typedef void croplet_convert_row_fn(const croplet_plan *plan, const uint8_t *const *lines, uint8_t *out);
CROPLET_PER_ISA(croplet_convert_row_fn, croplet_convert_row);

#endif
