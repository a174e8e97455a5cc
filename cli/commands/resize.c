#include "commands/resize.h"

#include <croplet/binding.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "io/orientation.h"

static const char description[] =
    "Decodes windows of JPEG files, resizes them, and writes (pixel * scale - mean) / stddev. With --shorter-side, "
    "--fit "
    "or JPEG output it resizes as Pillow does, and otherwise as tf.image.resize does, unless --match says. A .npy "
    "output "
    "is one tensor of all the results, whose rows are listed on standard output; a folder gets a file for each. "
    "Without "
    "--dtype, .npy files are float32 and pictures are uint8.\v"
    "Examples:\n"
    "  croplet resize photos/ --shorter-side 256 --quality 90 -o small/\n"
    "  croplet resize photos/ --shorter-side 256 --size 224,224 -o batch.npy\n"
    "  croplet resize photo.jpg --random 8 --size 64,64 --antialias -o crops/\n"
    "  croplet resize photo.jpg --fit qwen --method bicubic -o patches.npy";

static const cli_flag flags[] = {
    {"size", "H,W", CLI_POSITIVE(cli_resize_job, size, CLI_INT32, 2),
     "The height and width of each result, or of each tile. Without it, --shorter-side keeps the whole picture"},
    {"grid", "ROWS,COLUMNS", CLI_ROWS(cli_resize_job, grids, CLI_INT32, 2),
     "LLaVA-NeXT: a grid of tiles to choose from; repeat it (default those of LLaVA 1.6)"},
    {"flip", CLI_SWITCH(cli_resize_job, flip), "Mirror every result left to right"},
    {"random-flip", CLI_SWITCH(cli_resize_job, random_flip), "Mirror about half of the results, by --seed"},
    {0}};

enum { NOT_GIVEN = -1 };

static bool has_fixed_shape(const cli_resize_job *job) { return job->size[0] && croplet_fit_gives_size(&job->attrs); }

static void check_flags(const cli_resize_job *job) {
  if (!job->size[0] && !job->attrs.shorter_side && !job->attrs.fit)
    cli_misuse("give the size of the results, as --size H,W, or keep their aspect with --shorter-side N");
  if (job->flip && job->random_flip) cli_misuse("give only one of --flip and --random-flip");
  if (job->grids.rank && job->attrs.fit != CROPLET_FIT_LLAVA_NEXT) cli_misuse("--grid is for --fit llava_next");
  // Each tile would read the file from its start.
  if (job->plan.windows.tile[0]) cli_misuse("--tiles is for `croplet crop`, where --ratio reduces them");
}

// TensorFlow's resize skips most pixels of a large photo, which leaves jagged edges and false patterns. It is the
// default only for a bilinear stretch into a lossless file, and where a flag asks for what Pillow's resize does not
// offer.
static void settle_defaults(croplet_resize_attrs *attrs, cli_format format) {
  bool plain_stretch = !attrs->shorter_side && attrs->fit <= CROPLET_FIT_STRETCH && attrs->method == CROPLET_BILINEAR &&
                       format != CLI_JPEG;
  bool asks_for_tensorflow = !attrs->antialias || !attrs->half_pixel_centers;
  if (attrs->match == NOT_GIVEN)
    attrs->match = plain_stretch || asks_for_tensorflow ? CROPLET_MATCH_TENSORFLOW : CROPLET_MATCH_PILLOW;
  if (attrs->antialias == NOT_GIVEN) attrs->antialias = false;
  if (attrs->dtype == NOT_GIVEN) attrs->dtype = format == CLI_NPY ? CROPLET_FLOAT32 : CROPLET_UINT8;
}

static int32_t channels_of(const cli_resize_job *job) { return job->plan.attrs.channels == 1 ? 1 : 3; }

static croplet_status fit_window(croplet_context *ctx, const cli_resize_job *job, croplet_window window,
                                 croplet_geometry *geometry) {
  _Static_assert(sizeof(croplet_grid) == 2 * sizeof(int32_t), "a row of the flag's array is a grid");
  croplet_fit_request request = {window.height, window.width,    channels_of(job),           job->size[0],
                                 job->size[1],  job->grids.data, (size_t)job->grids.shape[0]};
  return croplet_fit_image(ctx, request, &job->attrs, geometry);
}

