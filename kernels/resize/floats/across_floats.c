// The horizontal pass over floats, four channels at a time. Lanes beyond a pixel's last channel compute nothing of use,
// and the next pixel overwrites them.
#include <string.h>

#include "core/common.h"
#include "resize/floats/across.h"

typedef float quad __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

CROPLET_INLINE quad quad_at(const uint8_t *source, size_t place) {
  return *(const quad *)((const float *)source + place);
}

CROPLET_INLINE void filter_quad(const uint8_t *const *from, size_t place, size_t stride, const float *weights,
                                int32_t count, float *const *to, size_t to_place) {
  int32_t middle = croplet_middle_tap(count);
  quad bases[CROPLET_ACROSS_ROWS], sums[CROPLET_ACROSS_ROWS];
  CROPLET_UNROLL
  for (int row = 0; row < CROPLET_ACROSS_ROWS; row++)
    sums[row] = bases[row] = quad_at(from[row], place + middle * stride);
  for (int32_t k = 0; k < count; k++) {
    if (k == middle) continue;
    CROPLET_UNROLL
    for (int row = 0; row < CROPLET_ACROSS_ROWS; row++)
      sums[row] += (quad_at(from[row], place + k * stride) - bases[row]) * weights[k];
  }
  CROPLET_UNROLL
  for (int row = 0; row < CROPLET_ACROSS_ROWS; row++) *(quad *)(to[row] + to_place) = sums[row];
}

void croplet_across_floats(const croplet_across *across, const uint8_t *const sources[CROPLET_ACROSS_ROWS],
                           float *const results[CROPLET_ACROSS_ROWS]) {
  const croplet_filter filter = across->filter;
  const uint8_t *from[CROPLET_ACROSS_ROWS];
  float *to[CROPLET_ACROSS_ROWS];
  memcpy(from, sources, sizeof from);
  memcpy(to, results, sizeof to);
  size_t channels = (size_t)across->channels, stride = (size_t)across->pixel_stride;
  for (size_t x = 0; x < (size_t)filter.length; x++) {
    croplet_taps taps = filter.taps[x];
    const float *weights = filter.weights + x * filter.max_taps;
    for (size_t channel = 0; channel < channels; channel += 4) {
      size_t place = taps.first * stride + channel, to_place = x * channels + channel;
      if (taps.count == 2)
        filter_quad(from, place, stride, weights, 2, to, to_place);
      else
        filter_quad(from, place, stride, weights, taps.count, to, to_place);
    }
  }
}
