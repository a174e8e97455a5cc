#ifndef CROPLET_CLI_PATHS_H
#define CROPLET_CLI_PATHS_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static inline const char *cli_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// With its dot, or "".
static inline const char *cli_extension(const char *path) {
  const char *name = cli_base_name(path), *dot = strrchr(name, '.');
  return dot && dot != name ? dot : name + strlen(name);
}

static inline bool cli_has_jpeg_extension(const char *path) {
  static const char *const extensions[] = {".jpg", ".jpeg", ".jpe", ".jfif"};
  for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
    if (!strcasecmp(cli_extension(path), extensions[i])) return true;
  return false;
}

// Standard input or output.
static inline bool cli_is_stream(const char *path) { return !strcmp(path, "-"); }

static inline bool cli_is_folder(const char *path) {
  struct stat status;
  return !cli_is_stream(path) && !stat(path, &status) && S_ISDIR(status.st_mode);
}

#endif
