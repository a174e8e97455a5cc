#include <croplet/windows.h>
#include <math.h>

#include "core/context.h"
#include "core/random.h"

enum { ATTEMPTS = 10 };  // as in torchvision

// The random numbers of one sample.
typedef struct {
  uint64_t state, drawn;
} stream;

// Both numbers are scrambled, so that neighbouring seeds and indices have no draws in common.
static stream stream_of_sample(uint64_t seed, uint64_t index) {
  return (stream){croplet_splitmix(croplet_splitmix(seed, 1) ^ index, 1), 0};
}

static double uniform(stream *random, double low, double high) {
  return low + (high - low) * 0x1p-53 * (double)(croplet_splitmix(random->state, ++random->drawn) >> 11);
}

static int32_t up_to(stream *random, int32_t last) {
  return (int32_t)(croplet_splitmix(random->state, ++random->drawn) % ((uint64_t)last + 1));
}

static croplet_window centered(int32_t image_height, int32_t image_width, double height, double width) {
  int32_t rows = (int32_t)fmax(height, 1), columns = (int32_t)fmax(width, 1);
  return (croplet_window){(image_height - rows) / 2, (image_width - columns) / 2, rows, columns};
}

static croplet_status begin(croplet_context *ctx, int32_t height, int32_t width, const croplet_window *window) {
  CROPLET_TRY(croplet_begin_call(ctx));
  if (height < 1 || width < 1)
    return CROPLET_REFUSE(ctx, "the image's height and width must be positive, not %d and %d", height, width);
  CROPLET_REFUSE_NULL(ctx, window);
  return CROPLET_OK;
}

croplet_status croplet_center_window(croplet_context *ctx, int32_t height, int32_t width, double fraction,
                                     croplet_window *window) {
  CROPLET_TRY(begin(ctx, height, width, window));
  if (!(fraction > 0 && fraction <= 1))
    return CROPLET_REFUSE(ctx, "fraction must be above 0 and at most 1, not %g", fraction);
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
  stream random = stream_of_sample(seed, index);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    double area = uniform(&random, range.min_area, range.max_area) * height * width;
    double aspect = min_aspect * pow(max_aspect / min_aspect, uniform(&random, 0, 1));
    double rows = round(sqrt(area / aspect)), columns = round(sqrt(area * aspect));
    if (rows < 1 || rows > height || columns < 1 || columns > width) continue;
    *window = (croplet_window){.height = (int32_t)rows, .width = (int32_t)columns};
    window->y = up_to(&random, height - window->height);
    window->x = up_to(&random, width - window->width);
    return CROPLET_OK;
  }
  // Nothing fitted, so take the largest central window whose aspect is in range.
  *window = centered(height, width, fmin(height, round(width / min_aspect)), fmin(width, round(height * max_aspect)));
  return CROPLET_OK;
}

// This is independent of the window, whose numbers are all scrambled from the state once more.
bool croplet_random_flip(uint64_t seed, uint64_t index) { return stream_of_sample(seed, index).state >> 63; }
