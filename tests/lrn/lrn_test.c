#include <float.h>

#include "support/fixtures.h"

TestSuite(lrn, .init = set_up, .fini = tear_down);

static croplet_lrn_attrs attrs_of(croplet_norm_region region, int32_t local_size, float alpha, float beta, float k) {
  croplet_lrn_attrs attrs =
      croplet_lrn_with_local_size(croplet_lrn_with_norm_region(croplet_lrn_defaults(), region), local_size);
  return croplet_lrn_with_k(croplet_lrn_with_beta(croplet_lrn_with_alpha(attrs, alpha), beta), k);
}

static bool is_close(float got, float wanted) {
  return got == wanted || (isnan(got) && isnan(wanted)) ||
         (isfinite(wanted) && fabsf(got - wanted) <= 1e-5F * fmaxf(fabsf(wanted), FLT_MIN));
}

// Compares every instruction set's output with `wanted`, between guard pages.
static void expect_output(const float *x, const int64_t shape[4], const croplet_lrn_attrs *attrs, const float *wanted,
                          long seed) {
  size_t count = shape[0] * shape[1] * shape[2] * shape[3], bytes = count * sizeof(float);
  guarded from = guard(bytes, seed % 2), to = guard(bytes, seed % 2);
  croplet_lrn_input input = {memcpy(from.bytes, x, bytes), bytes, shape, 4};
  float *y = (float *)to.bytes;
  FOR_EACH_ISA(ctx) {
    memset(y, 0xA5, bytes);
    REQUIRE_OK(croplet_lrn(ctx, &input, attrs, y, bytes));
    for (size_t i = 0; i < count; i++)
      REQUIRE(is_close(y[i], wanted[i]), "seed %ld on %s: element %zu is %.9g, not %.9g", seed,
              croplet_context_isa(ctx), i, y[i], wanted[i]);
  }
  unguard(from), unguard(to);
}

Test(lrn, matches_caffe) {
  const struct {
    const char *name;
    croplet_lrn_attrs attrs;
  } fixtures[] = {
      {"lrn_default_out", croplet_lrn_defaults()},
      {"lrn_alexnet_out", attrs_of(CROPLET_ACROSS_CHANNELS, 5, 1e-4F, 0.75F, 2)},
      {"lrn_across3_out",
       croplet_lrn_with_engine(attrs_of(CROPLET_ACROSS_CHANNELS, 3, 0.5F, 0.5F, 2), CROPLET_ENGINE_CAFFE)},
      {"lrn_across_wide_out", attrs_of(CROPLET_ACROSS_CHANNELS, 17, 2, 1, 1)},
      {"lrn_within3_out", attrs_of(CROPLET_WITHIN_CHANNEL, 3, 0.5F, 0.75F, 1)},
      {"lrn_within3_k9_out",
       croplet_lrn_with_engine(attrs_of(CROPLET_WITHIN_CHANNEL, 3, 0.5F, 0.75F, 9), CROPLET_ENGINE_CUDNN)},
      {"lrn_within_wide_out", attrs_of(CROPLET_WITHIN_CHANNEL, 7, 2, 0.6F, 1)},
  };
  cli_array x = load_fixture("lrn_in");
  for (size_t i = 0; i < CROPLET_COUNT(fixtures); i++) {
    cli_array y = load_fixture(fixtures[i].name);
    expect_output(x.data, x.shape, i ? &fixtures[i].attrs : NULL, y.data, (long)i);
    free(y.data);
  }
  free(x.data);
}

static float formula(const float *x, const int64_t shape[4], const croplet_lrn_attrs *attrs, int64_t i) {
  bool within = attrs->norm_region == CROPLET_WITHIN_CHANNEL;
  int channel_axis = attrs->layout == CROPLET_NCHW ? 1 : 3;
  int64_t first[4], last[4];
  for (int64_t axis = 3, rest = i; axis > 0; rest /= shape[axis--]) {
    int64_t radius = (axis == channel_axis) != within ? attrs->local_size / 2 : 0, place = rest % shape[axis];
    first[axis] = CROPLET_MAX(place - radius, 0);
    last[axis] = CROPLET_MIN(place + radius, shape[axis] - 1);
  }
  const float *image = x + i - i % (shape[1] * shape[2] * shape[3]);
  double sum = 0, n = attrs->local_size;
  for (int64_t a = first[1]; a <= last[1]; a++)
    for (int64_t b = first[2]; b <= last[2]; b++)
      for (int64_t c = first[3]; c <= last[3]; c++) {
        double value = image[(a * shape[2] + b) * shape[3] + c];
        sum += value * value;
      }
  return (float)(x[i] *
                 pow(within ? 1 + attrs->alpha / (n * n) * sum : attrs->k + attrs->alpha / n * sum, -attrs->beta));
}

