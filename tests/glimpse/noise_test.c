// The distributions of the padding. Bounds are about five standard errors, and seeds are fixed.
#include <float.h>
#include <sys/wait.h>

#include "glimpse/glimpse.h"
#include "glimpse/scene.h"

TestSuite(glimpse_noise, .init = set_up, .fini = tear_down);

enum { SIDE = 400, SAMPLES = SIDE * SIDE };

// Glimpses that are all padding.
static scene outside(int64_t batch, int64_t image_side, int64_t channels, croplet_dtype dtype) {
  srand48(1);
  scene s = make_scene((scene_shape){batch, image_side, image_side, channels, SIDE, SIDE, .dtype = dtype});
  for (int64_t i = 0; i < batch; i++) s.offsets[2 * i] = NAN;
  return s;
}

// One channel of one glimpse, for free().
static double *samples_of(const scene *s, int64_t image, int64_t channel) {
  double *samples = malloc(SAMPLES * sizeof *samples);
  for (int64_t i = 0; i < SAMPLES; i++) samples[i] = glimpse_at(s, image * SIDE, i * s->input.channels + channel);
  return samples;
}

typedef struct {
  double mean, deviation, low, high;
} moments;

static moments moments_of(const scene *s, int64_t image, int64_t channel) {
  int64_t count = s->input.height * s->input.width;
  moments m = {.low = INFINITY, .high = -INFINITY};
  for (int pass = 0; pass < 2; pass++) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
      double value = image_at(s, image * s->input.height, i * s->input.channels + channel);
      sum += pass ? (value - m.mean) * (value - m.mean) : value;
      m.low = fmin(m.low, value);
      m.high = fmax(m.high, value);
    }
    *(pass ? &m.deviation : &m.mean) = pass ? sqrt(sum / (double)count) : sum / (double)count;
  }
  return m;
}

static void expect_share_up_to(const double *samples, double bound, double wanted) {
  double count = 0;
  for (int i = 0; i < SAMPLES; i++) count += samples[i] <= bound;
  double share = count / SAMPLES;
  REQUIRE(fabs(share - wanted) <= 5 * sqrt(wanted * (1 - wanted) / SAMPLES), "%g of the noise is up to %g, not %g",
          share, bound, wanted);
}

static double normal_cdf(double z) { return erfc(-z / sqrt(2)) / 2; }

Test(glimpse_noise, uniform_spans_each_images_range_over_all_channels) {
  scene s = outside(2, 30, 3, CROPLET_FLOAT32);
  fill_images(&s, 0, 1);
  const double low[] = {-4, -1}, high[] = {6, 100};
  for (int image = 0; image < 2; image++) {
    set_image(&s, 30 * image, 0, (float)low[image]);
    set_image(&s, 30 * image + 29, 89, (float)high[image]);
  }
  run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 1));
  for (int i = 0; i < 6; i++) {
    double *samples = samples_of(&s, i / 3, i % 3);
    for (int step = 0; step <= 50; step++)
      expect_share_up_to(samples, low[i / 3] + step * (high[i / 3] - low[i / 3]) / 50, step / 50.0);
    free(samples);
  }
  free_scene(&s);
}

Test(glimpse_noise, uniform_bytes_are_equally_likely) {
  const int ranges[][2] = {{10, 13}, {0, 255}};
  for (int i = 0; i < 2; i++) {
    int low = ranges[i][0], high = ranges[i][1];
    scene s = outside(1, 100, 1, CROPLET_UINT8);
    fill_images(&s, low, high);
    set_image(&s, 99, 99, (float)high);
    run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 2));
    double *samples = samples_of(&s, 0, 0);
    for (int value = low - 1; value <= high; value++)
      expect_share_up_to(samples, value, (value - low + 1.0) / (high - low + 1));
    free(samples);
    free_scene(&s);
  }
}

