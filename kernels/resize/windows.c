#include <croplet/windows.h>
#include <math.h>

#include "core/context.h"

enum { ATTEMPTS = 10 };  // as in torchvision

// SplitMix64.
static uint64_t next_bits(uint64_t *state) {
  uint64_t z = *state += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// Both numbers are mixed, so that neighbouring seeds and indices share no draws.
static uint64_t state_of_sample(uint64_t seed, uint64_t index) {
  uint64_t state = next_bits(&seed) ^ index;
  return next_bits(&state);
}

static double uniform(uint64_t *state, double low, double high) {
  return low + (high - low) * 0x1p-53 * (double)(next_bits(state) >> 11);
}

static int32_t up_to(uint64_t *state, int32_t last) { return (int32_t)(next_bits(state) % ((uint64_t)last + 1)); }

static croplet_window centered(int32_t image_height, int32_t image_width, double height, double width) {
  int32_t rows = (int32_t)fmax(height, 1), columns = (int32_t)fmax(width, 1);
  return (croplet_window){(image_height - rows) / 2, (image_width - columns) / 2, rows, columns};
}

static croplet_status begin(croplet_context *ctx, int32_t height, int32_t width, const croplet_window *window) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (height < 1 || width < 1)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the image's height and width must be positive, not %d and %d",
                        height, width);
  if (window) return CROPLET_OK;
  croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "window is null");
  return CROPLET_INVALID_ARGUMENT;
}

croplet_status croplet_center_window(croplet_context *ctx, int32_t height, int32_t width, double fraction,
                                     croplet_window *window) {
  CROPLET_TRY(begin(ctx, height, width, window));
  if (!(fraction > 0 && fraction <= 1))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "fraction must be above 0 and at most 1, not %g", fraction);
  double side = fraction * CROPLET_MIN(height, width);
  *window = centered(height, width, side, side);
  return CROPLET_OK;
}

croplet_status croplet_random_window(croplet_context *ctx, int32_t height, int32_t width, uint64_t seed, uint64_t index,
                                     const croplet_random_window_attrs *attrs, croplet_window *window) {
  CROPLET_TRY(begin(ctx, height, width, window));
  croplet_random_window_attrs range;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_random_window_table(), attrs, &range));
  double min_aspect = range.min_aspect, max_aspect = range.max_aspect;
  uint64_t state = state_of_sample(seed, index);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    double area = uniform(&state, range.min_area, range.max_area) * height * width;
    double aspect = min_aspect * pow(max_aspect / min_aspect, uniform(&state, 0, 1));
    double rows = round(sqrt(area / aspect)), columns = round(sqrt(area * aspect));
    if (rows < 1 || rows > height || columns < 1 || columns > width) continue;
    *window = (croplet_window){.height = (int32_t)rows, .width = (int32_t)columns};
    window->y = up_to(&state, height - window->height);
    window->x = up_to(&state, width - window->width);
    return CROPLET_OK;
  }
  // Nothing fitted, so take the largest central window whose aspect is in range.
  *window = centered(height, width, fmin(height, round(width / min_aspect)), fmin(width, round(height * max_aspect)));
  return CROPLET_OK;
}

// The window draws from what follows this state, never from the state itself.
bool croplet_random_flip(uint64_t seed, uint64_t index) { return state_of_sample(seed, index) >> 63; }
