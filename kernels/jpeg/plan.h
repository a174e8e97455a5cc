// The geometry of one crop: which samples, blocks and MCUs a window depends on.
#ifndef CROPLET_JPEG_PLAN_H
#define CROPLET_JPEG_PLAN_H

#include "jpeg/parse/orientation.h"

// From `first` up to, but without, `end`.
typedef struct {
  int first, end;
} croplet_range;

typedef struct {
  croplet_range rows, columns;
} croplet_rect;

CROPLET_INLINE int croplet_length(croplet_range range) { return range.end - range.first; }

CROPLET_INLINE size_t croplet_area(croplet_rect rect) {
  return (size_t)croplet_length(rect.rows) * (size_t)croplet_length(rect.columns);
}

// The groups of `size` that `range` touches.
CROPLET_INLINE croplet_range croplet_coarsen(croplet_range range, int size) {
  return (croplet_range){range.first / size, CROPLET_CEIL_DIV(range.end, size)};
}

// How a component's samples become pixels along one axis.
typedef struct {
  int samples;    // in the whole image
  int expansion;  // pixels to a sample
  bool smooth;    // interpolated rather than repeated; only when the expansion is 2
} croplet_axis;

typedef struct {
  int block_size;  // samples that the inverse DCT makes on each side: 8, 4, 2 or 1
  croplet_axis vertical, horizontal;
  croplet_rect blocks;  // those that the window depends on
} croplet_plane;

typedef struct {
  croplet_rect window;  // in scaled pixels, before any turning
  int orientation;      // the turn to apply; 1 for none
  int channels;
  bool bgr, accurate;
  croplet_color_space color_space;  // of the planes in use: grey, if they are the luma of a colour file
  bool inverted_ink;                // CMYK as Adobe stores it
  int plane_count;
  croplet_plane planes[CROPLET_MAX_COMPONENTS];
} croplet_plan;

// `attrs` are loaded ones, here and below.
croplet_status croplet_describe_jpeg(croplet_context *ctx, const croplet_jpeg_header *header,
                                     const croplet_jpeg_attrs *attrs, croplet_jpeg_info *info);

// `window` has been fitted to `info`, which came from croplet_describe_jpeg.
croplet_plan croplet_plan_window(const croplet_jpeg_header *header, const croplet_jpeg_attrs *attrs,
                                 const croplet_jpeg_info *info, croplet_window window);

// Only the planes' blocks are set: all of them, in every component.
croplet_plan croplet_plan_all_blocks(const croplet_frame *frame);

croplet_range croplet_samples_for(croplet_axis axis, croplet_range pixels);

// How many rows of pixels depend only on the block rows above this one. With smooth upsampling, the last pixel of a
// sample also takes from the next sample.
CROPLET_INLINE int croplet_rows_above_block_row(const croplet_plane *plane, int block_row) {
  return block_row * plane->block_size * plane->vertical.expansion - plane->vertical.smooth;
}

// The MCUs that the plan would need of a scan with every component.
croplet_rect croplet_needed_frame_mcus(const croplet_plan *plan, const croplet_frame *frame);

// Empty if the scan has no component that the plan uses.
croplet_rect croplet_needed_mcus(const croplet_plan *plan, const croplet_scan *scan);

// The number of the first MCU, from number `mcu` on, that lies in the columns of `mcus` and not above its rows. The
// scan is `columns` wide. The result may lie below those rows, which the caller checks.
CROPLET_INLINE int croplet_next_needed_mcu(croplet_rect mcus, int columns, int mcu) {
  int row = mcu / columns, column = mcu % columns;
  if (row < mcus.rows.first) return mcus.rows.first * columns + mcus.columns.first;
  if (column >= mcus.columns.end) return (row + 1) * columns + mcus.columns.first;
  return row * columns + CROPLET_MAX(column, mcus.columns.first);
}

// The blocks of one component in `mcus`.
CROPLET_INLINE croplet_rect croplet_blocks_of(croplet_rect mcus, const croplet_scan_part *part) {
  return (croplet_rect){{mcus.rows.first * part->v, mcus.rows.end * part->v},
                        {mcus.columns.first * part->h, mcus.columns.end * part->h}};
}

#endif
