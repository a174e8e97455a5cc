// The jitter equals Pillow's arithmetic, written out plainly. Python's tests compare it with Pillow itself.
#include <croplet/croplet.h>
#include <math.h>
#include <string.h>

#include "support/guard.h"
#include "support/isas.h"
#include "support/random.h"

enum { MOST_PIXELS = 200 };

static int grey_of(const uint8_t *red, size_t pixels) {
  return (19595 * red[0] + 38470 * red[pixels] + 7471 * red[2 * pixels] + 0x8000) >> 16;
}

static void adjust_plainly(uint8_t *planes, size_t pixels, croplet_adjustment adjustment) {
  double sum = 0;
  for (size_t i = 0; i < pixels; i++) sum += grey_of(planes + i, pixels);
  for (size_t i = 0; i < pixels; i++) {
    const int plain = (int[]){0, (int)(sum / (double)pixels + 0.5), grey_of(planes + i, pixels)}[adjustment.quality];
    for (uint8_t *sample = planes + i; sample < planes + 3 * pixels; sample += pixels)
      *sample = (uint8_t)fminf(fmaxf((float)plain + adjustment.factor * (float)(*sample - plain), 0), 255);
  }
}

Test(jitter, equals_the_plain_arithmetic) {
  croplet_context *ctx = croplet_context_create(1);
  for (uint64_t seed = 0, state = 1; seed < 500; seed++) {
    const size_t pixels = random_between(&state, 1, MOST_PIXELS), size = 3 * pixels;
    uint8_t original[3 * MOST_PIXELS], expected[3 * MOST_PIXELS];
    for (size_t i = 0; i < size; i++)
      original[i] = expected[i] = (uint8_t)random_between(&state, seed % 4 ? 0 : 254, 255);
    croplet_adjustment adjustments[3];
    for (int i = 0; i < 3; i++) {
      adjustments[i].quality = random_between(&state, CROPLET_BRIGHTNESS, CROPLET_SATURATION);
      adjustments[i].factor = (float)random_between(&state, -2, 40) / 20;
      adjust_plainly(expected, pixels, adjustments[i]);
    }
    const guarded planes = guard(size, seed % 2);
    FOR_EACH_ISA(ctx) {
      const croplet_status status = croplet_jitter(ctx, memcpy(planes.bytes, original, size), size, adjustments, 3);
      if (status != CROPLET_OK || memcmp(planes.bytes, expected, size) != 0)
        cr_assert_fail("seed %d, %s", (int)seed, croplet_context_isa(ctx));
    }
    unguard(planes);
  }
  croplet_context_destroy(ctx);
}

Test(jitter, bad_arguments_change_nothing) {
  croplet_context *ctx = croplet_context_create(1);
  uint8_t pixel[3] = {10, 20, 30};
  const croplet_adjustment darker = {CROPLET_BRIGHTNESS, 0.5F}, bad[] = {{3, 1}, {-1, 1}, {CROPLET_CONTRAST, NAN}};
  for (size_t i = 0; i < CROPLET_COUNT(bad); i++)
    cr_expect_eq(croplet_jitter(ctx, pixel, 3, (croplet_adjustment[]){darker, bad[i]}, 2), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(croplet_jitter(ctx, pixel, 2, &darker, 1), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(croplet_jitter(ctx, NULL, 3, &darker, 1), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(croplet_jitter(ctx, pixel, 3, NULL, 1), CROPLET_INVALID_ARGUMENT);
  cr_expect_arr_eq(pixel, ((uint8_t[]){10, 20, 30}), 3);
  croplet_context_destroy(ctx);
}
