#ifndef CROPLET_EXAMPLES_READ_FILE_H
#define CROPLET_EXAMPLES_READ_FILE_H

#include <stdio.h>
#include <stdlib.h>

// Returns the file's bytes, for free(), or NULL.
static inline void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  void *bytes = length < 0 ? NULL : malloc((size_t)length + 1);
  rewind(file);
  *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
  fclose(file);
  return bytes;
}

#endif
