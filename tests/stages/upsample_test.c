#include "jpeg/pixels/upsample.h"

#include "stages/harness.h"

// libjpeg-turbo's triangle filters, with their alternating biases. `near` and `far` are whole lines.
static int plain_pixel(const croplet_plane *plane, const uint8_t *near, const uint8_t *far, int row, int x) {
  int own = x / plane->horizontal.expansion, other = clamp(x % 2 ? own + 1 : own - 1, 0, plane->horizontal.samples - 1);
  if (plane->horizontal.smooth && plane->vertical.smooth)
    return (9 * near[own] + 3 * far[own] + 3 * near[other] + far[other] + 8 - x % 2) / 16;
  if (plane->horizontal.smooth) return (3 * near[own] + near[other] + 1 + x % 2) / 4;
  if (plane->vertical.smooth) return (3 * near[own] + far[own] + 1 + row % 2) / 4;
  return near[own];
}

static uint8_t *line_with_margins(int size) {
  return (uint8_t *)guarded_random_bytes((size_t)size + 2 * CROPLET_LINE_MARGIN) + CROPLET_LINE_MARGIN;
}

STAGE_TEST(upsample, equals_the_plain_filters) {
  static const struct {
    int expansion;
    bool smooth_across, smooth_down;
  } methods[] = {{2, true, true},   {2, true, false},  {1, false, true}, {1, false, false},
                 {2, false, false}, {3, false, false}, {4, false, false}};
  FOR_EACH_CASE(1400) {
    int method = case_number % (int)CROPLET_COUNT(methods), expansion = methods[method].expansion;
    int width = 1 + pick_size(600), first = one_in(2) ? 0 : pick(0, width - 1);
    int end = one_in(2) ? width : pick(first + 1, width), samples = CROPLET_CEIL_DIV(width, expansion);
    croplet_plane plane = {.horizontal = {samples, expansion, methods[method].smooth_across},
                           .vertical = {100, 2, methods[method].smooth_down}};
    const uint8_t *near = line_with_margins(samples), *far = line_with_margins(samples);
    croplet_upsampling job = {.near = near + first / expansion,
                              .far = plane.vertical.smooth ? far + first / expansion : NULL,
                              .row = pick(0, 199),
                              .columns = {first, end},
                              .scratch = line_with_margins(end - first),
                              .out = line_with_margins(end - first)};
    const uint8_t *pixels = STAGE(croplet_upsample)(&plane, &job);
    for (int x = first; x < end; x++)
      CHECK(pixels[x - first] == plain_pixel(&plane, near, far, job.row, x), "method %d, pixel %d of %d", method, x,
            width);
  }
}
