// The last stage: a row of levels is normalised and stored in the output's type and layout.
#ifndef CROPLET_RESIZE_EXACT_STORE_H
#define CROPLET_RESIZE_EXACT_STORE_H

#include "core/common.h"
#include "core/isa.h"
#include "resize/axes.h"
#include "resize/encoding.h"

// After three vectors, a pattern of three channels repeats.
enum { CROPLET_PATTERN_FLOATS = 3 * CROPLET_ALIGNMENT / sizeof(float) };

// The constants for the first samples of a *run*, which is a row of one plane, or a row with its channels interleaved.
typedef struct {
  float means[CROPLET_PATTERN_FLOATS], stddevs[CROPLET_PATTERN_FLOATS];
} croplet_pattern;

typedef struct {
  size_t width, channels;
  size_t padded_width;  // from one channel of the levels to the next
  bool to_planes;
  bool interleaves;  // The levels are planes, but the output is not.
  croplet_encoding encoding;
  bool normalises;              // or else every level keeps its value
  croplet_pattern patterns[3];  // They differ only if there are three planes.
} croplet_row_format;

CROPLET_INLINE uint64_t croplet_spare_row_bytes(const croplet_row_format *format) {
  return format->interleaves ? (uint64_t)format->width * format->channels : 0;
}

// May read up to a vector past the levels.
typedef void croplet_store_row(const croplet_row_format *format, const uint8_t *levels, uint8_t *spare_row,
                               croplet_output_row output);
CROPLET_PER_ISA(croplet_store_row, croplet_exact_store);

#endif
