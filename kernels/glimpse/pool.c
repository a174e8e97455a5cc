// Averages a field down to a glimpse. Each square of pixels is summed in floats, first down its columns and then
// across, by adding neighbours in pairs. That order is the same for every layout and instruction set, and so are the
// results.
#include "glimpse/elements.h"
#include "glimpse/glimpse.h"
#include "simd/copy.h"

_Static_assert(255 << 2 * (CROPLET_MAX_SCALES - 1) < 1 << 24, "a float holds the sum of a square of bytes exactly");

// The field's rows that add up to one row of sums.
typedef struct {
  const uint8_t *first;
  ptrdiff_t stride;
  size_t count;
} rows;

CROPLET_INLINE vf32 load_some(const uint8_t *from, size_t count, croplet_dtype dtype) {
  if (count == VEC_F32) return load_elements(from, dtype);
  uint8_t first[VEC_BYTES];
  vec_store(first, vec_load_first(from, count * croplet_element_size(dtype)));
  return load_elements(first, dtype);
}

CROPLET_INLINE vf32 sum_columns(rows r, size_t column, size_t count, croplet_dtype dtype) {
  const uint8_t *from = r.first + column * croplet_element_size(dtype);
  vf32 sum = load_some(from, count, dtype);
  for (ptrdiff_t y = 1; y < (ptrdiff_t)r.count; y++) sum += load_some(from + y * r.stride, count, dtype);
  return sum;
}

// Writes `count` sums. If they are fewer than a vector, zeros follow to its end.
CROPLET_INLINE void sum_rows(float *sums, rows r, size_t count, croplet_dtype dtype) {
  if (count < VEC_F32) {
    vec_store_f32(sums, sum_columns(r, 0, count, dtype));
    return;
  }
  for (size_t i = 0; i < count - VEC_F32; i += VEC_F32) vec_store_f32(sums + i, sum_columns(r, i, VEC_F32, dtype));
  vec_store_f32(sums + count - VEC_F32, sum_columns(r, count - VEC_F32, VEC_F32, dtype));
}

// One plane of a planar source, which has one channel here, or all of an interleaved one.
typedef struct {
  size_t channels, scale, width;  // the width is the glimpse's
  croplet_overlap overlap;
  const uint8_t *from;
  ptrdiff_t from_stride;
} plane;

// Sums the field's columns for the glimpse's rows from `top` up to `bottom`.
CROPLET_INLINE void sum_down(float *sums, const plane *p, size_t top, size_t bottom, croplet_dtype dtype) {
  const croplet_overlap overlap = p->overlap;
  size_t scale = p->scale, row_floats = (p->width << scale) * p->channels, count = overlap.width * p->channels;
  size_t first = CROPLET_MAX(top << scale, overlap.field_y),
         end = CROPLET_MIN(bottom << scale, overlap.field_y + overlap.height);
  if (count < row_floats || end - first != (bottom - top) << scale)
    memset(sums, 0, (bottom - top) * row_floats * sizeof *sums);
  for (size_t y = first, next; y < end; y = next) {
    next = CROPLET_MIN(((y >> scale) + 1) << scale, end);
    rows r = {p->from + (ptrdiff_t)(y - overlap.field_y) * p->from_stride, p->from_stride, next - y};
    float *to = sums + ((y >> scale) - top) * row_floats + overlap.field_x * p->channels;
    // The second and third scales are the common ones, and their loops are unrolled.
    if (r.count == 2)
      sum_rows(to, (rows){r.first, r.stride, 2}, count, dtype);
    else if (r.count == 4)
      sum_rows(to, (rows){r.first, r.stride, 4}, count, dtype);
    else
      sum_rows(to, r, count, dtype);
  }
}

// Adds each pair of neighbouring pixels, in place, which leaves `pixels`. It reads up to two vectors past the pairs.
// Its stores may pass the end of a pixel, but never reach a pair that is yet to be read.
CROPLET_INLINE void add_pairs(float *sums, size_t pixels, size_t channels) {
  if (channels == 1) {
    for (size_t i = 0; i < pixels; i += VEC_F32)
      vec_store_f32(sums + i, vec_add_pairs_f32(vec_load_f32(sums + 2 * i), vec_load_f32(sums + 2 * i + VEC_F32)));
    return;
  }
  typedef float four __attribute__((vector_size(16), aligned(4), may_alias));
  for (size_t i = 0; i < pixels * channels; i += channels)
    for (size_t c = 0; c < channels; c += 4)
      *(four *)(sums + i + c) = *(four *)(sums + 2 * i + c) + *(four *)(sums + 2 * i + channels + c);
}

// Stores whole vectors, and bytes rounded to nearest.
CROPLET_INLINE void store_means(uint8_t *to, const float *sums, size_t count, size_t scale, croplet_dtype dtype) {
  float weight = 1 / (float)(1 << 2 * scale);
  for (size_t i = 0; i < count; i += VEC_F32) {
    vf32 means = vec_load_f32(sums + i) * weight;
    if (dtype == CROPLET_UINT8)
      vec_store_as_u8(to + i, means);
    else
      store_elements(to + i * croplet_element_size(dtype), means, dtype);
  }
}

static void pool_rows(uint8_t *means, float *sums, const plane *p, size_t top, size_t bottom, croplet_dtype dtype) {
  WITH_DTYPE(dtype, sum_down, sums, p, top, bottom);
  size_t pixels = (bottom - top) * p->width;
  for (size_t halvings = p->scale; halvings--;) {
    if (p->channels == 3)
      add_pairs(sums, pixels << halvings, 3);
    else
      add_pairs(sums, pixels << halvings, p->channels);
  }
  WITH_DTYPE(dtype, store_means, means, sums, pixels * p->channels, p->scale);
}

void CROPLET_THIS_ISA(croplet_pool_field)(const croplet_raster *glimpse, uint8_t *to, size_t scale,
                                          const croplet_overlap *overlap, const croplet_raster *source,
                                          const uint8_t *from, void *work) {
  bool planar = !croplet_is_interleaved(source);
  assert(scale > 0 && (!planar || croplet_is_planar(source)));
  size_t planes = planar ? glimpse->channels : 1, row_floats = (glimpse->width << scale) * glimpse->channels;
  size_t at_once = CROPLET_MAX(CROPLET_POOL_FLOATS / row_floats, 1);
  uint8_t *means = (uint8_t *)work + croplet_pool_bytes(glimpse, scale) / 2;
  for (size_t top = 0; top < glimpse->height; top += at_once) {
    size_t height = CROPLET_MIN(at_once, glimpse->height - top);
    croplet_raster pooled =
        croplet_packed_raster(glimpse, height, glimpse->width, planar ? CROPLET_NCHW : CROPLET_NHWC);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)planes; i++) {
      plane p = {planar ? 1 : glimpse->channels,
                 scale,
                 glimpse->width,
                 *overlap,
                 overlap->height ? from + i * source->channel_stride : NULL,
                 source->row_stride};
      pool_rows(means + i * pooled.channel_stride, work, &p, top, top + height, glimpse->dtype);
    }
    CROPLET_THIS_ISA(croplet_copy_pixels)
    (glimpse, to + croplet_pixel_place(glimpse, top, 0), &pooled, means, height, glimpse->width);
  }
}
