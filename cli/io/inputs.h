// The files that a command's operands stand for.
#ifndef CROPLET_CLI_INPUTS_H
#define CROPLET_CLI_INPUTS_H

#include "array/file.h"
#include "options.h"

typedef struct {
  char *path;
  char *name;   // for its output in a folder, with no extension; set by cli_name_outputs
  size_t kept;  // where the part of `path` that the output keeps begins
  int failure;  // an errno, for a folder that could not be listed
} cli_input;

typedef struct {
  size_t count;
  char *first;  // its path, as an example
} cli_skipped;

typedef struct {
  cli_input *files;
  size_t count;
  bool several;                // there was a folder, or more than one operand
  cli_skipped hidden, others;  // what the folders held besides. A hidden folder counts once
} cli_inputs;

// Lists each operand or, for a folder, the JPEG files in and under it that are not hidden, in order of name. Exits if
// there are none. It says what it skipped, and protects those files and folders from outputs.
cli_inputs cli_list_inputs(const cli_session *session);

// The same for files of any name. There may be none, and it says nothing.
cli_inputs cli_list_every_file(const cli_session *session);

void cli_count_skipped(cli_skipped *skipped, const char *path);

// `why` follows "skipped 3 files", and describes those that are not hidden.
void cli_report_skipped(const cli_inputs *inputs, const char *why);

// Prepares for outputs in `folder`, which are named after the inputs. Each input gets a name that no other has, even
// where case is ignored. If an input lies in that folder, it is protected as an input folder.
void cli_name_outputs(cli_inputs *inputs, const char *folder);

bool cli_read_input(const cli_session *session, const cli_input *input, cli_file *file, cli_error *error);

void cli_free_inputs(cli_inputs *inputs);

#endif
