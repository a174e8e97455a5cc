// A window's rows, pushed one at a time, so that no decoded image is stored. As in source.h, nothing here begins or
// ends a call, and attrs have been loaded.
#ifndef CROPLET_JPEG_ROWS_H
#define CROPLET_JPEG_ROWS_H

#include "core/row_sink.h"
#include "jpeg/coefficients.h"
#include "jpeg/source.h"

// This many bytes after each pushed row may be read.
enum { CROPLET_PUSHED_ROW_MARGIN = CROPLET_ALIGNMENT };

typedef struct {
  // The caller sets these. The window has been fitted to the image.
  const croplet_parsed_source *source;
  const croplet_jpeg_attrs *attrs;
  croplet_window window;

  // If these are fewer than the window's rows, it cannot be pushed. Only croplet_crop_source fills in what is missing.
  int32_t exact_rows;

  croplet_jpeg_info info;
  croplet_plan plan;
  croplet_coefficients coefficients;
} croplet_window_reading;

// Reads the window's blocks into the context's scratch, and fails on any fault that the attrs do not accept.
//
// With a `sink`, it also pushes the rows, whose numbers count from the window's top. Where it can, it does so as it
// reads, and then keeps only a little of the file at a time. So the sink may have had rows, even wrong ones, of a
// window that turns out not to be exact.
croplet_status croplet_read_window(croplet_context *ctx, croplet_window_reading *reading, croplet_row_sink *sink);

// Pushes rows of an exact window that was read without a sink. Several threads may do so at once.
croplet_status croplet_push_window(croplet_context *worker, const croplet_window_reading *reading,
                                   croplet_row_sink *sink);

#endif
