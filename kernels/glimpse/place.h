// From an offset to pixels. Models are trained on TensorFlow's choice, so this is its arithmetic: in float32, in this
// order, and truncated toward zero.
#ifndef CROPLET_GLIMPSE_PLACE_H
#define CROPLET_GLIMPSE_PLACE_H

#include <math.h>

#include "glimpse/glimpse.h"

CROPLET_INLINE float first_index(const croplet_glimpse_call *call, float offset, float image, float glimpse) {
  bool centered = call->attrs.centered, normalized = call->attrs.normalized;
  if (normalized) offset *= image;
  if (call->version == CROPLET_GLIMPSE_V2 && !(centered && normalized)) return centered ? offset + image / 2 : offset;
  if (centered) offset = offset / 2 + image / 2;
  return offset - glimpse / 2;
}

// The first row or column, which for a NaN or a huge offset is far outside any image.
CROPLET_INLINE int64_t croplet_glimpse_start(const croplet_glimpse_call *call, float offset, size_t image,
                                             size_t glimpse) {
  float first = first_index(call, offset, (float)(int64_t)image, (float)(int64_t)glimpse);
  return fabsf(first) < 0x1p63F ? (int64_t)first : INT64_MAX;
}

typedef struct {
  size_t in_image, in_glimpse, length;
} interval;

CROPLET_INLINE interval place_on_axis(const croplet_glimpse_call *call, float offset, size_t image, size_t glimpse) {
  int64_t start = croplet_glimpse_start(call, offset, image, glimpse);
  size_t in_image = (size_t)CROPLET_MAX(start, 0), in_glimpse = (size_t)CROPLET_MAX(-start, 0);
  if (in_image >= image || in_glimpse >= glimpse) return (interval){0};
  return (interval){in_image, in_glimpse, CROPLET_MIN(image - in_image, glimpse - in_glimpse)};
}

CROPLET_INLINE croplet_overlap croplet_place_glimpse(const croplet_glimpse_call *call, size_t index) {
  interval y = place_on_axis(call, call->offsets[2 * index], call->image.height, call->glimpse.height);
  interval x = place_on_axis(call, call->offsets[2 * index + 1], call->image.width, call->glimpse.width);
  if (!y.length || !x.length) return (croplet_overlap){0};
  return (croplet_overlap){y.in_image, x.in_image, y.in_glimpse, x.in_glimpse, y.length, x.length};
}

#endif
