#include <stdlib.h>
#include <time.h>

#include "harness/harness.h"

static double now(const bench_session *session) {
  struct timespec time;
  clock_gettime(session->threads > 1 ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_per_run(const bench_session *session, bench_side side, long runs) {
  if (!side.run) return 0;
  double start = now(session);
  for (long i = 0; i < runs; i++) side.run(side.state);
  return (now(session) - start) / (double)runs;
}

// Also warms the side up.
static long runs_per_round(const bench_session *session, bench_side side) {
  long runs = 1;
  while (side.run && seconds_per_run(session, side, runs) * (double)runs < session->round_seconds) runs *= 2;
  return runs;
}

static int ascending(const void *a, const void *b) {
  double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

static double sort_for_median(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, ascending);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

bench_timing bench_compare(const bench_session *session, bench_side ours, bench_side baseline) {
  int rounds = session->rounds;
  double *our_times = bench_allocate(3 * (size_t)rounds, sizeof(double));
  double *baseline_times = our_times + rounds, *ratios = baseline_times + rounds;
  long our_runs = runs_per_round(session, ours), baseline_runs = runs_per_round(session, baseline);
  for (int i = 0; i < rounds; i++) {
    our_times[i] = seconds_per_run(session, ours, our_runs);
    baseline_times[i] = seconds_per_run(session, baseline, baseline_runs);
    ratios[i] = baseline_times[i] / our_times[i];
  }
  bench_timing timing = {.seconds = sort_for_median(our_times, rounds),
                         .baseline_seconds = sort_for_median(baseline_times, rounds),
                         .ratio = sort_for_median(ratios, rounds)};
  timing.lowest = ratios[0];
  timing.highest = ratios[rounds - 1];
  free(our_times);
  return timing;
}
