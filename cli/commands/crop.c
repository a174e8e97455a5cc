#include "commands/commands.h"
#include "each_window.h"

static const char description[] =
    "Decodes windows of JPEG files, as TensorFlow's DecodeAndCropJpeg does. A folder stands for the JPEG files in and "
    "under it, and - for standard input. A bad file is reported and the rest go on.\v"
    "Examples:\n"
    "  croplet crop photo.jpg --window 40,120,224,224 -o crop.png\n"
    "  croplet crop photos/ --center 0.875 --ratio 2 -o crops/\n"
    "  croplet crop photo.jpg --tiles 512,512 --format npy -o tiles/";

static bool make_crop(croplet_context *ctx, const void *attrs, const cli_source *source, size_t index,
                      croplet_window window, cli_result *result, cli_error *error) {
  (void)index;
  cli_array *crop = &result->array;
  *crop = (cli_array){.type = CLI_UINT8, .rank = 3, .shape = {window.height, window.width, source->info.channels}};
  if (!cli_allocate_array(crop, error)) return false;
  croplet_image image = {.pixels = crop->data, .capacity = crop->size_bytes};
  croplet_status status =
      source->opened ? croplet_crop_opened_jpeg(ctx, source->opened, window, attrs, &image)
                     : croplet_decode_and_crop_jpeg(ctx, source->file.bytes, source->file.size, window, attrs, &image);
  if (status == CROPLET_OK) cli_report_exact_rows(source->path, image.exact_rows, image.height, "");
  return cli_check(ctx, status, error);
}

int cli_crop(cli_session *session, int argc, char **argv) {
  cli_plan plan = {.session = session};
  cli_syntax syntax = {
      "FILE_OR_FOLDER... -o OUTPUT",
      description,
      {cli_destination_flags(&plan.destination), cli_window_flags(&plan.windows), cli_jpeg_flags(&plan.attrs)}};
  cli_start(session, argc, argv, &syntax);
  cli_complete_plan(&plan, false);
  int code = cli_make_each_window(&plan, (cli_maker){make_crop, &plan.attrs, .uses_opened = true});
  cli_free_plan(&plan);
  return code;
}
