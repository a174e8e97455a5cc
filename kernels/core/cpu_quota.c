#include "core/cpu_quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/common.h"

// NULL if there is no such file.
static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

// The numbers that a file starts with. Returns how many it has, up to two.
static int read_numbers(const char *folder, const char *name, long long numbers[2]) {
  FILE *file = open_in(folder, name);
  if (!file) return 0;
  int count = fscanf(file, "%18lld %18lld", &numbers[0], &numbers[1]);
  fclose(file);
  return count;
}

// A group may run for `quota` microseconds in each `period`. For no limit, version 2 writes "max" and version 1 "-1".
static int quota_of_group(const char *folder) {
  long long numbers[2], quota = 0, period = 0;
  if (read_numbers(folder, "cpu.max", numbers) == 2) {
    quota = numbers[0];
    period = numbers[1];
  } else {
    if (read_numbers(folder, "cpu.cfs_quota_us", numbers) == 1) quota = numbers[0];
    if (quota > 0 && read_numbers(folder, "cpu.cfs_period_us", numbers) == 1) period = numbers[0];
  }
  return quota > 0 && period > 0 ? (int)CROPLET_MIN(CROPLET_CEIL_DIV(quota, period), INT_MAX) : INT_MAX;
}

// A container may have its own group at `mount` and still be told the host's path for it. The folders of that path do
// not exist then, and the walk finds the quota at its last step.
static int tightest_quota(const char *root, const char *mount, const char *group) {
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s%s", root, mount, strcmp(group, "/") ? group : "") >= PATH_MAX)
    return INT_MAX;
  const char *below_mount = folder + strlen(root) + strlen(mount);
  for (int tightest = INT_MAX;;) {
    int quota = quota_of_group(folder);
    tightest = CROPLET_MIN(tightest, quota);
    char *last_slash = strrchr(below_mount, '/');
    if (!last_slash) return tightest;
    *last_slash = '\0';
  }
}

static bool lists_cpu(char *controllers) {
  while (controllers)
    if (!strcmp(strsep(&controllers, ","), "cpu")) return true;
  return false;
}

int croplet_read_cpu_quota(const char *root) {
  FILE *groups = open_in(root, "proc/self/cgroup");
  if (!groups) return INT_MAX;
  int tightest = INT_MAX;
  char *line = NULL;
  // A line is "number:controllers:group". That of version 2 has no controllers.
  for (size_t capacity = 0; getline(&line, &capacity, groups) > 0;) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    if (!group) continue;
    const char *mount = !*controllers ? "/sys/fs/cgroup" : lists_cpu(controllers) ? "/sys/fs/cgroup/cpu" : NULL;
    int quota = mount ? tightest_quota(root, mount, group) : INT_MAX;
    tightest = CROPLET_MIN(tightest, quota);
  }
  free(line);
  fclose(groups);
  return tightest;
}
