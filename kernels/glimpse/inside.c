// Glimpses that lie wholly inside their images, which are most glimpses and only need copying.
#include "glimpse/place.h"
#include "simd/copy.h"

typedef enum { BY_ROWS, BY_STREAMING_ROWS, BY_ANY_STRIDES } method;

CROPLET_INLINE void copy_glimpse(const croplet_glimpse_call *call, const croplet_glimpse_call *given, uint8_t *to,
                                 const uint8_t *from, method how) {
  const croplet_raster *glimpse = &call->glimpse;
  if (how == BY_ANY_STRIDES) {
    CROPLET_THIS_ISA(croplet_copy_pixels)(&given->glimpse, to, &given->image, from, glimpse->height, glimpse->width);
    return;
  }
  for (size_t row = 0; row < glimpse->height; row++, to += glimpse->row_stride, from += call->image.row_stride) {
    if (how == BY_STREAMING_ROWS)
      vec_stream(to, from, glimpse->row_bytes);
    else
      vec_copy(to, from, glimpse->row_bytes);
  }
}

CROPLET_INLINE size_t copy_glimpses(const croplet_glimpse_call *given, size_t begin, size_t end, method how) {
  const croplet_glimpse_call call = *given;  // a copy, which stores cannot alias
  ptrdiff_t image = croplet_image_pixels(&call, begin) - call.images;
  size_t left_in_image = call.per_image > 1 ? call.per_image - begin % call.per_image : 1;
  uint8_t *to = croplet_glimpse_pixels(&call, begin);
  for (size_t i = begin; i < end; i++, to += call.glimpse_stride) {
    size_t y = (size_t)croplet_glimpse_start(&call, call.offsets[2 * i], call.image.height, call.glimpse.height);
    size_t x = (size_t)croplet_glimpse_start(&call, call.offsets[2 * i + 1], call.image.width, call.glimpse.width);
    if (y > call.image.height - call.glimpse.height || x > call.image.width - call.glimpse.width) return i;
    copy_glimpse(&call, given, to, call.images + image + croplet_pixel_place(&call.image, y, x), how);
    if (--left_in_image) continue;
    left_in_image = call.per_image;
    image += call.image_stride;
  }
  return end;
}

size_t CROPLET_THIS_ISA(croplet_copy_inside)(const croplet_glimpse_call *call, size_t begin, size_t end) {
  const croplet_raster *glimpse = &call->glimpse;
  assert(glimpse->height <= call->image.height && glimpse->width <= call->image.width);
  if (!call->row_for_row) return copy_glimpses(call, begin, end, BY_ANY_STRIDES);
  if (!vec_worth_streaming(glimpse->row_bytes, call->count * glimpse->height * glimpse->row_bytes))
    return copy_glimpses(call, begin, end, BY_ROWS);
  size_t stopped = copy_glimpses(call, begin, end, BY_STREAMING_ROWS);
  vec_end_streaming();
  return stopped;
}
