#include "commands/resize.h"

#include "commands/commands.h"
#include "jpeg_flags.h"

static const char description[] =
    "Decodes windows of JPEG files, resizes them as tf.image.resize does, and writes (pixel * scale - mean) / stddev. "
    "A .npy output is one tensor of all the results, whose rows are listed on standard output; a folder gets a file "
    "for each.\v"
    "Examples:\n"
    "  croplet resize photos/ --center 0.875 --size 224,224 -o batch.npy\n"
    "  croplet resize photo.jpg --random 8 --size 64,64 --antialias -o crops/";

CLI_NAME_PARSER(parse_layout, croplet_layout, croplet_parse_layout)
CLI_NAME_PARSER(parse_dtype, croplet_dtype, croplet_parse_dtype)

static const cli_flag flags[] = {
    {"size", "H,W", CLI_NUMBERS(cli_resize_job, size, CLI_INT32, 2), "The height and width of each result (required)"},
    {"antialias", CLI_SWITCH(cli_resize_job, attrs.antialias), "Filter as Pillow and torchvision do"},
    {"half-pixel-centers", CLI_SWITCH(cli_resize_job, attrs.half_pixel_centers), "As in ResizeBilinear (default true)"},
    {"align-corners", CLI_SWITCH(cli_resize_job, attrs.align_corners), "As in ResizeBilinear"},
    {"auto-ratio", CLI_SWITCH(cli_resize_job, attrs.auto_ratio),
     "Decode at a reduced size where that leaves enough pixels: faster, but it changes the result"},
    {"layout", "NAME", CLI_CUSTOM(cli_resize_job, attrs.layout, parse_layout), "NHWC (default) or NCHW"},
    {"dtype", "NAME", CLI_CUSTOM(cli_resize_job, attrs.dtype, parse_dtype),
     "float32 (default for .npy), float16, or uint8 (default for images)"},
    {"scale", "F", CLI_NUMBERS(cli_resize_job, attrs.scale, CLI_FLOAT32, 1), "Multiplies each pixel first (default 1)"},
    {"mean", "R,G,B", CLI_NUMBERS(cli_resize_job, attrs.mean, CLI_FLOAT32, 3),
     "Is subtracted after scaling (default 0)"},
    {"stddev", "R,G,B", CLI_NUMBERS(cli_resize_job, attrs.stddev, CLI_FLOAT32, 3), "Divides last (default 1)"},
    {"flip", CLI_SWITCH(cli_resize_job, flip), "Mirror every result left to right"},
    {"random-flip", CLI_SWITCH(cli_resize_job, random_flip), "Mirror about half of the results, by --seed"},
    {0}};

enum { NOT_GIVEN = -1 };

static void describe_result(cli_resize_job *job) {
  static const cli_type types[] = {
      [CROPLET_FLOAT32] = CLI_FLOAT32, [CROPLET_UINT8] = CLI_UINT8, [CROPLET_FLOAT16] = CLI_FLOAT16};
  const cli_session *session = job->plan.session;
  cli_format format = job->plan.destination.format;
  if (job->attrs.dtype == NOT_GIVEN) job->attrs.dtype = format == CLI_NPY ? CROPLET_FLOAT32 : CROPLET_UINT8;
  int32_t height = job->size[0], width = job->size[1], channels = job->plan.attrs.channels == 1 ? 1 : 3;
  size_t bytes;
  cli_require(session, croplet_resize_output_size(session->ctx, 1, height, width, channels, &job->attrs, &bytes));
  job->image = (cli_array){types[job->attrs.dtype], 3, {height, width, channels}, NULL, bytes};
  if (job->attrs.layout == CROPLET_NCHW) {
    if (format != CLI_NPY) cli_misuse("the layout NCHW needs .npy output");
    job->image = (cli_array){job->image.type, 3, {channels, height, width}, NULL, bytes};
  }
  cli_error error;
  if (!cli_check_format(format, &job->image, &error)) cli_misuse("%s", error.text);
}

static bool make_resized(croplet_context *ctx, const void *settings, const cli_source *source, size_t index,
                         croplet_window window, cli_array *result, cli_error *error) {
  const cli_resize_job *job = settings;
  *result = job->image;
  if (!cli_allocate_array(result, error)) return false;
  croplet_resize_item item = cli_resize_item(job, source, index, window);
  croplet_resize_output output = {result->data, result->size_bytes, job->size[0], job->size[1]};
  if (croplet_decode_crop_resize(ctx, &item, 1, &job->plan.attrs, &job->attrs, output) != CROPLET_OK)
    return CLI_FAIL(error, "%s", item.message);
  cli_report_inexact_item(source->path, &item);
  return true;
}

int cli_resize(cli_session *session, int argc, char **argv) {
  cli_resize_job job = {.plan.session = session, .attrs = croplet_resize_defaults(), .size = {NOT_GIVEN}};
  job.attrs.dtype = NOT_GIVEN;
  cli_plan *plan = &job.plan;
  cli_syntax syntax = {"FILE_OR_FOLDER... --size H,W -o OUTPUT",
                       description,
                       {cli_destination_flags(&plan->destination),
                        {"Resizing:", flags, &job},
                        cli_window_flags(&plan->windows),
                        cli_jpeg_flags(&plan->attrs)}};
  cli_start(session, argc, argv, &syntax);
  if (job.size[0] == NOT_GIVEN) cli_misuse("give the size of the results, as --size H,W");
  if (job.flip && job.random_flip) cli_misuse("give only one of --flip and --random-flip");
  // Each tile would read the file from its start.
  if (plan->windows.tile[0]) cli_misuse("--tiles is for `croplet crop`, where --ratio reduces them");
  cli_complete_plan(plan, true);
  describe_result(&job);
  bool tensor = !plan->destination.is_folder && plan->destination.format == CLI_NPY;
  int code = tensor ? cli_resize_into_tensor(&job)
                    : cli_make_each_window(plan, (cli_maker){.make = make_resized, .settings = &job});
  cli_free_plan(plan);
  return code;
}