static void expect_gaussian(const scene *s, int64_t image, int64_t channel) {
  moments m = moments_of(s, image, channel);
  double *samples = samples_of(s, image, channel);
  for (int step = -16; step <= 16; step++) {
    double bound = (float)(m.mean + step * m.deviation / 4), edge = bound;
    if (s->input.dtype == CROPLET_UINT8) bound = floor(bound), edge = bound + 0.5;
    expect_share_up_to(samples, bound,
                       bound < m.low     ? 0
                       : bound >= m.high ? 1
                                         : normal_cdf((edge - m.mean) / m.deviation));
  }
  free(samples);
}

Test(glimpse_noise, gaussian_has_each_channels_moments_and_is_clamped_to_its_range) {
  for (int dtype = CROPLET_FLOAT32; dtype <= CROPLET_UINT8; dtype++) {
    scene s = outside(2, 61, 3, dtype);
    for (int row = 0; row < 2 * 61; row++)
      for (int i = 0; i < 61 * 3; i++) set_image(&s, row, i, between(80 + 10 * (i % 3), row < 61 ? 120 : 170));
    // Outliers lift the clamp from the middle channel's tails.
    set_image(&s, 0, 1, 0);
    set_image(&s, 60, 61 * 3 - 2, 255);
    run_scene(&s, corner_attrs(CROPLET_NOISE_GAUSSIAN, 3));
    for (int i = 0; i < 6; i++) expect_gaussian(&s, i / 3, i % 3);
    free_scene(&s);
  }
}

// The four tables of one image's model, one after another, for free().
static float *measure_gaussian(const scene *s) {
  const croplet_glimpse_input *in = &s->input;
  size_t size = croplet_dtype_size(in->dtype), channels = in->channels;
  croplet_glimpse_call call = {.attrs.noise = CROPLET_NOISE_GAUSSIAN,
                               .image = {in->height, in->width, channels, in->dtype, size, in->width * channels * size,
                                         (ptrdiff_t)in->row_stride, (ptrdiff_t)(channels * size), (ptrdiff_t)size}};
  croplet_noise_model model;
  croplet_begin_call(ctx);
  REQUIRE_OK(croplet_measure_image(ctx, &call, in->pixels, &model));
  const float *tables[] = {model.centre, model.scale, model.low, model.high};
  float *copy = malloc(4 * channels * sizeof *copy);
  for (int i = 0; i < 4; i++) memcpy(copy + i * channels, tables[i], channels * sizeof *copy);
  return copy;
}

// The shapes end lines and blocks in every way. One element lost or counted twice would exceed the bound.
Test(glimpse_noise, statistics_are_right_and_the_same_on_every_instruction_set_and_stride) {
  static const int channel_counts[] = {1, 1, 2, 3, 3, 4, 7, 9, 17, 33, 65, 100, 129, 300};
  for (long seed = 1; seed <= 400; seed++) {
    srand48(seed);
    scene_shape shape = {1,
                         1 + below(60),
                         1 + below(seed % 2 ? 60 : 3),
                         ONE_OF(channel_counts),
                         1,
                         1,
                         .dtype = seed % 3 ? CROPLET_FLOAT32 : CROPLET_UINT8};
    int64_t n = shape.channels;
    float *first = NULL;
    for (shape.input_gap = 0; shape.input_gap < 2; shape.input_gap++) {
      scene s = make_scene(shape);
      srand48(seed);
      fill_images(&s, 0, 255);
      FOR_EACH_ISA(ctx) {
        float *tables = measure_gaussian(&s);
        if (!first) first = tables;
        REQUIRE(!memcmp((char *)tables, (char *)first, 4 * n * sizeof *first), "seed %ld differs", seed);
        if (tables != first) free(tables);
      }
      for (int64_t c = 0; c < n && !shape.input_gap; c++) {
        moments m = moments_of(&s, 0, c);
        double centre = m.mean + (shape.dtype == CROPLET_UINT8 ? 0.5 : 0);
        REQUIRE(fabs(first[c] - centre) < 1e-3 && fabs(first[n + c] - m.deviation) < 1e-3 &&
                    first[2 * n + c] == m.low && first[3 * n + c] == m.high,
                "seed %ld, channel %d: %g and %g from %g to %g, not %g and %g from %g to %g", seed, (int)c, first[c],
                first[n + c], first[2 * n + c], first[3 * n + c], centre, m.deviation, m.low, m.high);
      }
      free_scene(&s);
    }
    free(first);
  }
}

