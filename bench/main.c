#include <argp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// Each is the function bench_<name>.
#define COMMANDS(X)                                   \
  X(jpeg, "crops a second, beside libjpeg-turbo")     \
  X(stages, "where the time of a JPEG crop goes")     \
  X(scaling, "time and memory at ten times the size") \
  X(resize, "resizes a second, of images in memory")  \
  X(preprocess, "from JPEG files to model inputs")    \
  X(glimpse, "glimpses a second, beside memcpy")      \
  X(tile, "Tile, beside memcpy")                      \
  X(lrn, "LRN, beside memcpy")                        \
  /* end of the list */

#define DECLARE(name, summary) int bench_##name(int argc, char **argv);
COMMANDS(DECLARE)

#define ENTRY(name, summary) {#name, "croplet-bench " #name, summary, bench_##name},
static const struct command {
  const char *name;
  char *title;
  const char *summary;
  int (*run)(int argc, char **argv);
} commands[] = {COMMANDS(ENTRY){0}};

int main(int argc, char **argv) {
  argp_err_exit_status = 2;
  const char *name = argc > 1 ? argv[1] : "";
  for (const struct command *command = commands; command->name; command++) {
    if (strcmp(name, command->name) != 0) continue;
    argv[1] = command->title;
    return command->run(argc - 1, argv + 1);
  }
  bool asked = !strcmp(name, "--help");
  FILE *out = asked ? stdout : stderr;
  fputs("Usage: croplet-bench COMMAND [OPTION...]\nEach command has its own --help.\n\n", out);
  for (const struct command *command = commands; command->name; command++)
    fprintf(out, "  %-8s  %s\n", command->name, command->summary);
  return asked ? 0 : argp_err_exit_status;
}
