#include "io/destination.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "array/npy.h"
#include "io/jpeg_writer.h"
#include "io/output.h"
#include "io/paths.h"
#include "io/png_file.h"

enum { USUAL_QUALITY = 90 };

static const char *const format_names[] = {[CLI_PNG] = "png", [CLI_JPEG] = "jpg", [CLI_PPM] = "ppm", [CLI_NPY] = "npy"};

static cli_format format_named(const char *name) {
  for (cli_format format = CLI_PNG; format <= CLI_NPY; format++)
    if (!strcasecmp(name, format_names[format])) return format;
  if (!strcasecmp(name, "jpeg")) return CLI_JPEG;
  return !strcasecmp(name, "pgm") || !strcasecmp(name, "pnm") ? CLI_PPM : CLI_NO_FORMAT;
}

static bool parse_path(cli_setting setting, cli_error *error) {
  *(const char **)setting.field = setting.text;
  return *setting.text || CLI_FAIL(error, "the path is empty");
}

static bool parse_format(cli_setting setting, cli_error *error) {
  *(cli_format *)setting.field = format_named(setting.text);
  return *(cli_format *)setting.field || CLI_FAIL(error, "expected png, jpeg, ppm or npy");
}

static bool parse_quality(cli_setting setting, cli_error *error) {
  const int32_t *quality = setting.field;
  return cli_parse_numbers(setting, error) &&
         ((*quality >= 1 && *quality <= 100) || CLI_FAIL(error, "expected 1 to 100"));
}

static const cli_flag flags[] = {{"output", "PATH", CLI_CUSTOM(cli_destination, path, parse_path),
                                  "A .png, .jpg, .ppm or .npy file, a folder, or - for standard output"},
                                 {"format", "NAME", CLI_CUSTOM(cli_destination, format, parse_format),
                                  "png, jpeg, ppm or npy, where the path does not say (default png; npy for `run`, and "
                                  "for a fit's tiles or patches)"},
                                 {"quality", "N", parse_quality, offsetof(cli_destination, quality), CLI_INT32, 1,
                                  "Write JPEG of this quality, from 1 to 100 (default 90)"},
                                 {"overwrite", CLI_SWITCH(cli_destination, overwrite),
                                  "Let results replace photos and files in an input folder, though never an input"},
                                 {0}};

cli_flag_group cli_destination_flags(cli_destination *destination) {
  return (cli_flag_group){"Output:", flags, .target = destination};
}

void cli_settle_destination(cli_destination *destination, bool several, bool can_stack) {
  const char *path = destination->path;
  if (!path) cli_misuse("say where the output goes, with -o");
  const char *extension = cli_extension(path);
  cli_format named = *extension ? format_named(extension + 1) : CLI_NO_FORMAT;
  bool stream = cli_is_stream(path);
  destination->is_folder = !*cli_base_name(path) || cli_is_folder(path) || (several && !named && !stream);
  if (destination->quality && !destination->format && (destination->is_folder || !named))
    destination->format = CLI_JPEG;
  if (!destination->is_folder) {
    if (named && destination->format && named != destination->format)
      cli_misuse("--format %s contradicts the name %s", format_names[destination->format], path);
    if (named) destination->format = named;
    if (stream && isatty(STDOUT_FILENO)) cli_misuse("standard output is a terminal; redirect it, or give -o a file");
    if (!stream && !destination->format)
      cli_misuse("%s does not end in .png, .jpg, .ppm, .npy or /; rename it or give --format", path);
    if (several && !(can_stack && destination->format == CLI_NPY))
      cli_misuse("%s cannot hold several results; give -o a folder%s", path, can_stack ? " or a .npy file" : "");
  }
  if (!destination->format) destination->format = destination->usual_format ? destination->usual_format : CLI_PNG;
  if (destination->quality && destination->format != CLI_JPEG)
    cli_misuse("--quality is for JPEG output, not .%s", format_names[destination->format]);
  if (!destination->quality) destination->quality = USUAL_QUALITY;
}

