// The model of Gaussian noise: each channel's mean, deviation and range.
//
// The image is cut into streams, which memory delivers faster together than one by one, and those into lines of a fixed
// number of columns, a multiple of the channels. A column is summed in floats over a few lines, and those sums in
// doubles. So the order of the additions, and with it every bit of the result, is the same whatever the vector width
// and the row stride.
#include "glimpse/elements.h"
#include "glimpse/model.h"
#include "simd/copy.h"

enum { STREAMS = 8, FLOAT_LINES = 16, SPARE_ELEMENTS = 4096 };

// The arrays run to whole vectors. Columns past `count` gather whatever follows, and are never used.
typedef struct {
  size_t count, padded_count;
  double *sum, *squares;
  float *recent_sum, *recent_squares;
  size_t recent_lines;
  float *origin;  // the channel's first value: sums are of distances from it, or a large mean would drown the variance
  float *low, *high;
  uint8_t *spare;  // for elements that cannot be read in place: SPARE_ELEMENTS, or a line of each stream
} columns;

static columns plan_columns(size_t channels) {
  size_t count = channels;
  while (channels <= 4 * CROPLET_MAX_LANES && count % CROPLET_MAX_LANES) count *= 2;
  return (columns){.count = count, .padded_count = CROPLET_ROUND_UP(count, CROPLET_MAX_LANES)};
}

CROPLET_INLINE void start_columns(const columns *c, const croplet_raster *image, const uint8_t *pixels) {
  for (size_t i = 0; i < image->channels; i++) {
    float first = element_at(pixels, i, image->element_size);
    if (image->channels == 1)
      for (size_t column = 0; column < CROPLET_MAX_LANES; column += VEC_F32)
        vec_store_f32(c->origin + column, vec_splat_f32(first));
    else
      for (size_t column = i; column < c->padded_count; column += image->channels) c->origin[column] = first;
  }
  for (size_t i = 0; i < c->padded_count; i += VEC_F32) {
    vec_store_f32(c->low + i, vec_splat_f32(INFINITY));
    vec_store_f32(c->high + i, vec_splat_f32(-INFINITY));
    vec_store_f32(c->recent_sum + i, (vf32){0});
    vec_store_f32(c->recent_squares + i, (vf32){0});
    memset(c->sum + i, 0, VEC_F32 * sizeof *c->sum);
    memset(c->squares + i, 0, VEC_F32 * sizeof *c->squares);
  }
}

CROPLET_INLINE void move_to_doubles(double *settled, float *recent) {
  vf32 v = vec_load_f32(recent);
  vec_store_f32(recent, (vf32){0});
  vec_store(settled, (vu8)((vf64)vec_load(settled) + vec_doubles_lo(v)));
  vec_store(settled + VEC_F64, (vu8)((vf64)vec_load(settled + VEC_F64) + vec_doubles_hi(v)));
}

CROPLET_INLINE void settle_sums(columns *c) {
  for (size_t i = 0; i < c->count; i += VEC_F32) {
    move_to_doubles(c->sum + i, c->recent_sum + i);
    move_to_doubles(c->squares + i, c->recent_squares + i);
  }
  c->recent_lines = 0;
}

typedef struct {
  vf32 origin, low, high, sum, squares;
} totals;

// Pairs halve each chain of dependent operations. A NaN may hide its partner from the range, but it makes the
// channel's noise NaN anyway.
CROPLET_INLINE void add_pair(totals *t, vf32 a, vf32 b) {
  t->low = vec_min_f32(vec_min_f32(a, b), t->low);
  t->high = vec_max_f32(vec_max_f32(a, b), t->high);
  a -= t->origin;
  b -= t->origin;
  t->sum += a + b;
  t->squares += a * a + b * b;
}

CROPLET_INLINE void add_vector(const columns *c, size_t column, const uint8_t *from, size_t streams,
                               size_t stream_bytes, size_t element_size) {
  totals t = {vec_load_f32(c->origin + column), vec_load_f32(c->low + column), vec_load_f32(c->high + column),
              vec_load_f32(c->recent_sum + column), vec_load_f32(c->recent_squares + column)};
  for (size_t i = 0; i < streams / 2; i++, from += 2 * stream_bytes)
    add_pair(&t, load_elements(from, element_size), load_elements(from + stream_bytes, element_size));
  if (streams % 2) add_pair(&t, load_elements(from, element_size), t.origin);
  vec_store_f32(c->low + column, t.low);
  vec_store_f32(c->high + column, t.high);
  vec_store_f32(c->recent_sum + column, t.sum);
  vec_store_f32(c->recent_squares + column, t.squares);
}

// Adds `length` elements, a whole number of lines, from each of the streams that lie end to end at `from`.
CROPLET_INLINE void add_lines(columns *c, const uint8_t *from, size_t streams, size_t length, size_t element_size) {
  for (size_t line = 0; line < length; line += c->count) {
    for (size_t column = 0; column < c->count; column += VEC_F32)
      add_vector(c, column, from + (line + column) * element_size, streams, length * element_size, element_size);
    if (++c->recent_lines == FLOAT_LINES) settle_sums(c);
  }
}

// Copies `count` elements from `first` on, closing the gaps between rows.
static void gather(const croplet_raster *image, const uint8_t *pixels, size_t first, size_t count, uint8_t *to) {
  size_t bytes = count * image->element_size, y = first * image->element_size / image->row_bytes,
         x = first * image->element_size % image->row_bytes;
  for (size_t done = 0; done < bytes; y++, x = 0) {
    size_t piece = CROPLET_MIN(image->row_bytes - x, bytes - done);
    vec_copy(to + done, pixels + y * image->row_stride + x, piece);
    done += piece;
  }
}

