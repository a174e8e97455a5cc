// Placing a file gives what placing its decoded pixels does, without storing those.
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "resize/targets.h"
#include "support/isas.h"
#include "support/jpeg_files.h"

static croplet_context *ctx;

static void set_up(void) {
  setenv("CROPLET_CPUS", "8", 1);
  ctx = croplet_context_create(1);
}

static void tear_down(void) { croplet_context_destroy(ctx); }

TestSuite(decode_and_place, .init = set_up, .fini = tear_down);

static void require_ok(croplet_status status) {
  if (status != CROPLET_OK) cr_assert_fail("%s", croplet_error_message(ctx));
}

static croplet_resize_input decode(jpeg_file file, const croplet_jpeg_attrs *attrs) {
  croplet_jpeg_info info;
  require_ok(croplet_read_jpeg_info(ctx, file.bytes, file.size, attrs, &info));
  croplet_image image = {.capacity = (size_t)info.height * info.width * info.channels};
  image.pixels = malloc(image.capacity);
  require_ok(croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, CROPLET_WHOLE_IMAGE, attrs, &image));
  return (croplet_resize_input){image.pixels, 1, info.height, info.width, info.channels, CROPLET_UINT8, image.capacity};
}

static croplet_jpeg_attrs draw_jpeg_attrs(uint64_t *state) {
  static const int32_t ratios[] = {1, 1, 1, 2, 4, 8};
  croplet_jpeg_attrs attrs = croplet_jpeg_with_dct_method(croplet_jpeg_defaults(), CROPLET_DCT_INTEGER_ACCURATE);
  attrs.channels = random_between(state, 0, 3) ? 3 : 1;
  attrs.ratio = RANDOM_CHOICE(state, ratios);
  attrs.bgr = random_between(state, 0, 1);
  attrs.apply_orientation = random_between(state, 0, 1);
  return attrs;
}

static void check_file(jpeg_file file, croplet_jpeg_attrs jpeg_attrs, uint64_t seed) {
  uint64_t state = seed;
  const croplet_resize_input image = decode(file, &jpeg_attrs);
  const croplet_resize_attrs attrs = image.channels == 3 ? draw_attrs(&state) : with_equal_channels(draw_attrs(&state));
  const size_t count = random_between(&state, 1, MOST_TARGETS);
  croplet_target targets[MOST_TARGETS], expected[MOST_TARGETS];
  for (size_t i = 0; i < count; i++) {
    targets[i] = expected[i] =
        draw_target(&state, (croplet_jpeg_info){image.height, image.width, .channels = image.channels}, 0, &attrs);
    targets[i].data = malloc(targets[i].capacity);
    expected[i].data = memset(malloc(targets[i].capacity), UNTOUCHED, targets[i].capacity);
  }
  require_ok(croplet_place(ctx, image, expected, count, &attrs));
  croplet_opened_jpeg *opened = NULL;
  if (!random_between(&state, 0, 3)) require_ok(croplet_open_jpeg(ctx, file.bytes, file.size, &opened));
  FOR_EACH_ISA(ctx) {
    require_ok(croplet_context_set_pool(ctx, NULL, NULL, random_between(&state, 0, 2) ? 1 : 3));
    for (size_t i = 0; i < count; i++) memset(targets[i].data, UNTOUCHED, targets[i].capacity);
    croplet_place_item item = {opened ? NULL : file.bytes, file.size, opened, targets, .target_count = count};
    require_ok(croplet_decode_and_place(ctx, &item, 1, &jpeg_attrs, &attrs));
    if (!jpeg_attrs.try_recover_truncated && item.exact_rows != item.window_height)
      cr_assert_fail("seed %d", (int)seed);
    for (size_t i = 0; i < count; i++)
      if (memcmp(targets[i].data, expected[i].data, targets[i].capacity) != 0)
        cr_assert_fail("seed %d, target %zu, %s", (int)seed, i, croplet_context_isa(ctx));
  }
  croplet_close_jpeg(opened);
  for (size_t i = 0; i < count; i++) free(targets[i].data), free(expected[i].data);
  free((void *)image.data);
}

