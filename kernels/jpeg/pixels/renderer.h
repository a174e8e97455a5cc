// Makes a window's rows of pixels from its blocks, from the top down: blocks -> idct -> upsample -> color.
#ifndef CROPLET_JPEG_RENDERER_H
#define CROPLET_JPEG_RENDERER_H

#include "jpeg/pixels/idct.h"
#include "jpeg/pixels/upsample.h"

// Gives one component's lines of samples, from the top down, and makes them a strip of block rows at a time. In a
// strip, line y of all its blocks is contiguous, so the blocks taken at once may span rows.
typedef struct {
  const croplet_plane *plane;
  croplet_transform transform;
  croplet_block_cursor cursor;
  int end_block_row;  // no strip reaches this
  int strip_block_rows;
  size_t width, stride;  // the bytes of a block row's line, and of a strip's
  uint8_t *strip;
  croplet_range lines;  // those in the strip
  uint8_t *line_above;  // the last of the strip before
  int first_sample;     // the offset in a line of the window's first pixel
  croplet_upsampling upsampling;
  int upsampled_line;  // the one that `upsampled` repeats, or -1
  const uint8_t *upsampled;
} croplet_plane_reader;

typedef struct {
  croplet_isa isa;
  const croplet_plan *plan;
  croplet_range rows;
  croplet_block_group *groups;
  croplet_plane_reader readers[CROPLET_MAX_COMPONENTS];
  uint8_t *extra;  // the bytes that the caller asked for, aligned
} croplet_renderer;

// Gets ready to make these rows of the plan's window, in the context's scratch. False, with the failure in `ctx`, if
// there is no memory.
bool croplet_start_renderer(croplet_context *ctx, croplet_renderer *self, const croplet_plan *plan,
                            const croplet_coefficients *coefficients, croplet_range rows, size_t extra_bytes);

// Each row must be below the last. Block rows that only the rows in between would need are never decoded.
void croplet_render_row(croplet_renderer *self, int row, uint8_t *out);

// The next two serve to render a scan while it is being located.

// Keeps the renderer to the MCU rows above `end`, and returns the first row of pixels that it cannot make from them.
int croplet_confine_renderer(croplet_renderer *self, int end);

// The first MCU row that making `row`, or any later one, can read.
int croplet_first_mcu_row_for(const croplet_renderer *self, int row);

#endif
