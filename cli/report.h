// What the user is told on standard error. Any thread may call these.
#ifndef CROPLET_CLI_REPORT_H
#define CROPLET_CLI_REPORT_H

#include <croplet/context.h>

#include "array/error.h"

// The exit codes besides 0.
enum { CLI_FAILED = 1, CLI_MISUSED = 2 };

// Writes control characters as \xNN, so that a file's name cannot drive a terminal or forge a line.
void cli_write_text(FILE *stream, const char *text);

// "croplet: subject: text".
void cli_report(const char *subject, const char *text);

// Says so if an attribute let a cut or damaged file through. `where` is "", or ends the sentence: " in glimpse 2".
void cli_report_exact_rows(const char *path, int32_t exact_rows, int32_t height, const char *where);

_Noreturn void cli_misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

// For the small allocations that nothing can go on without: exits if `memory` is NULL, and otherwise returns it.
void *cli_must(void *memory) __attribute__((returns_nonnull));

// A new string, for free().
char *cli_print(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Turns a call's status into the command's way of failing.
static inline bool cli_check(const croplet_context *ctx, croplet_status status, cli_error *error) {
  return status == CROPLET_OK || CLI_FAIL(error, "%s", croplet_error_message(ctx));
}

// A bar, if standard error is a terminal. Its end also sums up several files, and returns the exit code.
void cli_begin_progress(size_t file_count);
void cli_advance_progress(bool succeeded);
int cli_end_progress(void);

// Ends the bar without a word, for a command that sums up in its own way.
void cli_hide_progress(void);

#endif
