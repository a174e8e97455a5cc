// NumPy's .npy files: versions 1 to 3, of booleans, integers or floats, in either byte order and either axis order.
#ifndef CROPLET_CLI_NPY_H
#define CROPLET_CLI_NPY_H

#include "array/array.h"

bool cli_is_npy(const uint8_t *bytes, size_t size);

// Copies the elements. After a failure array->data is NULL.
bool cli_parse_npy(const uint8_t *bytes, size_t size, cli_array *array, cli_error *error);

// The same for a file of at most `limit` bytes.
bool cli_load_npy(const char *path, uint64_t limit, cli_array *array, cli_error *error);

// Writes what comes before the elements. A failure shows in ferror().
void cli_write_npy_header(FILE *stream, const cli_array *array);

#endif