static void expect_formula(const int64_t shape[4], croplet_lrn_attrs attrs, float (*draw)(void), long seed) {
  int64_t count = shape[0] * shape[1] * shape[2] * shape[3];
  float *x = calloc(count, sizeof *x), *wanted = calloc(count, sizeof *wanted);
  for (int64_t i = 0; i < count; i++) x[i] = draw();
  for (int64_t i = 0; i < count; i++) wanted[i] = formula(x, shape, &attrs, i);
  expect_output(x, shape, &attrs, wanted, seed);
  free(x), free(wanted);
}

static float activation(void) { return below(4) ? between(-100, 100) : 0; }
static float any_magnitude(void) { return ldexpf(between(-1, 1), (int)below(250) - 125); }
static float sometimes_extreme(void) {
  static const float extremes[] = {INFINITY, -INFINITY, NAN, 1e5F, 1e20F, -FLT_MAX, 1e-30F};
  return below(40) ? between(-2, 2) : ONE_OF(extremes);
}
static float constant(void) { return 1.1F; }

static croplet_lrn_attrs with_any_region_and_layout(croplet_lrn_attrs attrs) {
  attrs.norm_region = (int32_t)below(2);
  attrs.layout = (int32_t)below(2);
  return attrs;
}

Test(lrn, follows_the_formula_for_any_shape_attrs_and_values) {
  static const int32_t sizes[] = {1, 3, 5, 5, 11, 41, INT32_MAX};
  static const float alphas[] = {1e-4F, 1, 1, 0, 1e20F, 1e-30F}, ks[] = {1, 1, 2, 0, 1e-6F, 1e30F};
  static const float betas[] = {0.75F, 0.75F, 0.5F, 0.5F, 1, 0.6F, 0.123F, 2.7F, 9.3F, 0, -0.8F, 40};
  static const int64_t extents[] = {1, 4, 12, 24};
  static float (*const values[])(void) = {activation, activation, any_magnitude, sometimes_extreme};
  for (long seed = 0; seed < 1500; seed++) {
    srand48(seed);
    int64_t shape[4] = {1 + below(2)};
    for (int i = 1; i < 4; i++) shape[i] = 1 + below(ONE_OF(extents));
    croplet_lrn_attrs attrs = with_any_region_and_layout(croplet_lrn_defaults());
    attrs.local_size = ONE_OF(sizes);
    attrs.alpha = ONE_OF(alphas);
    attrs.beta = ONE_OF(betas);
    attrs.k = ONE_OF(ks);
    expect_formula(shape, attrs, ONE_OF(values), seed);
  }
}

Test(lrn, follows_the_formula_across_tasks_and_threads) {
  static const int64_t shapes[][4] = {{2, 48, 55, 55}, {1, 3, 301, 299}, {1, 9, 10001, 3}};
  REQUIRE_OK(croplet_context_set_pool(ctx, NULL, NULL, 2));
  for (int i = 0; i < 12; i++) {
    croplet_lrn_attrs attrs = croplet_lrn_with_layout(attrs_of(i % 2, 5, 0.1F, 0.75F, 2), i / 2 % 2);
    expect_formula(shapes[i / 4], attrs, i % 3 ? activation : sometimes_extreme, i);
  }
}

Test(lrn, follows_the_formula_where_floats_would_drift_or_cancel) {
  for (int32_t size = 101; size < 5000; size = size * 3 / 2 | 1)
    expect_formula((int64_t[]){1, 2500, 1, 1}, attrs_of(CROPLET_ACROSS_CHANNELS, size, 1, 0.75F, 0), constant, size);
  expect_formula((int64_t[]){2, 9, 20, 20}, attrs_of(CROPLET_ACROSS_CHANNELS, 3, 1, 0.75F, -2000), activation, 0);
  expect_formula((int64_t[]){2, 9, 20, 20}, attrs_of(CROPLET_WITHIN_CHANNEL, 3, -4e-4F, 1, 1), activation, 1);
}

