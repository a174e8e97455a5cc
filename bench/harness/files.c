#include "harness/files.h"

#include <err.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_jpeg_extension(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && (!strcasecmp(dot, ".jpg") || !strcasecmp(dot, ".jpeg"));
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static bench_file load(const char *path, size_t size) {
  bench_file file = {.path = strdup(path), .bytes = bench_allocate(size, 1), .size = size};
  FILE *stream = fopen(path, "rb");
  if (!file.path || !stream || fread(file.bytes, 1, size, stream) != size) err(EXIT_FAILURE, "%s", path);
  fclose(stream);
  const char *slash = strrchr(file.path, '/');
  file.name = slash ? slash + 1 : file.path;
  return file;
}

bench_files bench_load_jpegs(const bench_session *session) {
  if (!session->operand_count) errx(argp_err_exit_status, "name some JPEG files or folders; see --help");
  FTS *walk = fts_open(session->operands, FTS_LOGICAL, by_name);
  if (!walk) err(EXIT_FAILURE, "cannot list the files");
  bench_files set = {0};
  for (const FTSENT *entry; (entry = fts_read(walk));) {
    if (entry->fts_errno) errx(EXIT_FAILURE, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_info != FTS_F || (entry->fts_level > 0 && !has_jpeg_extension(entry->fts_name))) continue;
    bench_file *grown = reallocarray(set.files, set.count + 1, sizeof *grown);
    if (!grown) errx(EXIT_FAILURE, "out of memory");
    set.files = grown;
    set.files[set.count++] = load(entry->fts_path, (size_t)entry->fts_statp->st_size);
  }
  fts_close(walk);
  if (!set.count) errx(EXIT_FAILURE, "no JPEG files were found");
  return set;
}

bench_files bench_keep_files(bench_files set, const bool *wanted) {
  size_t kept = 0;
  for (size_t i = 0; i < set.count; i++) {
    if (!wanted[i]) continue;
    bench_file file = set.files[i];
    set.files[i] = set.files[kept];
    set.files[kept++] = file;
  }
  return (bench_files){set.files, kept};
}

void bench_free_files(bench_files *files) {
  for (size_t i = 0; i < files->count; i++) {
    free(files->files[i].path);
    free(files->files[i].bytes);
  }
  free(files->files);
}