Test(decode_and_place, equals_placing_the_pixels_of_any_file) {
  for (uint64_t seed = 0; seed < 600; seed++) {
    uint64_t state = seed;
    jpeg_recipe recipe = random_recipe(&state, 260);
    recipe.orientation = random_between(&state, 1, 8);
    const jpeg_file file = encode_jpeg(recipe);
    check_file(file, draw_jpeg_attrs(&state), seed);
    free(file.bytes);
  }
}

// These have several pieces, and several panels when they are turned.
Test(decode_and_place, equals_placing_the_pixels_of_a_long_file) {
  const jpeg_recipe recipes[] = {{900, 700, .h = {2, 1, 1}, .v = {2, 1, 1}, .orientation = 6},
                                 {40, 9000, .restart_interval = 7, .orientation = 3},
                                 {3000, 200, .h = {1, 1, 1}, .v = {4, 2, 1}, .restart_interval = 100}};
  for (uint64_t i = 0; i < CROPLET_COUNT(recipes); i++) {
    jpeg_recipe recipe = recipes[i];
    recipe.content = CONTENT_NOISE;
    recipe.quality = 97;
    jpeg_file file = encode_jpeg(recipe);
    cr_assert_gt(file.size, 500000);
    for (uint64_t seed = 100 * i, state = seed; seed < 100 * i + 20; seed++) {
      croplet_jpeg_attrs attrs = draw_jpeg_attrs(&state);
      // The last few find a cut, perhaps after they have had some rows.
      attrs.try_recover_truncated = seed % 100 >= 16;
      check_file((jpeg_file){file.bytes, attrs.try_recover_truncated ? file.size * 2 / 3 : file.size}, attrs, seed);
    }
    free(file.bytes);
  }
}

static croplet_status fit_to_224(croplet_resize_item *item, const croplet_resize_attrs *attrs) {
  static float tensor[224][224][3];
  return croplet_decode_crop_resize(ctx, item, 1, NULL, attrs,
                                    (croplet_resize_output){tensor, sizeof tensor, .height = 224, .width = 224});
}

Test(decode_and_place, needs_room_for_neither_the_image_nor_the_file) {
  const jpeg_file file = encode_jpeg((jpeg_recipe){2000, 3000, .h = {2, 1, 1}, .v = {2, 1, 1}, .quality = 100,
                                                   .orientation = 6, .content = CONTENT_NOISE});
  croplet_limits limits = croplet_context_limits(ctx);
  limits.max_memory_bytes = 8 << 20;
  cr_assert_gt(file.size, limits.max_memory_bytes);
  require_ok(croplet_context_set_limits(ctx, limits));
  for (croplet_resize_match match = CROPLET_MATCH_TENSORFLOW; match <= CROPLET_MATCH_OPENCV; match++) {
    const croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), match);
    require_ok(fit_to_224(&(croplet_resize_item){file.bytes, file.size, .window = CROPLET_WHOLE_IMAGE}, &attrs));
  }
  // A second thread has working memory of its own, but still no room for the file.
  limits.max_memory_bytes = 13 << 20;
  require_ok(croplet_context_set_limits(ctx, limits));
  require_ok(croplet_context_set_pool(ctx, NULL, NULL, 2));
  require_ok(fit_to_224(&(croplet_resize_item){file.bytes, file.size, .window = CROPLET_WHOLE_IMAGE}, NULL));
  // Nor is there room for it beside the panels of a turned image.
  const croplet_jpeg_attrs turning = croplet_jpeg_with_apply_orientation(croplet_jpeg_defaults(), true);
  float pixel[3];
  require_ok(croplet_context_set_pool(ctx, NULL, NULL, 1));
  require_ok(croplet_decode_crop_resize(
      ctx, &(croplet_resize_item){file.bytes, file.size, .window = CROPLET_WHOLE_IMAGE}, 1, &turning, NULL,
      (croplet_resize_output){pixel, sizeof pixel, .height = 1, .width = 1}));
  free(file.bytes);
}

