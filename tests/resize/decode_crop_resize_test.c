#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jpeg/workspace.h"
#include "resize/reference.h"
#include "support/guard.h"
#include "support/isas.h"
#include "support/jpeg_files.h"
#include "support/random.h"

static croplet_context *ctx;
static void set_up(void) { ctx = croplet_context_create(2); }
static void tear_down(void) { croplet_context_destroy(ctx); }
TestSuite(decode_crop_resize, .init = set_up, .fini = tear_down);

static void require_ok(croplet_status status) {
  if (status != CROPLET_OK) cr_assert_fail("%s", croplet_error_message(ctx));
}

static croplet_resize_item item_of(jpeg_file file, croplet_window window) {
  return (croplet_resize_item){.bytes = file.bytes, .size = file.size, .window = window};
}

// Fails unless `output` holds the resize of the item's crop.
static void expect_item(const croplet_resize_item *item, croplet_jpeg_attrs jpeg_attrs,
                        const croplet_resize_attrs *attrs, croplet_resize_output output, const char *label) {
  static uint8_t pixels[200 * 200 * 3];
  croplet_image crop = {.pixels = pixels, .capacity = sizeof pixels};
  if (!jpeg_attrs.channels) jpeg_attrs.channels = 3;
  require_ok(croplet_decode_and_crop_jpeg(ctx, item->bytes, item->size, item->window, &jpeg_attrs, &crop));
  expect_resized(
      (croplet_resize_input){pixels, 1, crop.height, crop.width, crop.channels, CROPLET_UINT8, sizeof pixels}, attrs,
      item->flip, output, label);
}

Test(decode_crop_resize, each_image_is_the_resize_of_its_crop) {
  enum { COUNT = 3 };
  for (uint64_t seed = 0; seed < 100; seed++) {
    uint64_t state = seed;
    croplet_jpeg_attrs jpeg_attrs = croplet_jpeg_with_channels(croplet_jpeg_defaults(), seed % 4 ? 0 : 1);
    jpeg_attrs = croplet_jpeg_with_bgr(croplet_jpeg_with_ratio(jpeg_attrs, seed % 5 ? 1 : 2), seed % 3 == 0);
    jpeg_attrs = croplet_jpeg_with_apply_orientation(jpeg_attrs, seed % 2);
    int32_t channels = jpeg_attrs.channels ? 1 : 3, height = random_between(&state, 1, 40),
            width = random_between(&state, 1, 70);
    croplet_resize_attrs attrs = draw_attrs(&state, channels);
    croplet_resize_item items[COUNT];
    for (int i = 0; i < COUNT; i++) {
      jpeg_recipe recipe = random_recipe(&state, 200);
      recipe.orientation = random_between(&state, 0, 8);
      items[i] = item_of(encode_jpeg(recipe), CROPLET_WHOLE_IMAGE);
      items[i].flip = croplet_random_flip(seed, i);
      croplet_jpeg_info info;
      require_ok(croplet_read_jpeg_info(ctx, items[i].bytes, items[i].size, &jpeg_attrs, &info));
      if (i) require_ok(croplet_random_window(ctx, info.height, info.width, seed, i, NULL, &items[i].window));
    }
    size_t bytes;
    require_ok(croplet_resize_output_size(ctx, COUNT, height, width, channels, &attrs, &bytes));
    guarded tensor = guard(bytes, true);
    FOR_EACH_ISA(ctx) {
      char label[64];
      snprintf(label, sizeof label, "seed %d, %s", (int)seed, croplet_context_isa(ctx));
      memset(tensor.bytes, 0xA5, bytes);
      require_ok(
          croplet_decode_crop_resize(ctx, items, COUNT, &jpeg_attrs, &attrs,
                                     (croplet_resize_output){tensor.bytes, bytes, .height = height, .width = width}));
      for (int i = 0; i < COUNT; i++)
        expect_item(&items[i], jpeg_attrs, &attrs,
                    (croplet_resize_output){tensor.bytes + i * (bytes / COUNT), 0, .height = height, .width = width},
                    label);
    }
    unguard(tensor);
    for (int i = 0; i < COUNT; i++) free((void *)items[i].bytes);
  }
}