void cli_check_layout(cli_format format, croplet_layout layout) {
  if (layout == CROPLET_NCHW && format != CLI_NPY) cli_misuse("the layout NCHW needs .npy output");
}

// The same elements as [height, width, channels], if they can be.
static cli_array as_image(cli_array array) {
  for (; array.rank > 3 && array.shape[0] == 1; array.rank--)
    memmove(array.shape, array.shape + 1, (array.rank - 1) * sizeof *array.shape);
  if (array.rank == 2) array.shape[array.rank++] = 1;
  return array;
}

bool cli_check_format(cli_format format, const cli_array *array, cli_error *error) {
  if (format == CLI_NPY) return true;
  cli_array image = as_image(*array);
  int64_t channels = image.rank == 3 && image.shape[0] && image.shape[1] ? image.shape[2] : 0;
  bool fits = format == CLI_PNG ? channels >= 1 && channels <= 4 : channels == 1 || channels == 3;
  if (fits && (image.type == CLI_UINT8 || (image.type == CLI_UINT16 && format != CLI_JPEG))) return true;
  return CLI_FAIL(error, "a .%s file cannot hold %s of shape %s; write .npy instead", format_names[format],
                  cli_types[array->type].name, cli_describe_shape(array).text);
}

static void write_ppm(FILE *stream, const cli_array *image) {
  bool wide = image->type == CLI_UINT16;
  fprintf(stream, "P%d\n%" PRId64 " %" PRId64 "\n%d\n", image->shape[2] == 1 ? 5 : 6, image->shape[1], image->shape[0],
          wide ? UINT16_MAX : UINT8_MAX);
  if (!wide) fwrite(image->data, 1, image->size_bytes, stream);
  for (size_t i = 0; wide && i < cli_element_count(image); i++) {
    uint16_t sample = ((const uint16_t *)image->data)[i];
    putc(sample >> 8, stream);
    putc(sample & 255, stream);
  }
}

static bool write_array(FILE *stream, const cli_destination *destination, const cli_array *array, int32_t orientation,
                        cli_error *error) {
  cli_format format = destination->format;
  cli_array image = as_image(*array);
  if (format == CLI_PNG) return cli_write_png(stream, &image, orientation, error);
  if (format == CLI_JPEG) return cli_write_jpeg(stream, &image, destination->quality, orientation, error);
  if (format == CLI_PPM) {
    write_ppm(stream, &image);
  } else {
    cli_write_npy_header(stream, array);
    if (array->size_bytes) fwrite(array->data, 1, array->size_bytes, stream);
  }
  return true;
}

static bool make_parents(char *path, cli_error *error) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    if (mkdir(path, ACCESSPERMS) && errno != EEXIST)
      return CLI_FAIL(error, "cannot make the folder %s: %s", path, strerror(errno));
    *slash = '/';
  }
  return true;
}

char *cli_output_path(const cli_destination *destination, const char *name) {
  const char *base = destination->path, *separator = *cli_base_name(base) ? "/" : "";
  if (!destination->is_folder) return cli_print("%s", base);
  return cli_print("%s%s%s.%s", base, separator, name, format_names[destination->format]);
}

bool cli_save(const cli_destination *destination, const char *name, const cli_array *array, int32_t orientation,
              cli_error *error) {
  if (!cli_check_format(destination->format, array, error)) return false;
  char *path = cli_output_path(destination, name);
  cli_output output;
  bool ok = (!destination->is_folder || make_parents(path, error)) &&
            cli_open_output(path, destination->overwrite, &output, error) &&
            cli_close_output(&output, write_array(output.stream, destination, array, orientation, error), error);
  free(path);
  return ok;
}

char *cli_numbered_name(const char *name, size_t index, size_t count) {
  if (count == 1) return cli_print("%s", name);
  return cli_print("%s_%0*zu", name, snprintf(NULL, 0, "%zu", count - 1), index);
}
