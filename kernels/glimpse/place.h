// From an offset to pixels. Models are trained on TensorFlow's choice, so this is its arithmetic: in float32, in this
// order, and truncated toward zero.
#ifndef CROPLET_GLIMPSE_PLACE_H
#define CROPLET_GLIMPSE_PLACE_H

#include <math.h>

#include "glimpse/glimpse.h"

CROPLET_INLINE bool places_corner(const croplet_glimpse_call *call) {
  return call->version == CROPLET_GLIMPSE_V2 && !(call->attrs.centered && call->attrs.normalized);
}

CROPLET_INLINE float first_index(const croplet_glimpse_call *call, float offset, float image, float glimpse) {
  bool centered = call->attrs.centered;
  if (call->attrs.normalized) offset *= image;
  if (places_corner(call)) return centered ? offset + image / 2 : offset;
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
  size_t in_image, in_field, length;
} interval;

// Where an offset places a centre, a field lies where a glimpse of its size would. Where it places a corner, that is
// the first scale's, and the other fields reach out from it on both sides.
CROPLET_INLINE interval place_on_axis(const croplet_glimpse_call *call, float offset, size_t image, size_t glimpse,
                                      size_t scale) {
  size_t field = glimpse << scale;
  int64_t start = croplet_glimpse_start(call, offset, image, field);
  if (start <= -(int64_t)field) return (interval){0};
  if (scale && places_corner(call)) start -= (int64_t)(field - glimpse) / 2;
  size_t in_image = (size_t)CROPLET_MAX(start, 0), in_field = (size_t)CROPLET_MAX(-start, 0);
  if (in_image >= image || in_field >= field) return (interval){0};
  return (interval){in_image, in_field, CROPLET_MIN(image - in_image, field - in_field)};
}

CROPLET_INLINE croplet_overlap croplet_place_field(const croplet_glimpse_call *call, size_t index, size_t scale) {
  interval y = place_on_axis(call, call->offsets[2 * index], call->image.height, call->glimpse.height, scale);
  interval x = place_on_axis(call, call->offsets[2 * index + 1], call->image.width, call->glimpse.width, scale);
  if (!y.length || !x.length) return (croplet_overlap){0};
  return (croplet_overlap){y.in_image, x.in_image, y.in_field, x.in_field, y.length, x.length};
}

CROPLET_INLINE bool croplet_glimpse_shows_noise(const croplet_glimpse_call *call, size_t index) {
  if (call->attrs.noise == CROPLET_NOISE_ZERO) return false;
  for (size_t scale = call->scales; scale--;) {
    croplet_overlap overlap = croplet_place_field(call, index, scale);
    if (!croplet_field_is_inside(&call->glimpse, scale, &overlap)) return true;
  }
  return false;
}

#endif
