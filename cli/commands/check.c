#include "commands/check.h"

#include <stdlib.h>

#include "commands/commands.h"
#include "io/inputs.h"
#include "io/paths.h"
#include "io/png_file.h"
#include "tasks.h"

static const char description[] =
    "Reads every JPEG and PNG file to its end, whatever its name, and lists those that are cut, damaged, misnamed, "
    "unsupported, over a limit or unreadable. The exit code is 1 if there are any. No file is changed.\v"
    "Examples:\n"
    "  croplet check photos/\n"
    "  croplet check train/ val/ --json >problems.json";

typedef enum { OTHER, JPEG, PNG } file_format;

// What was found in one input. A problem that it does not have is all zeros.
typedef struct {
  bool skipped;
  cli_problem of_name, of_content;
} finding;

typedef struct {
  cli_session *session;
  int32_t json;
  cli_inputs inputs;
  finding *findings;  // one for each input
} check_job;

static const cli_flag flags[] = {{"json", CLI_SWITCH(check_job, json), "Print JSON instead of a table"}, {0}};

static file_format format_by_name(const char *path) {
  // Cameras give these last two names to JPEG files with several pictures, and to the thumbnails of films.
  const char *extension = cli_extension(path);
  if (cli_has_jpeg_extension(path) || !strcasecmp(extension, ".mpo") || !strcasecmp(extension, ".thm")) return JPEG;
  return strcasecmp(extension, ".png") ? OTHER : PNG;
}

enum { SIGNATURE_SIZE = 8 };

static file_format format_by_content(const uint8_t *bytes, size_t size) {
  if (size >= 3 && !memcmp(bytes, "\xFF\xD8\xFF", 3)) return JPEG;
  return cli_is_png(bytes, size) ? PNG : OTHER;
}

// Standard input and pipes have no name to judge, and are expected to hold JPEG files.
static bool is_regular_file(const char *path) {
  struct stat status;
  return !cli_is_stream(path) && !stat(path, &status) && S_ISREG(status.st_mode);
}

// Reads only the signature, since the file may be a film or an archive of any size.
static bool is_no_picture(const char *path) {
  FILE *stream = fopen(path, "rb");
  if (!stream) return false;
  uint8_t signature[SIGNATURE_SIZE];
  size_t size = fread(signature, 1, sizeof signature, stream);
  fclose(stream);
  return format_by_content(signature, size) == OTHER;
}

// A whole-image decode fails for any fault that can be seen. The pixels are not needed, so they are few.
static croplet_status decode_jpeg(croplet_context *ctx, const cli_file *file, cli_error *error) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), 8);
  croplet_jpeg_info info;
  croplet_status status = croplet_read_jpeg_info(ctx, file->bytes, file->size, &attrs, &info);
  if (status == CROPLET_OK) {
    size_t capacity = (size_t)info.height * info.width * info.channels;
    croplet_image image = {.pixels = cli_must(malloc(capacity)), .capacity = capacity};
    status = croplet_decode_and_crop_jpeg(ctx, file->bytes, file->size, CROPLET_WHOLE_IMAGE, &attrs, &image);
    free(image.pixels);
  }
  cli_check(ctx, status, error);
  // The message goes on to count rows of that reduced image, and to advise attributes that this command does not take.
  char *advice = strstr(error->text, ", which leaves");
  if (advice) *advice = 0;
  return status;
}

static const char *kind_of(croplet_status status) {
  switch (status) {
    case CROPLET_NOT_JPEG:
      return "misnamed";
    case CROPLET_TRUNCATED:
      return "cut";
    case CROPLET_CORRUPT:
      return "damaged";
    case CROPLET_UNSUPPORTED:
      return "unsupported";
    case CROPLET_OVER_LIMIT:
      return "over-limit";
    default:
      return "unreadable";
  }
}