Test(glimpse_noise, survives_large_means_and_extreme_scales) {
  const double ranges[][2] = {{1e6, 1e6 + 200}, {-FLT_MAX, FLT_MAX}, {1e-30, 2e-30}};
  for (size_t i = 0; i < CROPLET_COUNT(ranges); i++) {
    scene s = outside(1, 50, 1, CROPLET_FLOAT32);
    fill_images(&s, ranges[i][0], ranges[i][1]);
    run_scene(&s, corner_attrs(CROPLET_NOISE_GAUSSIAN, 4));
    expect_gaussian(&s, 0, 0);
    run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 4));
    moments m = moments_of(&s, 0, 0);
    double *samples = samples_of(&s, 0, 0);
    expect_share_up_to(samples, m.low + (m.high - m.low) / 4, 0.25);
    free(samples);
    free_scene(&s);
  }
}

Test(glimpse_noise, gaussian_survives_an_outlying_first_pixel) {
  scene s = outside(1, 1500, 1, CROPLET_FLOAT32);
  fill_images(&s, 0, 1);
  set_image(&s, 0, 0, 12345.6F);
  set_image(&s, 0, 1, -12345.6F);
  run_scene(&s, corner_attrs(CROPLET_NOISE_GAUSSIAN, 4));
  expect_gaussian(&s, 0, 0);
  free_scene(&s);
}

// A chi-squared test of pairs of samples from 0 to 1, in a grid of 16 by 16.
static void expect_independent(const double *a, const double *b, int count, const char *what) {
  int cells[256] = {0};
  for (int i = 0; i < count; i++) cells[(int)(a[i] * 15.99999) * 16 + (int)(b[i] * 15.99999)]++;
  double chi_squared = 0, expected = count / 256.0;
  for (int i = 0; i < 256; i++) chi_squared += (cells[i] - expected) * (cells[i] - expected) / expected;
  REQUIRE(fabs(chi_squared - 255) < 5 * sqrt(2 * 255), "%s: chi-squared is %g", what, chi_squared);
}

Test(glimpse_noise, is_independent_across_pixels_channels_images_and_seeds) {
  scene s = outside(2, 1, 2, CROPLET_FLOAT32);
  set_image(&s, 0, 0, 1);
  set_image(&s, 1, 0, 1);
  run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 5));
  double *first = samples_of(&s, 0, 0), *next_channel = samples_of(&s, 0, 1), *next_image = samples_of(&s, 1, 0);
  run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 6));
  double *next_seed = samples_of(&s, 0, 0);
  for (int lag = 1; lag < SAMPLES / 2; lag += 1 + lag / 32)
    expect_independent(first, first + lag, SAMPLES - lag, "pixels");
  expect_independent(first, next_channel, SAMPLES, "channels");
  expect_independent(first, next_image, SAMPLES, "images");
  expect_independent(first, next_seed, SAMPLES, "seeds");
  expect_independent(next_image, next_seed, SAMPLES, "the next image and the next seed");
  free(first), free(next_channel), free(next_image), free(next_seed);
  free_scene(&s);
}

static uint64_t checksum(const scene *s) {
  uint64_t sum = 0;
  for (size_t i = 0; i < s->output.capacity; i++) sum = sum * 1000003 + s->glimpses.bytes[i];
  return sum;
}

