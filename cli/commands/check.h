// What the two halves of `croplet check` share.
#ifndef CROPLET_CLI_CHECK_H
#define CROPLET_CLI_CHECK_H

#include <stddef.h>

typedef struct {
  const char *path;
  const char *kind;  // one word, such as "cut"
  char *detail;
} cli_problem;

typedef struct {
  cli_problem *problems;
  size_t problem_count;
  size_t checked, bad, skipped;  // files. A bad one has one problem or two
} cli_check_result;

// These write to standard output, in valid UTF-8 with no control characters but their own tabs and line ends.
void cli_print_problem_table(const cli_check_result *result);
void cli_print_problem_json(const cli_check_result *result);

#endif