static cli_problem problem(const char *path, const char *kind, const char *detail) {
  return (cli_problem){path, kind, cli_print("%s", detail)};
}

static finding examine(croplet_context *ctx, const char *path, file_format named, const cli_file *file) {
  finding found = {0};
  if (!file->size) return (finding){.of_content = problem(path, "cut", "the file is empty")};
  file_format held = format_by_content(file->bytes, file->size);
  if (held == OTHER && named == PNG) return (finding){.of_name = problem(path, "misnamed", "this is not a PNG file")};
  if (held != OTHER && held != named)
    found.of_name = problem(path, "misnamed", held == JPEG ? "this is a JPEG file" : "this is a PNG file");
  // The JPEG decoder also names the other formats that it knows.
  cli_error error = {""};
  croplet_status status = held == PNG
                              ? cli_check_png(file->bytes, file->size, croplet_context_limits(ctx).max_pixels, &error)
                              : decode_jpeg(ctx, file, &error);
  if (status != CROPLET_OK) found.of_content = problem(path, kind_of(status), error.text);
  return found;
}

static void check_file(croplet_context *ctx, size_t number, void *state) {
  const check_job *job = state;
  const cli_input *input = &job->inputs.files[number];
  finding *found = &job->findings[number];
  file_format named = format_by_name(input->path);
  if (named == OTHER && !is_regular_file(input->path)) named = JPEG;
  cli_file file = {0};
  cli_error error;
  if (named == OTHER && is_no_picture(input->path))
    found->skipped = true;
  else if (cli_read_input(job->session, input, &file, &error))
    *found = examine(ctx, input->path, named, &file);
  else
    found->of_content = problem(input->path, "unreadable", error.text);
  free(file.bytes);
  cli_advance_progress(true);
}

static cli_check_result gather_findings(check_job *job) {
  cli_check_result result = {0};
  for (size_t i = 0; i < job->inputs.count; i++)
    result.problem_count += (job->findings[i].of_name.kind != NULL) + (job->findings[i].of_content.kind != NULL);
  cli_problem *next = result.problems = cli_must(calloc(result.problem_count + 1, sizeof *result.problems));
  for (size_t i = 0; i < job->inputs.count; i++) {
    const finding *found = &job->findings[i];
    if (found->skipped) cli_count_skipped(&job->inputs.others, job->inputs.files[i].path);
    if (found->of_name.kind) *next++ = found->of_name;
    if (found->of_content.kind) *next++ = found->of_content;
    result.checked += !found->skipped;
    result.bad += found->of_name.kind || found->of_content.kind;
  }
  result.skipped = job->inputs.others.count + job->inputs.hidden.count;
  return result;
}

int cli_check_files(cli_session *session, int argc, char **argv) {
  check_job job = {.session = session};
  cli_start(session, argc, argv, &(cli_syntax){"FILE_OR_FOLDER...", description, {{"Output:", flags, .target = &job}}});
  job.inputs = cli_list_every_file(session);
  job.findings = cli_must(calloc(job.inputs.count + 1, sizeof *job.findings));
  cli_begin_progress(job.inputs.count);
  cli_run_tasks(session, session->ctx, job.inputs.count, check_file, &job);
  cli_hide_progress();

  cli_check_result result = gather_findings(&job);
  (job.json ? cli_print_problem_json : cli_print_problem_table)(&result);
  fflush(stdout);
  cli_report_skipped(&job.inputs, "of another format than JPEG or PNG");
  fprintf(stderr, "croplet: %zu file%s checked, %zu with a problem\n", result.checked, result.checked == 1 ? "" : "s",
          result.bad);
  for (size_t i = 0; i < result.problem_count; i++) free(result.problems[i].detail);
  free(result.problems);
  free(job.findings);
  cli_free_inputs(&job.inputs);
  // With nothing checked, the path was probably wrong.
  return result.bad || !result.checked ? CLI_FAILED : EXIT_SUCCESS;
}
