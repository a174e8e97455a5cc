// The CPU time that a container allows, as Linux's control groups state it.
#ifndef CROPLET_CORE_CPU_QUOTA_H
#define CROPLET_CORE_CPU_QUOTA_H

// The tightest quota on the process's group and those above it, rounded up to whole CPUs, or INT_MAX if there is none.
// `root` is the folder that holds proc and sys: "" outside tests.
int croplet_read_cpu_quota(const char *root);

#endif
