// The flag for a row of one of the library's tables.
#ifndef CROPLET_CLI_ATTR_FLAGS_H
#define CROPLET_CLI_ATTR_FLAGS_H

#include "options.h"

// It may not move, since `flag` points to the texts.
typedef struct {
  cli_flag flag;
  const croplet_attr *attr;
  char name[40], help[400];
} cli_attr_flag;

// The help of a choice gives the value in `attrs` as the default, since a command may have its own.
void cli_make_attr_flag(const croplet_attr *attr, void *attrs, cli_attr_flag *made);

#endif
