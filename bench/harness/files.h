// JPEG files held in memory.
#ifndef CROPLET_BENCH_FILES_H
#define CROPLET_BENCH_FILES_H

#include "harness/harness.h"

typedef struct {
  char *path;
  const char *name;  // the end of `path`
  uint8_t *bytes;
  size_t size;
} bench_file;

typedef struct {
  bench_file *files;
  size_t count;
} bench_files;

// Reads the files that the operands name and, in order of name, the .jpg and .jpeg files under the folders that they
// name. Exits if there are none.
bench_files bench_load_jpegs(const bench_session *session);

// Moves the wanted files to the front of `set`, and returns that part of it.
bench_files bench_keep_files(bench_files set, const bool *wanted);

void bench_free_files(bench_files *files);

#endif
