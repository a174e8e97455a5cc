// Carries out a plan on source rows that arrive one at a time from the top, and writes each output row once it can.
#ifndef CROPLET_RESIZE_EXACT_STREAM_H
#define CROPLET_RESIZE_EXACT_STREAM_H

#include "resize/exact/plan.h"

// Where the written window goes. It may be part of a larger image.
typedef struct {
  uint8_t *data;
  size_t row_bytes, plane_bytes;  // from one to the next; planes count only in NCHW
} croplet_destination;

enum { CROPLET_NO_MORE_ROWS = -1 };

typedef struct {
  const croplet_exact_plan *plan;
  // How many source rows may be in use at once. The caller can overwrite a row with the one pushed this many later.
  int32_t rows_held;

  // The vertical pass reads from a ring of rows. Its pointers are listed twice over, so that a run of them never wraps.
  const uint8_t **ring;
  int32_t ring_size;
  const uint8_t **stack;  // the rows that wait for the horizontal pass
  int32_t stacked;
  uint8_t *across_results, *down_results;  // the rows that each pass writes
  size_t across_pitch, down_pitch;
  uint8_t *spare_row;
  void *workspace;

  croplet_destination to;
  size_t source_plane_bytes;
  int32_t next_needed, end_needed;  // places in the plan's needed_rows
  int32_t next_slot;                // in the ring
  int32_t next_y, end_y;            // output rows that the vertical pass has yet to make
} croplet_stream;

// Takes the stream's memory. The plan need only have been sized.
void croplet_place_stream(croplet_stream *self, const croplet_exact_plan *plan, croplet_parts *memory);

// Starts on the written window's rows from `first_y` up to `end_y`, of which there is at least one. If the source has
// planes, they are `source_plane_bytes` apart.
void croplet_start_stream(croplet_stream *self, int32_t first_y, int32_t end_y, size_t source_plane_bytes,
                          croplet_destination to);

// The row of the source window that must be pushed next. Rows that no tap reaches are passed over.
static inline int32_t croplet_wanted_row(const croplet_stream *stream) {
  return stream->next_needed < stream->end_needed ? stream->plan->needed_rows[stream->next_needed]
                                                  : CROPLET_NO_MORE_ROWS;
}

// `row` points to the first of the plan's needed columns. Pushing the last row completes the output.
void croplet_push_row(croplet_stream *self, const uint8_t *row);

#endif
