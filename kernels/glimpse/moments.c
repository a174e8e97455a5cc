// The model of Gaussian noise: each channel's mean, deviation and range.
//
// The image's elements are cut into lines of a fixed number of columns, a multiple of the channels, and the lines into
// blocks. A column is summed in floats down a block, and those sums in doubles. So the order of the additions, and with
// it every bit of the result, is the same whatever the vector width and the strides.
#include "glimpse/elements.h"
#include "glimpse/model.h"
#include "simd/copy.h"

// A block stays in the first-level cache while each of its columns is read, unless its lines are very long.
enum { BLOCK_ELEMENTS = 2048, LEAST_BLOCK_LINES = 8 };

// Memory is fetched in order, this far beyond the next block's start, which hides its latency.
enum { PREFETCH_BYTES = 4096 };

// The arrays run to whole vectors. Columns past `count` gather whatever follows, and are never used.
typedef struct {
  size_t channels, count, padded_count, block_lines;
  double *sum, *squares;
  float *origin;  // the channel's first value: sums are of distances from it, or a large mean would drown the variance
  float *low, *high;
  uint8_t *spare;  // for a block that cannot be read in place
} columns;

// The number of columns doubles until a line fills whole vectors, or is so long that its last, partly used vector
// hardly matters.
CROPLET_INLINE columns plan_columns(size_t channels) {
  size_t count = channels;
  CROPLET_UNROLL  // so that constant channels give a constant count in time for later loops to be unrolled
      for (size_t factor = 1; factor < CROPLET_MAX_VECTOR_FLOATS;
           factor *= 2) if (count % CROPLET_MAX_VECTOR_FLOATS && count < 8 * CROPLET_MAX_VECTOR_FLOATS) count *= 2;
  return (columns){.channels = channels,
                   .count = count,
                   .padded_count = CROPLET_ROUND_UP(count, CROPLET_MAX_VECTOR_FLOATS),
                   .block_lines = CROPLET_MAX(BLOCK_ELEMENTS / count, LEAST_BLOCK_LINES)};
}

CROPLET_INLINE void start_columns(const columns *c, const croplet_raster *image, const uint8_t *pixels) {
  for (size_t i = 0; i < c->channels; i++) {
    float first = load_element(pixels + (ptrdiff_t)i * image->channel_stride, image->dtype);
    if (c->channels == 1)
      for (size_t column = 0; column < CROPLET_MAX_VECTOR_FLOATS; column += VEC_F32)
        vec_store_f32(c->origin + column, vec_splat_f32(first));
    else
      for (size_t column = i; column < c->padded_count; column += c->channels) c->origin[column] = first;
  }
  for (size_t i = 0; i < c->padded_count; i += VEC_F32) {
    vec_store_f32(c->low + i, vec_splat_f32(INFINITY));
    vec_store_f32(c->high + i, vec_splat_f32(-INFINITY));
    memset(c->sum + i, 0, VEC_F32 * sizeof *c->sum);
    memset(c->squares + i, 0, VEC_F32 * sizeof *c->squares);
  }
}

CROPLET_INLINE void add_to_doubles(double *to, vf32 v) {
  vec_store(to, (vu8)((vf64)vec_load(to) + vec_doubles_lo(v)));
  vec_store(to + VEC_F64, (vu8)((vf64)vec_load(to + VEC_F64) + vec_doubles_hi(v)));
}

typedef struct {
  vf32 origin, low, high, sum, squares;
} totals;

// Exactly a + b, computed as a * 1 + b. On AMD Zen the units that add are kept busy by the minima and maxima, while
// those that multiply would be idle.
CROPLET_INLINE vf32 add_by_multiplier(vf32 a, vf32 b) { return vec_mul_add(a, vec_splat_f32(1), b); }

// GCC would load the vector again for each use, which is slow where it straddles two cache lines, as in NumPy's arrays.
CROPLET_INLINE vf32 load_once(const uint8_t *from, croplet_dtype dtype) {
  vf32 v = load_elements(from, dtype);
#ifdef VEC_X86
  __asm__("" : "+v"(v));
#endif
  return v;
}

// Taking two lines at once halves each chain of operations that wait for one another. If one of a pair is NaN the other
// may be left out of the range, but a NaN makes the channel's noise NaN anyway.
CROPLET_INLINE void add_pair(totals *t, vf32 a, vf32 b) {
  t->low = vec_min_f32(vec_min_f32(a, b), t->low);
  t->high = vec_max_f32(vec_max_f32(a, b), t->high);
  a = add_by_multiplier(a, -t->origin);
  b = add_by_multiplier(b, -t->origin);
  t->sum += add_by_multiplier(a, b);
  t->squares += a * a + b * b;
}

