#include "io/output.h"

#include <errno.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/paths.h"
#include "report.h"

typedef struct {
  dev_t device;
  ino_t inode;
} identity;

static void *inputs;  // a tsearch tree of identities
static atomic_int open_temporaries, waiting_signal;

static int compare_identities(const void *a, const void *b) {
  const identity *left = a, *right = b;
  if (left->device != right->device) return left->device < right->device ? -1 : 1;
  return (left->inode > right->inode) - (left->inode < right->inode);
}

static bool is_input(const struct stat *status) {
  return tfind(&(identity){status->st_dev, status->st_ino}, &inputs, compare_identities);
}

void cli_protect_input(const char *path) {
  struct stat status;
  if (cli_is_stream(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) return;
  if (!S_ISREG(status.st_mode) || is_input(&status)) return;
  identity *input = cli_must(malloc(sizeof *input));
  *input = (identity){status.st_dev, status.st_ino};
  cli_must(tsearch(input, &inputs, compare_identities));
}

static void die_of(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void on_signal(int number) {
  waiting_signal = number;
  if (!open_temporaries) die_of(number);
}

static void release_signals(void) {
  if (!--open_temporaries && waiting_signal) die_of(waiting_signal);
}

static void hold_signals(void) {
  open_temporaries++;
  if (!waiting_signal) return;
  // The last thread to close its file ends the process.
  release_signals();
  for (;;) pause();
}

void cli_defer_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (signal(numbers[i], SIG_IGN) != SIG_IGN)
      sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
  signal(SIGXFSZ, SIG_IGN);  // so that the write fails instead
}

bool cli_interrupted(void) { return waiting_signal; }

static bool cannot_write(const cli_output *output, cli_error *error) {
  return CLI_FAIL(error, "cannot write %s: %s", output->path, strerror(errno));
}

static void forget_temporary(cli_output *output) {
  free(output->temporary);
  free(output->final);
  release_signals();
}

// A file that is replaced keeps its permissions, and the symbolic links to it.
static bool open_temporary(cli_output *output, const struct stat *replaced, cli_error *error) {
  static atomic_uint serial;
  if (replaced && access(output->path, W_OK)) return cannot_write(output, error);
  char *final = output->final = replaced ? realpath(output->path, NULL) : strdup(output->path);
  if (!final) return cannot_write(output, error);
  hold_signals();
  do {
    free(output->temporary);
    output->temporary = cli_print("%.*s.croplet-%d-%u", (int)(cli_base_name(final) - final), final, getpid(), serial++);
    output->stream = fopen(output->temporary, "wbx");
  } while (!output->stream && errno == EEXIST);
  if (!output->stream) {
    cannot_write(output, error);
    forget_temporary(output);
    return false;
  }
  if (replaced) fchmod(fileno(output->stream), replaced->st_mode & ACCESSPERMS);
  return true;
}

bool cli_open_output(const char *path, cli_output *output, cli_error *error) {
  *output = (cli_output){.path = path};
  struct stat status;
  bool exists = !(cli_is_stream(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status));
  if (exists && is_input(&status)) return CLI_FAIL(error, "will not overwrite %s, which is among the inputs", path);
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
  if (complete && rename(output->temporary, output->final)) complete = cannot_write(output, error);
  if (!complete) unlink(output->temporary);
  forget_temporary(output);
  return complete;
}
