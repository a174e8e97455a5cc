// The taps of one axis and their integer weights, as Pillow, PyTorch or OpenCV computes them.
#ifndef CROPLET_RESIZE_EXACT_WEIGHTS_H
#define CROPLET_RESIZE_EXACT_WEIGHTS_H

#include "core/common.h"
#include "core/isa.h"
#include "resize/axes.h"

// Output pixels are dealt with in *bundles* of this many.
enum { CROPLET_EXACT_BUNDLE = 16 };

// How a library turns weighted taps into a sample.
typedef enum {
  CROPLET_SUMS_PYTORCH,  // Weights have 16 bits, and each pass rounds to bytes.
  CROPLET_SUMS_PILLOW,   // The same, but weights have 24 bits.
  CROPLET_SUMS_OPENCV    // There are two taps, and samples have 15 bits between the passes.
} croplet_sums;

// Taps are multiplied two at a time, so a *word* holds the int16 weights of a pair of taps, the first in its low half.
// Pillow's weights take two words to a pair: the second counts in units of 2^16.
CROPLET_INLINE int32_t croplet_words_of_pair(croplet_sums sums) { return sums == CROPLET_SUMS_PILLOW ? 2 : 1; }

typedef struct {
  // The caller sets these.
  croplet_placed_axis axis;
  croplet_sums sums;
  croplet_resize_method method;
  bool is_horizontal;
  bool ties_to_even;  // in OpenCV's vertical pass, which otherwise rounds them up

  int32_t max_taps;   // of any output pixel
  int32_t pairs;      // that each output pixel has room for; those beyond its taps weigh nothing
  int32_t precision;  // a weight of 1 is 2^precision

  croplet_taps reach;  // all the source pixels that count
  // One for each output pixel. Horizontally, they count from the start of `reach` and are widened to exactly `pairs`
  // pairs that start at an even pixel, so that all output pixels share one pairing of the source.
  croplet_taps *taps;
  uint32_t *words;  // those of each output pixel in turn
} croplet_weights;

CROPLET_INLINE const uint32_t *croplet_words_of_pixel(const croplet_weights *weights, int32_t pixel) {
  return weights->words + (size_t)pixel * weights->pairs * croplet_words_of_pair(weights->sums);
}

typedef struct {
  // Sets `max_taps`, and `pairs` to an upper bound. Returns the bytes of workspace that `fill` needs.
  uint64_t (*size)(croplet_weights *weights);
  // Sets the rest, once the caller has provided the two arrays, with room for whole bundles.
  void (*fill)(croplet_weights *weights, void *workspace);
} croplet_weights_kernel;

CROPLET_PER_ISA(const croplet_weights_kernel, croplet_exact_weights);

#endif
