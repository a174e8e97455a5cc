// The usual windows for evaluating and training a classifier. `height` and `width` are those of croplet_jpeg_info.
#ifndef CROPLET_WINDOWS_H
#define CROPLET_WINDOWS_H

#include <croplet/jpeg.h>

#ifdef __cplusplus
extern "C" {
#endif

// 224 / 256, as in ImageNet evaluation.
#define CROPLET_CENTER_FRACTION 0.875

// The central square whose side is `fraction` (above 0, at most 1) of the shorter side, rounded down, and at least 1.
CROPLET_API croplet_status croplet_center_window(croplet_context *ctx, int32_t height, int32_t width, double fraction,
                                                 croplet_window *window);

// Start from croplet_random_window_defaults(), or pass NULL, for the ranges of ImageNet training.
typedef struct croplet_random_window_attrs {
  uint32_t struct_size;
  float min_area, max_area;      // as a fraction of the image; 0.08 and 1 by default
  float min_aspect, max_aspect;  // width over height; 3/4 and 4/3 by default
} croplet_random_window_attrs;

// Writes the defaults into the first `size` bytes of `attrs`. For bindings.
CROPLET_API void croplet_random_window_attrs_init(croplet_random_window_attrs *attrs, size_t size);

static inline croplet_random_window_attrs croplet_random_window_defaults(void) {
  croplet_random_window_attrs attrs;
  croplet_random_window_attrs_init(&attrs, sizeof attrs);
  return attrs;
}

CROPLET_SETTER(croplet_random_window_with_min_area, croplet_random_window_attrs, float, min_area)
CROPLET_SETTER(croplet_random_window_with_max_area, croplet_random_window_attrs, float, max_area)
CROPLET_SETTER(croplet_random_window_with_min_aspect, croplet_random_window_attrs, float, min_aspect)
CROPLET_SETTER(croplet_random_window_with_max_aspect, croplet_random_window_attrs, float, max_aspect)

// Draws a window as torchvision's RandomResizedCrop does. The result depends on the arguments alone. So if `seed` is
// the epoch and `index` the sample's number, a run gets the same windows again, in any order and on any thread.
CROPLET_API croplet_status croplet_random_window(croplet_context *ctx, int32_t height, int32_t width, uint64_t seed,
                                                 uint64_t index, const croplet_random_window_attrs *attrs,
                                                 croplet_window *window);

// Whether to mirror the same sample. It is true half of the time, independently of the sample's window.
CROPLET_API bool croplet_random_flip(uint64_t seed, uint64_t index);

#ifdef __cplusplus
}
#endif

#endif
