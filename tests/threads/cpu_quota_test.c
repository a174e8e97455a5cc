// CPU quotas, read from mock trees of proc and sys.
#include "core/cpu_quota.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char root[] = "/tmp/croplet-quota-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static void make_root(void) { cr_assert(mkdtemp(root)); }
static void remove_root(void) { nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }
TestSuite(cpu_quota, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  FILE *file = fopen(path, "w");
  cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

Test(cpu_quota, version_2_rounds_up_and_ignores_what_is_no_limit) {
  cr_assert_eq(croplet_read_cpu_quota(root), INT_MAX);
  put("proc/self/cgroup", "0::/\n");
  cr_assert_eq(croplet_read_cpu_quota(root), INT_MAX);
  const struct {
    const char *text;
    int cpus;
  } cases[] = {
      {"200000 100000\n", 2},  {"150000 100000\n", 2}, {"1000 100000\n", 1},      {"400000 50000\n", 8},
      {"100000 0\n", INT_MAX}, {"", INT_MAX},          {"max 100000\n", INT_MAX}, {"17592186044415 1000\n", INT_MAX}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    put("sys/fs/cgroup/cpu.max", cases[i].text);
    cr_assert_eq(croplet_read_cpu_quota(root), cases[i].cpus, "%s", cases[i].text);
  }
}

Test(cpu_quota, the_tightest_of_the_groups_above_the_process_counts) {
  put("proc/self/cgroup", "0::/pods/pod:1/app\n");
  put("sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
  put("sys/fs/cgroup/pods/pod:1/cpu.max", "300000 100000\n");
  put("sys/fs/cgroup/pods/pod:1/app/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
  cr_assert_eq(croplet_read_cpu_quota(root), 3);
  put("sys/fs/cgroup/pods/pod:1/app/cpu.max", "200000 100000\n");
  cr_assert_eq(croplet_read_cpu_quota(root), 2);
}

Test(cpu_quota, version_1_is_read_on_a_host_and_inside_a_container) {
  put("proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/abc\n1:name=systemd:/other\nnonsense\n0::/\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  cr_assert_eq(croplet_read_cpu_quota(root), INT_MAX);
  // The container sees its own group at the top, and no folder named docker.
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "450000\n");
  cr_assert_eq(croplet_read_cpu_quota(root), 5);
  put("sys/fs/cgroup/cpu/docker/abc/cpu.cfs_quota_us", "100000\n");
  put("sys/fs/cgroup/cpu/docker/abc/cpu.cfs_period_us", "50000\n");
  cr_assert_eq(croplet_read_cpu_quota(root), 2);
}
