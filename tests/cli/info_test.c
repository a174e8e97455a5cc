#include "cli/shell.h"

SHELL_SUITE(cli_info);

Test(cli_info, describes_the_output_and_the_file) {
  save_jpeg("a.jpg", (jpeg_recipe){.height = 33, .width = 50, .h = {2}, .restart_interval = 3, .orientation = 6});
  expect_run(0,
             "file: a.jpg\nheight: 25\nwidth: 17\nchannels: 1\nfile_height: 33\nfile_width: 50\ncolor_space: YCbCr\n"
             "sampling: 2x1 1x1 1x1\ncoding: sequential Huffman\nrestart_interval: 3\n"
             "orientation: 6 (turn 90 degrees clockwise)\n",
             "croplet info a.jpg --ratio 2 --channels 1 --apply-orientation");
  expect_run(0, "coding: progressive Huffman", "croplet info golden/progressive.jpg");
}

Test(cli_info, goes_on_after_a_bad_file) {
  FAILS("file: photo.jpg\nheight: 300", "croplet info formats/rgb.png photo.jpg");
}
