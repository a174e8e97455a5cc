#include "cli/shell.h"

SHELL_SUITE(cli_crop);

static cli_array whole_photo(void) {
  SUCCEEDS("croplet crop photo.jpg -o whole.npy");
  cli_array whole = load("whole.npy");
  expect_shape(whole, CLI_UINT8, "(300, 451, 3)");
  return whole;
}

Test(cli_crop, flags_give_tensorflows_pixels) {
  static const char *const cases[][2] = {
      {"golden/crop-420-default.png", "420.jpg --window 11,16,30,42"},
      {"golden/crop-420-accurate.png", "420.jpg --window 11,16,30,42 --dct-method INTEGER_ACCURATE"},
      {"golden/crop-422-plain-upscaling.png", "422.jpg --window 11,16,30,42 --no-fancy-upscaling"},
      {"golden/crop-420-plain-upscaling.png", "420.jpg --window '[11, 16, 30, 42]' --fancy_upscaling=False"},
      {"golden/crop-444-channels-1.png", "444.jpg --window 11,16,30,42 --channels 1"},
      {"golden/crop-420-ratio-2.png", "420.jpg --window=5,8,15,21 --ratio=2"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    SUCCEEDS("croplet crop golden/%s -o out.PNG", cases[i][1]);
    expect_same_elements("out.PNG", cases[i][0]);
  }
}

Test(cli_crop, ppm_is_a_header_and_the_pixels) {
  SUCCEEDS("croplet crop photo.jpg --window 0,0,2,5 -o a.ppm && croplet crop photo.jpg --window 0,0,2,5 -o a.npy");
  SUCCEEDS("{ printf 'P6\\n5 2\\n255\\n'; tail -c 30 a.npy; } | cmp - a.ppm");
  expect_run(0, "P5\n451 300\n255\n", "croplet crop photo.jpg --channels 1 -o a.pgm && head -n 3 a.pgm");
}

Test(cli_crop, bgr_swaps_the_outer_channels) {
  const uint8_t *rgb = whole_photo().data;
  SUCCEEDS("croplet crop photo.jpg --bgr --window 0,0,1,1 -o bgr.npy");
  cr_expect_arr_eq(load("bgr.npy").data, ((uint8_t[]){rgb[2], rgb[1], rgb[0]}), 3);
}

Test(cli_crop, many_windows_tiles_and_the_centre_are_slices) {
  cli_array whole = whole_photo();
  SUCCEEDS("croplet crop photo.jpg --window 1,2,30,40 --window fixtures/crop_window.npy -o two");
  expect_files("two", "photo_0.png photo_1.png ");
  expect_slice("two/photo_0.png", whole, (croplet_window){1, 2, 30, 40});
  expect_slice("two/photo_1.png", whole, (croplet_window){5, 9, 24, 32});

  SUCCEEDS("croplet crop photo.jpg --tiles 256,300 --format npy --threads 3 -o tiles");
  expect_files("tiles", "photo_y0_x0.npy photo_y0_x300.npy photo_y256_x0.npy photo_y256_x300.npy ");
  expect_slice("tiles/photo_y0_x0.npy", whole, (croplet_window){0, 0, 256, 300});
  expect_slice("tiles/photo_y256_x300.npy", whole, (croplet_window){256, 300, 44, 151});

  SUCCEEDS("croplet crop photo.jpg --center 0.5 -o center.png");
  expect_slice("center.png", whole, (croplet_window){75, 150, 150, 150});
}

Test(cli_crop, random_windows_follow_the_seed_and_not_the_threads) {
  SUCCEEDS("croplet crop photo.jpg --random 11 --seed 4 --threads 1 -o a && test -f a/photo_00.png");
  SUCCEEDS("croplet crop photo.jpg --random 11 --seed 4 --threads 4 -o b && diff -r a b");
  FAILS("differ", "croplet crop photo.jpg --random 11 --seed 5 -o c && diff -r a c");
}

Test(cli_crop, orientation_is_applied_on_request) {
  save_jpeg("turned.jpg", (jpeg_recipe){.height = 16, .width = 24, .orientation = 6});
  SUCCEEDS("croplet crop turned.jpg -o stored.npy && croplet crop turned.jpg --apply-orientation -o upright.npy");
  cli_array stored = load("stored.npy"), upright = load("upright.npy");
  expect_shape(stored, CLI_UINT8, "(16, 24, 3)");
  expect_shape(upright, CLI_UINT8, "(24, 16, 3)");
  cr_expect_arr_eq(upright.data, (uint8_t *)stored.data + 15 * 24 * 3, 3, "the bottom left corner comes to the top");
}

Test(cli_crop, a_cut_file_needs_an_attribute_and_is_then_flagged) {
  SUCCEEDS("head -c 20000 photo.jpg >cut.jpg && mkdir out");
  FAILS("try_recover_truncated", "croplet crop cut.jpg -o out/a.png");
  expect_files("out", "");
  SUCCEEDS("croplet crop cut.jpg --window 0,0,32,32 -o out/a.png");
  expect_run(0, "of 300 rows are exact", "croplet crop cut.jpg --try_recover_truncated -o out/a.png");
  expect_run(0, "of 300 rows are exact", "croplet crop cut.jpg --acceptable-fraction 0.25 -o out/a.png");
}

Test(cli_crop, a_damaged_file_needs_an_attribute) {
  SUCCEEDS("{ head -c 20000 photo.jpg; printf '\\377\\331'; } >damaged.jpg");
  FAILS("tolerate_damage", "croplet crop damaged.jpg -o a.png");
  expect_run(0, "rows are exact", "croplet crop damaged.jpg --tolerate-damage -o a.png");
}

Test(cli_crop, bad_input_is_named) {
  FAILS("photo.jpg: ", "croplet crop photo.jpg --window 290,0,11,1 -o a.png");
  FAILS("photo.jpg: ", "croplet crop photo.jpg --window 0,0,2147483647,2147483647 -o a.png");
  FAILS("photo.jpg, window 1: ", "croplet crop photo.jpg --window 0,0,1,1 --window -1,0,1,1 -o some");
  expect_files("some", "photo_0.png ");
  FAILS("PNG", "croplet crop formats/rgb.png -o a.png");
  FAILS("absent.jpg: No such file", "croplet crop absent.jpg -o a.png");
  FAILS("135299", "croplet crop photo.jpg --max-pixels 135299 -o a.png");
  FAILS("scans", "croplet crop golden/progressive.jpg --max-scans 2 -o a.png");
  FAILS("max_memory_bytes, 100000", "yes 2>/dev/null | croplet crop - --max-memory-bytes 1e5 -o a.png");
  SUCCEEDS("test ! -e a.png");
}

Test(cli_crop, works_in_a_pipe) {
  whole_photo();
  SUCCEEDS("cat photo.jpg | croplet crop - -o - | cat >piped.png");
  expect_same_elements("piped.png", "whole.npy");
}
