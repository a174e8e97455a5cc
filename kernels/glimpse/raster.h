// The shape of an image or of a glimpse, and where its elements lie.
#ifndef CROPLET_GLIMPSE_RASTER_H
#define CROPLET_GLIMPSE_RASTER_H

#include <croplet/tensor.h>

#include "core/tensor.h"

// An axis of one element has the stride that it would have if packed, so a grey image is both interleaved and planar.
typedef struct {
  size_t height, width, channels;
  croplet_dtype dtype;
  size_t element_size;
  size_t row_bytes;                                     // of one row's elements, in all channels together
  ptrdiff_t row_stride, column_stride, channel_stride;  // in bytes
} croplet_raster;

// A packed raster with the channels and type of `like`.
CROPLET_INLINE croplet_raster croplet_packed_raster(const croplet_raster *like, size_t height, size_t width,
                                                    croplet_layout layout) {
  size_t size = like->element_size, pixel = like->channels * size, row = height ? width * pixel : 0;
  bool planar = layout == CROPLET_NCHW && like->channels > 1;
  return (croplet_raster){height,
                          width,
                          like->channels,
                          like->dtype,
                          size,
                          row,
                          .row_stride = (ptrdiff_t)(planar ? width * size : row),
                          .column_stride = (ptrdiff_t)(planar ? size : pixel),
                          .channel_stride = (ptrdiff_t)(planar ? height * width * size : size)};
}

// Whether a row is one run of bytes, with each pixel's channels together.
CROPLET_INLINE bool croplet_is_interleaved(const croplet_raster *raster) {
  return raster->channel_stride == (ptrdiff_t)raster->element_size &&
         raster->column_stride == (ptrdiff_t)(raster->channels * raster->element_size);
}

// Whether a row is one run of bytes in each channel.
CROPLET_INLINE bool croplet_is_planar(const croplet_raster *raster) {
  return raster->column_stride == (ptrdiff_t)raster->element_size;
}

// Whether each row goes on where the one before ended, so that all of them can be taken as one.
CROPLET_INLINE bool croplet_rows_join(const croplet_raster *raster) {
  return (size_t)raster->row_stride == raster->width * (size_t)raster->column_stride;
}

// The bytes from the first pixel to the one at (y, x).
CROPLET_INLINE ptrdiff_t croplet_pixel_place(const croplet_raster *raster, size_t y, size_t x) {
  return (ptrdiff_t)y * raster->row_stride + (ptrdiff_t)x * raster->column_stride;
}

#endif
