// The geometries of `resize`. The library's tests hold their arithmetic, and these hold what the command adds.
#include <croplet/half.h>

#include "cli/shell.h"

SHELL_SUITE(cli_fits);

Test(cli_fits, shorter_side_keeps_the_aspect_of_each_file_or_window) {
  save_jpeg("tall.jpg", (jpeg_recipe){.height = 90, .width = 30});
  SUCCEEDS("croplet resize photo.jpg tall.jpg --shorter-side 60 -o out");
  expect_shape(load("out/photo.png"), CLI_UINT8, "(60, 90, 3)");
  expect_shape(load("out/tall.png"), CLI_UINT8, "(180, 60, 3)");
  SUCCEEDS("croplet resize photo.jpg --window 5,7,100,50 --shorter-side 20 --dtype uint8 -o a.npy");
  expect_shape(load("a.npy"), CLI_UINT8, "(40, 20, 3)");
  SUCCEEDS("croplet resize photo.jpg --window 5,7,100,50 --size 40,20 --match pillow -o a.png");
  expect_same_elements("a.npy", "a.png");
  SUCCEEDS("croplet resize photo.jpg --shorter-side 60 --size 40,50 -o middle.png");
  expect_slice("middle.png", load("out/photo.png"), (croplet_window){10, 20, 40, 50});
}

Test(cli_fits, the_resize_is_pillows_unless_it_is_a_plain_stretch_or_a_flag_says) {
  static const char *const cases[][3] = {
      {"--shorter-side 60", "--match pillow", "png"},
      {"--shorter-side 60 --method bicubic", "--match pillow --method bicubic", "png"},
      {"--size 60,90 --fit stretch", "", "png"},
      {"--size 60,90 --method lanczos", "--match pillow --method lanczos", "png"},
      {"--size 60,90", "--match pillow", "jpg"},
      {"--size 60,90", "--match tensorflow", "png"},
      {"--shorter-side 60 --match tensorflow", "", "png"},
      {"--shorter-side 60 --no-antialias", "", "png"},
      {"--shorter-side 60 --no-half-pixel-centers", "--no-half-pixel-centers", "png"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    SUCCEEDS(
        "croplet resize photo.jpg %s --format %s -o a && croplet resize photo.jpg --size 60,90 %s --format %s -o b && "
        "cmp a b",
        cases[i][0], cases[i][2], cases[i][1], cases[i][2]);
}

Test(cli_fits, a_tensor_holds_what_a_folder_does) {
  static const char *const fits[] = {"--fit stretch", "--shorter-side 24 --crop-rounding transformers",
                                     "--fit letterbox --pad-value 114", "--fit detr --shorter-side 9 --longer-side 20"};
  for (size_t i = 0; i < sizeof fits / sizeof *fits; i++) {
    const char *resize = "croplet resize photo.jpg --random 6 --random-flip --size 20 --format npy";
    SUCCEEDS("%s %s -o all.npy && %s %s -o each", resize, fits[i], resize, fits[i]);
    expect_shape(load("all.npy"), CLI_FLOAT32, "(6, 20, 20, 3)");
    SUCCEEDS("tail -q -c 4800 each/*.npy >rows && tail -c 28800 all.npy | cmp - rows");
  }
}

Test(cli_fits, a_letterbox_is_padded) {
  SUCCEEDS("croplet resize photo.jpg --fit letterbox --size 90 --pad-value 1,2,3 -o box.png");
  SUCCEEDS("croplet resize photo.jpg --shorter-side 60 -o inner.png");
  cli_array box = load("box.png");
  cr_expect_arr_eq(box.data, ((uint8_t[]){1, 2, 3}), 3);
  expect_slice("inner.png", box, (croplet_window){15, 0, 60, 90});
  SUCCEEDS("croplet resize photo.jpg --fit letterbox --size 90 --pad-multiple 16 -o box.png");
  expect_shape(load("box.png"), CLI_UINT8, "(74, 90, 3)");
}

Test(cli_fits, tiles_and_patches_go_to_arrays_and_their_grids_are_listed) {
  expect_run(0, "out/photo.npy\t22\t32\n", "croplet resize photo.jpg golden/420.jpg --fit qwen -o out");
  expect_files("out", "420.npy photo.npy ");
  expect_shape(load("out/photo.npy"), CLI_FLOAT32, "(704, 1176)");
  expect_run(0, "-\t22\t32\n", "croplet resize photo.jpg --fit qwen -o - >piped.npy");
  SUCCEEDS("cmp piped.npy out/photo.npy");
  expect_run(0, "a.npy\t2\t3\n", "croplet resize photo.jpg --fit internvl --size 32 --max-tiles 6 -o a.npy");
  expect_shape(load("a.npy"), CLI_FLOAT32, "(7, 32, 32, 3)");
  expect_run(0, "a.npy\t3\t4\n",
             "croplet resize photo.jpg --fit llava_next --size 32 --grid 1,1 --grid 3,4 --layout NCHW -o a.npy");
  expect_shape(load("a.npy"), CLI_FLOAT32, "(13, 3, 32, 32)");
}

Test(cli_fits, bfloat16_and_int8_round_the_floats) {
  const char *resize = "croplet resize photo.jpg --shorter-side 8 --mean 120 --stddev 64";
  SUCCEEDS("%s -o floats.npy && %s --dtype bfloat16 -o upper.npy", resize, resize);
  SUCCEEDS("%s --dtype int8 --int8-scale 0.015625 --int8-zero-point -8 -o bytes.npy", resize);
  cli_array floats = load("floats.npy"), upper = load("upper.npy"), bytes = load("bytes.npy");
  expect_shape(upper, CLI_BFLOAT16, "(8, 12, 3)");
  expect_shape(bytes, CLI_INT8, "(8, 12, 3)");
  for (size_t i = 0; i < cli_element_count(&floats); i++) {
    float value = ((const float *)floats.data)[i];
    cr_assert_eq(((const uint16_t *)upper.data)[i], croplet_bfloat16_from_float(value));
    cr_assert_eq(cli_element(&bytes, i), value * 64 - 8);
  }
}
