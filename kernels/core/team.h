// The OpenMP threads of one context.
//
// A runtime keeps a pool of threads for each thread that starts parallel regions. If croplet started its regions on the
// caller's thread, it would share the host's pool: a smaller region would end some of the host's threads, with their
// threadprivate data, and after a fork libgomp would wait for ever for a pool that the child does not have. So a team
// starts its regions on a thread of its own, the leader, and a forked child makes a new leader, which has a new pool.
// The caller works beside the team.
#ifndef CROPLET_CORE_TEAM_H
#define CROPLET_CORE_TEAM_H

#include <stddef.h>

typedef struct croplet_team croplet_team;

// NULL if memory runs out, or in a build without OpenMP. It starts no thread yet.
croplet_team *croplet_team_create(void);

// Accepts NULL.
void croplet_team_destroy(croplet_team *team);

// OpenMP's default number of threads for the calling thread.
int croplet_team_default_size(void);

// How many threads the calling thread may run at once, itself included: 1 inside an OpenMP parallel region.
int croplet_team_max_size(croplet_team *team);

// Calls job(argument, i) on up to `size` threads, each with its own i below `size`, and returns when all have returned.
// Threads that come late are left out, so any one job must be able to do all the work.
void croplet_team_run(croplet_team *team, int size, void (*job)(void *argument, size_t i), void *argument);

#endif
