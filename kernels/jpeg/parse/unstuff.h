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

enum {
  // The most cache lines whose markers can be counted in bytes, one counter to each element of a 16-byte vector.
  CROPLET_COUNTED_BYTES = UINT8_MAX / (CROPLET_ALIGNMENT / 16) * CROPLET_ALIGNMENT,
  // Unstuffing stores whole vectors, so it can write up to one vector past the bytes that are wanted.
  CROPLET_UNSTUFF_OVERWRITE = CROPLET_ALIGNMENT,
};

// How many restart markers start in the CROPLET_COUNTED_BYTES at `from`; -1 if another marker or a fill byte does. The
// byte after those must be readable too, since it holds the code of a marker that starts in the last of them.
typedef int croplet_count_restarts_fn(const uint8_t *from);
CROPLET_PER_ISA(croplet_count_restarts_fn, croplet_count_restarts);

typedef struct {
  const uint8_t *at, *end;
  bool stopped;  // by `marker`, which `at` is then past
  int marker;
} croplet_stuffed_reader;

// Copies data bytes until there are `wanted`, or the reader stops, and returns their number. `to` needs room for
// `wanted` + CROPLET_UNSTUFF_OVERWRITE bytes, and those after the copied ones may be left as rubbish.
typedef size_t croplet_unstuff_fn(croplet_stuffed_reader *reader, uint8_t *to, size_t wanted);
CROPLET_PER_ISA(croplet_unstuff_fn, croplet_unstuff);

#endif