Test(glimpse_noise, of_a_seed_is_the_same_on_every_machine) {
  scene s = outside(1, 33, 3, CROPLET_FLOAT32);
  for (int i = 0; i < 33 * 33 * 3; i++) set_image(&s, 0, i, (float)(i * i % 1009) / 7);
  FOR_EACH_ISA(ctx) {
    run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 42));
    cr_expect_eq(checksum(&s), 0xE4028C53A8491C8E, "%#llx", (unsigned long long)checksum(&s));
    run_scene(&s, corner_attrs(CROPLET_NOISE_GAUSSIAN, 42));
    cr_expect_eq(checksum(&s), 0xAC9002128D11C110, "%#llx", (unsigned long long)checksum(&s));
  }
  free_scene(&s);
}

Test(glimpse_noise, without_a_seed_is_fresh_in_each_call_and_each_forked_child) {
  scene s = outside(1, 4, 1, CROPLET_FLOAT32);
  fill_images(&s, 0, 1);
  uint64_t *sums = mmap(NULL, 3 * sizeof *sums, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 0));
  sums[0] = checksum(&s);
  pid_t child = fork();
  run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 0));
  sums[child ? 1 : 2] = checksum(&s);
  if (!child) _exit(0);
  cr_assert_eq(waitpid(child, NULL, 0), child);
  cr_expect(sums[2] && sums[0] != sums[1] && sums[1] != sums[2]);
  free_scene(&s);
}

Test(glimpse_noise, follows_uniform_noise_only_while_unset) {
  scene s = outside(1, 4, 1, CROPLET_FLOAT32);
  fill_images(&s, 0, 1);
  for (int uniform = 0; uniform < 2; uniform++) {
    run_scene(&s, croplet_glimpse_with_uniform_noise(corner_attrs(CROPLET_NOISE_UNSET, 1), uniform));
    uint64_t unset = checksum(&s);
    run_scene(&s, croplet_glimpse_with_uniform_noise(
                      corner_attrs(uniform ? CROPLET_NOISE_UNIFORM : CROPLET_NOISE_GAUSSIAN, 1), !uniform));
    cr_expect_eq(checksum(&s), unset);
  }
  free_scene(&s);
}

static void expect_all(scene *s, croplet_noise noise, float wanted) {
  FOR_EACH_ISA(ctx) {
    run_scene(s, corner_attrs(noise, 1));
    for (int i = 0; i < SAMPLES; i++) {
      float value = glimpse_at(s, 0, i);
      REQUIRE(value == wanted || (isnan(value) && isnan(wanted)), "noise %d is %g, not %g", noise, value, wanted);
    }
  }
}

Test(glimpse_noise, of_constant_empty_and_non_finite_images_is_tensorflows) {
  scene s = outside(1, 20, 1, CROPLET_FLOAT32), empty = outside(1, 0, 1, CROPLET_FLOAT32),
        empty_bytes = outside(1, 0, 1, CROPLET_UINT8);
  fill_images(&s, 0.3, 0.3);
  for (int noise = CROPLET_NOISE_UNIFORM; noise <= CROPLET_NOISE_GAUSSIAN; noise++) {
    expect_all(&s, noise, 0.3F);
    expect_all(&empty, noise, NAN);
    expect_all(&empty_bytes, noise, 0);
  }
  expect_all(&empty, CROPLET_NOISE_ZERO, 0);
  set_image(&s, 7, 7, NAN);
  expect_all(&s, CROPLET_NOISE_UNIFORM, 0.3F);
  expect_all(&s, CROPLET_NOISE_GAUSSIAN, NAN);
  set_image(&s, 7, 7, INFINITY);
  expect_all(&s, CROPLET_NOISE_UNIFORM, INFINITY);
  expect_all(&s, CROPLET_NOISE_GAUSSIAN, NAN);
  free_scene(&s), free_scene(&empty), free_scene(&empty_bytes);
}