Test(decode_crop_resize, a_failed_item_leaves_zeros_and_the_rest_go_on) {
  enum { COUNT = 7, SAMPLES = 5 * 6 * 3 };
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 60, .width = 80}), cut = {file.bytes, file.size - 100};
  croplet_window whole = CROPLET_WHOLE_IMAGE;
  croplet_resize_item items[COUNT] = {item_of(file, whole),
                                      item_of(cut, whole),
                                      item_of(file, (croplet_window){1, 0, 60, INT32_MAX}),
                                      {.bytes = "GIF89a, and so on", .size = 17, .window = whole},
                                      {.size = 9, .window = whole},
                                      {.bytes = file.bytes, .size = file.size, .window = whole, .flip = 2},
                                      item_of(cut, (croplet_window){0, 0, 8, 8})};
  const croplet_status wanted[COUNT] = {CROPLET_OK,       CROPLET_TRUNCATED,        CROPLET_BAD_WINDOW,
                                        CROPLET_NOT_JPEG, CROPLET_INVALID_ARGUMENT, CROPLET_INVALID_ARGUMENT,
                                        CROPLET_OK};
  float tensor[COUNT][SAMPLES];
  memset(tensor, 0xA5, sizeof tensor);
  croplet_resize_attrs attrs = croplet_resize_with_mean(croplet_resize_defaults(), 1, 2, 3);
  cr_assert_eq(croplet_decode_crop_resize(ctx, items, COUNT, NULL, &attrs,
                                          (croplet_resize_output){tensor, sizeof tensor, .height = 5, .width = 6}),
               CROPLET_TRUNCATED);
  cr_assert(strstr(croplet_error_message(ctx), "item 1: "));
  for (int i = 0; i < COUNT; i++) {
    cr_assert_eq(items[i].status, wanted[i], "item %d: %s", i, items[i].message);
    cr_assert_eq(!items[i].message[0], wanted[i] == CROPLET_OK);
    if (wanted[i] == CROPLET_OK)
      expect_item(&items[i], croplet_jpeg_defaults(), &attrs,
                  (croplet_resize_output){tensor[i], 0, .height = 5, .width = 6}, "good item");
    else
      cr_assert_arr_eq(tensor[i], (float[SAMPLES]){0}, sizeof tensor[i]);
  }
  free(file.bytes);
}

Test(decode_crop_resize, an_opened_file_gives_what_its_bytes_give) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    uint64_t state = seed;
    jpeg_recipe recipe = random_recipe(&state, 200);
    recipe.orientation = random_between(&state, 1, 8);
    jpeg_file file = encode_jpeg(recipe);
    croplet_opened_jpeg *opened;
    require_ok(croplet_open_jpeg(ctx, file.bytes, file.size, &opened));
    croplet_jpeg_attrs upright = croplet_jpeg_with_apply_orientation(croplet_jpeg_defaults(), true);
    croplet_jpeg_info info;
    croplet_window window;
    require_ok(croplet_read_opened_jpeg_info(ctx, opened, &upright, &info));
    require_ok(croplet_random_window(ctx, info.height, info.width, seed, 0, NULL, &window));
    croplet_resize_item items[2] = {item_of(file, window), {.opened = opened, .window = window}};
    croplet_resize_attrs attrs = croplet_resize_with_auto_ratio(croplet_resize_defaults(), seed % 2);
    float tensor[2][9 * 7 * 3];
    croplet_context_set_pool(ctx, NULL, NULL, 1);
    require_ok(croplet_decode_crop_resize(ctx, items, 2, &upright, &attrs,
                                          (croplet_resize_output){tensor, sizeof tensor, .height = 9, .width = 7}));
    cr_assert_eq(croplet_last_method(ctx), CROPLET_METHOD_OPENED);
    cr_assert_arr_eq(tensor[0], tensor[1], sizeof tensor[0], "seed %d", (int)seed);
    cr_assert(items[1].exact_rows == window.height && items[1].window_height == window.height);
    croplet_close_jpeg(opened);
    free(file.bytes);
  }
}

Test(decode_crop_resize, every_item_reports_the_exact_rows_of_its_crop) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 60, .width = 80}), cut = {file.bytes, file.size - 100};
  static uint8_t pixels[60 * 80 * 3];
  croplet_image crop = {.pixels = pixels, .capacity = sizeof pixels};
  cr_assert_eq(croplet_decode_and_crop_jpeg(ctx, cut.bytes, cut.size, CROPLET_WHOLE_IMAGE, NULL, &crop),
               CROPLET_TRUNCATED);
  cr_assert(crop.exact_rows > 0 && crop.exact_rows < 60);
  for (int recover = 0; recover < 2; recover++) {
    croplet_resize_item items[] = {item_of(file, CROPLET_WHOLE_IMAGE),
                                   item_of(cut, CROPLET_WHOLE_IMAGE),
                                   {.bytes = "text", .size = 4, .window_height = 9, .exact_rows = 9}};
    croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), recover);
    float tensor[3][3];
    croplet_decode_crop_resize(ctx, items, 3, &attrs, NULL,
                               (croplet_resize_output){tensor, sizeof tensor, .height = 1, .width = 1});
    cr_assert_eq(items[1].status, recover ? CROPLET_OK : CROPLET_TRUNCATED);
    cr_assert(items[0].exact_rows == 60 && items[1].exact_rows == crop.exact_rows && items[2].exact_rows == 0);
    cr_assert(items[0].window_height == 60 && items[1].window_height == 60 && items[2].window_height == 0);
  }
  free(file.bytes);
}

