#include "jitter/adjust.h"

#include "simd/float.h"

// Pillow's formula. No sum of these products with bytes needs more than a float's 24 bits, so it is exact.
CROPLET_INLINE vi32 grey_of(const uint8_t *planes, size_t plane_bytes) {
  const vf32 red = vec_floats_from_bytes(planes), green = vec_floats_from_bytes(planes + plane_bytes);
  const vf32 blue = vec_floats_from_bytes(planes + 2 * plane_bytes);
  return __builtin_convertvector(
      red * (19595 * 0x1p-16F) + green * (38470 * 0x1p-16F) + blue * (7471 * 0x1p-16F) + 0.5F, vi32);
}

// Pixels in whole vectors.
typedef struct {
  uint8_t *planes;
  size_t plane_bytes, pixels;
} run;

static uint64_t sum_grey(run all) {
  enum { SUMMED_AT_ONCE = 1 << 20 };  // few enough that a 32-bit sum cannot overflow
  uint64_t total = 0;
  for (size_t i = 0; i < all.pixels;) {
    vi32 sums = {0};
    for (const size_t end = CROPLET_MIN(i + SUMMED_AT_ONCE, all.pixels); i < end; i += VEC_F32)
      sums += grey_of(all.planes + i, all.plane_bytes);
    for (int k = 0; k < VEC_F32; k++) total += (uint64_t)sums[k];
  }
  return total;
}

// `level` is that of the plainer image, unless that is each pixel's own grey.
static void blend(run all, croplet_adjustment adjustment, float level) {
  for (uint8_t *red = all.planes; red < all.planes + all.pixels; red += VEC_F32) {
    const vf32 plain = adjustment.quality == CROPLET_SATURATION
                           ? __builtin_convertvector(grey_of(red, all.plane_bytes), vf32)
                           : vec_splat_f32(level);
    CROPLET_UNROLL
    for (size_t c = 0; c < 3; c++) {
      uint8_t *samples = red + c * all.plane_bytes;
      const vf32 blended = plain + (vec_floats_from_bytes(samples) - plain) * adjustment.factor;
      vec_floats_to_bytes(samples, vec_min_f32(vec_max_f32(blended, vec_splat_f32(0)), vec_splat_f32(255)));
    }
  }
}

// The pixels after the last whole vector are worked on in a copy, padded with black.
void CROPLET_THIS_ISA(croplet_adjust)(uint8_t *planes, size_t pixels, croplet_adjustment adjustment) {
  const size_t left = pixels % VEC_F32;
  uint8_t copy[3 * VEC_F32] = {0};
  const run whole = {planes, pixels, pixels - left}, rest = {copy, VEC_F32, VEC_F32};
  for (size_t c = 0; c < 3; c++) memcpy(copy + c * VEC_F32, planes + c * pixels + whole.pixels, left);
  int level = 0;
  if (adjustment.quality == CROPLET_CONTRAST)
    level = (int)((2 * (sum_grey(whole) + sum_grey(rest)) + pixels) / (2 * pixels));
  blend(whole, adjustment, (float)level);
  blend(rest, adjustment, (float)level);
  for (size_t c = 0; c < 3; c++) memcpy(planes + c * pixels + whole.pixels, copy + c * VEC_F32, left);
}
