#include <croplet/glimpse.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "array/npy.h"
#include "commands/commands.h"
#include "io/destination.h"
#include "io/inputs.h"
#include "io/orientation.h"
#include "io/paths.h"
#include "io/png_file.h"

static const char description[] =
    "Extracts glimpses as TensorFlow's ExtractGlimpseV2 does, padded with noise where they leave the image. The input "
    "is a JPEG or PNG file, or a .npy file of [height, width], [height, width, channels] or [batch, height, width, "
    "channels]. Under --layout NCHW, channels come before height in .npy inputs and outputs. A .npy output is one "
    "tensor of all the glimpses; a folder gets a file for each, and for each of a retina's scales.\v"
    "Examples:\n"
    "  croplet glimpse photo.jpg --size 96,96 --offset -0.9,0.5 -o glimpse.png\n"
    "  croplet glimpse batch.npy --size 8,8 --offset offsets.npy -o glimpses.npy";

typedef struct {
  cli_session *session;
  croplet_glimpse_attrs attrs;
  croplet_jpeg_attrs jpeg_attrs;
  int32_t size[2];
  cli_array offsets;  // [count, 2] of float32
  int32_t v1;
  cli_destination destination;
} glimpse_job;

static const cli_flag flags[] = {
    {"size", "H,W", CLI_NUMBERS(glimpse_job, size, CLI_INT32, 2), "The height and width of each glimpse (required)"},
    {"offset", "Y,X", CLI_ROWS(glimpse_job, offsets, CLI_FLOAT32, 2),
     "Where a glimpse lies (default 0,0); repeat it, or name a .npy file of such rows"},
    {"v1", CLI_SWITCH(glimpse_job, v1), "Place glimpses as the older op, ExtractGlimpse, does"},
    {0}};

static void report_inexact_glimpses(const glimpse_job *job, const int32_t *exact_rows, size_t count) {
  for (size_t i = 0; i < count; i++) {
    char where[48] = "";
    if (count > 1) snprintf(where, sizeof where, " in glimpse %zu", i);
    cli_report_exact_rows(job->session->operands[0], exact_rows[i], job->size[0], where);
  }
}

static bool allocate_glimpses(cli_type type, const croplet_glimpse_shape *shape, int64_t count, cli_array *result,
                              cli_error *error) {
  *result = (cli_array){.type = type, .rank = (int)shape->rank};
  memcpy(result->shape, shape->extents, shape->rank * sizeof *shape->extents);
  result->shape[0] = count;
  return cli_allocate_array(result, error);
}

static bool glimpse_jpeg(const glimpse_job *job, const cli_file *file, cli_array *result, cli_error *error) {
  croplet_context *ctx = job->session->ctx;
  croplet_glimpse_jpeg jpeg = {.bytes = file->bytes, .size = file->size, .attrs = &job->jpeg_attrs};
  croplet_glimpse_request request = {job->size[0], job->size[1], job->offsets.data, (size_t)job->offsets.shape[0], 0};
  croplet_glimpse_shape shape;
  if (!cli_check(ctx, croplet_glimpse_from_jpeg_output_shape(ctx, &jpeg, &request, &job->attrs, &shape), error) ||
      !allocate_glimpses(CLI_UINT8, &shape, job->offsets.shape[0], result, error))
    return false;
  croplet_glimpse_output output = {.pixels = result->data, .capacity = shape.bytes};
  jpeg.exact_rows = cli_must(calloc(request.count, sizeof *jpeg.exact_rows));
  croplet_status status = (job->v1 ? croplet_extract_glimpse_from_jpeg : croplet_extract_glimpse_v2_from_jpeg)(
      ctx, &jpeg, &request, &job->attrs, &output);
  if (status == CROPLET_OK) report_inexact_glimpses(job, jpeg.exact_rows, request.count);
  free(jpeg.exact_rows);
  return cli_check(ctx, status, error);
}

