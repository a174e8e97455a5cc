// The `method` and `match` attributes.
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "resize/exact.h"
#include "resize/reference.h"
#include "support/guard.h"
#include "support/isas.h"
#include "support/jpeg_files.h"

static croplet_context *ctx;
static jpeg_file photo;

static void set_up(void) {
  ctx = croplet_context_create(1);
  photo = read_whole_file(CROPLET_SOURCE_DIR "/data/sample.jpg");
}

static void tear_down(void) {
  croplet_context_destroy(ctx);
  free(photo.bytes);
}

TestSuite(match, .init = set_up, .fini = tear_down);

static void require_ok(croplet_status status) {
  if (status != CROPLET_OK) cr_assert_fail("%s", croplet_error_message(ctx));
}

static croplet_resize_input packed_bytes(const uint8_t *pixels, size_t count, int32_t height, int32_t width,
                                         int32_t channels) {
  return (croplet_resize_input){
      pixels, count, height, width, channels, CROPLET_UINT8, count * height * width * channels};
}

static uint32_t crc32_of(const uint8_t *bytes, size_t size) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < size; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

static croplet_resize_attrs with_choice(croplet_resize_attrs attrs, const char *name, const char *choice) {
  const croplet_attr *attr = croplet_find_attr(croplet_resize_table(), name);
  cr_assert_eq(croplet_parse_choice(attr, choice, croplet_attr_field(attr, &attrs), NULL), CROPLET_OK, "%s", choice);
  return attrs;
}

static croplet_resize_attrs as_imagenet(croplet_resize_attrs attrs) {
  attrs = croplet_resize_with_mean(croplet_resize_with_scale(attrs, 1.0F / 255), 0.485F, 0.456F, 0.406F);
  return croplet_resize_with_stddev(attrs, 0.229F, 0.224F, 0.225F);
}

static long next_number(char **line, int base) { return strtol(strsep(line, " "), NULL, base); }

// `line` is one of data/resize/*.txt.
static void check_golden(const char *match, const char *line) {
  char copy[128], *rest = copy;
  snprintf(copy, sizeof copy, "%s", line);
  croplet_resize_attrs attrs = with_choice(croplet_resize_defaults(), "match", match);
  attrs = with_choice(attrs, "method", strsep(&rest, " "));
  const char *source = strsep(&rest, " ");
  attrs = strcmp(source, "normalized") ? croplet_resize_with_dtype(attrs, CROPLET_UINT8) : as_imagenet(attrs);
  int32_t sizes[5];
  for (int i = 0; i < 5; i++) sizes[i] = (int32_t)next_number(&rest, 10);
  uint32_t crc = (uint32_t)next_number(&rest, 16);

  croplet_resize_input input = packed_bytes(NULL, 1, sizes[0], sizes[1], sizes[2]);
  croplet_resize_item item = {.bytes = photo.bytes, .size = photo.size, .window = {0, 0, input.height, input.width}};
  croplet_resize_output output = {.height = sizes[3], .width = sizes[4]};
  require_ok(croplet_resize_output_size(ctx, 1, output.height, output.width, input.channels, &attrs, &output.capacity));
  guarded from = guard(input.size, crc % 4), to = guard(output.capacity, crc % 4);
  fill_with_noise(from.bytes, input.size);
  input.data = from.bytes;
  output.data = to.bytes;
  FOR_EACH_ISA(ctx) {
    memset(output.data, 0xA5, output.capacity);
    require_ok(strcmp(source, "photo") ? croplet_resize(ctx, input, &attrs, output)
                                       : croplet_decode_crop_resize(ctx, &item, 1, NULL, &attrs, output));
    if (crc32_of(output.data, output.capacity) != crc)
      cr_assert_fail("%s differs from %s on %s", croplet_context_isa(ctx), match, line);
  }
  unguard(from);
  unguard(to);
}

static void check_goldens(const char *match) {
  char path[512], line[128];
  snprintf(path, sizeof path, "%s/data/resize/%s.txt", CROPLET_SOURCE_DIR, match);
  FILE *table = fopen(path, "r");
  cr_assert(table, "cannot open %s", path);
  int count = 0;
  while (fgets(line, sizeof line, table))
    if (line[0] != '#') check_golden(match, line), count++;
  fclose(table);
  cr_assert_gt(count, 40);
}

Test(match, gives_pillows_bytes) { check_goldens("pillow"); }
Test(match, gives_pillow_12s_bytes) { check_goldens("pillow12"); }
Test(match, gives_pytorchs_bytes) { check_goldens("pytorch"); }
Test(match, gives_opencvs_bytes) { check_goldens("opencv"); }

