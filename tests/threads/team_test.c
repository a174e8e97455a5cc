// A context's own threads: how many run, where, and what the host's OpenMP sees of them.
#include <criterion/criterion.h>
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/parallel.h"

enum { HOST_THREADS = 4, MANY_CPUS = 8, CLOCK_TICK_MICROSECONDS = 10000 };

// The machine that the library sees, through the linker's --wrap.
static int quota = INT_MAX;
static atomic_int affinity_queries;
static bool pretends_many_cpus = true;

// NOLINTBEGIN(bugprone-reserved-identifier)
int __wrap_croplet_read_cpu_quota(const char *root) {
  cr_assert_str_empty(root);
  return quota;
}

int __real_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set);
int __wrap_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set) {
  affinity_queries++;
  if (!pretends_many_cpus) return __real_sched_getaffinity(thread, size, set);
  CPU_ZERO_S(size, set);
  for (int cpu = 0; cpu < MANY_CPUS; cpu++) CPU_SET_S(cpu, size, set);
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

static void set_up(void) { unsetenv("CROPLET_CPUS"); }
TestSuite(team, .init = set_up, .timeout = 300);

typedef struct {
  int expected;
  atomic_int arrived, with_one_cpu;
  croplet_context *workers[MANY_CPUS];
} meeting;

static cpu_set_t own_affinity(void) {
  cpu_set_t set;
  __real_sched_getaffinity(0, sizeof set, &set);
  return set;
}

static croplet_status attend(croplet_context *worker, size_t index, void *argument) {
  meeting *self = argument;
  self->workers[index] = worker;
  cpu_set_t allowed = own_affinity();
  self->with_one_cpu += CPU_COUNT(&allowed) == 1;
  self->arrived++;
  for (int waits = 0; self->arrived < self->expected; waits++) {
    if (waits == 60000) return CROPLET_OVER_LIMIT;
    usleep(1000);
  }
  return CROPLET_OK;
}

// Whether so many tasks run at once, each with a worker of its own.
static bool meet(croplet_context *ctx, meeting *self) {
  bool met = croplet_parallel_for(ctx, self->expected, (size_t)self->expected, attend, self) == CROPLET_OK;
  for (int i = 0; i < self->expected; i++)
    for (int j = 0; j < i; j++) met &= self->workers[i] != self->workers[j];
  return met;
}

static bool runs_at_once(croplet_context *ctx, int threads) { return meet(ctx, &(meeting){.expected = threads}); }

static int threads_in_process(void) {
  FILE *status = fopen("/proc/self/status", "r");
  int count = 0;
  for (char line[256]; fgets(line, sizeof line, status);) sscanf(line, "Threads: %d", &count);
  fclose(status);
  return count;
}

static croplet_status count_task(croplet_context *worker, size_t index, void *counts) {
  (void)worker;
  ((int *)counts)[index]++;
  return CROPLET_OK;
}

static bool succeeds_in_child(bool (*check)(croplet_context *), croplet_context *ctx) {
  pid_t child = fork();
  if (!child) {
    alarm(120);  // a hang becomes a failure
    _exit(check(ctx) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

static int host_mark;
#pragma omp threadprivate(host_mark)

// Runs a region of the host's, and returns how many of its threads an earlier one had marked.
static int mark_host_threads(void) {
  int marked = 0;
#pragma omp parallel num_threads(HOST_THREADS) reduction(+ : marked)
  {
    marked += host_mark;
    host_mark = 1;
  }
  return marked;
}

static bool uses_old_and_new_contexts(croplet_context *old) {
  croplet_context *fresh = croplet_context_create(3);
  bool ok = runs_at_once(old, 3) && runs_at_once(fresh, 3);
  croplet_context_destroy(fresh);
  croplet_context_destroy(old);
  return ok;
}

static bool uses_threads_and_forks_again(croplet_context *ctx) {
  return runs_at_once(ctx, 3) && succeeds_in_child(uses_old_and_new_contexts, ctx);
}

static bool destroys(croplet_context *ctx) {
  croplet_context_destroy(ctx);
  return true;
}

static bool runs_host_region(croplet_context *ctx) { return mark_host_threads() == 0 && runs_at_once(ctx, 3); }

Test(team, the_hosts_threads_keep_their_data_through_calls_and_forks) {
  cr_assert_eq(mark_host_threads(), 0);
  croplet_context *ctx = croplet_context_create(3);
  cr_assert(succeeds_in_child(uses_old_and_new_contexts, ctx));
  cr_assert_eq(mark_host_threads(), HOST_THREADS);
  cr_assert(runs_at_once(ctx, 3) && runs_at_once(ctx, 2));
  cr_assert_eq(mark_host_threads(), HOST_THREADS);
  cr_assert(succeeds_in_child(uses_threads_and_forks_again, ctx));
  cr_assert(succeeds_in_child(destroys, ctx));
  cr_assert(runs_at_once(ctx, 3));
  croplet_context_destroy(ctx);
  cr_assert_eq(mark_host_threads(), HOST_THREADS);
}

Test(team, a_host_can_start_its_own_threads_in_a_child) {
  croplet_context *ctx = croplet_context_create(3);
  cr_assert(runs_at_once(ctx, 3));
  cr_assert(succeeds_in_child(runs_host_region, ctx));
  croplet_context_destroy(ctx);
}

Test(team, every_task_runs_once_whether_or_not_the_team_comes_in_time) {
  croplet_context *ctx = croplet_context_create(3);
  int counts[5] = {0}, rounds = 20000;
  for (int round = 0; round < rounds; round++) {
    if (round % 2000 == 0) usleep(5000);  // the team falls asleep
    croplet_parallel_for(ctx, 3, CROPLET_COUNT(counts), count_task, counts);
  }
  for (size_t i = 0; i < CROPLET_COUNT(counts); i++) cr_assert_eq(counts[i], rounds);
  croplet_context_destroy(ctx);
}

static void set_affinity(cpu_set_t set) {
  cr_assert_eq(sched_setaffinity(0, sizeof set, &set), 0);
  usleep(2 * CLOCK_TICK_MICROSECONDS);
}

static void stay_on_this_cpu(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  set_affinity(one);
}

Test(team, the_count_follows_the_affinity_after_the_context_is_made) {
  pretends_many_cpus = false;
  cpu_set_t all = own_affinity();
  croplet_context *ctx = croplet_context_create(1024);
  cr_assert_eq(croplet_context_threads(ctx), CPU_COUNT(&all));
  stay_on_this_cpu();
  cr_assert_eq(croplet_context_threads(ctx), 1);
  int before = threads_in_process(), counts[4] = {0};
  croplet_parallel_for(ctx, 4, 4, count_task, counts);
  cr_assert(threads_in_process() == before && counts[3] == 1);
  set_affinity(all);
  cr_assert_eq(croplet_context_threads(ctx), CPU_COUNT(&all));
  croplet_context_destroy(ctx);
}

Test(team, running_threads_move_with_the_caller) {
  pretends_many_cpus = false;
  setenv("CROPLET_CPUS", "2", true);
  croplet_context *ctx = croplet_context_create(4);
  cr_assert(croplet_context_threads(ctx) == 2 && runs_at_once(ctx, 2));
  stay_on_this_cpu();
  meeting pair = {.expected = 2};
  cr_assert(meet(ctx, &pair));
#ifndef __clang__  // LLVM's runtime gives its threads the affinity that the process began with.
  cr_assert_eq(pair.with_one_cpu, 2);
#endif
  croplet_context_destroy(ctx);
}

static void run_in_turn(void *jobs_run, size_t count, void (*job)(void *, size_t), void *argument) {
  for (size_t i = 0; i < count; i++) job(argument, i);
  *(size_t *)jobs_run += count;
}

Test(team, the_count_follows_the_quota_unless_the_caller_brings_a_pool) {
  quota = 3;
  croplet_context *ctx = croplet_context_create(6);
  cr_assert_eq(croplet_context_threads(ctx), 3);
  quota = 1;
  usleep(1000000 + 2 * CLOCK_TICK_MICROSECONDS);
  cr_assert_eq(croplet_context_threads(ctx), 1);

  size_t jobs_run = 0;
  int counts[6] = {0};
  croplet_context_set_pool(ctx, run_in_turn, &jobs_run, 6);
  croplet_parallel_for(ctx, 6, 6, count_task, counts);
  cr_assert_eq(jobs_run, 6);
  croplet_context_destroy(ctx);
}

Test(team, small_calls_seldom_ask_the_system) {
  croplet_context *ctx = croplet_context_create(2);
  int calls = 1000000;
  for (int call = 0; call < calls; call++) croplet_usable_threads(ctx);
  cr_assert(affinity_queries > 0 && affinity_queries < calls / 20);
  croplet_context_destroy(ctx);
}

Test(team, threads_end_with_their_context) {
  int before = threads_in_process();
  for (int round = 0; round < 50; round++) {
    croplet_context *ctx = croplet_context_create(3);
    cr_assert(runs_at_once(ctx, 3));
    croplet_context_destroy(ctx);
  }
  // libgomp's threads end a moment later, and LLVM's runtime keeps a few for the next team.
  while (threads_in_process() > before + 2) usleep(1000);
}