// Asks for the next `bytes` at *address. That may lie past the image, where the batch's next image usually is.
CROPLET_INLINE void prefetch(uintptr_t *address, size_t bytes) {
  for (size_t i = 0; i < bytes; i += CROPLET_ALIGNMENT)
    __builtin_prefetch((const void *)(*address + i));  // NOLINT(performance-no-int-to-ptr)
  *address += bytes;
}

CROPLET_INLINE void add_block(const columns *c, const uint8_t *block, size_t lines, croplet_dtype dtype) {
  size_t size = croplet_element_size(dtype), line_bytes = c->count * size;
  uintptr_t ahead = (uintptr_t)block + c->block_lines * line_bytes + PREFETCH_BYTES;
  for (size_t column = 0; column < c->count; column += VEC_F32) {
    totals t = {.origin = vec_load_f32(c->origin + column),
                .low = vec_load_f32(c->low + column),
                .high = vec_load_f32(c->high + column)};
    const uint8_t *from = block + column * size;
    for (size_t line = 0; line + 1 < lines; line += 2) {
      prefetch(&ahead, 2 * VEC_F32 * size);
      add_pair(&t, load_once(from + line * line_bytes, dtype), load_once(from + (line + 1) * line_bytes, dtype));
    }
    if (lines % 2) {
      prefetch(&ahead, VEC_F32 * size);
      add_pair(&t, load_once(from + (lines - 1) * line_bytes, dtype), t.origin);
    }
    vec_store_f32(c->low + column, t.low);
    vec_store_f32(c->high + column, t.high);
    add_to_doubles(c->sum + column, t.sum);
    add_to_doubles(c->squares + column, t.squares);
  }
}

// Copies `count` elements from `first` on, which are whole pixels, as they would lie in a packed NHWC image.
CROPLET_INLINE void gather(const croplet_raster *image, const uint8_t *pixels, size_t channels, size_t first,
                           size_t count, uint8_t *to) {
  if (croplet_is_interleaved(image) && croplet_rows_join(image)) {
    vec_copy(to, pixels + first * image->element_size, count * image->element_size);
    return;
  }
  size_t width = croplet_rows_join(image) ? image->height * image->width : image->width;
  const croplet_raster packed = croplet_packed_raster(image, 1, width, CROPLET_NHWC);
  size_t y = first / channels / width, x = first / channels % width;
  if (croplet_is_planar(image) && croplet_rows_join(image)) {
    // The CPU cannot follow dozens of planes by itself, so the next block is asked for.
    size_t bytes = count / channels * image->element_size;
    for (ptrdiff_t channel = 0; channel < (ptrdiff_t)channels; channel++) {
      uintptr_t ahead = (uintptr_t)(pixels + channel * image->channel_stride) + x * image->element_size + bytes;
      prefetch(&ahead, bytes);
    }
  }
  for (size_t left = count / channels; left; x = 0) {
    size_t piece = CROPLET_MIN(width - x, left), rows = piece == width ? left / width : 1;
    CROPLET_THIS_ISA(croplet_copy_pixels)(&packed, to, image, pixels + croplet_pixel_place(image, y, x), rows, piece);
    to += rows * piece * channels * image->element_size;
    left -= rows * piece;
    y += rows;
  }
}

CROPLET_INLINE void add_image(const columns *c, const croplet_raster *image, const uint8_t *pixels,
                              croplet_dtype dtype) {
  size_t size = croplet_element_size(dtype), total = image->height * image->width * image->channels, done = 0;
  // A line is read as whole vectors, so up to `overread` elements after it are read too. Lines for which those would
  // pass the image's end are left to the second loop, which copies them.
  size_t overread = c->padded_count - c->count, lines_left = (total - CROPLET_MIN(overread, total)) / c->count;
  bool packed = croplet_is_interleaved(image) && croplet_rows_join(image);
  while (lines_left) {
    size_t lines = CROPLET_MIN(lines_left, c->block_lines);
    assert(done + lines * c->count + overread <= (packed ? total : done + c->block_lines * c->padded_count));
    if (!packed) gather(image, pixels, c->channels, done, lines * c->count, c->spare);
    add_block(c, packed ? pixels + done * size : c->spare, lines, dtype);
    done += lines * c->count;
    lines_left -= lines;
  }
  for (; done < total; done += c->count) {
    // The last line is filled up with each channel's origin, which adds nothing to the sums and lies within the range.
    for (size_t i = 0; i < c->count; i += VEC_F32)
      store_elements(c->spare + i * size, vec_load_f32(c->origin + i), dtype);
    gather(image, pixels, c->channels, done, CROPLET_MIN(total - done, c->count), c->spare);
    add_block(c, c->spare, 1, dtype);
  }
}

