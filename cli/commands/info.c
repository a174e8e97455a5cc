#include <stdlib.h>

#include "commands/commands.h"
#include "io/inputs.h"

static const char description[] =
    "Describes JPEG files from their headers. The height, width and channels are those that `crop` would give under "
    "the same attributes; the rest is the file's own.";

// What makes the image upright, by EXIF value.
static const char *const orientations[] = {"upright",
                                           "mirror left to right",
                                           "turn 180 degrees",
                                           "mirror top to bottom",
                                           "transpose",
                                           "turn 90 degrees clockwise",
                                           "transpose and turn 180 degrees",
                                           "turn 90 degrees anticlockwise"};

static void print_info(const char *path, const croplet_jpeg_info *info) {
  fputs("file: ", stdout);
  cli_write_text(stdout, path);
  printf("\nheight: %d\nwidth: %d\nchannels: %d\n", info->height, info->width, info->channels);
  printf("file_height: %d\nfile_width: %d\n", info->file_height, info->file_width);
  printf("color_space: %s\nsampling:", croplet_color_space_name(info->color_space));
  for (int i = 0; i < info->file_components; i++)
    printf(" %dx%d", info->horizontal_sampling[i], info->vertical_sampling[i]);
  printf("\ncoding: %s %s\n", info->progressive ? "progressive" : "sequential",
         info->arithmetic ? "arithmetic" : "Huffman");
  printf("restart_interval: %d\n", info->restart_interval);
  printf("orientation: %d (%s)\n", info->orientation, orientations[info->orientation - 1]);
}

int cli_info(cli_session *session, int argc, char **argv) {
  croplet_jpeg_attrs attrs;
  cli_start(session, argc, argv, &(cli_syntax){"FILE_OR_FOLDER...", description, {cli_jpeg_flags(&attrs)}});
  cli_require(session, croplet_check_jpeg_attrs(session->ctx, &attrs));
  cli_inputs inputs = cli_list_inputs(session);
  size_t described = 0;
  for (const cli_input *input = inputs.files; input < inputs.files + inputs.count; input++) {
    cli_file file;
    cli_error error;
    croplet_jpeg_info info;
    if (cli_read_input(session, input, &file, &error) &&
        cli_check(session->ctx, croplet_read_jpeg_info(session->ctx, file.bytes, file.size, &attrs, &info), &error)) {
      if (described++) putchar('\n');
      print_info(input->path, &info);
    } else {
      cli_report(input->path, error.text);
    }
    free(file.bytes);
  }
  int code = described == inputs.count ? EXIT_SUCCESS : CLI_FAILED;
  cli_free_inputs(&inputs);
  return code;
}
