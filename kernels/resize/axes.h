// What is resized to what, one axis at a time, and the rows that go in and come out.
#ifndef CROPLET_RESIZE_AXES_H
#define CROPLET_RESIZE_AXES_H

#include <croplet/placement.h>

// Places along an axis or within a row are int32, with room for a filter to reach beyond it.
enum { CROPLET_MAX_RESIZE_SIDE = 1 << 29 };

// `extent` pixels become `output` pixels. The source holds them as `stored` pixels, each of which stands for `factor`,
// after `offset` others. Unless auto_ratio has reduced it, the factor is 1 and the offset 0.
typedef struct {
  int32_t extent, output;
  int32_t stored, factor, offset;
} croplet_resize_axis;

static inline croplet_resize_axis croplet_plain_axis(int32_t extent, int32_t output) {
  return (croplet_resize_axis){.extent = extent, .output = output, .stored = extent, .factor = 1};
}

static inline bool croplet_keeps_size(croplet_resize_axis axis) {
  return axis.extent == axis.output && axis.factor == 1;
}

// Of the `resize.output` pixels, only `length` are computed, from number `first` on.
typedef struct {
  croplet_resize_axis resize;
  int32_t first, length;
} croplet_placed_axis;

// The source pixels that one output pixel draws on. Neither end of the run moves back from one output pixel to the
// next.
typedef struct {
  int32_t first, count;
} croplet_taps;

// Puts `length` output pixels in the opposite order: their taps, and their `words` four-byte weights each.
static inline void croplet_reverse_pixels(croplet_taps *taps, void *weights, size_t length, size_t words) {
  typedef uint32_t __attribute__((may_alias)) word;
  word *all = weights;
  for (size_t left = 0, right = length - 1; left < right; left++, right--) {
    const croplet_taps left_taps = taps[left];
    taps[left] = taps[right];
    taps[right] = left_taps;
    for (size_t k = 0; k < words; k++) {
      const uint32_t left_word = all[left * words + k];
      all[left * words + k] = all[right * words + k];
      all[right * words + k] = left_word;
    }
  }
}

// The part of a placement that is not padding.
typedef struct {
  croplet_placed_axis vertical, horizontal;
  int32_t channels;
  bool is_float;     // The source's samples are float32, not bytes.
  bool from_planes;  // The source's channels are apart, not interleaved.
  bool flip;
} croplet_resampling;

// Source rows start at the first pixel that the taps reach.
typedef struct {
  const uint8_t *const *rows;
  size_t plane_bytes;  // from one channel of a row to the next, if they are planes
  uintptr_t end;       // Nothing is read from this address on. Up to it, a pass may read a little past a row's end.
} croplet_source_rows;

typedef struct {
  uint8_t *data;
  size_t plane_bytes;  // from one channel to the next, under NCHW
} croplet_output_row;

#endif
