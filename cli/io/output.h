// Output files that appear whole or not at all, and never in place of a protected file.
#ifndef CROPLET_CLI_OUTPUT_H
#define CROPLET_CLI_OUTPUT_H

#include "array/error.h"
#include "io/temporary.h"

typedef struct {
  FILE *stream;
  const char *path;
  cli_temporary *temporary;  // NULL for a device or a pipe, which is written directly
  char *final;               // where the temporary goes
} cli_output;

// "-" is standard output. `overwrite` is the flag of that name.
bool cli_open_output(const char *path, bool overwrite, cli_output *output, cli_error *error);

// Puts the file in place if it is `complete` and every write worked, and otherwise removes it. Returns which.
bool cli_close_output(cli_output *output, bool complete, cli_error *error);

#endif