// The levels of each channel of each image, resized alone by the portable code.
static uint8_t *resize_planes(croplet_resize_input input, const croplet_resize_attrs *attrs, int32_t height,
                              int32_t width) {
  size_t pixels = (size_t)input.height * input.width, channels = (size_t)input.channels,
         planes = input.count * channels;
  uint8_t *plane = malloc(pixels), *levels = malloc(planes * height * width);
  croplet_context *portable = croplet_context_create(1);
  require_ok(croplet_context_set_isa(portable, "portable"));
  for (size_t i = 0; i < planes; i++) {
    const uint8_t *first = (const uint8_t *)input.data + i / channels * pixels * channels + i % channels;
    for (size_t k = 0; k < pixels; k++) plane[k] = first[k * channels];
    croplet_resize_output output = {levels + i * height * width, (size_t)height * width, .height = height,
                                    .width = width};
    require_ok(croplet_resize(portable, packed_bytes(plane, 1, input.height, input.width, 1), attrs, output));
  }
  croplet_context_destroy(portable);
  free(plane);
  return levels;
}

static void expect_levels(const uint8_t *levels, size_t planes, size_t channels, const croplet_resize_attrs *attrs,
                          croplet_resize_output output, uint64_t seed) {
  size_t pixels = (size_t)output.height * output.width;
  for (size_t plane = 0, i = 0; plane < planes; plane++)
    for (size_t pixel = 0, c = plane % channels; pixel < pixels; pixel++, i++) {
      float scaled = attrs->scale == 1.0F / 255 ? (float)levels[i] / 255 : (float)levels[i] * attrs->scale;
      double wanted = (scaled - attrs->mean[c % 3]) / attrs->stddev[c % 3];
      size_t place = attrs->layout == CROPLET_NCHW ? i : (plane - c) * pixels + pixel * channels + c;
      double got = sample_at(output.data, attrs->dtype, place);
      if (!(fabs(got - wanted) <= (attrs->dtype == CROPLET_FLOAT16 ? fabs(wanted) / 2048 : 0)))
        cr_assert_fail("seed %d, %s: sample %zu is %.9g, not %.9g", (int)seed, croplet_context_isa(ctx), i, got,
                       wanted);
    }
}

static void check_against_planes(croplet_resize_input input, int32_t height, int32_t width, uint64_t seed) {
  uint64_t state = ~seed;
  croplet_resize_attrs plain = draw_match(&state), attrs = plain;
  attrs.layout = random_between(&state, 0, 1);
  attrs.dtype = random_between(&state, 0, 2);
  if (attrs.dtype != CROPLET_UINT8 && random_between(&state, 0, 2))
    attrs = input.channels == 3 ? as_imagenet(attrs)
                                : croplet_resize_with_mean(croplet_resize_with_scale(attrs, 0.3F), 9, 9, 9);
  croplet_resize_output output = {.height = height, .width = width};
  require_ok(croplet_resize_output_size(ctx, input.count, height, width, input.channels, &attrs, &output.capacity));
  guarded from = guard(input.size, seed % 4), to = guard(output.capacity, seed % 4);
  fill_with_noise(from.bytes, input.size);
  input.data = from.bytes;
  output.data = to.bytes;
  uint8_t *levels = resize_planes(input, &plain, height, width);
  FOR_EACH_ISA(ctx) {
    memset(output.data, 0xA5, output.capacity);
    require_ok(croplet_resize(ctx, input, &attrs, output));
    expect_levels(levels, input.count * input.channels, input.channels, &attrs, output, seed);
  }
  free(levels);
  unguard(from);
  unguard(to);
}

Test(match, any_channels_type_and_layout_hold_the_same_levels) {
  const int32_t channel_counts[] = {3, 3, 3, 3, 1, 2, 4, 5, 17};
  for (uint64_t seed = 0; seed < 600; seed++) {
    uint64_t state = seed;
    int32_t sides[4], channels = RANDOM_CHOICE(&state, channel_counts);
    for (int i = 0; i < 4; i++) sides[i] = draw_side(&state);
    check_against_planes(packed_bytes(NULL, 1 + seed % 2, sides[0], sides[1], channels), sides[2], sides[3], seed);
  }
}

static void run_backwards(void *jobs_run, size_t count, void (*job)(void *, size_t), void *argument) {
  *(size_t *)jobs_run += count;
  while (count--) job(argument, count);
}

Test(match, threads_change_nothing) {
  for (uint64_t seed = 0; seed < 16; seed++) {
    size_t jobs_run = 0;
    croplet_context_set_pool(ctx, run_backwards, &jobs_run, 2 + (int)(seed % 5));
    check_against_planes(packed_bytes(NULL, 1, 700, seed % 2 ? 350 : 900, 3), 201, 330, seed);
    cr_assert_gt(jobs_run, 1);
  }
}

enum { SIDE = 40, PHOTO_BYTES = SIDE * SIDE * 3 };

static void resize_photo(croplet_dct_method dct_method, croplet_resize_attrs attrs, uint8_t result[PHOTO_BYTES]) {
  croplet_resize_item item = {.bytes = photo.bytes, .size = photo.size, .window = {100, 100, 50, 60}};
  croplet_jpeg_attrs jpeg_attrs = croplet_jpeg_with_dct_method(croplet_jpeg_defaults(), dct_method);
  attrs.dtype = CROPLET_UINT8;
  require_ok(croplet_decode_crop_resize(ctx, &item, 1, &jpeg_attrs, &attrs,
                                        (croplet_resize_output){result, PHOTO_BYTES, .height = SIDE, .width = SIDE}));
}

