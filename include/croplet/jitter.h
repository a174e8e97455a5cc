// The colour jitter of training pipelines: brightness, contrast and saturation, with the bytes of Pillow's
// ImageEnhance.
#ifndef CROPLET_JITTER_H
#define CROPLET_JITTER_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each blends the image with a plainer one: black, its mean grey, or each pixel's own grey. They are numbered as in
// torchvision's ColorJitter.
typedef enum croplet_quality { CROPLET_BRIGHTNESS = 0, CROPLET_CONTRAST = 1, CROPLET_SATURATION = 2 } croplet_quality;

typedef struct croplet_adjustment {
  int32_t quality;  // a croplet_quality
  float factor;     // finite. 0 gives the plainer image, 1 changes nothing, and more exaggerates
} croplet_adjustment;

// Makes the adjustments in order, in place. `planes` is `size` bytes: all the red samples, then the green, then the
// blue, as in one uint8 NCHW image. If it fails, nothing has changed.
CROPLET_API croplet_status croplet_jitter(croplet_context *ctx, uint8_t *planes, size_t size,
                                          const croplet_adjustment *adjustments, size_t count);

#ifdef __cplusplus
}
#endif

#endif
