// Puts rows of the stored image where its EXIF orientation wants them.
#ifndef CROPLET_JPEG_TURN_H
#define CROPLET_JPEG_TURN_H

#include "jpeg/plan.h"

// Enough that these rows, once transposed, fill whole cache lines of the output.
enum { CROPLET_TURNED_ROWS = 64 };

// A pixel of three bytes is moved as a word of four.
enum { CROPLET_TURN_OVERREAD = sizeof(uint32_t) - 3 };

// `unturned` holds these rows of the plan's window, `unturned_stride` bytes apart. Each must be followed by
// CROPLET_TURN_OVERREAD readable bytes. `pixels` is the start of the whole output.
void croplet_turn_rows(const croplet_plan *plan, croplet_range rows, const uint8_t *unturned, size_t unturned_stride,
                       uint8_t *pixels, size_t row_stride);

#endif
