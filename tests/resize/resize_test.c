#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "resize/reference.h"
#include "support/guard.h"
#include "support/isas.h"
#include "support/random.h"

static croplet_context *ctx;
static void set_up(void) { ctx = croplet_context_create(1); }
static void tear_down(void) { croplet_context_destroy(ctx); }
TestSuite(resize, .init = set_up, .fini = tear_down);

static void resize(croplet_resize_input input, const croplet_resize_attrs *attrs, croplet_resize_output output) {
  memset(output.data, 0xA5, output.capacity);
  if (croplet_resize(ctx, input, attrs, output) != CROPLET_OK) cr_assert_fail("%s", croplet_error_message(ctx));
}

// Resizes noise: the portable code must follow the formulas, and every other instruction set must give its bits.
static void check(croplet_resize_input input, croplet_resize_attrs attrs, int32_t height, int32_t width,
                  uint64_t seed) {
  char label[32];
  snprintf(label, sizeof label, "seed %d", (int)seed);
  size_t samples = input.count * input.height * input.width * input.channels;
  size_t bytes = input.count * height * width * input.channels * croplet_dtype_size(attrs.dtype);
  guarded from = guard(samples * croplet_dtype_size(input.dtype), seed % 4), to = guard(bytes, seed % 4);
  for (size_t i = 0; i < samples; i++) {
    int32_t value = random_between(&seed, 0, 1) ? random_between(&seed, 0, 255) : 255 * random_between(&seed, 0, 1);
    if (input.dtype == CROPLET_UINT8)
      from.bytes[i] = (uint8_t)value;
    else
      ((float *)from.bytes)[i] = (float)value * 0.999F;
  }
  input.data = from.bytes;
  input.size = samples * croplet_dtype_size(input.dtype);
  croplet_resize_output output = {to.bytes, bytes, .height = height, .width = width};
  void *portable = malloc(bytes);
  FOR_EACH_ISA(ctx) {
    resize(input, &attrs, output);
    if (ctx->isa == CROPLET_ISA_PORTABLE) {
      expect_resized(input, &attrs, false, output, label);
      memcpy(portable, output.data, bytes);
    }
    if (memcmp(portable, output.data, bytes) != 0) cr_assert_fail("%s: %s differs", label, croplet_context_isa(ctx));
  }
  free(portable);
  unguard(from);
  unguard(to);
}

Test(resize, follows_the_formulas_on_every_instruction_set) {
  const int32_t channel_counts[] = {3, 3, 3, 3, 1, 1, 2, 4, 5, 8, 15, 16, 33}, side_limits[] = {3, 20, 70};
  for (uint64_t seed = 0; seed < 1500; seed++) {
    uint64_t state = seed;
    int32_t sides[4], channels = RANDOM_CHOICE(&state, channel_counts);
    for (int i = 0; i < 4; i++) sides[i] = random_between(&state, 1, RANDOM_CHOICE(&state, side_limits));
    croplet_resize_input input = {NULL, random_between(&state, 1, 2), sides[0], sides[1], channels, CROPLET_UINT8, 0};
    if (!random_between(&state, 0, 2)) input.dtype = CROPLET_FLOAT32;
    check(input, draw_attrs(&state, channels), sides[2], sides[3], seed);
  }
}

Test(resize, stays_accurate_at_extreme_scales) {
  const int32_t sizes[][4] = {{2, 65500, 3, 1}, {2, 65500, 1, 224}, {9000, 3, 2, 5},
                              {1, 1, 300, 300}, {3, 5000, 2, 4999}, {700, 900, 31, 45}};
  for (size_t i = 0; i < 2 * CROPLET_COUNT(sizes); i++) {
    const int32_t *size = sizes[i / 2];
    check((croplet_resize_input){NULL, 1, size[0], size[1], 3, CROPLET_UINT8, 0},
          croplet_resize_with_antialias(croplet_resize_defaults(), i % 2), size[2], size[3], i);
  }
}

static void run_backwards(void *jobs_run, size_t count, void (*job)(void *, size_t), void *argument) {
  *(size_t *)jobs_run += count;
  while (count--) job(argument, count);
}

Test(resize, large_jobs_are_shared_among_threads_and_small_ones_are_not) {
  size_t jobs_run = 0;
  uint64_t state = 1;
  croplet_context_set_pool(ctx, run_backwards, &jobs_run, 3);
  check((croplet_resize_input){NULL, 2, 40, 40, 3, CROPLET_UINT8, 0}, croplet_resize_defaults(), 30, 30, 0);
  cr_assert_eq(jobs_run, 0);
  for (int i = 0; i < 4; i++, jobs_run = 0) {
    croplet_resize_input input = {NULL, i % 2 ? 13 : 1, i % 2 ? 60 : 700, 500, 2 + i / 2, CROPLET_UINT8, 0};
    check(input, draw_attrs(&state, input.channels), input.height - 19, 451, i);
    cr_assert_gt(jobs_run, 1);
  }
}

