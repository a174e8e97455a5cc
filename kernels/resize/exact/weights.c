// A weight's last bit can depend on the order of the operations on doubles, so each formula here keeps its library's
// order. The elements of a vector are neighbouring output pixels, which leaves that order alone.
#include "resize/exact/weights.h"

#include <math.h>

#include "simd/float.h"

enum { MAX_PRECISION = 22, OPENCV_PRECISION = 11 };

typedef int64_t double_bits __attribute__((vector_size(VEC_BYTES)));
typedef int32_t integers __attribute__((vector_size(VEC_F64 * sizeof(int32_t))));
typedef uint32_t words __attribute__((vector_size(VEC_F64 * sizeof(uint32_t))));

// Where an antialiasing filter lies on the source, in stored pixels.
typedef struct {
  double origin, step;  // output pixel i has its centre at origin + (i + 0.5) * step
  double radius;
  double narrowing;  // turns a distance in the source into the filter's argument
} spacing;

static spacing spacing_of(const croplet_weights *self) {
  const croplet_resize_axis axis = self->axis.resize;
  const double extent = self->sums == CROPLET_SUMS_PILLOW ? (double)(float)axis.extent : axis.extent;
  const double step = extent / axis.output / axis.factor, widening = CROPLET_MAX(step, 1);
  const double lobes = self->method == CROPLET_LANCZOS ? 3 : self->method == CROPLET_BICUBIC ? 2 : 1;
  // The libraries skip an axis that keeps its size. A radius of half a pixel leaves one tap, which does the same.
  const bool copies = croplet_keeps_size(axis);
  return (spacing){(double)axis.offset / axis.factor, copies ? 1 : step, copies ? 0.5 : lobes * widening, 1 / widening};
}

CROPLET_INLINE vf64 either(double_bits mask, vf64 if_set, vf64 otherwise) {
  return (vf64)(((double_bits)if_set & mask) | ((double_bits)otherwise & ~mask));
}
CROPLET_INLINE vf64 lesser(vf64 a, vf64 b) { return either(a < b, a, b); }
CROPLET_INLINE vf64 greater(vf64 a, vf64 b) { return either(a > b, a, b); }
CROPLET_INLINE vf64 splat(double value) { return (vf64){0} + value; }
CROPLET_INLINE integers truncated(vf64 x) { return __builtin_convertvector(x, integers); }
CROPLET_INLINE vf64 widened(integers x) { return __builtin_convertvector(x, vf64); }

// Neighbouring output pixels.
typedef struct {
  vf64 centers;
  vf64 firsts, ends;  // of their taps
} neighbours;

// The output pixels from `pixel` on. The one before `end` is repeated to fill the vector.
CROPLET_INLINE neighbours neighbours_at(const croplet_weights *self, const spacing *space, int32_t pixel, int32_t end) {
  static const double counting[] = {0, 1, 2, 3, 4, 5, 6, 7};
  const vf64 pixels = lesser((vf64)vec_load(counting) + (double)pixel, splat(end - 1));
  const vf64 centers = space->origin + (pixels + 0.5) * space->step;
  const vf64 ends = widened(truncated(lesser(centers + space->radius + 0.5, splat(self->axis.resize.stored))));
  // Only a side too long for Pillow's float to hold could put the first tap past the last.
  const vf64 firsts = lesser(widened(truncated(greater(centers - space->radius + 0.5, splat(0)))), ends - 1);
  return (neighbours){centers, firsts, lesser(ends, firsts + (double)self->max_taps)};
}

static uint64_t size(croplet_weights *self) {
  const bool two_taps = self->sums == CROPLET_SUMS_OPENCV;
  self->max_taps = (int32_t)fmin(two_taps ? 2 : 2 * ceil(spacing_of(self).radius) + 1, self->axis.resize.stored);
  self->pairs = self->max_taps / 2 + 1;
  const uint64_t vectors = CROPLET_CEIL_DIV((uint64_t)self->axis.length, VEC_F64);
  return two_taps ? 0 : vectors * 2 * (uint64_t)self->pairs * sizeof(vf64);
}

// Sets `reach` and `pairs` from the taps, and widens horizontal ones.
static void pair_taps(croplet_weights *self) {
  croplet_taps *taps = self->taps;
  const int32_t length = self->axis.length, origin = taps->first, parity = self->is_horizontal;
  int32_t most = 0;
  for (int32_t i = 0; i < length; i++) most = CROPLET_MAX(most, taps[i].count + ((taps[i].first - origin) & parity));
  self->reach = (croplet_taps){origin, taps[length - 1].first + taps[length - 1].count - origin};
  self->pairs = CROPLET_CEIL_DIV(most, 2);
  if (!self->is_horizontal) return;
  const int32_t count = 2 * self->pairs, latest = CROPLET_ROUND_UP(self->reach.count, 2) - count;
  for (int32_t i = 0; i < length; i++)
    taps[i] = (croplet_taps){CROPLET_MIN((taps[i].first - origin) & ~1, latest), count};
}