Test(decode_and_place, a_centre_crop_depends_only_on_what_its_taps_reach) {
  const jpeg_file file = encode_jpeg((jpeg_recipe){1024, 256, .content = CONTENT_NOISE});
  const croplet_resize_attrs attrs = croplet_resize_with_shorter_side(croplet_resize_defaults(), 256);
  croplet_resize_item item = {file.bytes, file.size * 2 / 3, .window = CROPLET_WHOLE_IMAGE};
  require_ok(fit_to_224(&item, &attrs));
  cr_expect(item.exact_rows == 1024 && item.window_height == 1024);
  cr_expect_eq(fit_to_224(&item, NULL), CROPLET_TRUNCATED);

  item.size = file.size / 2;
  cr_expect_eq(fit_to_224(&item, &attrs), CROPLET_TRUNCATED);
  cr_expect(item.exact_rows >= 496 && item.exact_rows <= 512, "%d", item.exact_rows);
  free(file.bytes);
}

Test(decode_and_place, each_item_has_its_own_outcome) {
  const jpeg_file file = encode_jpeg((jpeg_recipe){.height = 64, .width = 64});
  float result[4 * 4 * 3];
  const croplet_placement placement = {CROPLET_WHOLE_IMAGE, 4, 4, .written = CROPLET_WHOLE_IMAGE};
  const croplet_target good = {placement, result, .capacity = sizeof result},
                       over_file = {placement, file.bytes, .capacity = file.size};
  croplet_place_item items[] = {{"GIF89a", 6, .targets = &good, 1},
                                {file.bytes, file.size, .targets = &over_file, 1},
                                {file.bytes, file.size, .targets = NULL, 1},
                                {file.bytes, file.size, .targets = &good, 1}};
  cr_expect_eq(croplet_decode_and_place(ctx, items, CROPLET_COUNT(items), NULL, NULL), CROPLET_NOT_JPEG);
  cr_expect(strstr(items[1].message, "overlap"));
  cr_expect_str_eq(items[2].message, "targets is null");
  cr_expect(items[3].status == CROPLET_OK && items[3].exact_rows == 64);

  const jpeg_file other = encode_jpeg((jpeg_recipe){.height = 8, .width = 8});
  croplet_place_item pair[] = {{other.bytes, other.size, .targets = &over_file, 1}, items[3]};
  cr_expect_eq(croplet_decode_and_place(ctx, pair, 2, NULL, NULL), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(pair[1].status, CROPLET_OK);
  free(other.bytes);
  free(file.bytes);
}

Test(decode_and_place, a_size_that_no_file_could_reach_is_refused_before_anything_is_written) {
  enum { WIDTH = 100000000 };
  const jpeg_file file = encode_jpeg((jpeg_recipe){.height = 8, .width = 8});
  const croplet_resize_output output = {.capacity = (size_t)WIDTH * 3 * sizeof(float), .height = 1, .width = WIDTH};
  for (croplet_resize_match match = CROPLET_MATCH_TENSORFLOW; match <= CROPLET_MATCH_OPENCV; match++) {
    const croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), match);
    croplet_resize_item item = {file.bytes, file.size, .window = CROPLET_WHOLE_IMAGE};
    cr_expect_eq(croplet_resize_output_size(ctx, 1, 1, WIDTH, 3, &attrs, &(size_t){0}), CROPLET_OVER_LIMIT);
    cr_expect_eq(croplet_decode_crop_resize(ctx, &item, 1, NULL, &attrs, output), CROPLET_OVER_LIMIT);
  }
  free(file.bytes);
}
