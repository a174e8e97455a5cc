// The vertical pass: rows are blended into one row of bytes.
#ifndef CROPLET_RESIZE_EXACT_DOWN_H
#define CROPLET_RESIZE_EXACT_DOWN_H

#include "resize/exact/weights.h"

// Computes `count` bytes of output row `y`, from as many samples of `rows`, starting at number `first`. The rows are
// its taps in order, and hold bytes. For OpenCV they hold int16, and `count` must be at least CROPLET_ALIGNMENT.
typedef void croplet_exact_down(const croplet_weights *weights, int32_t y, const uint8_t *const *rows, size_t first,
                                size_t count, uint8_t *result);
CROPLET_PER_ISA(croplet_exact_down, croplet_exact_down_pass);

#endif
