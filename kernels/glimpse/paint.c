// Writes a field from its first byte to its last, copying rows and padding the gaps between them.
#include "glimpse/elements.h"
#include "glimpse/glimpse.h"
#include "glimpse/random.h"
#include "simd/copy.h"

// The padding takes the numbers of one random stream in order. They are drawn many at a time, so that a narrow gap does
// not waste most of a vector of them.
typedef struct {
  croplet_noise_model model;
  size_t phase_step;  // how far one vector moves along the model's tables
  uint64_t key;
  size_t total;        // of the numbers that the field needs
  size_t used, drawn;  // places in the stream
  size_t first;        // the place of numbers[0]
  float *numbers;
} noise;

static __attribute__((noinline)) void draw(croplet_noise kind, uint64_t key, size_t first, size_t count,
                                           float *numbers) {
  draw_uniform(key, first, count, numbers);
  if (kind == CROPLET_NOISE_GAUSSIAN) make_gaussian(count, numbers);
}

CROPLET_INLINE void draw_more(noise *n) {
  // The last vector of padding may start at the last number that is needed.
  size_t count = CROPLET_MIN(n->total - n->used + VEC_F32 - 1, RANDOM_AT_ONCE);
  draw(n->model.kind, n->key, n->used, count, n->numbers);
  n->first = n->used;
  n->drawn = n->used + count;
}

// These pad `bytes` from the start of a pixel. They store whole vectors, which may run past those bytes. That is
// harmless within the `room` bytes at `to`, since the field is painted in order and the rest of them are yet to be
// written.

CROPLET_INLINE void pad_with_noise(noise *n, uint8_t *to, size_t bytes, size_t room, croplet_dtype dtype) {
  const croplet_noise_model *model = &n->model;
  size_t element_size = croplet_element_size(dtype), step = VEC_F32 * element_size,
         end = n->used + bytes / element_size;
  for (size_t i = 0, phase = 0; i < bytes; i += step, n->used += VEC_F32) {
    if (CROPLET_UNLIKELY(n->used + VEC_F32 > n->drawn)) draw_more(n);
    assert(n->used + VEC_F32 <= n->first + RANDOM_AT_ONCE && phase < model->period);
    vf32 v = vec_load_f32(model->centre + phase) +
             vec_load_f32(model->scale + phase) * vec_load_f32(n->numbers + (n->used - n->first));
    v = vec_min_f32(vec_load_f32(model->high + phase), vec_max_f32(vec_load_f32(model->low + phase), v));
    if (CROPLET_UNLIKELY(i + step > room)) {
      uint8_t last[VEC_BYTES];
      store_elements(last, v, dtype);
      memcpy(to + i, last, bytes - i);
    } else {
      store_elements(to + i, v, dtype);
    }
    phase += n->phase_step;
    if (phase >= model->period) phase -= model->period;
  }
  n->used = end;
}

CROPLET_INLINE void pad_with_zeros(uint8_t *to, size_t bytes, size_t room) {
  if (bytes <= 2 * VEC_BYTES && room >= 2 * VEC_BYTES) {
    vec_store(to, (vu8){0});
    vec_store(to + VEC_BYTES, (vu8){0});
  } else {
    memset(to, 0, bytes);
  }
}

// With zeros if `n` is NULL.
CROPLET_INLINE void pad(noise *n, uint8_t *to, size_t bytes, size_t room, croplet_dtype dtype) {
  assert(bytes <= room);
  if (!bytes) return;
  if (n)
    pad_with_noise(n, to, bytes, room, dtype);
  else
    pad_with_zeros(to, bytes, room);
}

CROPLET_INLINE void paint(croplet_raster field, uint8_t *pixels, croplet_overlap overlap, const uint8_t *from,
                          ptrdiff_t from_stride, noise *n, croplet_dtype dtype) {
  size_t pixel_bytes = field.channels * field.element_size, left = overlap.field_x * pixel_bytes,
         inside = overlap.width * pixel_bytes, row_stride = (size_t)field.row_stride;
  // A packed field is one stretch of memory, in which the end of a row and the start of the next are a single gap.
  size_t stretch_rows = row_stride == field.row_bytes ? field.height : 1, length = stretch_rows * field.row_bytes;
  ptrdiff_t from_row = 0;
  for (size_t top = 0; top < field.height; top += stretch_rows) {
    uint8_t *stretch = pixels + top * row_stride;
    size_t written = 0, end_y = CROPLET_MIN(top + stretch_rows, overlap.field_y + overlap.height);
    for (size_t y = CROPLET_MAX(top, overlap.field_y); y < end_y; y++, from_row += from_stride) {
      size_t start = (y - top) * field.row_bytes + left;
      pad(n, stretch + written, start - written, length - written, dtype);
      if (from) vec_copy(stretch + start, from + from_row, inside);
      written = start + inside;
    }
    pad(n, stretch + written, length - written, length - written, dtype);
  }
}

void CROPLET_THIS_ISA(croplet_paint_field)(const croplet_raster *field, uint8_t *pixels, const croplet_overlap *overlap,
                                           const uint8_t *from, ptrdiff_t from_stride, const croplet_noise_model *model,
                                           uint64_t key) {
  if (!model) {
    paint(*field, pixels, *overlap, from, from_stride, NULL, field->dtype);
    return;
  }
  _Alignas(VEC_BYTES) float numbers[RANDOM_AT_ONCE];
  size_t total = (field->height * field->width - overlap->height * overlap->width) * field->channels;
  noise n = {*model, model->period == 1 ? 0 : VEC_F32 % model->period, key, total, .numbers = numbers};
  WITH_DTYPE(field->dtype, paint, *field, pixels, *overlap, from, from_stride, &n);
}
