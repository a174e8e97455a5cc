#include "array/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_stream(FILE *stream, uint64_t limit, cli_file *file, cli_error *error) {
  struct stat status;
  // A pipe has no size, so its room doubles until a read comes up short.
  size_t expected = !fstat(fileno(stream), &status) && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
  for (size_t room = expected + 1; expected <= limit && file->size <= limit; room *= 2) {
    uint8_t *grown = realloc(file->bytes, room);
    if (!grown) return CLI_FAIL(error, "no memory to read %zu bytes", room);
    file->bytes = grown;
    file->size += fread(grown + file->size, 1, room - file->size, stream);
    if (ferror(stream)) return CLI_FAIL(error, "%s", strerror(errno));
    if (file->size == room || file->size > limit) continue;
    grown[file->size] = 0;
    return true;
  }
  return CLI_FAIL(error, "the file is larger than max_memory_bytes, %" PRIu64, limit);
}

bool cli_read_file(const char *path, uint64_t limit, cli_file *file, cli_error *error) {
  *file = (cli_file){0};
  FILE *stream = strcmp(path, "-") ? fopen(path, "rb") : stdin;
  if (!stream) return CLI_FAIL(error, "%s", strerror(errno));
  bool ok = read_stream(stream, limit, file, error);
  if (stream != stdin) fclose(stream);
  if (ok) return true;
  free(file->bytes);
  *file = (cli_file){0};
  return false;
}