static bool make_batch(cli_array *images, bool channels_first, cli_error *error) {
  if (images->rank < 2 || images->rank > 4)
    return CLI_FAIL(error, "images have 2, 3 or 4 axes, but the shape is %s", cli_describe_shape(images).text);
  if (images->rank == 2 && !channels_first) images->shape[images->rank++] = 1;
  while (images->rank < 4) {
    memmove(images->shape + 1, images->shape, images->rank++ * sizeof *images->shape);
    images->shape[0] = 1;
  }
  return images->type == CLI_UINT8 || cli_convert_array(images, CLI_FLOAT32, error);
}

// A lone image goes with every offset, and a lone offset with every image.
static bool glimpse_batch(const glimpse_job *job, const cli_array *images, bool channels_first, cli_array *result,
                          cli_error *error) {
  croplet_context *ctx = job->session->ctx;
  const int64_t *shape = images->shape, offset_count = job->offsets.shape[0];
  if (shape[0] != 1 && offset_count != 1 && shape[0] != offset_count)
    return CLI_FAIL(error, "there are %" PRId64 " images but %" PRId64 " offsets", shape[0], offset_count);
  int64_t count = shape[0] == 1 ? offset_count : shape[0];
  int64_t element = (int64_t)cli_types[images->type].size;
  croplet_glimpse_item one = {.input = {.size = shape[0] ? images->size_bytes / shape[0] : 0,
                                        .batch = 1,
                                        .height = shape[channels_first ? 2 : 1],
                                        .width = shape[channels_first ? 3 : 2],
                                        .channels = shape[channels_first ? 1 : 3],
                                        .dtype = images->type == CLI_UINT8 ? CROPLET_UINT8 : CROPLET_FLOAT32},
                              .request = {.height = job->size[0], .width = job->size[1], .count = 1}};
  // A PNG file's channels are always interleaved, so under NCHW the library reads them through strides.
  const int64_t interleaved[] = {0, element, shape[2] * shape[3] * element, shape[3] * element};
  if (job->attrs.layout == CROPLET_NCHW && !channels_first) one.input.strides = interleaved;
  croplet_glimpse_shape planned;
  if (!cli_check(ctx, croplet_glimpse_output_shape(ctx, &one.input, &one.request, &job->attrs, &planned), error) ||
      !allocate_glimpses(images->type, &planned, count, result, error))
    return false;
  one.output.capacity = planned.bytes;
  if (!count || !one.output.capacity) return true;

  croplet_glimpse_item *items = calloc((size_t)count, sizeof *items);
  if (!items) return CLI_FAIL(error, "no memory for %" PRId64 " glimpses", count);
  for (int64_t i = 0; i < count; i++) {
    items[i] = one;
    items[i].input.pixels = (const char *)images->data + i % shape[0] * one.input.size;
    items[i].request.offsets = (const float *)job->offsets.data + i % offset_count * 2;
    items[i].output.pixels = (char *)result->data + i * one.output.capacity;
  }
  croplet_status status = (job->v1 ? croplet_extract_glimpse_batch : croplet_extract_glimpse_v2_batch)(
      ctx, items, (size_t)count, &job->attrs);
  free(items);
  return cli_check(ctx, status, error);
}

// 16-bit images pass through float32, which holds their samples exactly; only noise has fractions.
static bool restore_uint16(cli_array *glimpses, cli_error *error) {
  float *samples = glimpses->data;
  for (size_t i = 0; i < cli_element_count(glimpses); i++) samples[i] = rintf(samples[i]);
  return cli_convert_array(glimpses, CLI_UINT16, error);
}

static bool glimpse_file(const glimpse_job *job, const cli_file *file, cli_array *result, cli_error *error) {
  // Anything else goes to the JPEG decoder, which names the formats that it knows. The .npy reader explains .npz files.
  bool png = cli_is_png(file->bytes, file->size);
  bool npy = cli_is_npy(file->bytes, file->size) || !strncmp((const char *)file->bytes, "PK", 2);
  if (!png && !npy) return glimpse_jpeg(job, file, result, error);
  croplet_jpeg_attrs defaults = croplet_jpeg_defaults();
  if (memcmp((const char *)&defaults, (const char *)&job->jpeg_attrs, sizeof defaults) != 0)
    return CLI_FAIL(error, "JPEG attributes were given, but this is a %s file", png ? "PNG" : ".npy");

  cli_array images;
  bool ok = png ? cli_read_png(file->bytes, file->size, job->session->limits.max_pixels, &images, error)
                : cli_parse_npy(file->bytes, file->size, &images, error);
  bool wide = images.type == CLI_UINT16, channels_first = npy && job->attrs.layout == CROPLET_NCHW;
  ok = ok && make_batch(&images, channels_first, error) && glimpse_batch(job, &images, channels_first, result, error) &&
       (!wide || restore_uint16(result, error));
  free(images.data);
  return ok;
}

