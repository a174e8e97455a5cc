#include "io/output.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/paths.h"
#include "io/protection.h"
#include "report.h"

static bool cannot_write(const cli_output *output, cli_error *error) {
  return CLI_FAIL(error, "cannot write %s: %s", output->path, strerror(errno));
}

// A file that is replaced keeps its permissions, and the symbolic links to it.
static bool open_temporary(cli_output *output, const struct stat *replaced, cli_error *error) {
  if (replaced && access(output->path, W_OK)) return cannot_write(output, error);
  output->final = replaced ? realpath(output->path, NULL) : strdup(output->path);
  output->temporary = output->final ? cli_create_temporary(output->final) : NULL;
  if (!output->temporary) {
    cannot_write(output, error);
    free(output->final);
    return false;
  }
  if (replaced) fchmod(output->temporary->descriptor, replaced->st_mode & ACCESSPERMS);
  output->stream = cli_must(fdopen(output->temporary->descriptor, "wb"));
  return true;
}

bool cli_open_output(const char *path, bool overwrite, cli_output *output, cli_error *error) {
  *output = (cli_output){.path = path};
  if (!cli_check_replacement(path, overwrite, error)) return false;
  struct stat status;
  bool exists = !stat(path, &status);
  if (cli_is_stream(path))
    output->stream = stdout;
  else if (exists && !S_ISREG(status.st_mode))
    output->stream = fopen(path, "wb");
  else
    return open_temporary(output, exists ? &status : NULL, error);
  return output->stream || cannot_write(output, error);
}

bool cli_close_output(cli_output *output, bool complete, cli_error *error) {
  if (fflush(output->stream) || ferror(output->stream)) complete = cannot_write(output, error);
  if (output->stream != stdout && fclose(output->stream) && complete) complete = cannot_write(output, error);
  if (!output->temporary) return complete;
  complete = complete && cli_place_result(output->temporary->path, output->final, error);
  if (!complete) unlink(output->temporary->path);
  cli_forget_temporary(output->temporary);
  free(output->final);
  return complete;
}
