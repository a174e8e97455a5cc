// Entropy-coded bytes: finding the markers among them, and dropping the zero that follows each FF (T.81 B.1.1.5).
#ifndef CROPLET_JPEG_UNSTUFF_H
#define CROPLET_JPEG_UNSTUFF_H

#include "jpeg/parse/header.h"

typedef struct {
  int code;              // CROPLET_NO_MARKER if the bytes ran out
  const uint8_t *after;  // the next byte, or the end
} croplet_marker;

// Passes over data, stray bytes and fill bytes.
typedef croplet_marker croplet_find_marker_fn(const uint8_t *from, const uint8_t *end);
CROPLET_PER_ISA(croplet_find_marker_fn, croplet_find_marker);

enum { CROPLET_COUNTED_BYTES = 63 * CROPLET_ALIGNMENT };

// How many restart markers start in the CROPLET_COUNTED_BYTES at `from`; -1 if another marker or a fill byte does. It
// reads one byte more.
typedef int croplet_count_restarts_fn(const uint8_t *from);
CROPLET_PER_ISA(croplet_count_restarts_fn, croplet_count_restarts);

typedef struct {
  const uint8_t *at, *end;
  bool stopped;  // by `marker`, which `at` is then past
  int marker;
} croplet_stuffed_reader;

// Copies data bytes until there are `wanted`, or the reader stops, and returns their number. It may write up to
// CROPLET_ALIGNMENT bytes of rubbish after them.
typedef size_t croplet_unstuff_fn(croplet_stuffed_reader *reader, uint8_t *to, size_t wanted);
CROPLET_PER_ISA(croplet_unstuff_fn, croplet_unstuff);

#endif
