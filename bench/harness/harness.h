// What every benchmark shares: its options, the timing method and the report. A command reads:
//
//   bench_session session = bench_start(argc, argv, &own_options, &own_settings);
//   ... check the outputs, then for each case:
//   bench_timing timing = bench_compare(&session, (bench_side){run_ours, &state}, (bench_side){run_theirs, &state});
//   bench_report(&session, (bench_row){.name = "train", .unit = "crops", .count = 250, .baseline = "x"}, timing);
//   return bench_finish(&session);
#ifndef CROPLET_BENCH_HARNESS_H
#define CROPLET_BENCH_HARNESS_H

#include <argp.h>
#include <cJSON.h>
#include <croplet/croplet.h>

typedef struct {
  int rounds;             // --rounds
  int threads;            // --threads; with more than one, times are wall-clock rather than this thread's CPU time
  const char *json_path;  // --json
  double round_seconds;   // a quick side repeats until its round lasts this long
  char **operands;
  int operand_count;
  croplet_context *ctx;  // has `threads` threads
  cJSON *report;
} bench_session;

// Parses the common options and those of `own`, whose parser gets `own_input`, and prints what is being measured on.
// `own` also gives the command's args_doc and doc; it leaves operands to the session.
bench_session bench_start(int argc, char **argv, const struct argp *own, void *own_input);

// Writes the JSON, frees the session and returns the exit code.
int bench_finish(bench_session *session);

typedef struct {
  void (*run)(void *state);
  void *state;
} bench_side;

typedef struct {
  double seconds, baseline_seconds;  // median time of one run
  double ratio, lowest, highest;     // of baseline time over ours, across rounds: the median and the extremes
} bench_timing;

// Warms both sides up, then times them in alternating rounds. A baseline of {0} times `ours` alone.
bench_timing bench_compare(const bench_session *session, bench_side ours, bench_side baseline);

typedef struct {
  const char *name;
  const char *unit;      // what `count` counts, in the plural
  double count;          // in one run
  const char *baseline;  // NULL for none
} bench_row;

// Prints a line of the table. Returns the row's JSON object, for further fields.
cJSON *bench_report(bench_session *session, bench_row row, bench_timing timing);

// The linked library's name and version.
extern const char bench_libjpeg_name[];

// An option's value; anything but an integer in the range is a usage error.
int bench_parse_int(const struct argp_state *state, const char *text, int lowest, int highest);

// Zeroed and aligned to a cache line, for free(). Exits when memory runs out.
void *bench_allocate(size_t count, size_t size);

// Exits with the context's message unless `status` is CROPLET_OK.
void bench_require(const croplet_context *ctx, croplet_status status);

#endif