Test(decode_crop_resize, a_refused_call_fails_every_item_and_writes_nothing) {
  croplet_resize_item items[2] = {{.window_height = 9, .exact_rows = 9}};
  float tensor[2 * 3] = {7};
  cr_assert_eq(croplet_decode_crop_resize(ctx, items, 2, NULL, NULL,
                                          (croplet_resize_output){tensor, sizeof tensor - 1, .height = 1, .width = 1}),
               CROPLET_INVALID_ARGUMENT);
  cr_assert(items[1].status == CROPLET_INVALID_ARGUMENT && strstr(items[1].message, "needs 24"));
  cr_assert_eq(tensor[0], 7);
  cr_assert(items[0].window_height == 0 && items[0].exact_rows == 0);
  croplet_resize_output output = {tensor, sizeof tensor, .height = 1, .width = 1};
  cr_assert_eq(croplet_decode_crop_resize(ctx, NULL, 2, NULL, NULL, output), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_decode_crop_resize(NULL, items, 2, NULL, NULL, output), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_decode_crop_resize(ctx, NULL, 0, NULL, NULL, output), CROPLET_OK);
}

enum { SIDE = 24, SAMPLES = SIDE * SIDE * 3 };

static void shrink(jpeg_file file, croplet_window window, int32_t ratio, croplet_resize_match match, bool auto_ratio,
                   void *result) {
  croplet_jpeg_attrs jpeg_attrs =
      croplet_jpeg_with_apply_orientation(croplet_jpeg_with_ratio(croplet_jpeg_defaults(), ratio), true);
  croplet_resize_attrs attrs = croplet_resize_with_auto_ratio(croplet_resize_defaults(), auto_ratio);
  attrs = croplet_resize_with_antialias(croplet_resize_with_match(attrs, match), match != CROPLET_MATCH_OPENCV);
  croplet_resize_item item = item_of(file, window);
  require_ok(croplet_decode_crop_resize(
      ctx, &item, 1, &jpeg_attrs, &attrs,
      (croplet_resize_output){result, SAMPLES * sizeof(float), .height = SIDE, .width = SIDE}));
}

Test(decode_crop_resize, auto_ratio_is_the_greatest_that_leaves_enough_pixels) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 480, .width = 480});
  const int32_t cases[][3] = {{47, 400, 1}, {48, 400, 2}, {400, 94, 2}, {96, 96, 4}, {192, 200, 8}, {400, 400, 8}};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    int32_t height = cases[i][0], width = cases[i][1], ratio = cases[i][2];
    for (int match = CROPLET_MATCH_TENSORFLOW; match <= CROPLET_MATCH_OPENCV; match++) {
      float chosen[SAMPLES], given[SAMPLES];
      shrink(file, (croplet_window){8, 16, height, width}, 1, match, true, chosen);
      shrink(file, (croplet_window){8 / ratio, 16 / ratio, height / ratio, width / ratio}, ratio, match, false, given);
      cr_assert_arr_eq(chosen, given, sizeof given, "case %zu, match %d", i, match);
    }
  }
  free(file.bytes);
}

static double distance(const float *a, const float *b) {
  double total = 0;
  for (int i = 0; i < SAMPLES; i++) total += fabs((double)a[i] - b[i]);
  return total;
}

// The sides are no multiples of 8, so turning the image moves the reduced pixels' grid.
Test(decode_crop_resize, auto_ratio_keeps_the_window_in_place_in_every_orientation) {
  for (int orientation = 1; orientation <= 8; orientation++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 497, .width = 515, .quality = 95, .orientation = orientation});
    float reduced[SAMPLES], full[SAMPLES];
    shrink(file, (croplet_window){13, 22, 450, 431}, 1, CROPLET_MATCH_TENSORFLOW, true, reduced);
    double nearest = INFINITY;
    int best_shift = 0;
    for (int shift = 0; shift < 9; shift++) {
      shrink(file, (croplet_window){11 + shift / 3 * 2, 20 + shift % 3 * 2, 450, 431}, 1, CROPLET_MATCH_TENSORFLOW,
             false, full);
      if (distance(reduced, full) < nearest) nearest = distance(reduced, full), best_shift = shift;
    }
    cr_assert_eq(best_shift, 4, "orientation %d", orientation);
    free(file.bytes);
  }
}
