// Copies pixels between rasters of any strides.
#include "simd/copy.h"
#include "glimpse/glimpse.h"
#include "simd/sheaves.h"
#include "simd/triples.h"

// Calls an inline function with an element's size as its last argument and as a constant.
#define WITH_SIZE(size, function, ...) \
  ((size) == 1 ? function(__VA_ARGS__, 1) : (size) == 2 ? function(__VA_ARGS__, 2) : function(__VA_ARGS__, 4))

// The arguments of croplet_copy_pixels, as values that stores cannot alias.
typedef struct {
  croplet_raster target, source;
  uint8_t *to;
  const uint8_t *from;
  size_t height, width;
} job;

// Both sides have `planes` with rows of `bytes`. A row is copied as two pieces that may overlap, unless `piece` is 0.
CROPLET_INLINE void copy_rows_in_pieces(const job *self, size_t planes, size_t bytes, size_t piece) {
  for (ptrdiff_t plane = 0; plane < (ptrdiff_t)planes; plane++) {
    uint8_t *to = self->to + plane * self->target.channel_stride;
    const uint8_t *from = self->from + plane * self->source.channel_stride;
    for (ptrdiff_t y = 0; y < (ptrdiff_t)self->height; y++) {
      if (piece)
        vec_copy_ends(to + y * self->target.row_stride, from + y * self->source.row_stride, bytes, piece);
      else
        vec_copy(to + y * self->target.row_stride, from + y * self->source.row_stride, bytes);
    }
  }
}

// For a short row, choosing the pieces would cost more than copying them, so they are chosen once for all.
CROPLET_INLINE void copy_rows(const job *self, size_t planes, size_t bytes) {
  if (bytes < 4 || bytes > 32)
    copy_rows_in_pieces(self, planes, bytes, 0);
  else if (bytes > 16)
    copy_rows_in_pieces(self, planes, bytes, 16);
  else if (bytes > 8)
    copy_rows_in_pieces(self, planes, bytes, 8);
  else
    copy_rows_in_pieces(self, planes, bytes, 4);
}

CROPLET_INLINE void copy_elements(const job *self, size_t size) {
  for (size_t y = 0; y < self->height; y++) {
    for (ptrdiff_t channel = 0; channel < (ptrdiff_t)self->target.channels; channel++) {
      uint8_t *to = self->to + channel * self->target.channel_stride;
      const uint8_t *from = self->from + channel * self->source.channel_stride;
      _Pragma("GCC unroll 4") for (size_t x = 0; x < self->width; x++)
          memcpy(to + croplet_pixel_place(&self->target, y, x), from + croplet_pixel_place(&self->source, y, x), size);
    }
  }
}

// In the rest, one side is planar and the other has each pixel's channels together.

CROPLET_INLINE void regroup_triples(const job *self, bool to_planes, size_t size) {
  const ptrdiff_t plane = to_planes ? self->target.channel_stride : self->source.channel_stride;
  for (ptrdiff_t y = 0; y < (ptrdiff_t)self->height; y++)
    vec_regroup_triples(self->to + y * self->target.row_stride, self->from + y * self->source.row_stride, plane,
                        self->width * size, size, to_planes);
}

// A row of pixels is a matrix, which one side holds channel by channel and the other pixel by pixel. So it is
// transposed in the sheaves of simd/sheaves.h, whose lines can be either the channels or the pixels.
typedef struct {
  size_t lines, line_bytes;
  ptrdiff_t line_stride, group_stride;
} matrix;

enum { CACHED_BYTES = 16 << 10 };

// Cuts the matrix into sheaves of `lines`, of which the last overlaps the one before it. A sheaf goes down as many rows
// as stay in the first-level cache for the next.
CROPLET_INLINE void transpose_sheaves(const job *self, matrix m, size_t lines, bool to_lines, size_t size) {
  const vec_sheaf sheaf = {lines, size, m.line_stride, m.group_stride};
  const size_t rows = CROPLET_CEIL_DIV(CACHED_BYTES, m.lines * m.line_bytes);
  for (size_t top = 0; top < self->height; top += rows) {
    const ptrdiff_t bottom = (ptrdiff_t)CROPLET_MIN(top + rows, self->height);
    for (size_t done = 0; done < m.lines; done += lines) {
      ptrdiff_t line = (ptrdiff_t)CROPLET_MIN(done, m.lines - lines);
      uint8_t *to = self->to + line * (to_lines ? m.line_stride : (ptrdiff_t)size);
      const uint8_t *from = self->from + line * (to_lines ? (ptrdiff_t)size : m.line_stride);
      for (ptrdiff_t y = (ptrdiff_t)top; y < bottom; y++)
        vec_transpose_sheaf(to + y * self->target.row_stride, from + y * self->source.row_stride, sheaf, m.line_bytes,
                            to_lines);
    }
  }
}

CROPLET_INLINE void transpose(const job *self, matrix m, bool to_lines, size_t size) {
  if (m.lines < 2 || m.line_bytes < VEC_SHORTEST_LINE)
    copy_elements(self, size);
  else if (m.lines >= 8 && 8 * size <= VEC_CELL_BYTES)
    transpose_sheaves(self, m, 8, to_lines, size);
  else if (m.lines >= 4)
    transpose_sheaves(self, m, 4, to_lines, size);
  else
    transpose_sheaves(self, m, 2, to_lines, size);
}

// The channels make the better lines, since a sheaf then touches few planes, unless their rows are too short.
CROPLET_INLINE void regroup(const job *self, bool to_planes, size_t size) {
  const croplet_raster *planar = to_planes ? &self->target : &self->source;
  const croplet_raster *other = to_planes ? &self->source : &self->target;
  const size_t width = self->width, channels = planar->channels;
  const ptrdiff_t plane_stride = planar->channel_stride, pixel_stride = other->column_stride;
  if (channels == 3 && croplet_is_interleaved(other) && vec_can_regroup_triples(width * size))
    regroup_triples(self, to_planes, size);
  else if (width * size >= VEC_SHORTEST_LINE)
    transpose(self, (matrix){channels, width * size, plane_stride, pixel_stride}, to_planes, size);
  else
    transpose(self, (matrix){width, channels * size, pixel_stride, plane_stride}, !to_planes, size);
}

// NOLINTNEXTLINE(readability-non-const-parameter): `to` is written through the job
void CROPLET_THIS_ISA(croplet_copy_pixels)(const croplet_raster *target, uint8_t *to, const croplet_raster *source,
                                           const uint8_t *from, size_t height, size_t width) {
  if (width == target->width && width == source->width && croplet_rows_join(target) && croplet_rows_join(source)) {
    width *= height;
    height = 1;
  }
  const job self = {*target, *source, to, from, height, width};
  size_t size = target->element_size;
  if (croplet_is_interleaved(target) && croplet_is_interleaved(source))
    copy_rows(&self, 1, width * target->channels * size);
  else if (croplet_is_planar(target) && croplet_is_planar(source))
    copy_rows(&self, target->channels, width * size);
  else if (croplet_is_planar(target) && source->channel_stride == (ptrdiff_t)size)
    WITH_SIZE(size, regroup, &self, true);
  else if (croplet_is_planar(source) && target->channel_stride == (ptrdiff_t)size)
    WITH_SIZE(size, regroup, &self, false);
  else
    WITH_SIZE(size, copy_elements, &self);
}
