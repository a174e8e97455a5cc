// Output files that appear whole or not at all, and never in place of an input.
#ifndef CROPLET_CLI_OUTPUT_H
#define CROPLET_CLI_OUTPUT_H

#include "array/error.h"

// Keeps outputs off this file, under any of its names and links. Call it before any thread writes.
void cli_protect_input(const char *path);

// Makes SIGINT, SIGTERM, SIGHUP and SIGPIPE wait until no output is open.
void cli_defer_signals(void);

// Whether such a signal is waiting. A long write should then give up.
bool cli_interrupted(void);

typedef struct {
  FILE *stream;
  const char *path;
  char *temporary, *final;  // NULL for a device or a pipe, which is written directly
} cli_output;

// "-" is standard output.
bool cli_open_output(const char *path, cli_output *output, cli_error *error);

// Puts the file in place if it is `complete` and every write worked, and otherwise removes it. Returns which.
bool cli_close_output(cli_output *output, bool complete, cli_error *error);

#endif