static int32_t orientation_of(const glimpse_job *job, const cli_file *file) {
  croplet_jpeg_info info;
  bool is_jpeg =
      croplet_read_jpeg_info(job->session->ctx, file->bytes, file->size, &job->jpeg_attrs, &info) == CROPLET_OK;
  return is_jpeg ? cli_carried_orientation(&info, &job->jpeg_attrs) : 1;
}

static bool save_glimpses(const glimpse_job *job, const char *name, const cli_array *glimpses, int32_t orientation,
                          cli_error *error) {
  size_t count = (size_t)glimpses->shape[0];
  if (!job->destination.is_folder) return cli_save(&job->destination, NULL, glimpses, orientation, error);
  if (!glimpses->size_bytes)
    return CLI_FAIL(error, "the glimpses, of shape %s, are empty", cli_describe_shape(glimpses).text);
  bool ok = true;
  const int64_t *shape = glimpses->shape + glimpses->rank - 3;
  size_t scales = job->attrs.scales ? (size_t)job->attrs.scales : 1;
  for (size_t i = 0, size = glimpses->size_bytes / count / scales; ok && i < count * scales; i++) {
    cli_array glimpse = {glimpses->type, 3, {shape[0], shape[1], shape[2]}, (char *)glimpses->data + i * size, size};
    char *of_offset = cli_numbered_name(name, i / scales, count),
         *numbered = cli_numbered_name(of_offset, i % scales, scales);
    ok = cli_save(&job->destination, numbered, &glimpse, orientation, error);
    free(of_offset);
    free(numbered);
  }
  return ok;
}

int cli_glimpse(cli_session *session, int argc, char **argv) {
  glimpse_job job = {.session = session, .attrs = croplet_glimpse_defaults(), .size = {-1}};
  cli_syntax syntax = {"FILE --size H,W -o OUTPUT",
                       description,
                       {cli_destination_flags(&job.destination),
                        {"Glimpses:", flags, &job, croplet_glimpse_table(), &job.attrs},
                        cli_jpeg_flags(&job.jpeg_attrs)}};
  cli_start(session, argc, argv, &syntax);
  if (job.size[0] < 0 || job.size[1] < 0) cli_misuse("give the size of the glimpses, as --size H,W, neither negative");
  if (session->operand_count > 1 || cli_is_folder(session->operands[0])) cli_misuse("glimpse takes one file");
  cli_require(session, croplet_check_glimpse_attrs(session->ctx, &job.attrs));
  cli_require(session, croplet_check_jpeg_attrs(session->ctx, &job.jpeg_attrs));
  if (!job.offsets.rank)
    job.offsets = (cli_array){CLI_FLOAT32, 2, {1, 2}, cli_must(calloc(2, sizeof(float))), 2 * sizeof(float)};
  cli_settle_destination(&job.destination, job.offsets.shape[0] > 1 || job.attrs.scales > 1, true);
  cli_check_layout(job.destination.format, job.attrs.layout);

  cli_inputs inputs = cli_list_inputs(session);
  if (job.destination.is_folder) cli_name_outputs(&inputs, job.destination.path);
  cli_file file;
  cli_error error;
  cli_array glimpses = {0};
  bool ok = cli_read_input(session, inputs.files, &file, &error) && glimpse_file(&job, &file, &glimpses, &error) &&
            save_glimpses(&job, inputs.files->name, &glimpses, orientation_of(&job, &file), &error);
  if (!ok) cli_report(inputs.files->path, error.text);
  free(glimpses.data);
  free(file.bytes);
  free(job.offsets.data);
  cli_free_inputs(&inputs);
  return ok ? EXIT_SUCCESS : CLI_FAILED;
}