// Of the distances from a channel's origin.
typedef struct {
  double mean, variance;
} moments;

// `weight` is one over the number of pixels.
static moments moments_from(double sum, double squares, double weight) {
  double mean = sum * weight;
  return (moments){mean, squares * weight - mean * mean};
}

static moments measure_in_doubles(const croplet_raster *image, const uint8_t *pixels, size_t channel, double origin,
                                  double weight) {
  const uint8_t *plane = pixels + (ptrdiff_t)channel * image->channel_stride;
  double sum = 0, squares = 0;
  for (size_t y = 0; y < image->height; y++) {
    for (size_t x = 0; x < image->width; x++) {
      double distance = load_element(plane + croplet_pixel_place(image, y, x), image->dtype) - origin;
      sum += distance;
      squares += distance * distance;
    }
  }
  return moments_from(sum, squares, weight);
}

// Whether the sums in floats were accurate enough. They were not if the squares overflowed or underflowed, or if the
// origin is so far from the mean that the variance is lost in rounding.
static bool floats_sufficed(moments m, range r) {
  if (r.low == r.high) return true;
  return m.variance < INFINITY && m.variance > 0x1p-100 && m.mean * m.mean < 1024 * m.variance;
}

CROPLET_INLINE void finish_channel(const columns *c, const croplet_raster *image, const uint8_t *pixels, size_t channel,
                                   double weight, const croplet_noise_model *model) {
  double sum = 0, squares = 0;
  range r = EMPTY_RANGE;
  for (size_t i = channel; i < c->count; i += c->channels) {
    sum += c->sum[i];
    squares += c->squares[i];
    include_in(&r, c->low[i], c->high[i]);
  }
  moments m = moments_from(sum, squares, weight);
  if (!floats_sufficed(m, r)) m = measure_in_doubles(image, pixels, channel, c->origin[channel], weight);
  double mean = isnan(m.variance) ? NAN : c->origin[channel] + m.mean;
  set_channel(model, channel, mean, sqrt(CROPLET_MAX(m.variance, 0)), r, image->element_size);
}

CROPLET_INLINE croplet_status measure(croplet_context *ctx, const croplet_raster *image, size_t channels,
                                      const uint8_t *pixels, croplet_noise_model *model) {
  // So many channels are beyond any memory limit, and the size below would overflow, so this fails as the limit would.
  if (channels > SIZE_MAX / 256) return croplet_charge_memory(ctx, UINT64_MAX);
  columns c = plan_columns(channels);
  size_t n = c.padded_count, spare = c.block_lines * n, floats = 3 * n + spare + model_floats(channels);
  c.sum = croplet_scratch(ctx, CROPLET_SCRATCH_OP_TABLES, 2 * n * sizeof(double) + floats * sizeof(float));
  if (!c.sum) return ctx->status;
  c.squares = c.sum + n;
  c.origin = (float *)(c.squares + n);
  c.low = c.origin + n;
  c.high = c.low + n;
  c.spare = (uint8_t *)(c.high + n);
  *model = model_at(c.high + n + spare, CROPLET_NOISE_GAUSSIAN, channels);
  if (!image->row_bytes) {
    for (size_t i = 0; i < channels; i++) set_channel(model, i, NAN, 0, EMPTY_RANGE, image->element_size);
    return CROPLET_OK;
  }
  start_columns(&c, image, pixels);
  WITH_DTYPE(image->dtype, add_image, &c, image, pixels);

  double weight = 1 / (double)(image->height * image->width);
  for (size_t i = 0; i < channels; i++) finish_channel(&c, image, pixels, i, weight, model);
  return CROPLET_OK;
}

// The usual numbers of channels get code of their own, whose unrolled loops matter for small images.
croplet_status CROPLET_THIS_ISA(croplet_measure_moments)(croplet_context *ctx, const croplet_raster *image,
                                                         const uint8_t *pixels, croplet_noise_model *model) {
  if (image->channels == 1) return measure(ctx, image, 1, pixels, model);
  if (image->channels == 3) return measure(ctx, image, 3, pixels, model);
  return measure(ctx, image, image->channels, pixels, model);
}