Test(match, only_tensorflow_takes_the_fast_dct_unasked) {
  for (int match = CROPLET_MATCH_TENSORFLOW; match <= CROPLET_MATCH_OPENCV; match++) {
    croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), match);
    attrs.antialias = match != CROPLET_MATCH_OPENCV;
    uint8_t unset[PHOTO_BYTES], fast[PHOTO_BYTES], accurate[PHOTO_BYTES];
    resize_photo(CROPLET_DCT_DEFAULT, attrs, unset);
    resize_photo(CROPLET_DCT_INTEGER_FAST, attrs, fast);
    resize_photo(CROPLET_DCT_INTEGER_ACCURATE, attrs, accurate);
    cr_assert_arr_neq(fast, accurate, PHOTO_BYTES);
    cr_assert_arr_eq(unset, match == CROPLET_MATCH_TENSORFLOW ? fast : accurate, PHOTO_BYTES);
  }
}

Test(match, antialias_alone_is_pytorchs_bilinear) {
  uint8_t alone[PHOTO_BYTES], matched[PHOTO_BYTES];
  resize_photo(CROPLET_DCT_INTEGER_FAST, croplet_resize_with_antialias(croplet_resize_defaults(), true), alone);
  resize_photo(CROPLET_DCT_INTEGER_FAST, with_choice(croplet_resize_defaults(), "match", "pytorch"), matched);
  cr_assert_arr_eq(alone, matched, PHOTO_BYTES);
}

static void expect_refusal(croplet_status got, const char *words) {
  cr_assert_eq(got, CROPLET_INVALID_ARGUMENT, "%s: %s", words, croplet_status_name(got));
  cr_assert(strstr(croplet_error_message(ctx), words), "\"%s\" lacks \"%s\"", croplet_error_message(ctx), words);
}

Test(match, what_is_not_offered_is_refused_by_name) {
  const croplet_resize_attrs plain = croplet_resize_defaults(), opencv = with_choice(plain, "match", "opencv"),
                             pillow = with_choice(plain, "match", "pillow");
  const struct {
    croplet_resize_attrs attrs;
    const char *words;
  } cases[] = {
      {with_choice(plain, "method", "bicubic"), "method \"bicubic\" is not offered with match \"tensorflow\""},
      {with_choice(opencv, "method", "lanczos"), "method \"lanczos\" is not offered with match \"opencv\""},
      {croplet_resize_with_antialias(opencv, true), "antialias is not offered with match \"opencv\""},
      {croplet_resize_with_half_pixel_centers(pillow, false), "match \"pillow\" needs half_pixel_centers"},
      {croplet_resize_with_method(pillow, 3), "method must be 0, 1 or 2, not 3"},
      {croplet_resize_with_match(plain, 5), "match must be 0, 1, 2, 3 or 4, not 5"},
  };
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++)
    expect_refusal(croplet_check_resize_attrs(ctx, &cases[i].attrs), cases[i].words);

  float from[4] = {0}, to[1];
  expect_refusal(croplet_resize(ctx, (croplet_resize_input){from, 1, 2, 2, 1, CROPLET_FLOAT32, sizeof from}, &pillow,
                                (croplet_resize_output){to, sizeof to, .height = 1, .width = 1}),
                 "match \"pillow\" takes uint8 images, not float32");
}

// Building a table takes time and touches its memory, which a call that is then refused would have wasted.
Test(match, a_call_over_the_memory_limit_builds_no_table) {
  static uint8_t from[9], to[5000];
  for (int match = CROPLET_MATCH_TENSORFLOW; match <= CROPLET_MATCH_OPENCV; match++) {
    croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), match);
    attrs.dtype = CROPLET_UINT8;
    croplet_status status = CROPLET_OVER_LIMIT;
    for (uint64_t bytes = 1000; status == CROPLET_OVER_LIMIT; bytes += bytes / 50) {
      croplet_context *fresh = croplet_context_create(1);
      croplet_limits limits = croplet_context_limits(fresh);
      limits.max_memory_bytes = bytes;
      croplet_context_set_limits(fresh, limits);
      status = croplet_resize(fresh, packed_bytes(from, 1, 3, 3, 1), &attrs,
                              (croplet_resize_output){to, sizeof to, .height = 1, .width = sizeof to});
      if ((status == CROPLET_OK) != (fresh->scratch[CROPLET_SCRATCH_OP_TABLES].capacity > sizeof to))
        cr_assert_fail("match %d, %d bytes: %s", match, (int)bytes, croplet_status_name(status));
      croplet_context_destroy(fresh);
    }
    cr_assert_eq(status, CROPLET_OK);
  }
}
