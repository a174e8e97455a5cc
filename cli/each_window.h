// Makes an output file from each window of each input, on all threads. `crop` and `resize` differ in how.
#ifndef CROPLET_CLI_EACH_WINDOW_H
#define CROPLET_CLI_EACH_WINDOW_H

#include <croplet/placement.h>

#include "io/destination.h"
#include "io/inputs.h"
#include "window_choice.h"

// What the two commands have in common.
typedef struct {
  cli_session *session;
  croplet_jpeg_attrs attrs;
  cli_window_choice windows;
  cli_destination destination;
  cli_inputs inputs;
} cli_plan;

// Checks the flags, lists the inputs and settles the destination.
void cli_complete_plan(cli_plan *plan, bool can_stack);

void cli_free_plan(cli_plan *plan);

typedef struct {
  const char *path;
  size_t number;  // among the inputs
  cli_file file;
  croplet_jpeg_info info;
  size_t window_count;
  croplet_opened_jpeg *opened;  // may be NULL
} cli_source;

// Reads input `number` and its header. The caller frees file.bytes, after a failure too.
bool cli_read_source(croplet_context *ctx, const cli_plan *plan, size_t number, cli_source *source, cli_error *error);

typedef struct {
  cli_array array;
  int32_t orientation;  // the tag that shows the array upright
  croplet_grid grid;    // of the array's tiles or patches; zeros for a picture
} cli_result;

typedef struct {
  // Allocates and fills result->array from window `index`. The rest of *result starts out right for a plain crop.
  bool (*make)(croplet_context *ctx, const void *settings, const cli_source *source, size_t index,
               croplet_window window, cli_result *result, cli_error *error);
  const void *settings;
  bool uses_opened;  // a file with several windows is opened first
} cli_maker;

// Reports each failure and goes on. Returns the exit code.
int cli_make_each_window(const cli_plan *plan, cli_maker maker);

#endif
