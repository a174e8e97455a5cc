#include <croplet/croplet.h>

#include "cli/shell.h"

SHELL_SUITE(cli_usage);

Test(cli_usage, help_and_version_succeed) {
  expect_run(0, "glimpse", "croplet --help");
  expect_run(0, croplet_version(), "croplet --version");
  expect_run(0, "--try-recover-truncated", "croplet crop --help");
  expect_run(0, "--antialias", "croplet resize --help");
  expect_run(0, "--uniform-noise", "croplet glimpse --help");
  expect_run(0, "--apply-orientation", "croplet info --help");
}

Test(cli_usage, mistakes_exit_with_2_and_write_nothing) {
  static const char *const cases[][2] = {
      {"", "Usage"},
      {"chop", "unknown command 'chop'"},
      {"crop", "Usage"},
      {"crop ../photo.jpg", "-o"},
      {"crop ../photo.jpg -o a.png --colour", "--colour"},
      {"crop ../photo.jpg -o a.gif", "does not end in .png"},
      {"crop ../photo.jpg -o a.png --format npy", "contradicts"},
      {"crop ../golden -o a.png", "several results"},
      {"crop ../photo.jpg -o a.png --ratio 3", "ratio must be 1, 2, 4 or 8, not 3"},
      {"crop ../photo.jpg -o a.png --ratio 1.5", "int32 cannot hold 1.5"},
      {"crop ../photo.jpg -o a.png --dct-method float", "INTEGER_FAST"},
      {"crop ../photo.jpg -o a.png --bgr=maybe", "true or false"},
      {"crop ../photo.jpg -o a.png --window 1,2,3", "expected 4 numbers"},
      {"crop ../photo.jpg -o a.png --window 0,0,1,4294967297", "cannot hold 4294967297"},
      {"crop ../photo.jpg -o a.png --window 0,0,1,1 --center 1", "only one of"},
      {"crop ../photo.jpg -o a.png --center 1.5", "at most 1"},
      {"crop ../photo.jpg -o a --tiles 0", "positive"},
      {"crop ../photo.jpg -o a --tiles 64x64", "at 'x64'"},
      {"crop ../photo.jpg -o a.png --threads -1", "threads"},
      {"crop ../photo.jpg -o a.png --max-pixels 0", "positive"},
      {"resize ../photo.jpg -o a.npy", "--size"},
      {"resize ../photo.jpg -o a.npy --size 0", "positive"},
      {"resize ../photo.jpg -o a.npy --size 2 --mean 1,2", "expected 3 numbers, not 2"},
      {"resize ../photo.jpg -o a.png --size 2 --dtype float32", "cannot hold float32"},
      {"resize ../photo.jpg -o a.png --size 3 --layout NCHW", "needs .npy"},
      {"resize ../photo.jpg -o a.png --size 3 --quality 80", "--quality is for JPEG"},
      {"resize ../photo.jpg -o a.jpg --size 3 --quality 101", "1 to 100"},
      {"resize ../photo.jpg ../golden/420.jpg -o a.npy --shorter-side 3", "give -o a folder\n"},
      {"resize ../photo.jpg -o a.png --fit qwen", "no picture can hold"},
      {"resize ../photo.jpg -o a/ --fit internvl --size 8 --format jpeg", "no picture can hold"},
      {"resize ../photo.jpg -o a.npy --fit qwen --size 8", "size"},
      {"resize ../photo.jpg -o a.npy --fit letterbox", "size"},
      {"resize ../photo.jpg -o a.npy --size 8 --max-tiles 2", "max_tiles is not used"},
      {"resize ../photo.jpg -o a.npy --size 8 --grid 2,2", "llava_next"},
      {"glimpse ../photo.jpg -o a.png", "--size"},
      {"glimpse ../photo.jpg -o a.png --size 2 --noise pink", "pink"},
      {"glimpse ../photo.jpg -o a.png --size 3 --layout NCHW", "needs .npy"},
      {"glimpse ../photo.jpg -o a.png --size 3 --scales 2", "several results"},
      {"glimpse ../golden -o a.png --size 2", "one file"}};
  SUCCEEDS("mkdir work");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    IS_MISUSE(cases[i][1], "cd work && croplet %s", cases[i][0]);
  expect_files("work", "");
}