Test(resize, flat_images_stay_exactly_flat) {
  static uint8_t white[97 * 89 * 3];
  static float result[120 * 120 * 3];
  memset(white, 255, sizeof white);
  for (int32_t side = 1; side <= 120; side++) {
    croplet_resize_attrs attrs = croplet_resize_with_antialias(croplet_resize_defaults(), side % 3);
    resize((croplet_resize_input){white, 1, 97, 89, 3, CROPLET_UINT8, sizeof white}, &attrs,
           (croplet_resize_output){result, sizeof result, .height = side, .width = side});
    for (int32_t i = 0; i < side * side * 3; i++)
      if (result[i] != 255) cr_assert_fail("side %d: %.6f", side, result[i]);
  }
}

Test(resize, antialiased_bytes_give_the_same_whole_levels_in_any_type) {
  uint8_t noise[50 * 50], levels[21 * 70];
  float floats[21 * 70];
  uint64_t state = 1;
  for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)random_between(&state, 0, 255);
  croplet_resize_input input = {noise, 1, 50, 50, 1, CROPLET_UINT8, sizeof noise};
  croplet_resize_attrs attrs = croplet_resize_with_antialias(croplet_resize_defaults(), true);
  resize(input, &attrs, (croplet_resize_output){floats, sizeof floats, .height = 21, .width = 70});
  attrs.dtype = CROPLET_UINT8;
  resize(input, &attrs, (croplet_resize_output){levels, sizeof levels, .height = 21, .width = 70});
  for (size_t i = 0; i < sizeof levels; i++) cr_assert_eq(floats[i], levels[i]);
}

Test(resize, conversions_round_to_even_and_saturate) {
  const float values[] = {0.5F, 1.5F, 254.5F,   300,      -3,       1e30F,     65519,    65520,
                          2049, 2051, 0x1p-24F, 0x3p-25F, 0x1p-25F, -INFINITY, INFINITY, NAN};
  const uint8_t bytes[] = {0, 2, 254, 255, 0, 255, 255, 255, 255, 255, 0, 0, 0, 0, 255, 0};
  const uint16_t halves[] = {0x3800, 0x3E00, 0x5BF4, 0x5CB0, 0xC200, 0x7C00, 0x7BFF, 0x7C00,
                             0x6800, 0x6802, 1,      2,      0,      0xFC00, 0x7C00, 0x7E00};
  croplet_resize_input input = {values, 1, 1, 16, 1, CROPLET_FLOAT32, sizeof values};
  FOR_EACH_ISA(ctx) {
    uint16_t result[16];
    croplet_resize_attrs attrs = croplet_resize_with_dtype(croplet_resize_defaults(), CROPLET_UINT8);
    resize(input, &attrs, (croplet_resize_output){result, sizeof bytes, .height = 1, .width = 16});
    cr_assert_arr_eq(result, bytes, sizeof bytes, "%s", croplet_context_isa(ctx));
    attrs.dtype = CROPLET_FLOAT16;
    resize(input, &attrs, (croplet_resize_output){result, sizeof halves, .height = 1, .width = 16});
    cr_assert_arr_eq(result, halves, sizeof halves, "%s", croplet_context_isa(ctx));
  }
}

static void expect_refusal(croplet_status got, croplet_status wanted, const char *words) {
  cr_assert_eq(got, wanted, "%s: %s", words, croplet_status_name(got));
  cr_assert(strstr(croplet_error_message(ctx), words), "\"%s\" lacks \"%s\"", croplet_error_message(ctx), words);
}

Test(resize, bad_attrs_are_refused) {
  croplet_resize_attrs good = croplet_resize_defaults(), corners = croplet_resize_with_half_pixel_centers(good, false);
  const struct {
    croplet_resize_attrs attrs;
    const char *words;
  } cases[] = {
      {{0}, "struct_size is 0"},
      {croplet_resize_with_align_corners(good, true), "align_corners"},
      {croplet_resize_with_antialias(corners, true), "antialias"},
      {croplet_resize_with_layout(good, 2), "layout must be 0 or 1, not 2"},
      {croplet_resize_with_dtype(good, -1), "not -1"},
      {croplet_resize_with_stddev(good, 1, 0, 1), "stddev[1]"},
      {croplet_resize_with_mean(good, 0, 0, NAN), "mean[2]"},
      {croplet_resize_with_scale(good, INFINITY), "scale must be finite, not inf"},
      {croplet_resize_with_dtype(croplet_resize_with_mean(good, 1, 1, 1), CROPLET_UINT8), "not uint8"},
  };
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++)
    expect_refusal(croplet_check_resize_attrs(ctx, &cases[i].attrs), CROPLET_INVALID_ARGUMENT, cases[i].words);
}

