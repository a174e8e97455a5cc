#include "resize/canvas.h"

#include "resize/encode.h"
#include "simd/copy.h"
#include "simd/float.h"

// Fills `bytes` with copies of its first `period`.
static void repeat(uint8_t *start, size_t period, size_t bytes) {
  for (size_t done = period; done < bytes; done *= 2) memcpy(start + done, start, CROPLET_MIN(done, bytes - done));
}

static void make_padding(const croplet_canvas *canvas, const croplet_resize_attrs *attrs) {
  const croplet_encoding encoding = croplet_encoding_for(attrs);
  const size_t element_bytes = croplet_element_size(encoding.dtype), plane_bytes = canvas->width * canvas->pixel_bytes;
  const size_t interleaved = canvas->pixel_bytes / element_bytes;
  // Only three channels can have different values.
  for (size_t channel = 0; channel < canvas->planes * interleaved; channel++) {
    vf32 value = vec_splat_f32(attrs->pad_value[channel % 3]);
    if (!attrs->pad_normalized)
      value = croplet_normalize(&encoding, value, vec_splat_f32(encoding.means[channel % 3]),
                                vec_splat_f32(encoding.stddevs[channel % 3]));
    uint8_t elements[VEC_BYTES];
    croplet_store_as(encoding.dtype, &encoding, elements, value);
    memcpy(canvas->padding + channel * (interleaved > 1 ? element_bytes : plane_bytes), elements, element_bytes);
  }
  for (size_t plane = 0; plane < canvas->planes; plane++)
    repeat(canvas->padding + plane * plane_bytes, canvas->pixel_bytes, plane_bytes);
}

// Equal pieces of a row, which go to equally spaced tiles.
typedef struct {
  const uint8_t *from;
  uint8_t *to;
  size_t count, bytes, from_stride, to_stride;
} pieces;

// A piece is copied as its two ends of `end_bytes`, which is a constant, or if that is 0 in a loop. The tiles are too
// scattered for the hardware to prefetch, so each copy asks for the memory that a later row will write.
CROPLET_INLINE void copy_pieces_by(size_t end_bytes, pieces all) {
  for (size_t i = 0; i < all.count; i++, all.from += all.from_stride, all.to += all.to_stride) {
    if (end_bytes) {
      croplet_prefetch(all.to, 2 * all.bytes);
      vec_copy_ends(all.to, all.from, all.bytes, end_bytes);
    } else {
      for (size_t line = 0; line < all.bytes; line += CROPLET_ALIGNMENT) croplet_prefetch(all.to, all.bytes + line);
      vec_copy(all.to, all.from, all.bytes);
    }
  }
}

// The rows of the usual patches get loops of their own.
CROPLET_INLINE void copy_pieces(pieces all) {
  if (all.bytes < 16 || all.bytes > 64)
    copy_pieces_by(0, all);
  else if (all.bytes < 32)
    copy_pieces_by(16, all);
  else
    copy_pieces_by(32, all);
}

// Hands each tile that row `y` of the canvas crosses its piece of the packed `row`.
static void cut_into_tiles(const croplet_canvas *canvas, uint8_t *data, const uint8_t *row, size_t y) {
  const croplet_tiling tiling = canvas->tiling;
  const size_t height = (size_t)tiling.height, group = (size_t)tiling.group, frames = (size_t)tiling.frames;
  const size_t columns = canvas->width / (size_t)tiling.width, tile_row = y / height, planes = canvas->planes;
  const size_t piece = (size_t)tiling.width * canvas->pixel_bytes, frame_bytes = height * piece;
  const size_t tile_bytes = planes * frames * frame_bytes;
  const size_t first_tile = tile_row / group * group * columns + tile_row % group * group;
  uint8_t *to = data + first_tile * tile_bytes + y % height * piece;
  for (size_t column = 0; column < group; column++)
    for (size_t plane = 0; plane < planes; plane++)
      for (size_t frame = 0; frame < frames; frame++, to += frame_bytes)
        copy_pieces((pieces){row + (plane * columns + column) * piece, to, columns / group, piece, group * piece,
                             group * group * tile_bytes});
}

// Pads the bytes from `first` up to `end` of row `y`, in each plane.
static void pad_run(const croplet_canvas *canvas, uint8_t *data, size_t y, size_t first, size_t end) {
  for (size_t plane = 0; first < end && plane < canvas->planes; plane++)
    vec_copy(data + plane * canvas->plane_stride + y * canvas->row_stride + first,
             canvas->padding + plane * canvas->width * canvas->pixel_bytes + first, end - first);
}

static void finish_row(const croplet_canvas *canvas, uint8_t *data, const uint8_t *staging, int32_t picture_y) {
  const croplet_window picture = canvas->picture;
  const size_t y = (size_t)picture.y + (size_t)picture_y, pixel_bytes = canvas->pixel_bytes;
  if (croplet_has_tiles(canvas)) {
    cut_into_tiles(canvas, data, staging, y);
  } else {
    pad_run(canvas, data, y, 0, (size_t)picture.x * pixel_bytes);
    pad_run(canvas, data, y, (size_t)(picture.x + picture.width) * pixel_bytes, canvas->width * pixel_bytes);
  }
}

static void pad_rows(const croplet_canvas *canvas, uint8_t *data, size_t first, size_t end) {
  for (size_t y = first; y < end; y++) {
    if (croplet_has_tiles(canvas))
      cut_into_tiles(canvas, data, canvas->padding, y);
    else
      pad_run(canvas, data, y, 0, canvas->width * canvas->pixel_bytes);
  }
}

const croplet_canvas_kernel CROPLET_THIS_ISA(croplet_canvas_writer) = {make_padding, finish_row, pad_rows};
