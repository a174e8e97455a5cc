#include "jpeg/pixels/turn.h"

// Writes `count` adjacent pixels from ones that are `step` bytes apart.
static void gather(uint8_t *to, const uint8_t *from, ptrdiff_t step, ptrdiff_t count, ptrdiff_t channels) {
  if (step == channels) {
    memcpy(to, from, (size_t)(count * channels));
  } else if (channels == 1) {
    for (ptrdiff_t i = 0; i < count; i++) to[i] = from[i * step];
  } else {
    // Four bytes move as one word, and the next pixel overwrites the fourth. The last pixel has no next, and moves
    // exactly.
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count - 1; i++) memcpy(to + 3 * i, from + i * step, 3 + CROPLET_TURN_OVERREAD);
    memcpy(to + 3 * (count - 1), from + (count - 1) * step, 3);
  }
}

void croplet_turn_rows(const croplet_plan *plan, croplet_range rows, const uint8_t *unturned, size_t unturned_stride,
                       uint8_t *pixels, size_t row_stride) {
  croplet_turn turn = croplet_turn_for(plan->orientation);
  ptrdiff_t height = croplet_length(rows), width = croplet_length(plan->window.columns), channels = plan->channels;
  ptrdiff_t down = (ptrdiff_t)unturned_stride, across = channels;
  assert(width * channels + CROPLET_TURN_OVERREAD <= down);
  size_t place = (size_t)(rows.first - plan->window.rows.first);
  if (turn.mirror_rows) {
    unturned += (height - 1) * down;
    down = -down;
    place = (size_t)(plan->window.rows.end - rows.end);
  }
  if (turn.mirror_columns) {
    unturned += (width - 1) * across;
    across = -across;
  }
  if (turn.transpose) {
    for (ptrdiff_t x = 0; x < width; x++)
      gather(pixels + (size_t)x * row_stride + place * (size_t)channels, unturned + x * across, down, height, channels);
  } else {
    for (ptrdiff_t y = 0; y < height; y++)
      gather(pixels + (place + (size_t)y) * row_stride, unturned + y * down, across, width, channels);
  }
}
