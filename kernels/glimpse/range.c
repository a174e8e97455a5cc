// The model of uniform noise: the range of all channels together.
#include "glimpse/model.h"

// Memory delivers several distant streams at once much faster than one.
enum { STREAMS = 4 };

CROPLET_INLINE void include_vectors(const float *const parts[STREAMS], size_t i, vf32 low[STREAMS],
                                    vf32 high[STREAMS]) {
  CROPLET_UNROLL
  for (int j = 0; j < STREAMS; j++) {
    vf32 v = vec_load_f32(parts[j] + i);
    low[j] = vec_min_f32(v, low[j]);
    high[j] = vec_max_f32(v, high[j]);
  }
}

static void range_of_floats(range *r, const float *run, size_t count) {
  if (count < STREAMS * VEC_F32) {
    for (size_t i = 0; i < count; i++) include_in(r, run[i], run[i]);
    return;
  }
  // Reading an element twice does no harm, so the last part, and the last vector of each, overlap the one before.
  size_t part = CROPLET_CEIL_DIV(count, STREAMS);
  assert(part >= VEC_F32);
  const float *parts[STREAMS];
  vf32 low[STREAMS], high[STREAMS];
  for (size_t j = 0; j < STREAMS; j++) {
    parts[j] = run + CROPLET_MIN(j * part, count - part);
    low[j] = vec_splat_f32(INFINITY);
    high[j] = -low[j];
  }
  for (size_t i = 0; i < part - VEC_F32; i += VEC_F32) include_vectors(parts, i, low, high);
  include_vectors(parts, part - VEC_F32, low, high);
  for (int j = 1; j < STREAMS; j++) low[0] = vec_min_f32(low[j], low[0]), high[0] = vec_max_f32(high[j], high[0]);
  for (int element = 0; element < VEC_F32; element++) include_in(r, low[0][element], high[0][element]);
}

// Most photos reach both 0 and 255 early, and then nothing more needs reading.
static void range_of_bytes(range *r, const uint8_t *run, size_t count) {
  enum { PIECE = 4096 };
  for (size_t begin = 0; begin < count && (r->low > 0 || r->high < UINT8_MAX); begin += PIECE) {
    uint8_t low = UINT8_MAX, high = 0;
    for (size_t i = begin, end = CROPLET_MIN(begin + PIECE, count); i < end; i++) {
      low = CROPLET_MIN(low, run[i]);
      high = CROPLET_MAX(high, run[i]);
    }
    include_in(r, low, high);
  }
}

croplet_status CROPLET_THIS_ISA(croplet_measure_range)(croplet_context *ctx, const croplet_raster *image,
                                                       const uint8_t *pixels, croplet_noise_model *model) {
  float *tables = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, model_floats(1) * sizeof *tables);
  if (!tables) return ctx->status;
  *model = model_at(tables, CROPLET_NOISE_UNIFORM, 1);
  range r = EMPTY_RANGE;
  // Packed rows are read as one long run.
  size_t run_rows = image->row_stride == image->row_bytes ? image->height : 1,
         count = run_rows * image->width * image->channels;
  for (size_t y = 0; count && y < image->height; y += run_rows) {
    if (image->element_size == 1)
      range_of_bytes(&r, pixels + y * image->row_stride, count);
    else
      range_of_floats(&r, (const float *)(pixels + y * image->row_stride), count);
  }
  // The first and last byte values each get as wide an interval as the others.
  double width = (double)r.high - r.low + (image->element_size == 1);
  set_channel(model, 0, ((double)r.low + r.high) / 2, width / 2, r, image->element_size);
  return CROPLET_OK;
}