// The source pixel that the first weight of a placed pixel belongs to.
CROPLET_INLINE int32_t start_of_pairs(const croplet_weights *self, int32_t placed) {
  return self->taps[placed].first + (self->is_horizontal ? self->reach.first : 0);
}

static double sinc(double x) {
  const double angle = x * 3.14159265358979323846;
  return x == 0 ? 1 : sin(angle) / angle;
}

// The filter's height at x where `wanted` is set, and 0 elsewhere.
CROPLET_INLINE vf64 filter_at(croplet_resize_method method, vf64 x, double_bits wanted) {
  const vf64 t = (vf64)((double_bits)x & INT64_MAX), zero = {0};
  if (method == CROPLET_BILINEAR) return either(wanted & (t < 1), 1 - t, zero);
  if (method == CROPLET_BICUBIC)
    return either(wanted & (t < 2), either(t < 1, (1.5 * t - 2.5) * t * t + 1, (((t - 5) * t + 8) * t - 4) * -0.5),
                  zero);
  vf64 heights = zero;
  for (int i = 0; i < VEC_F64; i++)
    if (wanted[i] && x[i] >= -3 && x[i] < 3) heights[i] = sinc(x[i]) * sinc(x[i] / 3);
  return heights;
}

// Returns each pixel's greatest weight. Unless `weights` is NULL, it receives `count` of them, from source pixels
// `places` on.
CROPLET_INLINE vf64 weigh_neighbours(croplet_resize_method method, double narrowing, neighbours pixels, vf64 places,
                                     int32_t count, vf64 *weights) {
  vf64 totals = {0}, peaks = {0};
  for (int32_t k = 0; k < count; k++, places += 1) {
    const vf64 x = (places - pixels.centers + 0.5) * narrowing;
    const vf64 heights = filter_at(method, x, (places >= pixels.firsts) & (places < pixels.ends));
    totals += heights;
    peaks = greater(heights, peaks);
    if (weights) weights[k] = heights;
  }
  totals = either(totals == 0, splat(1), totals);
  for (int32_t k = 0; weights && k < count; k++) weights[k] /= totals;
  return peaks / totals;
}

// Weighs the output pixels from `pixel` up to `end`, and returns the greatest weight in each element. Unless `weights`
// is NULL, they are the placed pixels, and it receives the weights of their pairs.
static vf64 weigh_run(const croplet_weights *self, const spacing *space, int32_t pixel, int32_t end, vf64 *weights) {
  const int32_t count = weights ? 2 * self->pairs : self->max_taps;
  vf64 peaks = {0};
  for (; pixel < end; pixel += VEC_F64) {
    const neighbours pixels = neighbours_at(self, space, pixel, end);
    vf64 places = pixels.firsts;
    if (weights && self->is_horizontal) {
      integers starts = {0};
      CROPLET_UNROLL
      for (int i = 0; i < VEC_F64; i++)
        starts[i] = start_of_pairs(self, CROPLET_MIN(pixel + i, end - 1) - self->axis.first);
      places = widened(starts);
    }
    peaks = greater(peaks, weigh_neighbours(self->method, space->narrowing, pixels, places, count, weights));
    if (weights) weights += count;
  }
  return peaks;
}

// PyTorch takes the most bits that keep the axis's greatest weight within int16. It computes every output pixel, so
// those that the placement leaves out count too.
static int32_t pytorch_precision(const croplet_weights *self, const spacing *space, vf64 peaks) {
  const croplet_placed_axis axis = self->axis;
  if (space->step < 1) {
    // When enlarging, the first pixel has a weight of at least 1 and none reaches 2, so the rest cannot change the
    // result. There may be vastly more of them than are placed.
    peaks = greater(peaks, weigh_run(self, space, 0, 1, NULL));
  } else {
    peaks = greater(peaks, weigh_run(self, space, 0, axis.first, NULL));
    peaks = greater(peaks, weigh_run(self, space, axis.first + axis.length, axis.resize.output, NULL));
  }
  double greatest = 0;
  for (int i = 0; i < VEC_F64; i++) greatest = CROPLET_MAX(greatest, peaks[i]);
  int32_t precision = 0;
  while (precision < MAX_PRECISION && 0.5 + greatest * (2 << precision) < 1 << 15) precision++;
  return precision;
}

