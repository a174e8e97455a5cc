// Random attrs and targets.
#ifndef CROPLET_TESTS_RESIZE_TARGETS_H
#define CROPLET_TESTS_RESIZE_TARGETS_H

#include "resize/exact.h"

enum { MOST_TARGETS = 3, MOST_CHANNELS = 5, UNTOUCHED = 0xA5 };

// Any match, layout, type, normalisation and padding.
static inline croplet_resize_attrs draw_attrs(uint64_t *state) {
  croplet_resize_attrs attrs = random_between(state, 0, 2) ? draw_match(state) : croplet_resize_defaults();
  attrs.antialias = attrs.match == CROPLET_MATCH_TENSORFLOW && !random_between(state, 0, 2);
  attrs.layout = random_between(state, 0, 1);
  attrs.dtype = random_between(state, CROPLET_FLOAT32, CROPLET_INT8);
  attrs.scaling = random_between(state, CROPLET_SCALING_DIVIDE, CROPLET_SCALING_FOLD);
  attrs.pad_normalized = random_between(state, 0, 1);
  for (int c = 0; c < 3; c++) attrs.pad_value[c] = (float)random_between(state, 0, 255);
  if (attrs.dtype == CROPLET_INT8)
    attrs = croplet_resize_with_int8_zero_point(croplet_resize_with_int8_scale(attrs, 0.03F), -3);
  if (attrs.dtype == CROPLET_UINT8) return attrs;
  attrs = croplet_resize_with_mean(croplet_resize_with_scale(attrs, 1.0F / 255), 0.485F, 0.456F, 0.406F);
  return croplet_resize_with_stddev(attrs, 0.229F, 0.224F, 0.225F);
}

static inline croplet_resize_attrs with_equal_channels(croplet_resize_attrs attrs) {
  for (int c = 1; c < 3; c++) {
    attrs.mean[c] = attrs.mean[0];
    attrs.stddev[c] = attrs.stddev[0];
    attrs.pad_value[c] = attrs.pad_value[0];
  }
  return attrs;
}

// A third of the time it is the whole side. It may reach `overhang` beyond each end.
static inline void draw_range(uint64_t *state, int32_t side, int32_t overhang, int32_t *start, int32_t *length) {
  const bool is_whole = !random_between(state, 0, 2);
  *start = is_whole ? 0 : random_between(state, -overhang, side + overhang - 1);
  *length = is_whole ? side : random_between(state, 1, side + overhang - *start);
}

// Its capacity is exactly what it needs, and its data is not set.
static inline croplet_target draw_target(uint64_t *state, croplet_jpeg_info image, int32_t least_side,
                                         const croplet_resize_attrs *attrs) {
  croplet_target target = {.placement.flip = random_between(state, 0, 1)};
  croplet_placement *placement = &target.placement;
  croplet_window *written = &placement->written;
  draw_range(state, image.height, 0, &placement->window.y, &placement->window.height);
  draw_range(state, image.width, 0, &placement->window.x, &placement->window.width);
  placement->resized_height = least_side + draw_side(state);
  placement->resized_width = least_side + draw_side(state);
  // An axis that keeps its size is only copied.
  if (!random_between(state, 0, 3)) placement->resized_height = placement->window.height;
  if (!random_between(state, 0, 3)) placement->resized_width = placement->window.width;
  draw_range(state, placement->resized_height, 5, &written->y, &written->height);
  draw_range(state, placement->resized_width, 5, &written->x, &written->width);

  const size_t element = croplet_dtype_size((croplet_dtype)attrs->dtype);
  const size_t planes = attrs->layout == CROPLET_NCHW ? (size_t)image.channels : 1,
               pixel = image.channels / planes * element;
  const int form = random_between(state, 0, 2);  // packed, tiled or strided
  croplet_tiling *tiling = &placement->tiling;
  if (form == 1) {
    tiling->height = random_between(state, 1, 16);
    tiling->width = random_between(state, 1, 40);
    tiling->group = random_between(state, 1, 3);
    tiling->frames = random_between(state, 1, 2);
    written->height = CROPLET_ROUND_UP(written->height, tiling->height * tiling->group);
    written->width = CROPLET_ROUND_UP(written->width, tiling->width * tiling->group);
  }
  target.capacity = planes * written->height * written->width * pixel * (form == 1 ? tiling->frames : 1);
  if (form == 2) {
    target.row_stride = written->width * pixel + random_between(state, 0, 3) * element;
    const size_t plane_bytes = (written->height - 1) * target.row_stride + written->width * pixel;
    target.plane_stride = plane_bytes + random_between(state, 0, 3) * element;
    target.capacity = (planes - 1) * target.plane_stride + plane_bytes;
  }
  return target;
}

#endif
