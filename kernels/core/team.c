#include "core/team.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "core/common.h"
#include "core/cpus.h"

enum {
  SPIN_NANOSECONDS = 1000000,  // outlasts the serial steps between a call's loops, so that a busy team never sleeps
  MIN_STACK_BYTES = 1 << 20    // musl's default is too small for a decode
};

// The caller offers a job, the leader takes it, and the leader's return to IDLE says that it is done. An offer that is
// not yet taken can be withdrawn.
typedef enum { IDLE, OFFERED, TAKEN, DISMISSED } leader_state;

struct croplet_team {
  croplet_cpus cpus;
  bool waits_passively;

  bool has_leader;
  pthread_t leader;
  unsigned leader_generation;  // the process's generation, and the caller's affinity, when the leader started
  uint64_t leader_affinity;
  bool shares_cpu;  // OpenMP pins the leader to the first place, where the caller is too

  // What the two threads hand each other has cache lines of its own.
  _Alignas(2 * CROPLET_ALIGNMENT) _Atomic leader_state state;
  void (*job)(void *, size_t);
  void *argument;
  int region_size;
  atomic_size_t next_index;
  pthread_mutex_t mutex;
  pthread_cond_t state_changed;
};

// One more in a forked child than in its parent.
static unsigned generation;

static void count_fork(void) { generation++; }
static void watch_for_forks(void) { pthread_atfork(NULL, NULL, count_fork); }

static int64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void spin_while(const croplet_team *team, leader_state state) {
  for (int64_t end = nanoseconds_now() + SPIN_NANOSECONDS; team->state == state && nanoseconds_now() < end;) {
#ifdef __x86_64__
    __builtin_ia32_pause();  // leaves the core to its other hardware thread
#endif
  }
}

static void wait_while(croplet_team *team, leader_state state) {
  for (;;) {
    if (!team->waits_passively && !team->shares_cpu) spin_while(team, state);
    if (team->state != state) return;
    pthread_mutex_lock(&team->mutex);
    if (team->state == state) pthread_cond_wait(&team->state_changed, &team->mutex);
    pthread_mutex_unlock(&team->mutex);
  }
}

static void announce(croplet_team *team, leader_state state) {
  pthread_mutex_lock(&team->mutex);
  team->state = state;
  pthread_mutex_unlock(&team->mutex);
  pthread_cond_broadcast(&team->state_changed);
}

// The leader takes an offer, and the caller withdraws it, only if the other has not done so first.
static bool settle_offer(croplet_team *team, leader_state outcome) {
  leader_state expected = OFFERED;
  return atomic_compare_exchange_strong(&team->state, &expected, outcome);
}

static void *lead(void *argument) {
  croplet_team *team = argument;
  while (team->state != DISMISSED) {
    wait_while(team, IDLE);
    if (!settle_offer(team, TAKEN)) continue;
      // Not omp_get_thread_num: in a program with two OpenMP runtimes, it may belong to the other one.
#pragma omp parallel num_threads(team->region_size)
    team->job(team->argument, atomic_fetch_add(&team->next_index, 1));
    announce(team, IDLE);
  }
  return NULL;
}

static void start_leader(croplet_team *team) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_for_forks);
  team->leader_generation = generation;
  team->leader_affinity = team->cpus.affinity;
  team->shares_cpu = croplet_openmp_pins_threads();
  team->state = IDLE;
  team->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  team->state_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;

  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return;
  size_t stack_bytes = 0;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  pthread_attr_setstacksize(&attributes, CROPLET_MAX(stack_bytes, MIN_STACK_BYTES));
  team->has_leader = pthread_create(&team->leader, &attributes, lead, team) == 0;
  pthread_attr_destroy(&attributes);
}

// The runtime ends the leader's pool as the leader exits. A forked child has neither, and only forgets them.
static void dismiss_leader(croplet_team *team) {
  if (team->has_leader && team->leader_generation == generation) {
    announce(team, DISMISSED);
    pthread_join(team->leader, NULL);
    pthread_cond_destroy(&team->state_changed);
    pthread_mutex_destroy(&team->mutex);
  }
  team->has_leader = false;
}

// Threads keep the affinity that they started with, so the team follows a change in the caller's by starting afresh.
static bool ensure_leader(croplet_team *team) {
  if (team->has_leader && team->leader_generation == generation && team->leader_affinity == team->cpus.affinity)
    return true;
  dismiss_leader(team);
  start_leader(team);
  return team->has_leader;
}

croplet_team *croplet_team_create(void) {
  croplet_team *team = aligned_alloc(_Alignof(croplet_team), sizeof *team);
  if (!team) return NULL;
  const char *policy = getenv("OMP_WAIT_POLICY");
  *team = (croplet_team){.cpus = croplet_unchecked_cpus(), .waits_passively = policy && !strcasecmp(policy, "passive")};
  return team;
}

void croplet_team_destroy(croplet_team *team) {
  if (team) dismiss_leader(team);
  free(team);
}

int croplet_team_default_size(void) { return omp_get_max_threads(); }

int croplet_team_max_size(croplet_team *team) {
  if (omp_in_parallel()) return 1;
  croplet_refresh_cpus(&team->cpus);
  int limit = omp_get_thread_limit();
  return CROPLET_MIN(team->cpus.count, limit);
}

void croplet_team_run(croplet_team *team, int size, void (*job)(void *, size_t), void *argument) {
  if (!ensure_leader(team)) {
    job(argument, 0);
    return;
  }
  bool caller_works = !team->shares_cpu;
  team->job = job;
  team->argument = argument;
  team->region_size = size - caller_works;
  team->next_index = caller_works;
  announce(team, OFFERED);
  if (caller_works) {
    job(argument, 0);
    settle_offer(team, IDLE);
  }
  wait_while(team, OFFERED);
  wait_while(team, TAKEN);
}

#else
// Without OpenMP no context has a team, and the caller works alone.
#pragma GCC diagnostic ignored "-Wunused-parameter"
croplet_team *croplet_team_create(void) { return NULL; }
void croplet_team_destroy(croplet_team *team) {}
int croplet_team_default_size(void) { return 1; }
int croplet_team_max_size(croplet_team *team) { return 1; }
void croplet_team_run(croplet_team *team, int size, void (*job)(void *, size_t), void *argument) { job(argument, 0); }
#endif