// Adds the first elements as STREAMS streams of `length`.
CROPLET_INLINE void add_streams(columns *c, const croplet_raster *image, const uint8_t *pixels, size_t length,
                                size_t size) {
  if (image->row_stride == image->row_bytes) {
    add_lines(c, pixels, STREAMS, length, size);
    return;
  }
  for (size_t first = 0, step = CROPLET_MAX(SPARE_ELEMENTS / STREAMS / c->count, 1) * c->count; first < length;
       first += step) {
    size_t count = CROPLET_MIN(step, length - first);
    for (size_t i = 0; i < STREAMS; i++) gather(image, pixels, i * length + first, count, c->spare + i * count * size);
    add_lines(c, c->spare, STREAMS, count, size);
  }
}

CROPLET_INLINE void add_image(columns *c, const croplet_raster *image, const uint8_t *pixels, size_t size) {
  size_t total = image->height * image->width * image->channels, done = 0;
  size_t lines = (total - (c->padded_count - c->count)) / c->count;  // that can be read as whole vectors
  if (total > SPARE_ELEMENTS) {
    add_streams(c, image, pixels, lines / STREAMS * c->count, size);
    done = lines / STREAMS * STREAMS * c->count;
    lines %= STREAMS;
  }
  // The lines that are left, which in a small image are all, each count as a stream.
  bool packed = image->row_stride == image->row_bytes;
  if (!packed) gather(image, pixels, done, lines * c->count, c->spare);
  add_lines(c, packed ? pixels + done * size : c->spare, lines, c->count, size);
  done += lines * c->count;
  if (done < total) {
    // Origins complete the last line: they add nothing to the sums and lie within the range.
    for (size_t i = 0; i < c->count; i += VEC_F32)
      store_elements(c->spare + i * size, vec_load_f32(c->origin + i), size);
    gather(image, pixels, done, total - done, c->spare);
    add_lines(c, c->spare, 1, c->count, size);
  }
  settle_sums(c);
}

// Of the distances from a channel's origin.
typedef struct {
  double mean, variance;
} moments;

static moments moments_from(double sum, double squares, const croplet_raster *image) {
  double share = 1 / (double)(image->height * image->width), mean = sum * share;
  return (moments){mean, squares * share - mean * mean};
}

static moments measure_in_doubles(const croplet_raster *image, const uint8_t *pixels, size_t channel, double origin) {
  double sum = 0, squares = 0;
  for (size_t y = 0; y < image->height; y++) {
    for (size_t x = 0; x < image->width; x++) {
      double distance =
          element_at(pixels + y * image->row_stride, x * image->channels + channel, image->element_size) - origin;
      sum += distance;
      squares += distance * distance;
    }
  }
  return moments_from(sum, squares, image);
}

// They do not if squares overflowed or underflowed, or if the origin is an outlier.
static bool floats_sufficed(moments m, range r) {
  if (r.low == r.high) return true;
  return m.variance < INFINITY && m.variance > 0x1p-100 && m.mean * m.mean < 1024 * m.variance;
}

CROPLET_INLINE void finish_channel(const columns *c, const croplet_raster *image, const uint8_t *pixels, size_t channel,
                                   const croplet_noise_model *model) {
  double sum = 0, squares = 0;
  range r = EMPTY_RANGE;
  for (size_t i = channel; i < c->count; i += image->channels) {
    sum += c->sum[i];
    squares += c->squares[i];
    include_in(&r, c->low[i], c->high[i]);
  }
  moments m = moments_from(sum, squares, image);
  if (!floats_sufficed(m, r)) m = measure_in_doubles(image, pixels, channel, c->origin[channel]);
  double mean = isnan(m.variance) ? NAN : c->origin[channel] + m.mean;
  set_channel(model, channel, mean, sqrt(CROPLET_MAX(m.variance, 0)), r, image->element_size);
}

croplet_status CROPLET_THIS_ISA(croplet_measure_moments)(croplet_context *ctx, const croplet_raster *image,
                                                         const uint8_t *pixels, croplet_noise_model *model) {
  // Beyond any memory limit, and where the size below would start to overflow.
  if (image->channels > SIZE_MAX / 256) return croplet_charge_memory(ctx, UINT64_MAX);
  columns c = plan_columns(image->channels);
  size_t n = c.padded_count, spare = CROPLET_MAX(STREAMS * n, SPARE_ELEMENTS) + CROPLET_MAX_LANES,
         floats = 5 * n + spare + model_floats(image->channels);
  c.sum = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, 2 * n * sizeof(double) + floats * sizeof(float));
  if (!c.sum) return ctx->status;
  c.squares = c.sum + n;
  c.recent_sum = (float *)(c.squares + n);
  c.recent_squares = c.recent_sum + n;
  c.origin = c.recent_squares + n;
  c.low = c.origin + n;
  c.high = c.low + n;
  c.spare = (uint8_t *)(c.high + n);
  *model = model_at(c.high + n + spare, CROPLET_NOISE_GAUSSIAN, image->channels);
  if (!image->row_bytes) {
    for (size_t i = 0; i < image->channels; i++) set_channel(model, i, NAN, 0, EMPTY_RANGE, image->element_size);
    return CROPLET_OK;
  }
  start_columns(&c, image, pixels);
  if (image->element_size == 1)
    add_image(&c, image, pixels, 1);
  else
    add_image(&c, image, pixels, sizeof(float));

  for (size_t i = 0; i < image->channels; i++) finish_channel(&c, image, pixels, i, model);
  return CROPLET_OK;
}
