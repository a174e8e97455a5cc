// Runs a resampler on source rows that arrive one at a time from the top, and writes each row of the picture once it
// can.
#ifndef CROPLET_RESIZE_STREAM_H
#define CROPLET_RESIZE_STREAM_H

#include "core/row_sink.h"
#include "resize/canvas.h"
#include "resize/resampler.h"

typedef struct {
  const croplet_resampler *resampler;
  const croplet_canvas *canvas;
  const croplet_canvas_kernel *writer;

  // The vertical pass reads from a ring of rows. Its pointers are listed twice over, so that a run of them never wraps.
  const uint8_t **ring;
  int32_t ring_size;
  const uint8_t **stack;  // the rows that wait for the horizontal pass
  int32_t stacked;
  uint8_t *across_results;
  uint8_t *blended_rows;  // what the vertical pass writes, if it goes first
  size_t blended_pitch;
  uint8_t *spare, *staging;
  void *workspace;

  uint8_t *output;
  croplet_source_rows source;       // Its rows are the stack.
  int32_t next_needed, end_needed;  // places in the resampler's needed_rows
  int32_t next_slot;                // in the ring
  int32_t next_y, end_y;            // rows of the picture that the vertical pass has yet to make
} croplet_stream;

// How many pushed rows may be in use at once. The caller can overwrite a row with the one pushed this many later.
static inline int32_t croplet_rows_held(const croplet_resampler *resampler) {
  return resampler->goes_down_first ? resampler->max_vertical_taps : resampler->stack_rows;
}

// Takes the stream's memory. The resampler need only have been sized.
void croplet_lay_out_stream(croplet_stream *self, croplet_isa isa, const croplet_resampler *resampler,
                            const croplet_canvas *canvas, croplet_parts *memory);

// Starts on the picture's rows from `first_y` up to `end_y`, of which there is at least one. `source` describes the
// rows to come, and `output` is the target's memory.
void croplet_start_stream(croplet_stream *self, int32_t first_y, int32_t end_y, croplet_source_rows source,
                          uint8_t *output);

// The row of the source window that must be pushed next. Rows that no tap reaches are passed over.
static inline int32_t croplet_wanted_row(const croplet_stream *stream) {
  return stream->next_needed < stream->end_needed ? stream->resampler->needed_rows[stream->next_needed]
                                                  : CROPLET_NO_MORE_ROWS;
}

// These two serve croplet_push_row, which is inline because most rows only join the stack.
void croplet_finish_stack(croplet_stream *self);
void croplet_push_down_first(croplet_stream *self, const uint8_t *row);

// `row` points to the first of the resampler's columns. Pushing the last row completes the stream's part of the output.
static inline void croplet_push_row(croplet_stream *self, const uint8_t *row) {
  if (self->resampler->goes_down_first) {
    croplet_push_down_first(self, row);
    return;
  }
  self->stack[self->stacked++] = row;
  if (++self->next_needed == self->end_needed || self->stacked == self->resampler->stack_rows)
    croplet_finish_stack(self);
}

#endif
