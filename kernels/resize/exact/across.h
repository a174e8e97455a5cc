// The horizontal pass, over a *stack*: as many rows as a vector has 32-bit elements.
#ifndef CROPLET_RESIZE_EXACT_ACROSS_H
#define CROPLET_RESIZE_EXACT_ACROSS_H

#include "resize/exact/weights.h"

typedef struct {
  croplet_weights weights;
  int32_t channels;
  bool flip;
  bool from_planes;  // or else the source's channels are interleaved
  bool interleaves;  // the result's channels, which it can only if there are three
  bool prefetches;
  int32_t room;  // for pairs of source pixels, in the workspace
} croplet_exact_across;

// The pixels of a row of results.
CROPLET_INLINE size_t croplet_padded_width(const croplet_exact_across *across) {
  return CROPLET_ROUND_UP((size_t)across->weights.axis.length, CROPLET_EXACT_BUNDLE);
}

typedef struct {
  int32_t stack_rows;
  // Sets the last two fields from the sizes of the weights, and returns the bytes of workspace that `filter` needs.
  uint64_t (*size)(croplet_exact_across *across);
  // Puts filled weights in the order of the result, and pads them to whole bundles, for which they must have room.
  void (*arrange)(croplet_exact_across *across);
  // Writes rows `pitch` bytes apart, of bytes or for OpenCV of int16. Unless it interleaves, one channel
  // follows another in each.
  void (*filter)(const croplet_exact_across *across, croplet_source_rows source, uint8_t *results, size_t pitch,
                 void *workspace);
} croplet_exact_across_kernel;

CROPLET_PER_ISA(const croplet_exact_across_kernel, croplet_exact_across_pass);

#endif
