// The inverse DCTs, with libjpeg-turbo's plain C results. A block stays in its own element, so neither pass transposes.
#ifndef CROPLET_JPEG_IDCT_H
#define CROPLET_JPEG_IDCT_H

#include "jpeg/pixels/blocks.h"

typedef struct {
  int size;  // samples on each side of a block
  bool accurate;
  uint32_t multipliers[64];  // row-major, each in both halves of its word, which a plain load can broadcast
} croplet_transform;

typedef void croplet_prepare_idct_fn(croplet_transform *transform, const uint16_t *quantizers, int size, bool accurate);
CROPLET_PER_ISA(croplet_prepare_idct_fn, croplet_prepare_idct);

// Line y of block i goes to samples + y * stride + i * size. It may do the rest of the last group as well.
// Unless the size is 1, it clears the coefficients.
typedef void croplet_idct_fn(const croplet_transform *transform, croplet_block_group *groups, int count,
                             uint8_t *samples, size_t stride);
CROPLET_PER_ISA(croplet_idct_fn, croplet_idct);

#endif
