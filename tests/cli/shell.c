#include "cli/shell.h"

#include <limits.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#include "array/file.h"
#include "array/npy.h"
#include "io/paths.h"
#include "io/png_file.h"

static char folder_path[] = P_tmpdir "/croplet-test-XXXXXX";
static char output[1 << 16];
static void *loaded[256];
static size_t loaded_count;

static int run(const char *command) {
  char script[8192];
  snprintf(script, sizeof script, "export PATH=\"$COMMAND_DIR:$PATH\" LC_ALL=C; exec 2>&1 </dev/null; %s", command);
  FILE *stream = popen(script, "r");
  cr_assert(stream);
  output[fread(output, 1, sizeof output - 1, stream)] = 0;
  int status = pclose(stream);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void expect_run(int code, const char *words, const char *format, ...) {
  char command[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(command, sizeof command, format, arguments);
  va_end(arguments);
  int actual = run(command);
  cr_expect_eq(actual, code, "`%s` exited with %d, not %d:\n%s", command, actual, code, output);
  cr_expect(words ? strstr(output, words) != NULL : !*output, "`%s` should say \"%s\":\n%s", command,
            words ? words : "", output);
}

void enter_test_folder(void) {
  cr_assert(mkdtemp(folder_path) && !chdir(folder_path));
  setenv("COMMAND_DIR", COMMAND_DIR, 1);
  setenv("DATA", CROPLET_SOURCE_DIR "/data", 1);
  setenv("TEST_DIR", folder_path, 1);
  SUCCEEDS("cat \"$DATA/sample.jpg\" >photo.jpg && ln -s \"$DATA/golden\" \"$DATA/formats\" \"$DATA/fixtures\" .");
}

void leave_test_folder(void) {
  while (loaded_count) free(loaded[--loaded_count]);
  SUCCEEDS("rm -rf \"$TEST_DIR\"");
}

void expect_files(const char *folder, const char *names) {
  char command[PATH_MAX];
  snprintf(command, sizeof command, "cd %s && find . ! -type d | cut -c 3- | sort | tr '\\n' ' '", folder);
  run(command);
  cr_expect_str_eq(output, names, "%s holds \"%s\", not \"%s\"", folder, output, names);
}

cli_array load(const char *path) {
  cli_file file;
  cli_array array;
  cli_error error;
  bool ok = cli_read_file(path, UINT64_MAX, &file, &error) &&
            (!strcasecmp(cli_extension(path), ".png") ? cli_read_png(file.bytes, file.size, UINT64_MAX, &array, &error)
                                                      : cli_parse_npy(file.bytes, file.size, &array, &error));
  free(file.bytes);
  cr_assert(ok, "%s: %s", path, error.text);
  cr_assert_lt(loaded_count, sizeof loaded / sizeof *loaded);
  loaded[loaded_count++] = array.data;
  return array;
}

void expect_shape(cli_array array, cli_type type, const char *shape) {
  croplet_shape_text actual = cli_describe_shape(&array);
  cr_assert(array.type == type && !strcmp(actual.text, shape), "got %s %s, not %s %s", cli_types[array.type].name,
            actual.text, cli_types[type].name, shape);
}

void expect_same_elements(const char *path, const char *other_path) {
  cli_array one = load(path), other = load(other_path);
  cr_expect(
      one.type == other.type && one.size_bytes == other.size_bytes && !memcmp(one.data, other.data, one.size_bytes),
      "%s differs from %s", path, other_path);
}

void expect_slice(const char *path, cli_array whole, croplet_window window) {
  cli_array part = load(path);
  cr_assert(part.rank == 3 && part.shape[0] == window.height && part.shape[1] == window.width &&
                part.shape[2] == whole.shape[2],
            "%s has the wrong shape", path);
  reference_image reference = {whole.data, whole.shape[0], whole.shape[1], whole.shape[2], 0};
  cr_expect_eq(first_different_row(&reference, window, window.height, part.data, part.shape[1] * part.shape[2]), -1,
               "%s is not the slice", path);
}

void save_jpeg(const char *path, jpeg_recipe recipe) {
  jpeg_file file = encode_jpeg(recipe);
  FILE *stream = fopen(path, "wb");
  cr_assert(stream && fwrite(file.bytes, file.size, 1, stream) && !fclose(stream));
  free(file.bytes);
}
