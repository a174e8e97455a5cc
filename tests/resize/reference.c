#include "resize/reference.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "support/random.h"

double sample_at(const void *data, croplet_dtype dtype, size_t index) {
  if (dtype == CROPLET_UINT8) return ((const uint8_t *)data)[index];
  if (dtype == CROPLET_FLOAT32) return ((const float *)data)[index];
  int half = ((const uint16_t *)data)[index], exponent = half >> 10 & 31, fraction = half & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent     ? ldexp(1024 + fraction, exponent - 25)
                               : ldexp(fraction, -24);
  return half >> 15 ? -size : size;
}

// The weight of each of `from` pixels in pixel `i` of `to`.
static void weigh(int32_t from, int32_t to, int32_t i, const croplet_resize_attrs *attrs, double *weights) {
  double center, reach = 1, total = 0;
  if (attrs->antialias && from > to) {
    reach = (double)from / to;
    center = (i + 0.5) * reach - 0.5;
  } else {
    float scale = attrs->align_corners && to > 1 ? (float)(from - 1) / (float)(to - 1) : (float)from / (float)to;
    center = fmin(attrs->half_pixel_centers ? ((float)i + 0.5F) * scale - 0.5F : (float)i * scale, (double)from - 1);
  }
  for (int32_t k = 0; k < from; k++) total += weights[k] = fmax(0, 1 - fabs(k - center) / reach);
  for (int32_t k = 0; k < from; k++) weights[k] /= total;
}

// Resizes the middle axis of [outer, from, inner], and frees `values`.
static double *resize_axis(double *values, size_t outer, int32_t from, int32_t to, size_t inner,
                           const croplet_resize_attrs *attrs) {
  double *result = calloc(outer * to * inner, sizeof *result), *weights = calloc(from, sizeof *weights);
  for (int32_t i = 0; i < to; i++) {
    weigh(from, to, i, attrs, weights);
    for (int32_t k = 0; k < from; k++)
      for (size_t o = 0; weights[k] > 0 && o < outer; o++)
        for (size_t c = 0; c < inner; c++)
          result[(o * to + i) * inner + c] += weights[k] * values[(o * from + k) * inner + c];
  }
  free(weights);
  free(values);
  return result;
}

void expect_resized(croplet_resize_input input, const croplet_resize_attrs *attrs, bool flip,
                    croplet_resize_output output, const char *label) {
  size_t channels = input.channels, width = output.width, pixels = output.height * width;
  size_t input_samples = input.count * input.height * input.width * channels;
  double *values = calloc(input_samples, sizeof *values);
  for (size_t i = 0; i < input_samples; i++) values[i] = sample_at(input.data, input.dtype, i);
  values = resize_axis(values, input.count, input.height, output.height, input.width * channels, attrs);
  values = resize_axis(values, input.count * output.height, input.width, output.width, channels, attrs);

  // Antialiased bytes are rounded after each axis.
  int roundings = attrs->antialias && input.dtype == CROPLET_UINT8 ? 2 : attrs->dtype == CROPLET_UINT8;
  double levels = roundings ? 0.51 * roundings : input.dtype == CROPLET_UINT8 ? 0.01 : 0.001;
  for (size_t i = 0; i < input.count * pixels * channels; i++) {
    size_t c = i % channels, pixel = i / channels, x = pixel % width;
    if (flip) pixel += width - 1 - 2 * x;
    size_t place = attrs->layout == CROPLET_NHWC ? pixel * channels + c
                                                 : (pixel / pixels * channels + c) * pixels + pixel % pixels;
    double gain = (double)attrs->scale / attrs->stddev[c % 3],
           wanted = values[i] * gain - (double)attrs->mean[c % 3] / attrs->stddev[c % 3];
    double slack = levels * gain + (attrs->dtype == CROPLET_FLOAT16 ? fabs(wanted) / 2048 : 0);
    double got = sample_at(output.data, attrs->dtype, place);
    if (!(fabs(got - wanted) <= slack))
      cr_assert_fail("%s: %dx%dx%zu to %dx%d: sample %zu is %.5f, not %.5f", label, input.height, input.width, channels,
                     output.height, output.width, i, got, wanted);
  }
  free(values);
}

croplet_resize_attrs draw_attrs(uint64_t *state, int32_t channels) {
  croplet_resize_attrs attrs = croplet_resize_with_layout(croplet_resize_defaults(), random_between(state, 0, 1));
  attrs = croplet_resize_with_dtype(attrs, random_between(state, 0, 2));
  int32_t mode = random_between(state, 0, 5);
  attrs = croplet_resize_with_half_pixel_centers(croplet_resize_with_align_corners(attrs, mode == 0), mode > 1);
  attrs = croplet_resize_with_antialias(attrs, mode > 2);
  if (attrs.dtype == CROPLET_UINT8 || random_between(state, 0, 1)) return attrs;
  if (channels != 3) return croplet_resize_with_stddev(croplet_resize_with_mean(attrs, 128, 128, 128), 64, 64, 64);
  attrs = croplet_resize_with_mean(croplet_resize_with_scale(attrs, 1.0F / 255), 0.485F, 0.456F, 0.406F);
  return croplet_resize_with_stddev(attrs, 0.229F, 0.224F, 0.225F);
}
