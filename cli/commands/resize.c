#include "commands/resize.h"

#include <croplet/binding.h>

#include "commands/commands.h"

static const char description[] =
    "Decodes windows of JPEG files, resizes them as tf.image.resize does, and writes (pixel * scale - mean) / stddev. "
    "A .npy output is one tensor of all the results, whose rows are listed on standard output; a folder gets a file "
    "for each. Without --dtype, .npy files are float32 and images are uint8.\v"
    "Examples:\n"
    "  croplet resize photos/ --center 0.875 --size 224,224 -o batch.npy\n"
    "  croplet resize photo.jpg --random 8 --size 64,64 --antialias -o crops/";

static const cli_flag flags[] = {
    {"size", "H,W", CLI_NUMBERS(cli_resize_job, size, CLI_INT32, 2), "The height and width of each result (required)"},
    {"flip", CLI_SWITCH(cli_resize_job, flip), "Mirror every result left to right"},
    {"random-flip", CLI_SWITCH(cli_resize_job, random_flip), "Mirror about half of the results, by --seed"},
    {0}};

enum { NOT_GIVEN = -1 };

static void describe_result(cli_resize_job *job) {
  const cli_session *session = job->plan.session;
  cli_format format = job->plan.destination.format;
  if (job->attrs.dtype == NOT_GIVEN) job->attrs.dtype = format == CLI_NPY ? CROPLET_FLOAT32 : CROPLET_UINT8;
  croplet_resize_output output = {.height = job->size[0], .width = job->size[1]};
  int64_t shape[4];
  cli_require(session,
              croplet_plan_resize(session->ctx, 1, job->plan.attrs.channels == 1 ? 1 : 3, &job->attrs, &output, shape));
  cli_type type = cli_type_named(croplet_find_attr(croplet_resize_table(), "dtype")->choices[job->attrs.dtype]);
  job->image = (cli_array){type, 3, {shape[1], shape[2], shape[3]}, NULL, output.capacity};
  if (job->attrs.layout == CROPLET_NCHW && format != CLI_NPY) cli_misuse("the layout NCHW needs .npy output");
  cli_error error;
  if (!cli_check_format(format, &job->image, &error)) cli_misuse("%s", error.text);
}

static bool make_resized(croplet_context *ctx, const void *settings, const cli_source *source, size_t index,
                         croplet_window window, cli_array *result, cli_error *error) {
  const cli_resize_job *job = settings;
  *result = job->image;
  if (!cli_allocate_array(result, error)) return false;
  croplet_resize_item item = cli_resize_item(job, source, index, window);
  croplet_resize_output output = {result->data, result->size_bytes, .height = job->size[0], .width = job->size[1]};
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
                        {"Resizing:", flags, &job, croplet_resize_table(), &job.attrs},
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