Test(resize, names_parse) {
  croplet_dtype dtype;
  croplet_layout layout;
  cr_assert(croplet_parse_dtype(ctx, "float16", &dtype) == CROPLET_OK && dtype == CROPLET_FLOAT16);
  cr_assert(croplet_parse_dtype(ctx, "uint8", &dtype) == CROPLET_OK && dtype == CROPLET_UINT8);
  cr_assert(croplet_parse_layout(ctx, "NCHW", &layout) == CROPLET_OK && layout == CROPLET_NCHW);
  expect_refusal(croplet_parse_layout(ctx, "CHW", &layout), CROPLET_INVALID_ARGUMENT, "\"NHWC\" or \"NCHW\"");
}

Test(resize, a_forgotten_dtype_or_size_is_refused) {
  enum { BYTES = 4 * 4 * 3 };
  guarded pixels = guard(BYTES, true);
  float result[2 * 2 * 3];
  croplet_resize_output output = {result, sizeof result, .height = 2, .width = 2};
  croplet_resize_input input = {
      .data = pixels.bytes, .size = BYTES, .count = 1, .height = 4, .width = 4, .channels = 3};
  expect_refusal(croplet_resize(ctx, input, NULL, output), CROPLET_INVALID_ARGUMENT,
                 "input has 48 bytes, but needs 192");
  input.dtype = CROPLET_UINT8;
  cr_assert_eq(croplet_resize(ctx, input, NULL, output), CROPLET_OK);
  input.size = 0;
  expect_refusal(croplet_resize(ctx, input, NULL, output), CROPLET_INVALID_ARGUMENT, "input has 0 bytes, but needs 48");
  unguard(pixels);
}

Test(resize, bad_tensors_are_refused) {
  static float from[48], to[48];
  const croplet_resize_input input = {from, 1, 4, 4, 3, CROPLET_FLOAT32, sizeof from};
  const croplet_resize_output output = {to, sizeof to, .height = 4, .width = 4};
  const struct {
    croplet_resize_input input;
    croplet_resize_output output;
    const char *words;
  } cases[] = {
      {{NULL, 1, 4, 4, 3, CROPLET_UINT8, 0}, output, "input is null"},
      {{from, 1, 4, 0, 3, CROPLET_UINT8, sizeof from}, output, "4, 0 and 3"},
      {{from, 1, 4, 4, 3, CROPLET_FLOAT16, sizeof from}, output, "input's dtype"},
      {{from, SIZE_MAX / 8, 4, 4, 3, CROPLET_UINT8, sizeof from}, output, "overflows"},
      {input, {NULL, sizeof to, .height = 4, .width = 4}, "output is null"},
      {input, {to, sizeof to - 1, .height = 4, .width = 4}, "output has 191 bytes, but needs 192"},
      {input, {to, sizeof to, .height = -4, .width = 4}, "-4, 4 and 3"},
      {input, {(char *)to + 1, 100, .height = 2, .width = 2}, "aligned"},
      {input, {from + 47, 12, .height = 1, .width = 1}, "overlap"},
  };
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++)
    expect_refusal(croplet_resize(ctx, cases[i].input, NULL, cases[i].output), CROPLET_INVALID_ARGUMENT,
                   cases[i].words);
  cr_assert_eq(croplet_resize(NULL, input, NULL, output), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_resize(ctx, (croplet_resize_input){NULL, 0, 4, 4, 3, CROPLET_UINT8, 0}, NULL,
                              (croplet_resize_output){NULL, 0, .height = 2, .width = 2}),
               CROPLET_OK);

  size_t bytes;
  croplet_resize_attrs colour = croplet_resize_with_mean(croplet_resize_defaults(), 1, 2, 3);
  expect_refusal(croplet_resize_output_size(ctx, 1, 4, 4, 1, &colour, &bytes), CROPLET_INVALID_ARGUMENT,
                 "3 channels, not 1");
  expect_refusal(croplet_resize_output_size(ctx, 1, 1, INT32_MAX, 3, NULL, &bytes), CROPLET_OVER_LIMIT, "6442450941");
  expect_refusal(croplet_resize_output_size(ctx, 1, 99999, 99999, 3, NULL, &bytes), CROPLET_OVER_LIMIT, "max_pixels");
  croplet_limits limits = croplet_context_limits(ctx);
  limits.max_memory_bytes = 100;
  croplet_context_set_limits(ctx, limits);
  expect_refusal(croplet_resize(ctx, input, NULL, output), CROPLET_OVER_LIMIT, "max_memory_bytes");
}
