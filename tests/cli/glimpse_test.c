#include "cli/shell.h"

SHELL_SUITE(cli_glimpse);

// Offsets are then each glimpse's top left corner, in pixels.
#define GLIMPSE "croplet glimpse --no-centered --no-normalized "

typedef struct {
  const char *file;
  cli_type type;
  int channels, scale, modulus;
} saved_form;

// Of the image that data/formats/make_formats.py describes, with a border of zeros.
static void expect_bordered_image(saved_form form, cli_array glimpse) {
  char shape[32];
  snprintf(shape, sizeof shape, "(1, 7, 9, %d)", form.channels);
  expect_shape(glimpse, form.type, shape);
  for (int i = 0; i < 7 * 9 * form.channels; i++) {
    int channel = i % form.channels, x = i / form.channels % 9 - 1, y = i / form.channels / 9 - 1;
    int expected = y < 0 || y >= 5 || x < 0 || x >= 7 ? 0 : (31 * y + 7 * x + 3 * channel) % form.modulus * form.scale;
    if (cli_element(&glimpse, i) != expected)
      cr_assert_fail("%s at %d,%d,%d is not %d", form.file, y, x, channel, expected);
  }
}

Test(cli_glimpse, every_saved_form_gives_its_stored_samples) {
  static const saved_form forms[] = {{"grey.png", CLI_UINT8, 1, 1, 256},
                                     {"grey-alpha.png", CLI_UINT8, 2, 1, 256},
                                     {"rgb.png", CLI_UINT8, 3, 1, 256},
                                     {"rgba.png", CLI_UINT8, 4, 1, 256},
                                     {"grey-16.png", CLI_UINT16, 1, 300, 256},
                                     {"grey-alpha-16.png", CLI_UINT16, 2, 300, 256},
                                     {"rgb-16.png", CLI_UINT16, 3, 300, 256},
                                     {"rgba-16.png", CLI_UINT16, 4, 300, 256},
                                     {"interlaced.png", CLI_UINT8, 3, 1, 256},
                                     {"interlaced-16.png", CLI_UINT16, 3, 300, 256},
                                     {"gamma.png", CLI_UINT8, 3, 1, 256},
                                     {"grey-2-bit.png", CLI_UINT8, 1, 85, 4},
                                     {"palette.png", CLI_UINT8, 3, 1, 256},
                                     {"palette-alpha.png", CLI_UINT8, 4, 1, 256},
                                     {"version-1.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"version-2.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"version-3.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"uint8.npy", CLI_UINT8, 3, 1, 256},
                                     {"uint16.npy", CLI_UINT16, 3, 1, 256},
                                     {"int64.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"float16.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"float64.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"big-endian.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"fortran.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"fortran-big-endian.npy", CLI_FLOAT32, 3, 1, 256},
                                     {"plane.npy", CLI_FLOAT32, 1, 1, 256}};
  for (const saved_form *form = forms; form < forms + sizeof forms / sizeof *forms; form++) {
    SUCCEEDS(GLIMPSE "formats/%s --size 7,9 --offset -1,-1 --noise zero -o out.npy", form->file);
    expect_bordered_image(*form, load("out.npy"));
    if (form->type == CLI_FLOAT32) continue;
    SUCCEEDS(GLIMPSE "formats/%s --size 7,9 --offset -1,-1 --noise zero -o out.png", form->file);
    expect_same_elements("out.png", "out.npy");
  }
}

Test(cli_glimpse, wide_ppm_samples_are_big_endian) {
  SUCCEEDS(
      GLIMPSE
      "formats/grey-16.png --size 1 --offset 0,1 -o a.ppm && printf 'P5\\n1 1\\n65535\\n\\010\\064' | cmp - a.ppm");
}

Test(cli_glimpse, modes_give_tensorflows_pixels_from_jpeg_and_png) {
  static const char *const cases[][2] = {
      {"golden/glimpse-v2-centered-normalized.png", "--offset 0.75,0.125"},
      {"golden/glimpse-v2-corner-normalized.png", "--offset 0.75,0.125 --centered=false"},
      {"golden/glimpse-v2-centered-pixels.png", "--offset -19.5,26.25 --no-normalized"},
      {"golden/glimpse-v1-centered-pixels.png", "--offset -19.5,26.25 --no-normalized --v1"}};
  SUCCEEDS("croplet crop golden/420.jpg -o decoded.png");
  for (size_t i = 0; i < 2 * (sizeof cases / sizeof *cases); i++) {
    SUCCEEDS("croplet glimpse %s --size 28,36 --noise zero %s -o out.png", i % 2 ? "golden/420.jpg" : "decoded.png",
             cases[i / 2][1]);
    expect_same_elements("out.png", cases[i / 2][0]);
  }
}

Test(cli_glimpse, jpeg_attributes_apply_to_jpeg_alone) {
  SUCCEEDS(GLIMPSE "golden/420.jpg --ratio 2 --size 15,21 --offset 5,8 -o out.png");
  expect_same_elements("out.png", "golden/crop-420-ratio-2.png");
  FAILS("this is a PNG file", GLIMPSE "formats/rgb.png --ratio 2 --size 2 -o out.png");
}

Test(cli_glimpse, images_and_offsets_pair_up) {
  SUCCEEDS(GLIMPSE "formats/batch.npy --size 1 --offset 1,0 --offset 0,2 -o pairs.npy");
  cr_expect_arr_eq(load("pairs.npy").data, ((float[]){31, 34, 37, 1014, 1017, 1020}), 6 * sizeof(float));
  SUCCEEDS(GLIMPSE "formats/batch.npy --size 1 --offset 1,0 -o one_offset.npy");
  cr_expect_arr_eq(load("one_offset.npy").data, ((float[]){31, 34, 37, 1031, 1034, 1037}), 6 * sizeof(float));
  SUCCEEDS(GLIMPSE "formats/grey.png --size 1 --offset '[[1,0],[0,2]]' -o one_image");
  expect_files("one_image", "grey_0.png grey_1.png ");
  cr_expect_eq(*(uint8_t *)load("one_image/grey_1.png").data, 14);
  FAILS("2 images but 3 offsets", GLIMPSE "formats/batch.npy --size 1 --offset '[[0,0],[0,0],[0,0]]' -o a.npy");
}

Test(cli_glimpse, nchw_orders_the_result_and_a_npy_input) {
  SUCCEEDS("croplet crop golden/420.jpg -o in.png && croplet crop golden/420.jpg -o nhwc.npy");
  cli_array whole = load("nhwc.npy");
  SUCCEEDS(GLIMPSE "in.png --size %d,%d --layout NCHW --format npy -o nchw/", (int)whole.shape[0], (int)whole.shape[1]);
  static const char *const inputs[] = {"golden/420.jpg", "in.png", "nchw/in.npy"};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    SUCCEEDS(GLIMPSE "%s --size 4,5 --offset 7,9 --layout NCHW -o out.npy", inputs[i]);
    cli_array glimpse = load("out.npy");
    expect_shape(glimpse, CLI_UINT8, "(1, 3, 4, 5)");
    for (int at = 0; at < 3 * 4 * 5; at++)
      cr_assert_eq(cli_element(&glimpse, at),
                   cli_element(&whole, ((7 + at / 5 % 4) * whole.shape[1] + 9 + at % 5) * 3 + at / 20), "%s",
                   inputs[i]);
  }
  SUCCEEDS(GLIMPSE "formats/plane.npy --size 2,3 --layout NCHW -o out.npy");
  expect_shape(load("out.npy"), CLI_FLOAT32, "(1, 1, 2, 3)");
}

Test(cli_glimpse, a_retina_has_an_axis_or_a_file_for_each_scale) {
  const char *retina = "--size 4,6 --offset 0,0 --offset 0.9,0.5 --scales 3 --noise zero";
  SUCCEEDS("croplet crop golden/420.jpg -o in.png && croplet glimpse golden/420.jpg %s -o all.npy", retina);
  expect_shape(load("all.npy"), CLI_UINT8, "(2, 3, 4, 6, 3)");
  SUCCEEDS("croplet glimpse in.png %s --format ppm -o each", retina);
  expect_files("each", "in_0_0.ppm in_0_1.ppm in_0_2.ppm in_1_0.ppm in_1_1.ppm in_1_2.ppm ");
  SUCCEEDS("tail -q -c 72 each/* >rows && tail -c 432 all.npy | cmp - rows");
}

Test(cli_glimpse, noise_repeats_only_with_a_seed) {
  const char *glimpse = "croplet glimpse formats/rgb-16.png --size 20";
  SUCCEEDS("%s --seed 3 --noise gaussian -o a.png && %s --seed 3 --no-uniform-noise -o b.png && cmp a.png b.png",
           glimpse, glimpse);
  FAILS("differ", "%s --seed 3 -o b.png && cmp a.png b.png", glimpse);
  FAILS("differ", "%s -o a.png && %s -o b.png && cmp a.png b.png", glimpse, glimpse);
}

Test(cli_glimpse, bad_input_is_named) {
  FAILS("cannot hold float32", "croplet glimpse formats/version-1.npy --size 2 -o a.png");
  FAILS("cannot hold uint8 of shape (1, 2, 2, 4)", "croplet glimpse formats/rgba.png --size 2 -o a.ppm");
  FAILS("'<c8' is not supported", "croplet glimpse formats/complex.npy --size 2 -o a.npy");
  FAILS("records", "croplet glimpse formats/records.npy --size 2 -o a.npy");
  FAILS("the shape is (4,)", "croplet glimpse fixtures/crop_window.npy --size 2 -o a.npy");
  FAILS(".npz", "printf 'PK\\003\\004' | croplet glimpse - --size 2 -o a.npy");
  FAILS("the file is cut", "head -c 60 formats/rgb.png | croplet glimpse - --size 2 -o a.npy");
  FAILS("5 by 7 pixels", "croplet glimpse formats/rgb.png --max-pixels 34 --size 2 -o a.npy");
  FAILS("2000000000", "croplet glimpse formats/rgb.png --size 2000000000 -o a.npy");
  SUCCEEDS("test ! -e a.npy && test ! -e a.png && test ! -e a.ppm");
}

Test(cli_glimpse, says_when_an_attribute_lets_a_fault_through) {
  SUCCEEDS("head -c 20000 photo.jpg >cut.jpg && { cat cut.jpg; printf '\\377\\331'; } >damaged.jpg");
  const char *cut = GLIMPSE "cut.jpg --try-recover-truncated --size 32 -o a.npy --offset 0,0";
  SUCCEEDS("%s", cut);
  expect_run(0, "cut.jpg: only 0 of 32 rows are exact in glimpse 1\n", "%s --offset 260,0", cut);
  SUCCEEDS("%s --offset 0,-1 --noise zero", cut);
  expect_run(0, "only 0 of 32 rows are exact in glimpse 1", "%s --offset 0,-1 --noise uniform", cut);
  expect_run(0, "of 300 rows are exact\n", GLIMPSE "damaged.jpg --tolerate-damage --size 300 -o a.png");
}
