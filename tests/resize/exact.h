// What the tests of the exact resizes share.
#ifndef CROPLET_TESTS_RESIZE_EXACT_H
#define CROPLET_TESTS_RESIZE_EXACT_H

#include <croplet/croplet.h>

#include "core/common.h"
#include "support/random.h"

// The same as `noise` in data/resize/make_checksums.py.
static inline void fill_with_noise(uint8_t *samples, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t mixed = (uint32_t)(i + 1) * 0x9E3779B1;
    int level = (int)((mixed ^ mixed >> 15) * 0x85EBCA6B >> 23) - 128;
    samples[i] = (uint8_t)CROPLET_MIN(CROPLET_MAX(level, 0), 255);
  }
}

// Any offered pair but TensorFlow's, to bytes.
static inline croplet_resize_attrs draw_match(uint64_t *state) {
  croplet_resize_attrs attrs = croplet_resize_with_dtype(croplet_resize_defaults(), CROPLET_UINT8);
  attrs.match = random_between(state, CROPLET_MATCH_PILLOW, CROPLET_MATCH_OPENCV);
  if (attrs.match != CROPLET_MATCH_OPENCV) attrs.method = random_between(state, CROPLET_BILINEAR, CROPLET_LANCZOS);
  return attrs;
}

static inline int32_t draw_side(uint64_t *state) {
  static const int32_t limits[] = {3, 20, 70, 200};
  int32_t limit = RANDOM_CHOICE(state, limits);
  return random_between(state, 1, limit);
}

#endif
