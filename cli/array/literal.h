// Arrays as people type them: 3, or 1,2,3, or [[1, 2], [3, 4]].
#ifndef CROPLET_CLI_LITERAL_H
#define CROPLET_CLI_LITERAL_H

#include "array/array.h"

// After a failure array->data is NULL.
bool cli_parse_literal(const char *text, cli_type type, cli_array *array, cli_error *error);

#endif