// With no data.
static cli_array array_for(const cli_resize_job *job, const int64_t *shape, size_t rank, size_t bytes) {
  cli_type type = cli_type_named(croplet_find_attr(croplet_resize_table(), "dtype")->choices[job->attrs.dtype]);
  cli_array array = {.type = type, .rank = (int)rank, .size_bytes = bytes};
  memcpy(array.shape, shape, rank * sizeof *shape);
  return array;
}

// Refuses flags that no file could satisfy, before any is read.
static void describe_result(cli_resize_job *job) {
  const cli_session *session = job->plan.session;
  if (has_fixed_shape(job)) {
    croplet_resize_output output = {.height = job->size[0], .width = job->size[1]};
    int64_t shape[4];
    cli_require(session, croplet_plan_resize(session->ctx, 1, channels_of(job), &job->attrs, &output, shape));
    job->image = array_for(job, shape + 1, 3, output.capacity);
  } else {
    croplet_geometry geometry;
    cli_require(session, fit_window(session->ctx, job, (croplet_window){.height = 1, .width = 1}, &geometry));
    job->image = array_for(job, geometry.shape, geometry.rank, geometry.bytes);
  }
  cli_format format = job->plan.destination.format;
  if (format == CLI_NPY) return;
  if (croplet_fit_makes_tiles(&job->attrs))
    cli_misuse("this fit makes tiles or patches, which no picture can hold; write .npy instead");
  cli_check_layout(format, job->attrs.layout);
  cli_error error;
  if (!cli_check_format(format, &job->image, &error)) cli_misuse("%s", error.text);
}

static bool make_resized(croplet_context *ctx, const void *settings, const cli_source *source, size_t index,
                         croplet_window window, cli_result *result, cli_error *error) {
  const cli_resize_job *job = settings;
  croplet_geometry geometry;
  if (!cli_check(ctx, fit_window(ctx, job, window, &geometry), error)) return false;
  result->array = array_for(job, geometry.shape, geometry.rank, geometry.bytes);
  if (!cli_allocate_array(&result->array, error)) return false;
  croplet_set_geometry_output(&geometry, result->array.data);
  bool flip = cli_resize_flips(job, source, index);
  for (size_t i = 0; i < geometry.target_count; i++) {
    geometry.targets[i].placement.window = window;
    geometry.targets[i].placement.flip = flip;
  }
  if (flip) result->orientation = cli_mirrored_orientation(result->orientation);
  if (croplet_fit_makes_tiles(&job->attrs)) result->grid = geometry.grid;

  croplet_place_item item = {.bytes = source->file.bytes,
                             .size = source->file.size,
                             .targets = geometry.targets,
                             .target_count = geometry.target_count};
  if (croplet_decode_and_place(ctx, &item, 1, &job->plan.attrs, &job->attrs) != CROPLET_OK)
    return CLI_FAIL(error, "%s", item.message);
  cli_report_inexact_resize(source->path, item.exact_rows, item.window_height);
  return true;
}

int cli_resize(cli_session *session, int argc, char **argv) {
  cli_resize_job job = {.plan.session = session, .attrs = croplet_resize_defaults()};
  job.attrs.dtype = job.attrs.match = job.attrs.antialias = NOT_GIVEN;
  cli_plan *plan = &job.plan;
  cli_syntax syntax = {"FILE_OR_FOLDER... --size H,W -o OUTPUT\nFILE_OR_FOLDER... --shorter-side N -o OUTPUT",
                       description,
                       {cli_destination_flags(&plan->destination),
                        {"Resizing:", flags, &job, croplet_resize_table(), &job.attrs},
                        cli_window_flags(&plan->windows),
                        cli_jpeg_flags(&plan->attrs)}};
  cli_start(session, argc, argv, &syntax);
  check_flags(&job);
  if (croplet_fit_makes_tiles(&job.attrs)) plan->destination.usual_format = CLI_NPY;
  cli_complete_plan(plan, has_fixed_shape(&job));
  settle_defaults(&job.attrs, plan->destination.format);
  describe_result(&job);
  bool tensor = has_fixed_shape(&job) && !plan->destination.is_folder && plan->destination.format == CLI_NPY;
  int code = tensor ? cli_resize_into_tensor(&job)
                    : cli_make_each_window(plan, (cli_maker){.make = make_resized, .settings = &job});
  cli_free_plan(plan);
  free(job.grids.data);
  return code;
}
