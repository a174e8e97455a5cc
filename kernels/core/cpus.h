// How many threads the system lets the calling thread run at once.
#ifndef CROPLET_CORE_CPUS_H
#define CROPLET_CORE_CPUS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int count;          // 0 until the first refresh
  int stated;         // by the environment variable CROPLET_CPUS, which overrules the system; otherwise 0
  uint64_t affinity;  // a hash of the CPUs that the thread may run on, by which to notice a change
  int64_t checked_at;
} croplet_cpus;

croplet_cpus croplet_unchecked_cpus(void);

// Brings `cpus` up to date with the calling thread's affinity and the container's quota. It asks the system only once
// in a tick of the clock, so that every call can afford it.
void croplet_refresh_cpus(croplet_cpus *cpus);

// Whether OpenMP pins each thread to a place of its own, as OMP_PROC_BIND asks.
bool croplet_openmp_pins_threads(void);

#endif
