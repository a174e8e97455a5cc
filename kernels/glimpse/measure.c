// An image's statistics, as the model of its noise. The least and greatest values leave NaN pixels out.
#include <math.h>

#include "glimpse/glimpse.h"
#include "simd/copy.h"
#include "simd/float.h"

enum { PREFETCH_BYTES = 2048 };

// Packed rows are read as one long run.
typedef struct {
  size_t count, elements, stride;
} runs;

static runs runs_of(const croplet_raster *image) {
  if (!image->row_bytes) return (runs){0};
  size_t row_elements = image->width * image->channels;
  if (image->row_stride == image->row_bytes) return (runs){1, image->height * row_elements, 0};
  return (runs){image->height, row_elements, image->row_stride};
}

CROPLET_INLINE float element_at(const uint8_t *run, size_t i, size_t element_size) {
  return element_size == 1 ? run[i] : ((const float *)run)[i];
}

static size_t table_bytes(size_t period) { return 4 * (period + CROPLET_MAX_LANES) * sizeof(float); }

static croplet_noise_model model_at(float *tables, croplet_noise kind, size_t period) {
  size_t length = period + CROPLET_MAX_LANES;
  return (croplet_noise_model){kind, period, tables, tables + length, tables + 2 * length, tables + 3 * length};
}

static void set_channel(const croplet_noise_model *model, size_t channel, double centre, double scale, float low,
                        float high, size_t element_size) {
  if (element_size == 1) {
    if (low > high) centre = scale = low = high = 0;
    centre += 0.5;  // bytes are rounded down
  } else if (!isfinite(centre)) {
    if (isnan(centre)) centre = NAN;  // CPUs differ in the NaN that they make
    scale = 0;
  }
  for (size_t i = channel; i < model->period + CROPLET_MAX_LANES; i += model->period) {
    model->centre[i] = (float)centre;
    model->scale[i] = (float)scale;
    model->low[i] = low + 0.0F;  // whether -0 or 0 won depends on the vector width
    model->high[i] = high + 0.0F;
  }
}

// Uniform noise: the range of all channels together.

typedef struct {
  float low, high;
} range;

CROPLET_INLINE void include_in(range *r, float low, float high) {
  r->low = CROPLET_MIN(low, r->low);
  r->high = CROPLET_MAX(high, r->high);
}

static void range_of_floats(range *r, const float *run, size_t count) {
  enum { CHAINS = 4, STEP = CHAINS * VEC_F32 };
  if (count < STEP) {
    for (size_t i = 0; i < count; i++) include_in(r, run[i], run[i]);
    return;
  }
  vf32 low[CHAINS], high[CHAINS];
  for (int j = 0; j < CHAINS; j++) low[j] = vec_splat_f32(INFINITY), high[j] = -low[j];
  for (size_t i = 0; i < count; i += STEP) {
    const float *step = run + CROPLET_MIN(i, count - STEP);
    CROPLET_UNROLL
    for (int j = 0; j < CHAINS; j++) {
      if (j * VEC_BYTES % CROPLET_ALIGNMENT == 0) vec_prefetch(step + j * VEC_F32, PREFETCH_BYTES);
      vf32 v = vec_load_f32(step + j * VEC_F32);
      low[j] = vec_min_f32(v, low[j]);
      high[j] = vec_max_f32(v, high[j]);
    }
  }
  for (int j = 1; j < CHAINS; j++) low[0] = vec_min_f32(low[j], low[0]), high[0] = vec_max_f32(high[j], high[0]);
  for (int lane = 0; lane < VEC_F32; lane++) include_in(r, low[0][lane], high[0][lane]);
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

static croplet_status measure_uniform(croplet_context *ctx, const croplet_raster *image, const uint8_t *pixels,
                                      croplet_noise_model *model) {
  float *tables = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, table_bytes(1));
  if (!tables) return ctx->status;
  *model = model_at(tables, CROPLET_NOISE_UNIFORM, 1);
  range r = {INFINITY, -INFINITY};
  runs all = runs_of(image);
  for (size_t i = 0; i < all.count; i++) {
    if (image->element_size == 1)
      range_of_bytes(&r, pixels + i * all.stride, all.elements);
    else
      range_of_floats(&r, (const float *)(pixels + i * all.stride), all.elements);
  }
  // The first and last byte values each get as wide a share as the others.
  double width = (double)r.high - r.low + (image->element_size == 1);
  set_channel(model, 0, ((double)r.low + r.high) / 2, width / 2, r.low, r.high, image->element_size);
  return CROPLET_OK;
}

// Gaussian noise: each channel's moments and range. The image is read as lines of `count` columns, a multiple of the
// channels, and each column is summed from the top down. So the order of the additions, and with it every bit of the
// result, is the same whatever the vector width and the row stride.

typedef struct {
  size_t count;
  double *origin;  // the channel's first value; sums are of distances from it, or a large mean would drown the variance
  double *sum, *squares;
  float *low, *high;
} columns;

enum { COLUMN_BYTES = 3 * sizeof(double) + 2 * sizeof(float) };

static size_t column_count(size_t channels) {
  if (channels > 4 * CROPLET_MAX_LANES) return channels;
  size_t count = channels;
  while (count % CROPLET_MAX_LANES) count *= 2;
  return count;
}

CROPLET_INLINE void add_element(const columns *c, size_t column, float value) {
  double distance = value - c->origin[column];
  c->sum[column] += distance;
  c->squares[column] += distance * distance;
  c->low[column] = CROPLET_MIN(value, c->low[column]);
  c->high[column] = CROPLET_MAX(value, c->high[column]);
}

