#include "cli/shell.h"

SHELL_SUITE(cli_resize);

// At the window's own size, resizing changes nothing, so the result follows from TensorFlow's crop.
#define UNSCALED "croplet resize golden/420.jpg --window 11,16,30,42 --size 30,42 "

Test(cli_resize, flips_normalises_and_transposes) {
  SUCCEEDS(UNSCALED "--flip --layout NCHW --scale 0.5 --mean 1,2,3 --stddev 2,4,8 -o out.npy");
  cli_array tensor = load("out.npy"), crop = load("golden/crop-420-default.png");
  expect_shape(tensor, CLI_FLOAT32, "(1, 3, 30, 42)");
  for (int i = 0; i < 3 * 30 * 42; i++) {
    int x = i % 42, y = i / 42 % 30, channel = i / (30 * 42);
    long double expected = (cli_element(&crop, (y * 42 + 41 - x) * 3 + channel) / 2 - (1 + channel)) / (2 << channel);
    if (cli_element(&tensor, i) != expected) cr_assert_fail("element %d is not %Lg", i, expected);
  }
}

Test(cli_resize, images_are_uint8_and_tensors_any_type) {
  SUCCEEDS(UNSCALED "-o out.png && " UNSCALED "--dtype float16 --channels 1 -o half.npy");
  expect_same_elements("out.png", "golden/crop-420-default.png");
  expect_shape(load("half.npy"), CLI_FLOAT16, "(1, 30, 42, 1)");
}

Test(cli_resize, each_filter_flag_changes_the_result) {
  SUCCEEDS("croplet resize photo.jpg --size 20 -o plain.npy");
  static const char *const flags[] = {"--antialias", "--auto-ratio", "--no-half-pixel-centers",
                                      "--no-half-pixel-centers --align-corners"};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
    FAILS("differ", "croplet resize photo.jpg --size 20 %s -o other.npy && cmp plain.npy other.npy", flags[i]);
}

Test(cli_resize, a_tensor_of_several_batches_holds_what_a_folder_does) {
  const char *resize = "croplet resize golden/420.jpg golden/grey.jpg --random 150 --random-flip --size 4 --format npy";
  expect_run(0, "149\tgolden/420.jpg\n150\tgolden/grey.jpg\n", "%s -o all.npy", resize);
  expect_shape(load("all.npy"), CLI_FLOAT32, "(300, 4, 4, 3)");
  SUCCEEDS("%s -o each && tail -q -c 192 each/*.npy >rows && tail -c 57600 all.npy | cmp - rows", resize);
}

Test(cli_resize, a_bad_file_leaves_a_row_of_zeros_and_says_so) {
  SUCCEEDS("head -c 5000 photo.jpg >cut.jpg && croplet resize photo.jpg --size 2 -o good.npy");
  FAILS("absent.jpg: No such file or directory (row 0 is zeros)",
        "croplet resize absent.jpg photo.jpg --size 2 -o a.npy");
  FAILS("(row 2 is zeros)", "croplet resize absent.jpg photo.jpg cut.jpg --size 2 -o a.npy");
  uint8_t expected[3][48] = {{0}};
  memcpy(expected[1], load("good.npy").data, sizeof expected[1]);
  cr_expect_arr_eq(load("a.npy").data, expected, sizeof expected);
  FAILS("every row failed", "croplet resize cut.jpg --size 2 -o none.npy");
  SUCCEEDS("test ! -e none.npy");
}

Test(cli_resize, says_as_crop_does_when_an_attribute_lets_a_fault_through) {
  SUCCEEDS("head -c 20000 photo.jpg >cut.jpg && { cat cut.jpg; printf '\\377\\331'; } >damaged.jpg");
  static const char *const faults[] = {"cut.jpg --try-recover-truncated", "cut.jpg --acceptable-fraction 0.25",
                                       "damaged.jpg --tolerate-damage --window 3,5,290,400"};
  static const char *const outputs[] = {"a.png", "a.npy"};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    expect_run(0, "rows are exact", "croplet crop %s -o a.png 2>&1 | sed 's/$/ before resizing/' | tee said",
               faults[i]);
    for (size_t j = 0; j < sizeof outputs / sizeof *outputs; j++)
      SUCCEEDS("croplet resize %s --size 20 -o %s 2>note && cmp note said", faults[i], outputs[j]);
  }
}

Test(cli_resize, exact_rows_count_the_windows_own_rows_under_auto_ratio) {
  SUCCEEDS("head -c 20000 photo.jpg >cut.jpg");
  SUCCEEDS(
      "reduced=$(croplet crop cut.jpg --try-recover-truncated --ratio 8 -o a.png 2>&1 | cut -d ' ' -f 4); "
      "croplet resize cut.jpg --try-recover-truncated --window 3,0,290,451 --size 20 --auto-ratio -o a.npy 2>&1 | "
      "grep -q \"only $((8 * reduced - 3)) of 290 rows\"");
  SUCCEEDS("croplet resize cut.jpg --try-recover-truncated --window 3,5,61,61 --size 7 --auto-ratio -o a.npy");
}
