#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"

// Needs stdio.h first.
#include <jpeglib.h>

#define TEXT_OF(tokens) #tokens
#define EXPANDED_TEXT_OF(macro) TEXT_OF(macro)

const char bench_libjpeg_name[] = "libjpeg-turbo " EXPANDED_TEXT_OF(LIBJPEG_TURBO_VERSION);

int bench_parse_int(const struct argp_state *state, const char *text, int lowest, int highest) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end || value < lowest || value > highest)
    argp_error(state, "expected a whole number from %d to %d, not '%s'", lowest, highest, text);
  return (int)value;
}

void *bench_allocate(size_t count, size_t size) {
  void *memory;
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || posix_memalign(&memory, 64, bytes ? bytes : 1))
    errx(EXIT_FAILURE, "no memory for %zu items of %zu bytes", count, size);
  return memset(memory, 0, bytes);
}

void bench_require(const croplet_context *ctx, croplet_status status) {
  if (status != CROPLET_OK) errx(EXIT_FAILURE, "%s: %s", croplet_status_name(status), croplet_error_message(ctx));
}

enum { ROUNDS = 0x1000, THREADS, JSON };

static const struct argp_option options[] = {{"rounds", ROUNDS, "N", 0, "Timed rounds of each side (default 7)", 0},
                                             {"threads", THREADS, "N", 0, "Threads for croplet (default 1)", 0},
                                             {"json", JSON, "FILE", 0, "Also write the results to FILE as JSON", 0},
                                             {0}};

typedef struct {
  bench_session session;
  void *own_input;
} parsing;

static error_t parse_option(int key, char *value, struct argp_state *state) {
  parsing *self = state->input;
  switch (key) {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = self->own_input;
      return 0;
    case ROUNDS:
      self->session.rounds = bench_parse_int(state, value, 1, 10000);
      return 0;
    case THREADS:
      self->session.threads = bench_parse_int(state, value, 1, 1024);
      return 0;
    case JSON:
      self->session.json_path = value;
      return 0;
    case ARGP_KEY_ARGS:
      self->session.operands = state->argv + state->next;
      self->session.operand_count = state->argc - state->next;
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

static void read_cpu_name(char name[static 128]) {
  FILE *file = fopen("/proc/cpuinfo", "r");
  if (!file) return;
  char line[256];
  while (fgets(line, sizeof line, file) && sscanf(line, "model name : %127[^\n]", name) != 1) continue;
  fclose(file);
}

static void describe_machine(bench_session *session) {
  char cpu[128] = BENCH_PROCESSOR;
  read_cpu_name(cpu);
  const char *isa = croplet_context_isa(session->ctx);
  const char *clock = session->threads > 1 ? "wall-clock" : "CPU";
  printf("croplet %s (%s, %s) on %s; %s\n", croplet_version(), isa, BENCH_COMPILER, cpu, bench_libjpeg_name);
  printf("%d thread(s), %s time, medians of %d rounds\n\n", session->threads, clock, session->rounds);
  cJSON_AddStringToObject(session->report, "croplet", croplet_version());
  cJSON_AddStringToObject(session->report, "cpu", cpu);
  cJSON_AddStringToObject(session->report, "isa", isa);
  cJSON_AddStringToObject(session->report, "compiler", BENCH_COMPILER);
  cJSON_AddStringToObject(session->report, "libjpeg", bench_libjpeg_name);
  cJSON_AddStringToObject(session->report, "clock", clock);
  cJSON_AddNumberToObject(session->report, "threads", session->threads);
  cJSON_AddNumberToObject(session->report, "rounds", session->rounds);
}

bench_session bench_start(int argc, char **argv, const struct argp *own, void *own_input) {
  parsing self = {{.rounds = 7, .threads = 1, .round_seconds = 0.02}, own_input};
  const struct argp_child children[] = {{.argp = own}, {0}};
  argp_parse(&(struct argp){.options = options, .parser = parse_option, .children = children}, argc, argv, 0, NULL,
             &self);
  bench_session session = self.session;
  session.ctx = croplet_context_create(session.threads);
  session.report = cJSON_CreateObject();
  if (!session.ctx || !session.report) errx(EXIT_FAILURE, "out of memory");
  describe_machine(&session);
  cJSON_AddArrayToObject(session.report, "rows");
  return session;
}

cJSON *bench_report(bench_session *session, bench_row row, bench_timing timing) {
  cJSON *rows = cJSON_GetObjectItem(session->report, "rows");
  if (!rows->child) printf("%-44s %21s %12s %7s %15s  %s\n", "", "croplet", "baseline", "ratio", "range", "against");
  cJSON *entry = cJSON_CreateObject();
  cJSON_AddItemToArray(rows, entry);
  cJSON_AddStringToObject(entry, "name", row.name);
  cJSON_AddStringToObject(entry, "unit", row.unit);
  cJSON_AddNumberToObject(entry, "count", row.count);
  cJSON_AddNumberToObject(entry, "per_second", row.count / timing.seconds);
  printf("%-44s %10.1f %8s/s", row.name, row.count / timing.seconds, row.unit);
  if (row.baseline) {
    cJSON_AddStringToObject(entry, "baseline", row.baseline);
    cJSON_AddNumberToObject(entry, "baseline_per_second", row.count / timing.baseline_seconds);
    cJSON_AddNumberToObject(entry, "ratio", timing.ratio);
    cJSON_AddNumberToObject(entry, "lowest_ratio", timing.lowest);
    cJSON_AddNumberToObject(entry, "highest_ratio", timing.highest);
    printf(" %12.1f %6.2fx %6.2f - %-6.2f  %s", row.count / timing.baseline_seconds, timing.ratio, timing.lowest,
           timing.highest, row.baseline);
  }
  putchar('\n');
  fflush(stdout);
  return entry;
}

int bench_finish(bench_session *session) {
  if (session->json_path) {
    char *text = cJSON_Print(session->report);
    FILE *file = text ? fopen(session->json_path, "w") : NULL;
    if (!file || fprintf(file, "%s\n", text) < 0 || fclose(file)) err(EXIT_FAILURE, "%s", session->json_path);
    cJSON_free(text);
  }
  cJSON_Delete(session->report);
  croplet_context_destroy(session->ctx);
  return EXIT_SUCCESS;
}