// Rounds halves away from zero.
CROPLET_INLINE integers to_fixed_point(vf64 weights, double unit) {
  const vf64 halves = (vf64)(((double_bits)weights & INT64_MIN) | (double_bits)splat(0.5));
  return truncated(weights * unit + halves);
}

CROPLET_INLINE words join(integers first, integers second) { return ((words)first & 0xFFFF) | (words)second << 16; }

// What remains of a weight, in units of 2^16, once its low half has been taken as a signed number.
CROPLET_INLINE integers high_part(integers weights) { return (weights + 0x8000) >> 16; }

static void store_words(const croplet_weights *self, const vf64 *weights) {
  const int32_t length = self->axis.length, of_pair = croplet_words_of_pair(self->sums);
  const size_t of_pixel = (size_t)self->pairs * of_pair;
  const double unit = 1 << self->precision;
  for (int32_t pixel = 0; pixel < length; pixel += VEC_F64) {
    uint32_t *to = self->words + pixel * of_pixel;
    for (const uint32_t *end = to + of_pixel; to < end; to += of_pair, weights += 2) {
      const integers first = to_fixed_point(weights[0], unit), second = to_fixed_point(weights[1], unit);
      const words low = join(first, second), high = join(high_part(first), high_part(second));
      for (int i = 0; i < VEC_F64; i++) to[i * of_pixel] = low[i];
      for (int i = 0; of_pair == 2 && i < VEC_F64; i++) to[i * of_pixel + 1] = high[i];
    }
  }
}

static void fill_antialiased(croplet_weights *self, vf64 *workspace) {
  const spacing space = spacing_of(self);
  const int32_t first = self->axis.first, length = self->axis.length;
  for (int32_t done = 0; done < length; done += VEC_F64) {
    const neighbours pixels = neighbours_at(self, &space, first + done, first + length);
    const integers firsts = truncated(pixels.firsts), counts = truncated(pixels.ends) - firsts;
    for (int i = 0; i < VEC_F64; i++) self->taps[done + i] = (croplet_taps){firsts[i], counts[i]};
  }
  pair_taps(self);
  const vf64 peaks = weigh_run(self, &space, first, first + length, workspace);
  self->precision = self->sums == CROPLET_SUMS_PILLOW ? MAX_PRECISION : pytorch_precision(self, &space, peaks);
  store_words(self, workspace);
}

// Returns the word of an output pixel's two weights. Past an edge OpenCV takes the edge pixel twice. Horizontally it
// gives the first of them all the weight, but vertically it does not, and that shows in the rounding.
static uint32_t opencv_taps(const croplet_weights *self, int32_t pixel, croplet_taps *taps) {
  const croplet_resize_axis axis = self->axis.resize;
  const double step = 1 / ((double)axis.output / axis.extent) / axis.factor;
  const float position = (float)((pixel + 0.5) * step + (double)axis.offset / axis.factor - 0.5);
  const int32_t before = (int32_t)floorf(position), last = axis.stored - 1;
  const bool inside = before >= 0 && before < last;
  const float fraction = inside || !self->is_horizontal ? position - (float)before : 0, unit = 1 << OPENCV_PRECISION;
  *taps = (croplet_taps){CROPLET_MIN(CROPLET_MAX(before, 0), last), inside ? 2 : 1};
  return (uint32_t)lrintf((1 - fraction) * unit) | (uint32_t)lrintf(fraction * unit) << 16;
}

static void fill_opencv(croplet_weights *self) {
  const int32_t first = self->axis.first, length = self->axis.length;
  for (int32_t i = 0; i < length; i++) opencv_taps(self, first + i, &self->taps[i]);
  pair_taps(self);
  self->precision = OPENCV_PRECISION;
  for (int32_t i = 0; i < length; i++) {
    croplet_taps taps;
    const uint64_t word = opencv_taps(self, first + i, &taps);
    const uint64_t two_words = word << 16 * (taps.first - start_of_pairs(self, i));
    uint32_t *to = self->words + (size_t)i * self->pairs;
    to[self->pairs - 1] = (uint32_t)(two_words >> 32);
    to[0] = (uint32_t)two_words;
  }
}

static void fill(croplet_weights *self, void *workspace) {
  if (self->sums == CROPLET_SUMS_OPENCV)
    fill_opencv(self);
  else
    fill_antialiased(self, workspace);
}

const croplet_weights_kernel CROPLET_THIS_ISA(croplet_exact_weights) = {size, fill};
