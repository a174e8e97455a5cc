#include "strided.h"

#include <string.h>

enum {
  SHORT_AXIS = 8,   // below this, a loop costs more to start than to run
  STRIP_ROWS = 256  // few enough to stay in the cache while each column of them is copied
};

static inline __attribute__((always_inline)) void copy_items(char *to, const char *from, croplet_fn_axis axis,
                                                             size_t item_size) {
  _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < axis.extent; i++)
      memcpy(to + i * axis.to_stride, from + i * axis.from_stride, item_size);
}

// With a constant size the copy is a move or two, not a call. 3 and 12 are RGB pixels.
static void copy_line(char *to, const char *from, croplet_fn_axis axis, size_t item_size) {
  if (item_size == 1)
    copy_items(to, from, axis, 1);
  else if (item_size == 2)
    copy_items(to, from, axis, 2);
  else if (item_size == 3)
    copy_items(to, from, axis, 3);
  else if (item_size == 4)
    copy_items(to, from, axis, 4);
  else if (item_size == 8)
    copy_items(to, from, axis, 8);
  else if (item_size == 12)
    copy_items(to, from, axis, 12);
  else
    copy_items(to, from, axis, item_size);
}

static void copy_columns(char *to, const char *from, croplet_fn_axis rows, croplet_fn_axis columns, size_t item_size) {
  for (ptrdiff_t row = 0; row < rows.extent; row += STRIP_ROWS) {
    croplet_fn_axis strip = rows;
    strip.extent = rows.extent - row < STRIP_ROWS ? rows.extent - row : STRIP_ROWS;
    for (ptrdiff_t column = 0; column < columns.extent; column++)
      copy_line(to + row * rows.to_stride + column * columns.to_stride,
                from + row * rows.from_stride + column * columns.from_stride, strip, item_size);
  }
}

static void copy_axes(char *to, const char *from, const croplet_fn_axis *axes, int rank, size_t item_size) {
  if (rank == 0) {
    memcpy(to, from, item_size);
  } else if (rank == 1) {
    copy_line(to, from, axes[0], item_size);
  } else if (rank == 2 && axes[1].extent < SHORT_AXIS) {
    copy_columns(to, from, axes[0], axes[1], item_size);
  } else {
    for (ptrdiff_t i = 0; i < axes[0].extent; i++)
      copy_axes(to + i * axes[0].to_stride, from + i * axes[0].from_stride, axes + 1, rank - 1, item_size);
  }
}

static bool continues(croplet_fn_axis outer, croplet_fn_axis inner) {
  return outer.from_stride == inner.from_stride * inner.extent && outer.to_stride == inner.to_stride * inner.extent;
}

void croplet_fn_copy_strided(void *to, const void *from, const croplet_fn_axis *axes, int rank, size_t element_size) {
  // Axes that continue one another become one, and a contiguous last axis becomes one large item.
  croplet_fn_axis merged[CROPLET_TF_MAX_RANK];
  int count = 0;
  for (int i = 0; i < rank; i++) {
    croplet_fn_axis axis = axes[i];
    if (axis.extent == 1) continue;
    if (count && continues(merged[count - 1], axis)) axis.extent *= merged[--count].extent;
    merged[count++] = axis;
  }
  ptrdiff_t item_size = (ptrdiff_t)element_size;
  if (count && merged[count - 1].from_stride == item_size && merged[count - 1].to_stride == item_size)
    item_size *= merged[--count].extent;
  copy_axes(to, from, merged, count, (size_t)item_size);
}

void croplet_fn_pack_destination(croplet_fn_axis *axes, int rank, size_t element_size) {
  ptrdiff_t stride = (ptrdiff_t)element_size;
  for (int i = rank - 1; i >= 0; i--) {
    axes[i].to_stride = stride;
    stride *= axes[i].extent;
  }
}
