#include "cli/shell.h"

SHELL_SUITE(cli_run);

Test(cli_run, gives_tensorflows_result_from_files_and_from_typed_arguments) {
  SUCCEEDS("croplet run fixtures/fn_b.pb fixtures/image.jpg fixtures/crop_window.npy fixtures/offsets.npy -o b.npy");
  SUCCEEDS("cmp b.npy fixtures/fn_b_out.npy");
  SUCCEEDS("croplet run fixtures/fn_a.pb fixtures/image.jpg 5,9,24,32 -o a.png");
  expect_same_elements("a.png", "fixtures/fn_a_out.npy");
  SUCCEEDS("croplet run fixtures/fn_a.pb - '[5, 9, 24, 32]' -o out/ <fixtures/image.jpg");
  expect_same_elements("out/result.npy", "fixtures/fn_a_out.npy");
}

Test(cli_run, prints_results_that_have_nowhere_to_go) {
  const uint8_t *pixel = load("fixtures/fn_a_out.npy").data;
  char line[64];
  snprintf(line, sizeof line, "identity: uint8 (1, 1, 3) %d %d %d\n", pixel[0], pixel[1], pixel[2]);
  expect_run(0, line, "croplet run fixtures/fn_a.pb fixtures/image.jpg 5,9,1,1");
}

Test(cli_run, mistakes_are_named) {
  IS_MISUSE("takes 2 arguments, not 0: (", "croplet run fixtures/fn_a.pb");
  FAILS("int32 cannot hold 0.5", "croplet run fixtures/fn_a.pb photo.jpg 0.5,0,1,1");
  FAILS("DecodeAndCropJpeg", "croplet run fixtures/fn_a.pb photo.jpg 0,0,1000,1");
  FAILS("PartitionedCall", "croplet run fixtures/fn_nested.pb photo.jpg");
  FAILS("will not overwrite", "cp photo.jpg in.npy && croplet run fixtures/fn_d.pb in.npy -o in.npy");
}
