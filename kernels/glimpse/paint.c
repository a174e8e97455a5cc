// Writes a glimpse from its first byte to its last, copying rows and padding the gaps between them.
#include "glimpse/glimpse.h"
#include "glimpse/random.h"
#include "simd/copy.h"

typedef struct {
  const croplet_noise_model *model;
  uint64_t key;
  size_t phase_step;  // how far one vector moves along the model's tables
} padding;

// Part of a glimpse that is contiguous in memory. Places in it count elements.
typedef struct {
  uint8_t *pixels;
  size_t length;
  size_t first_element;  // its place in the packed glimpse
} stretch;

CROPLET_INLINE vf32 draw(const padding *pad, croplet_noise kind, size_t element, size_t phase) {
  const croplet_noise_model *model = pad->model;
  vf32 r = random_uniform(pad->key, element);
  if (kind == CROPLET_NOISE_GAUSSIAN) r = gaussian_from_uniform(r);
  vf32 v = vec_load_f32(model->centre + phase) + vec_load_f32(model->scale + phase) * r;
  return vec_min_f32(vec_load_f32(model->high + phase), vec_max_f32(vec_load_f32(model->low + phase), v));
}

CROPLET_INLINE void store(uint8_t *to, vf32 v, size_t element_size) {
  if (element_size == 1)
    vec_floats_to_bytes(to, v);
  else
    vec_store(to, (vu8)v);
}

// Pads [begin, end), which starts at a pixel. Whole vectors may run on past `end` within the stretch: what lies there
// is yet to be written.
CROPLET_INLINE void pad_gap(const padding *pad, croplet_noise kind, size_t element_size, stretch to, size_t begin,
                            size_t end) {
  if (kind == CROPLET_NOISE_ZERO) {
    enum { SHORT_BYTES = 256 };
    if ((end - begin) * element_size > SHORT_BYTES || end + VEC_BYTES / element_size > to.length)
      memset(to.pixels + begin * element_size, 0, (end - begin) * element_size);
    else
      _Pragma("GCC unroll 1") for (size_t i = begin * element_size; i < end * element_size; i += VEC_BYTES)
          vec_store(to.pixels + i, (vu8){0});
    return;
  }
  for (size_t i = begin, phase = 0; i < end; i += VEC_F32) {
    vf32 v = draw(pad, kind, to.first_element + i, phase);
    if (CROPLET_UNLIKELY(i + VEC_F32 > to.length)) {
      uint8_t last[VEC_BYTES];
      store(last, v, element_size);
      memcpy(to.pixels + i * element_size, last, (end - i) * element_size);
    } else {
      store(to.pixels + i * element_size, v, element_size);
    }
    if (kind == CROPLET_NOISE_GAUSSIAN) {
      phase += pad->phase_step;
      if (phase >= pad->model->period) phase -= pad->model->period;
    }
  }
}

CROPLET_INLINE void copy_row(uint8_t *to, const uint8_t *from, size_t bytes, size_t source_stride) {
  (void)source_stride;
  vec_copy(to, from, bytes);
}

CROPLET_INLINE void paint(const croplet_raster *glimpse, uint8_t *pixels, croplet_overlap overlap,
                          const uint8_t *source, size_t source_stride, const padding *pad, croplet_noise kind,
                          size_t element_size) {
  size_t row = glimpse->width * glimpse->channels, height = glimpse->height, row_stride = glimpse->row_stride;
  size_t left = overlap.glimpse_x * glimpse->channels, inside = overlap.width * glimpse->channels;
  // In a packed glimpse the end of one row and the start of the next are a single gap.
  size_t stretch_rows = row_stride == glimpse->row_bytes ? height : 1;
  for (size_t top = 0; top < height; top += stretch_rows) {
    stretch to = {pixels + top * row_stride, stretch_rows * row, top * row};
    size_t written = 0, end_y = CROPLET_MIN(top + stretch_rows, overlap.glimpse_y + overlap.height);
    for (size_t y = CROPLET_MAX(top, overlap.glimpse_y); y < end_y; y++) {
      size_t start = (y - top) * row + left;
      if (written < start) pad_gap(pad, kind, element_size, to, written, start);
      copy_row(to.pixels + start * element_size, source + (y - overlap.glimpse_y) * source_stride,
               inside * element_size, source_stride);
      written = start + inside;
    }
    if (written < to.length) pad_gap(pad, kind, element_size, to, written, to.length);
  }
}

CROPLET_INLINE void paint_noise(const croplet_raster *glimpse, uint8_t *pixels, const croplet_overlap *overlap,
                                const uint8_t *source, size_t source_stride, const croplet_noise_model *model,
                                uint64_t key, size_t element_size) {
  croplet_noise_model copy = *model;  // which stores to the glimpse cannot alias
  padding pad = {&copy, key, VEC_F32 % model->period};
  if (model->kind == CROPLET_NOISE_UNIFORM)
    paint(glimpse, pixels, *overlap, source, source_stride, &pad, CROPLET_NOISE_UNIFORM, element_size);
  else
    paint(glimpse, pixels, *overlap, source, source_stride, &pad, CROPLET_NOISE_GAUSSIAN, element_size);
}

void CROPLET_THIS_ISA(croplet_paint_glimpse)(const croplet_raster *glimpse, uint8_t *pixels,
                                             const croplet_overlap *overlap, const uint8_t *source,
                                             size_t source_stride, const croplet_noise_model *model, uint64_t key) {
  size_t height = glimpse->height, row_bytes = glimpse->row_bytes, row_stride = glimpse->row_stride;
  if (croplet_glimpse_is_inside(glimpse, overlap)) {
    for (size_t y = 0; y < height; y++)
      copy_row(pixels + y * row_stride, source + y * source_stride, row_bytes, source_stride);
  } else if (!model) {
    croplet_raster bytes = *glimpse;
    bytes.channels *= glimpse->element_size;
    paint(&bytes, pixels, *overlap, source, source_stride, NULL, CROPLET_NOISE_ZERO, 1);
  } else if (glimpse->element_size == 1) {
    paint_noise(glimpse, pixels, overlap, source, source_stride, model, key, 1);
  } else {
    paint_noise(glimpse, pixels, overlap, source, source_stride, model, key, sizeof(float));
  }
}