// Adds the VEC_F32 columns from `column` on, of several lines.
CROPLET_INLINE void add_vectors(const columns *c, size_t column, const uint8_t *first_line, size_t lines,
                                size_t element_size) {
  vf64 origin[2], sum[2], squares[2];
  for (int half = 0; half < 2; half++) {
    origin[half] = (vf64)vec_load(c->origin + column + half * VEC_F64);
    sum[half] = (vf64)vec_load(c->sum + column + half * VEC_F64);
    squares[half] = (vf64)vec_load(c->squares + column + half * VEC_F64);
  }
  vf32 low = vec_load_f32(c->low + column), high = vec_load_f32(c->high + column);
  size_t line_bytes = c->count * element_size;
  for (size_t line = 0; line < lines; line++) {
    const uint8_t *from = first_line + line * line_bytes + column * element_size;
    vec_prefetch(from, lines * line_bytes);
    vf32 v = element_size == 1 ? vec_floats_from_bytes(from) : (vf32)vec_load(from);
    low = vec_min_f32(v, low);
    high = vec_max_f32(v, high);
    CROPLET_UNROLL
    for (int half = 0; half < 2; half++) {
      vf64 distance = (half ? vec_doubles_hi(v) : vec_doubles_lo(v)) - origin[half];
      sum[half] += distance;
      squares[half] += distance * distance;
    }
  }
  for (int half = 0; half < 2; half++) {
    vec_store(c->sum + column + half * VEC_F64, (vu8)sum[half]);
    vec_store(c->squares + column + half * VEC_F64, (vu8)squares[half]);
  }
  vec_store_f32(c->low + column, low);
  vec_store_f32(c->high + column, high);
}

// Adds columns [begin, end) of several lines. `from` is column `begin` of the first.
CROPLET_INLINE void add_lines(const columns *c, size_t begin, size_t end, const uint8_t *from, size_t lines,
                              size_t element_size) {
  const uint8_t *first_line = from - begin * element_size;
  size_t column = begin;
  for (; column + VEC_F32 <= end; column += VEC_F32) add_vectors(c, column, first_line, lines, element_size);
  for (; column < end; column++)
    for (size_t line = 0; line < lines; line++)
      add_element(c, column, element_at(first_line, line * c->count + column, element_size));
}

CROPLET_INLINE void add_runs(const columns *c, runs all, const uint8_t *pixels, size_t element_size) {
  enum { BLOCK_BYTES = 4096, FEWEST_LINES = 8 };
  size_t block_lines = CROPLET_MAX(BLOCK_BYTES / (c->count * element_size), FEWEST_LINES), column = 0;
  for (size_t i = 0; i < all.count; i++) {
    for (size_t done = 0; done < all.elements;) {
      size_t left = all.elements - done, width = CROPLET_MIN(c->count - column, left);
      size_t lines = width == c->count ? CROPLET_MIN(left / width, block_lines) : 1;
      add_lines(c, column, column + width, pixels + i * all.stride + done * element_size, lines, element_size);
      done += lines * width;
      column = column + width == c->count ? 0 : column + width;
    }
  }
}

static void start_columns(const columns *c, const croplet_raster *image, const uint8_t *pixels) {
  for (size_t i = 0; i < image->channels; i++) c->origin[i] = pixels ? element_at(pixels, i, image->element_size) : 0;
  for (size_t i = image->channels; i < c->count; i++) c->origin[i] = c->origin[i - image->channels];
  for (size_t i = 0; i < c->count; i++) {
    c->sum[i] = c->squares[i] = 0;
    c->low[i] = INFINITY;
    c->high[i] = -INFINITY;
  }
}

static void finish_channel(const columns *c, const croplet_raster *image, size_t channel,
                           const croplet_noise_model *model) {
  double sum = 0, squares = 0, pixel_count = (double)image->height * (double)image->width;
  range r = {INFINITY, -INFINITY};
  for (size_t i = channel; i < c->count; i += image->channels) {
    sum += c->sum[i];
    squares += c->squares[i];
    include_in(&r, c->low[i], c->high[i]);
  }
  double shift = sum / pixel_count, variance = squares / pixel_count - shift * shift;
  double mean = isnan(variance) ? NAN : c->origin[channel] + shift;
  set_channel(model, channel, mean, sqrt(CROPLET_MAX(variance, 0)), r.low, r.high, image->element_size);
}

static croplet_status measure_gaussian(croplet_context *ctx, const croplet_raster *image, const uint8_t *pixels,
                                       croplet_noise_model *model) {
  size_t count = column_count(image->channels);
  // Far beyond any memory limit, and small enough that the size below cannot overflow.
  if (count > SIZE_MAX / 64) return croplet_charge_memory(ctx, UINT64_MAX);
  double *memory = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, count * COLUMN_BYTES + table_bytes(image->channels));
  if (!memory) return ctx->status;
  float *floats = (float *)(memory + 3 * count);
  columns c = {count, memory, memory + count, memory + 2 * count, floats, floats + count};
  *model = model_at(floats + 2 * count, CROPLET_NOISE_GAUSSIAN, image->channels);
  start_columns(&c, image, pixels);
  if (image->element_size == 1)
    add_runs(&c, runs_of(image), pixels, 1);
  else
    add_runs(&c, runs_of(image), pixels, sizeof(float));
  for (size_t channel = 0; channel < image->channels; channel++) finish_channel(&c, image, channel, model);
  return CROPLET_OK;
}

croplet_status CROPLET_THIS_ISA(croplet_measure_image)(croplet_context *ctx, const croplet_raster *image,
                                                       const uint8_t *pixels, croplet_noise kind,
                                                       croplet_noise_model *model) {
  return (kind == CROPLET_NOISE_UNIFORM ? measure_uniform : measure_gaussian)(ctx, image, pixels, model);
}