// Caffe's running sum gives 0.041 for the later channels.
Test(lrn, a_large_value_spoils_no_later_channel) {
  const float x[] = {1e5F, 1, 1, 1, 1, 1},
              wanted[] = {0.00720843F, 7.20843e-8F, 0.594604F, 0.594604F, 0.594604F, 0.681732F};
  croplet_lrn_attrs attrs = croplet_lrn_with_local_size(croplet_lrn_defaults(), 3);
  expect_output(x, (int64_t[]){1, 6, 1, 1}, &attrs, wanted, 0);
}

Test(lrn, takes_tensorflows_attributes) {
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  REQUIRE_OK(croplet_lrn_attrs_from_tensorflow(ctx, 1, 3, 2, 0.5F, &attrs));
  const float x[] = {1, 2, 3}, wanted[] = {1 / sqrtf(3 + 2 * 5), 2 / sqrtf(3 + 2 * 14), 3 / sqrtf(3 + 2 * 13)};
  expect_output(x, (int64_t[]){1, 1, 1, 3}, &attrs, wanted, 0);
  expect_invalid(croplet_lrn_attrs_from_tensorflow(ctx, -1, 1, 1, 1, &attrs),
                 "depth_radius must be from 0 to 1073741823, not -1");
}

Test(lrn, takes_threads_only_for_large_jobs) {
  size_t jobs = 0;
  REQUIRE_OK(croplet_context_set_pool(ctx, count_jobs, &jobs, 2));
  expect_formula((int64_t[]){1, 256, 13, 13}, croplet_lrn_defaults(), activation, 0);
  cr_expect_eq(jobs, 0);
  expect_formula((int64_t[]){1, 96, 55, 55}, croplet_lrn_defaults(), activation, 0);
  cr_expect_gt(jobs, 0);
}

static void expect_bad_attrs(croplet_lrn_attrs attrs, const char *words) {
  expect_invalid(croplet_check_lrn_attrs(ctx, &attrs), words);
}

Test(lrn, refuses_bad_attrs) {
  croplet_lrn_attrs good = croplet_lrn_defaults();
  expect_bad_attrs(croplet_lrn_with_local_size(good, 4), "local_size must be positive and odd, not 4");
  expect_bad_attrs(croplet_lrn_with_local_size(good, -1), "not -1");
  expect_bad_attrs(croplet_lrn_with_beta(good, NAN), "beta must be finite, not nan");
  expect_bad_attrs(croplet_lrn_with_norm_region(good, (croplet_norm_region)2), "norm_region must be 0 or 1, not 2");
  expect_bad_attrs(croplet_lrn_with_engine(good, (croplet_lrn_engine)3), "engine must be 0, 1 or 2, not 3");
  croplet_norm_region region = CROPLET_ACROSS_CHANNELS;
  croplet_lrn_engine engine = CROPLET_ENGINE_DEFAULT;
  expect_invalid(croplet_parse_norm_region(ctx, "within", &region),
                 "\"ACROSS_CHANNELS\" or \"WITHIN_CHANNEL\", not \"within\"");
  REQUIRE_OK(croplet_parse_norm_region(ctx, "WITHIN_CHANNEL", &region));
  REQUIRE_OK(croplet_parse_lrn_engine(ctx, "CUDNN", &engine));
  cr_expect(region == CROPLET_WITHIN_CHANNEL && engine == CROPLET_ENGINE_CUDNN);
}

Test(lrn, refuses_bad_tensors) {
  static float x[6], y[6];
  const int64_t shape[] = {1, 2, 3, 1}, huge[] = {1, INT32_MAX, INT32_MAX, 1}, empty[] = {3, 0, 2, 2};
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 24, shape, 3}, NULL, y, 24), "must have rank 4, not 3");
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 20, shape, 4}, NULL, y, 24),
                 "the input has 20 bytes, but needs 24");
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 24, shape, 4}, NULL, y, 23),
                 "the output has 23 bytes, but needs 24");
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 24, shape, 4}, NULL, x, 24), "overlap");
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 24, shape, 4}, NULL, NULL, 24), "the output is null");
  expect_invalid(croplet_lrn(ctx, &(croplet_lrn_input){x, 24, huge, 4}, NULL, y, 24), "is too large");
  expect_invalid(croplet_lrn(ctx, NULL, NULL, y, 24), "input is null");
  cr_expect_eq(croplet_lrn(NULL, NULL, NULL, y, 24), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(croplet_lrn(ctx, &(croplet_lrn_input){NULL, 0, empty, 4}, NULL, NULL, 0), CROPLET_OK);
}
