// Copies pixels between rasters of any strides.
#include "simd/copy.h"
#include "glimpse/glimpse.h"
#include "simd/groups.h"
#include "simd/triples.h"

// The arguments of croplet_copy_pixels, as values that stores cannot alias.
typedef struct {
  croplet_raster target, source;
  uint8_t *to;
  const uint8_t *from;
  size_t height, width;
} job;

CROPLET_INLINE void copy_rows(const job *self, ptrdiff_t channel, size_t bytes) {
  uint8_t *to = self->to + channel * self->target.channel_stride;
  const uint8_t *from = self->from + channel * self->source.channel_stride;
  for (ptrdiff_t y = 0; y < (ptrdiff_t)self->height; y++)
    vec_copy(to + y * self->target.row_stride, from + y * self->source.row_stride, bytes);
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

CROPLET_INLINE void regroup_triples(const job *self, size_t size, bool to_planes) {
  const ptrdiff_t plane = to_planes ? self->target.channel_stride : self->source.channel_stride;
  for (ptrdiff_t y = 0; y < (ptrdiff_t)self->height; y++)
    vec_regroup_triples(self->to + y * self->target.row_stride, self->from + y * self->source.row_stride, plane,
                        self->width * size, size, to_planes);
}

enum { CACHED_BYTES = 32 << 10 };

// Takes the channels `at_once` at a time. The last group overlaps the one before it. A group goes down all the rows if
// they stay in the first-level cache for the next, and otherwise each row is finished first.
CROPLET_INLINE void regroup_by(const job *self, size_t at_once, size_t size, bool to_planes) {
  const croplet_raster *target = &self->target, *source = &self->source;
  const vec_group group = {at_once, size, (to_planes ? target : source)->channel_stride,
                           (to_planes ? source : target)->column_stride};
  size_t rows = self->height * self->width * target->channels * size <= CACHED_BYTES ? self->height : 1;
  for (ptrdiff_t top = 0; top < (ptrdiff_t)self->height; top += (ptrdiff_t)rows) {
    for (size_t done = 0; done < target->channels; done += at_once) {
      ptrdiff_t channel = (ptrdiff_t)CROPLET_MIN(done, target->channels - at_once);
      uint8_t *to = self->to + channel * target->channel_stride;
      const uint8_t *from = self->from + channel * source->channel_stride;
      for (ptrdiff_t y = top; y < top + (ptrdiff_t)rows; y++)
        vec_regroup(to + y * target->row_stride, from + y * source->row_stride, group, self->width * size, to_planes);
    }
  }
}

// Returns false if the rows are too short for vectors.
CROPLET_INLINE bool regroup(const job *self, size_t size, bool to_planes) {
  const croplet_raster *pixels = to_planes ? &self->source : &self->target;
  if (pixels->channels == 3 && croplet_is_interleaved(pixels) && vec_can_regroup_triples(self->width * size))
    regroup_triples(self, size, to_planes);
  else if (self->width * size < VEC_CELL_BYTES / 2)
    return false;
  else if (pixels->channels >= 8 && 8 * size <= VEC_CELL_BYTES)
    regroup_by(self, 8, size, to_planes);
  else if (pixels->channels >= 4)
    regroup_by(self, 4, size, to_planes);
  else
    regroup_by(self, 2, size, to_planes);
  return true;
}

CROPLET_INLINE void rearrange(const job *self, size_t size) {
  const croplet_raster *target = &self->target, *source = &self->source;
  if (target->channels > 1) {
    if (croplet_is_planar(target) && source->channel_stride == (ptrdiff_t)size && regroup(self, size, true)) return;
    if (croplet_is_planar(source) && target->channel_stride == (ptrdiff_t)size && regroup(self, size, false)) return;
  }
  copy_elements(self, size);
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
    copy_rows(&self, 0, width * target->channels * size);
  else if (croplet_is_planar(target) && croplet_is_planar(source))
    for (ptrdiff_t channel = 0; channel < (ptrdiff_t)self.target.channels; channel++)
      copy_rows(&self, channel, width * size);
  else if (size == 1)
    rearrange(&self, 1);
  else if (size == 2)
    rearrange(&self, 2);
  else
    rearrange(&self, 4);
}
