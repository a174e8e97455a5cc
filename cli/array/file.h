// A whole file in memory.
#ifndef CROPLET_CLI_FILE_H
#define CROPLET_CLI_FILE_H

#include <stdint.h>

#include "array/error.h"

typedef struct {
  uint8_t *bytes;  // for free(); followed by a zero byte, so that text is terminated
  size_t size;
} cli_file;

// Reads a file or a pipe of at most `limit` bytes; "-" is standard input. After a failure `bytes` is NULL.
bool cli_read_file(const char *path, uint64_t limit, cli_file *file, cli_error *error);

#endif
