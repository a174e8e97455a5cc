// Where a target's rows go: its strides, its padding and its tiles. The passes know only of the *picture*, which is the
// part of the written window that is not padding.
#ifndef CROPLET_RESIZE_CANVAS_H
#define CROPLET_RESIZE_CANVAS_H

#include "core/isa.h"
#include "resize/axes.h"

typedef struct {
  size_t height, width;
  croplet_window picture;  // within the canvas, after any flip; empty if the canvas is all padding
  size_t planes;           // 1 under NHWC
  size_t pixel_bytes;      // within one plane
  size_t row_stride, plane_stride;
  croplet_tiling tiling;  // with a group and frames of at least 1
  uint8_t *padding;       // a packed row that is all padding, if the canvas has any
} croplet_canvas;

static inline bool croplet_has_tiles(const croplet_canvas *canvas) { return canvas->tiling.height; }

static inline bool croplet_has_padding(const croplet_canvas *canvas) {
  return (size_t)canvas->picture.height < canvas->height || (size_t)canvas->picture.width < canvas->width;
}

// A packed row has its planes one after another.
static inline size_t croplet_packed_row_bytes(const croplet_canvas *canvas) {
  return canvas->planes * canvas->width * canvas->pixel_bytes;
}

// Where the passes are to write row `y` of the picture. `data` is the target's memory. A row that is to be cut into
// tiles goes first to `staging`, a packed row that starts as a copy of the padding.
static inline croplet_output_row croplet_picture_row(const croplet_canvas *canvas, uint8_t *data, uint8_t *staging,
                                                     int32_t y) {
  const size_t left = (size_t)canvas->picture.x * canvas->pixel_bytes;
  if (croplet_has_tiles(canvas)) return (croplet_output_row){staging + left, canvas->width * canvas->pixel_bytes};
  return (croplet_output_row){data + (size_t)(canvas->picture.y + y) * canvas->row_stride + left, canvas->plane_stride};
}

typedef struct {
  // Fills canvas->padding.
  void (*make_padding)(const croplet_canvas *canvas, const croplet_resize_attrs *attrs);
  // Completes a row of the picture once the passes have written it. Only padding or tiles leave anything to do.
  void (*finish_row)(const croplet_canvas *canvas, uint8_t *data, const uint8_t *staging, int32_t y);
  // Writes the canvas's rows from `first` up to `end`, which lie above or below the picture.
  void (*pad_rows)(const croplet_canvas *canvas, uint8_t *data, size_t first, size_t end);
} croplet_canvas_kernel;

CROPLET_PER_ISA(const croplet_canvas_kernel, croplet_canvas_writer);

#endif
