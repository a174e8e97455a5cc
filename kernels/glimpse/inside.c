// Glimpses that lie wholly inside their images, which are most glimpses and only need copying.
#include "glimpse/place.h"
#include "simd/copy.h"

CROPLET_INLINE size_t copy_glimpses(const croplet_glimpse_call *given, size_t begin, size_t end, bool streaming) {
  const croplet_glimpse_call call = *given;  // a copy, which stores cannot alias
  size_t pixel_bytes = call.image.channels * call.image.element_size;
  for (size_t i = begin; i < end; i++) {
    size_t y = (size_t)croplet_glimpse_start(&call, call.offsets[2 * i], call.image.height, call.glimpse.height);
    size_t x = (size_t)croplet_glimpse_start(&call, call.offsets[2 * i + 1], call.image.width, call.glimpse.width);
    if (y > call.image.height - call.glimpse.height || x > call.image.width - call.glimpse.width) return i;
    const uint8_t *from = call.images + (i * call.image.height + y) * call.image.row_stride + x * pixel_bytes;
    uint8_t *to = croplet_glimpse_pixels(&call, i);
    for (size_t row = 0; row < call.glimpse.height;
         row++, to += call.glimpse.row_stride, from += call.image.row_stride) {
      if (streaming)
        vec_stream(to, from, call.glimpse.row_bytes);
      else
        vec_copy(to, from, call.glimpse.row_bytes);
    }
  }
  return end;
}

size_t CROPLET_THIS_ISA(croplet_copy_inside)(const croplet_glimpse_call *call, size_t begin, size_t end) {
  const croplet_raster *glimpse = &call->glimpse;
  if (glimpse->height > call->image.height || glimpse->width > call->image.width) return begin;
  if (!vec_worth_streaming(glimpse->row_bytes, call->count * glimpse->height * glimpse->row_bytes))
    return copy_glimpses(call, begin, end, false);
  size_t stopped = copy_glimpses(call, begin, end, true);
  vec_end_streaming();
  return stopped;
}
