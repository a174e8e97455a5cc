#include <criterion/criterion.h>
#include <croplet/croplet.h>
#include <math.h>
#include <string.h>

static croplet_context *ctx;
static void set_up(void) { ctx = croplet_context_create(1); }
static void tear_down(void) { croplet_context_destroy(ctx); }
TestSuite(resize_windows, .init = set_up, .fini = tear_down);

static bool same(croplet_window a, croplet_window b) { return !memcmp(&a, &b, sizeof a); }

static croplet_window center(int32_t height, int32_t width, double fraction) {
  croplet_window window;
  cr_assert_eq(croplet_center_window(ctx, height, width, fraction, &window), CROPLET_OK);
  return window;
}

static croplet_window drawn(int32_t height, int32_t width, uint64_t seed, uint64_t index,
                            const croplet_random_window_attrs *attrs) {
  croplet_window window;
  if (croplet_random_window(ctx, height, width, seed, index, attrs, &window) != CROPLET_OK)
    cr_assert_fail("%s", croplet_error_message(ctx));
  return window;
}

Test(resize_windows, center_is_a_square_of_the_shorter_side) {
  cr_assert(same(center(256, 256, CROPLET_CENTER_FRACTION), (croplet_window){16, 16, 224, 224}));
  cr_assert(same(center(375, 500, CROPLET_CENTER_FRACTION), (croplet_window){23, 86, 328, 328}));
  cr_assert(same(center(9, 1, 0.1), (croplet_window){4, 0, 1, 1}));
  cr_assert(same(center(INT32_MAX, INT32_MAX, 1), (croplet_window){0, 0, INT32_MAX, INT32_MAX}));
}

Test(resize_windows, random_windows_lie_inside_any_image) {
  const int32_t sides[] = {1, 2, 3, 17, 500, 65500, INT32_MAX};
  for (uint64_t i = 0; i < UINT64_C(49) * 100; i++) {
    int32_t height = sides[i % 7], width = sides[i / 7 % 7];
    croplet_window w = drawn(height, width, 1, i, NULL);
    if (w.y < 0 || w.x < 0 || w.height < 1 || w.width < 1 || w.height > height - w.y || w.width > width - w.x)
      cr_assert_fail("%d,%d %dx%d in %dx%d", w.y, w.x, w.height, w.width, height, width);
  }
}

Test(resize_windows, random_windows_are_uniform_in_area_log_aspect_and_place) {
  enum { DRAWS = 20000, SIDE = 10000 };
  croplet_random_window_attrs attrs = croplet_random_window_with_min_area(croplet_random_window_defaults(), 0.1F);
  attrs = croplet_random_window_with_max_area(attrs, 0.3F);
  attrs = croplet_random_window_with_max_aspect(croplet_random_window_with_min_aspect(attrs, 0.5F), 3);
  int quarters[5][4] = {{0}};
  for (uint64_t i = 0; i < DRAWS; i++) {
    croplet_window w = drawn(SIDE, SIDE, 7, i, &attrs);
    double shares[5] = {((double)w.height * w.width / SIDE / SIDE - 0.1) / 0.2, log(2.0 * w.width / w.height) / log(6),
                        (double)w.y / (SIDE - w.height), (double)w.x / (SIDE - w.width)};
    shares[4] = (croplet_random_flip(7, i) + shares[0]) / 2;  // uniform only if the coin is fair and independent
    for (int k = 0; k < 5; k++) quarters[k][(int)fmin(fmax(shares[k] * 4, 0), 3)]++;
  }
  for (int k = 0; k < 5; k++)
    for (int i = 0; i < 4; i++) cr_assert_float_eq(quarters[k][i], DRAWS / 4.0, 250, "quantity %d", k);
}

Test(resize_windows, a_panorama_falls_back_to_the_widest_central_window) {
  cr_assert(same(drawn(30, 3000, 1, 2, NULL), (croplet_window){0, 1480, 30, 40}));
  cr_assert(same(drawn(3000, 30, 1, 2, NULL), (croplet_window){1480, 0, 40, 30}));
}

Test(resize_windows, seed_and_index_alone_decide) {
  croplet_window first = drawn(375, 500, 3, 4, NULL);
  cr_assert_not(same(first, drawn(375, 500, 4, 3, NULL)));
  cr_assert_not(same(first, drawn(375, 500, 3, 5, NULL)));
  cr_assert_not(same(first, drawn(375, 500, 2, 4, NULL)));
  cr_assert(same(first, drawn(375, 500, 3, 4, NULL)));
}

Test(resize_windows, bad_arguments_are_refused) {
  croplet_window window;
  cr_assert_eq(croplet_center_window(NULL, 5, 5, 1, &window), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_center_window(ctx, 5, 5, 1, NULL), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_center_window(ctx, 5, 5, NAN, &window), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_center_window(ctx, 5, 5, 1.5, &window), CROPLET_INVALID_ARGUMENT);
  cr_assert_eq(croplet_random_window(ctx, 5, -7, 0, 0, NULL, &window), CROPLET_INVALID_ARGUMENT);
  cr_assert(strstr(croplet_error_message(ctx), "-7"));
  croplet_random_window_attrs good = croplet_random_window_defaults();
  croplet_random_window_attrs bad[] = {
      croplet_random_window_with_min_area(good, 0), croplet_random_window_with_max_area(good, 0.01F),
      croplet_random_window_with_min_aspect(good, NAN), croplet_random_window_with_max_aspect(good, INFINITY)};
  for (int i = 0; i < 4; i++)
    cr_assert_eq(croplet_random_window(ctx, 5, 5, 0, 0, &bad[i], &window), CROPLET_INVALID_ARGUMENT);
}

// Training runs rely on a seed giving the same windows from one release to the next.
Test(resize_windows, a_seed_gives_these_windows_and_flips) {
  const croplet_window wanted[] = {{67, 239, 306, 235}, {94, 131, 242, 300}, {81, 1, 146, 163}};
  for (uint64_t i = 0; i < 3; i++) {
    croplet_window window;
    cr_assert_eq(croplet_random_window(ctx, 375, 500, 3, i, NULL, &window), CROPLET_OK);
    cr_assert(same(window, wanted[i]));
    cr_assert_eq(croplet_random_flip(3, i), i < 2);
  }
}
