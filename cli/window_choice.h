// Which windows of each file the flags ask for.
#ifndef CROPLET_CLI_WINDOW_CHOICE_H
#define CROPLET_CLI_WINDOW_CHOICE_H

#include <croplet/windows.h>

#include "options.h"

// What is not given is zero; with nothing given, the window is the whole image.
typedef struct {
  cli_array listed;  // [count, 4] of int32
  double center;
  uint32_t random_count;
  uint64_t seed;
  croplet_random_window_attrs random;
  int32_t tile[2];
} cli_window_choice;

cli_flag_group cli_window_flags(cli_window_choice *choice);

// Exits if the flags contradict each other or are out of range.
void cli_check_window_choice(const cli_session *session, const cli_window_choice *choice);

// `image` may be NULL unless the windows are tiles.
size_t cli_window_count(const cli_window_choice *choice, const croplet_jpeg_info *image);

// Window `index` of input number `file`, which is known to lie inside the image.
bool cli_choose_window(croplet_context *ctx, const cli_window_choice *choice, const croplet_jpeg_info *image,
                       size_t file, size_t index, croplet_window *window, cli_error *error);

#endif
