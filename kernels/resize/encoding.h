// How a sample becomes an element of the output.
#ifndef CROPLET_RESIZE_ENCODING_H
#define CROPLET_RESIZE_ENCODING_H

#include <croplet/resize.h>
#include <string.h>

typedef struct {
  // Sample p is normalised to (p * scale - mean) / stddev, rounded to a float after each of the three operations.
  // The scale is a sum of two parts, which lets it be more precise than a float.
  float scale_high, scale_low;
  float means[3], stddevs[3];
  croplet_dtype dtype;
  float int8_scale;
  int32_t int8_zero_point;
} croplet_encoding;

// The libraries divide by 255, which a float cannot express as a factor. So the float nearest to that factor stands for
// the factor itself.
static inline double croplet_meant_scale(float scale) { return scale == 1.0F / 255 ? 1.0 / 255 : scale; }

static inline croplet_encoding croplet_encoding_for(const croplet_resize_attrs *attrs) {
  const bool folds = attrs->scaling == CROPLET_SCALING_FOLD;
  const float folded = folds ? (float)(1 / croplet_meant_scale(attrs->scale)) : 1;
  croplet_encoding self = {.scale_high = folds ? 1 : attrs->scale,
                           .dtype = (croplet_dtype)attrs->dtype,
                           .int8_scale = attrs->int8_scale,
                           .int8_zero_point = attrs->int8_zero_point};
  for (int c = 0; c < 3; c++) self.means[c] = attrs->mean[c] * folded, self.stddevs[c] = attrs->stddev[c] * folded;
  if (attrs->scaling != CROPLET_SCALING_DIVIDE) return self;
  // With 16 significant bits, the high part's product with a byte is exact.
  uint32_t bits;
  memcpy(&bits, &attrs->scale, sizeof bits);
  bits &= ~0xFFU;
  memcpy(&self.scale_high, &bits, sizeof bits);
  self.scale_low = (float)(croplet_meant_scale(attrs->scale) - self.scale_high);
  return self;
}

#endif
