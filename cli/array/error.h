// Functions that can fail return false and say why in a cli_error.
#ifndef CROPLET_CLI_ERROR_H
#define CROPLET_CLI_ERROR_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  char text[1024];
} cli_error;

// Formats the reason and gives false. A macro, so that compilers and analysers see the value.
#define CLI_FAIL(error, ...) (snprintf((error)->text, sizeof(error)->text, __VA_ARGS__), false)

#endif
