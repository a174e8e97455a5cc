#include "report.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;  // of `progress` and standard error
static struct {
  size_t total, done, failed;
  bool shown;
} progress;

static void erase_bar(void) {
  if (progress.shown) fputs("\r\033[K", stderr);
}

static void draw_bar(void) {
  if (!progress.shown) return;
  char bar[BAR_WIDTH + 1] = "";
  for (size_t i = 0; i < BAR_WIDTH; i++) bar[i] = i < BAR_WIDTH * progress.done / progress.total ? '#' : '.';
  fprintf(stderr, "\r[%s] %zu/%zu", bar, progress.done, progress.total);
}

void cli_write_text(FILE *stream, const char *text) {
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    fprintf(stream, iscntrl(*at) ? "\\x%02x" : "%c", *at);
}

void cli_report(const char *subject, const char *text) {
  pthread_mutex_lock(&lock);
  erase_bar();
  fputs("croplet: ", stderr);
  cli_write_text(stderr, subject);
  fputs(": ", stderr);
  cli_write_text(stderr, text);
  fputc('\n', stderr);
  draw_bar();
  fflush(stderr);
  pthread_mutex_unlock(&lock);
}

void cli_report_exact_rows(const char *path, int32_t exact_rows, int32_t height, const char *where) {
  if (exact_rows == height) return;
  char *note = cli_print("only %d of %d rows are exact%s", exact_rows, height, where);
  cli_report(path, note);
  free(note);
}

void cli_misuse(const char *format, ...) {
  cli_error error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.text, sizeof error.text, format, arguments);
  va_end(arguments);
  fputs("croplet: ", stderr);
  cli_write_text(stderr, error.text);
  fputs("\nTry --help.\n", stderr);
  exit(CLI_MISUSED);
}

void *cli_must(void *memory) {
  if (memory) return memory;
  fputs("croplet: out of memory\n", stderr);
  exit(CLI_FAILED);
}

char *cli_print(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return cli_must(length < 0 ? NULL : text);
}

void cli_begin_progress(size_t file_count) {
  progress.total = file_count;
  progress.shown = file_count && isatty(STDERR_FILENO);
  draw_bar();
  fflush(stderr);
}

void cli_advance_progress(bool succeeded) {
  pthread_mutex_lock(&lock);
  progress.done++;
  progress.failed += !succeeded;
  draw_bar();
  fflush(stderr);
  pthread_mutex_unlock(&lock);
}

void cli_hide_progress(void) {
  erase_bar();
  fflush(stderr);
  progress.shown = false;
}

int cli_end_progress(void) {
  bool was_shown = progress.shown;
  cli_hide_progress();
  if (progress.total > 1 && (was_shown || progress.failed))
    fprintf(stderr, "croplet: %zu of %zu files done, %zu failed\n", progress.done - progress.failed, progress.total,
            progress.failed);
  return progress.failed ? CLI_FAILED : EXIT_SUCCESS;
}
