// Finds the bit at which each block of a piece starts.
//
// The piece is cut into equal slices, one for each lane, so most lanes start at a guess. Huffman streams fall into
// step by themselves: once the true sequence ends a block where a guessing lane did, in the same place of the MCU, the
// rest of that lane's work is true too. The result is exact whatever the guess, and a lane that never falls into step
// costs only time.
#ifndef CROPLET_JPEG_LOCATE_H
#define CROPLET_JPEG_LOCATE_H

#include "jpeg/sequential/lanes.h"

enum {
  CROPLET_PIECE_BYTES = 120 << 10,  // for each thread, so that a lane's positions fit its word
  CROPLET_MAX_LOCATING_THREADS = 8,
  CROPLET_MAX_STRETCHES = 1024,
};

// Bits of a piece that start with an MCU and have no restart among them.
typedef struct {
  uint32_t start, end;

  // Bytes at its end that are probably past the window, and that the crew leaves out. It must be 0 in a piece for
  // several threads, because each crew's origin is worked out as if the slices had no gaps between them.
  uint32_t unwanted_bytes;
} croplet_stretch;

typedef struct {
  const croplet_scan_tables *tables;
  croplet_isa isa;
  const uint8_t *bytes;  // unstuffed, and followed by CROPLET_LANE_OVERREAD zeros
  size_t size;
  croplet_stretch stretches[CROPLET_MAX_STRETCHES];  // in order
  int stretch_count;

  // What the scan's earlier pieces have shown; 0 before the first.
  size_t repeated_bits;  // found by copying, in the last piece
  bool needs_scalar_lanes;

  // Set by croplet_run_lanes_over_piece:
  struct croplet_slices *slices;
  uint32_t *starts;
} croplet_piece;

// Runs the lanes over a piece of at most `threads` * CROPLET_PIECE_BYTES bytes.
croplet_status croplet_run_lanes_over_piece(croplet_context *ctx, int threads, croplet_piece *piece);

typedef struct {
  const uint32_t *starts;  // of each block found, and of the one after; valid until the next stretch is located
  size_t count;
  bool bad_code;       // the next block has one
  bool runs_past_end;  // some block does
} croplet_located;

// The first `wanted` blocks of a stretch of a piece that the lanes have run over, or as many as it holds whole.
croplet_located croplet_locate_stretch(croplet_piece *piece, int stretch, size_t wanted);

#endif
