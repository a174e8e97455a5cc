#include "core/cpus.h"

#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "core/common.h"
#include "core/cpu_quota.h"

bool croplet_openmp_pins_threads(void) { return omp_get_proc_bind() != omp_proc_bind_false; }

#ifdef __linux__
enum { QUOTA_LIFE_MILLISECONDS = 1000 };

// The coarse clock takes a few nanoseconds to read, and ticks every 1 to 10 milliseconds.
static int64_t milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Reading the quota opens several files, so all contexts share one answer.
static int recent_quota(int64_t now) {
  static atomic_int quota;
  static _Atomic int64_t expires_at;
  if (now >= expires_at) {
    quota = croplet_read_cpu_quota("");
    expires_at = now + QUOTA_LIFE_MILLISECONDS;
  }
  return quota;
}

static void ask_system(croplet_cpus *cpus) {
  cpu_set_t allowed[8];  // 8,192 CPUs, the most that Linux supports
  // Where OpenMP has pinned the caller to one place, the affinity says nothing of the other places.
  if (croplet_openmp_pins_threads() || sched_getaffinity(0, sizeof allowed, allowed) != 0) {
    cpus->count = omp_get_num_procs();
  } else {
    cpus->count = CPU_COUNT_S(sizeof allowed, allowed);
    cpus->affinity = 0;
    for (int cpu = 0, found = 0; found < cpus->count; cpu++) {
      if (!CPU_ISSET_S(cpu, sizeof allowed, allowed)) continue;
      cpus->affinity = cpus->affinity * 1000003 + (uint64_t)cpu + 1;
      found++;
    }
  }
  int quota = recent_quota(cpus->checked_at);
  cpus->count = CROPLET_MIN(cpus->count, quota);
}

#else
// Without affinity and control groups the answer never changes, and so the clock need not tick.
static int64_t milliseconds_now(void) { return 0; }
static void ask_system(croplet_cpus *cpus) { cpus->count = omp_get_num_procs(); }
#endif

croplet_cpus croplet_unchecked_cpus(void) {
  const char *setting = getenv("CROPLET_CPUS");
  long stated = setting ? strtol(setting, NULL, 10) : 0;
  return (croplet_cpus){.stated = stated > 0 ? (int)CROPLET_MIN(stated, INT_MAX) : 0};
}

void croplet_refresh_cpus(croplet_cpus *cpus) {
  int64_t now = milliseconds_now();
  if (cpus->count && now == cpus->checked_at) return;
  cpus->checked_at = now;
  ask_system(cpus);
  if (cpus->stated) cpus->count = cpus->stated;
}
