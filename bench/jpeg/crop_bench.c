// croplet-bench jpeg
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "jpeg/pass.h"

enum { WORKLOAD = 0x100, ONLY, CALL, WINDOWS, PER_FILE, RATIO, CHANNELS, DCT_METHOD, NO_FANCY_UPSCALING };

static const struct argp_option options[] = {
    {"workload", WORKLOAD, "LIST", 0, "Any of train, center, patch, whole (the default is these four) and tiles", 0},
    {"only", ONLY, "LIST", 0,
     "Time only these kinds of file: plain (sequential, no restart markers), restarts, progressive", 0},
    {"call", CALL, "HOW", 0,
     "single: a call a window (default); batch: one call for the set; opened: on files opened beforehand; "
     "many: open each file and crop all its windows at once (always so for tiles)",
     0},
    {"windows", WINDOWS, "N", 0, "Random windows in each file (default 4, or 1 from 100 files up)", 0},
    {"per-file", PER_FILE, NULL, 0, "Time each file alone", 0},
    {"ratio", RATIO, "N", 0, "1 (default), 2, 4 or 8", 0},
    {"channels", CHANNELS, "N", 0, "1 or 3 (default)", 0},
    {"dct-method", DCT_METHOD, "NAME", 0, "INTEGER_FAST (default) or INTEGER_ACCURATE", 0},
    {"no-fancy-upscaling", NO_FANCY_UPSCALING, NULL, 0, "Repeat chroma samples", 0},
    {0}};

static const char *const call_names[BENCH_CALL_COUNT] = {"single", "batch", "opened", "many"};

enum { PLAIN, RESTARTS, PROGRESSIVE, KIND_COUNT };
static const char *const kind_names[KIND_COUNT] = {"plain", "restarts", "progressive"};

typedef struct {
  bench_recipe recipe;
  unsigned workloads, kinds;  // a bit for each
  const char *dct_method;
  bool per_file;
} settings;

static int choose(const struct argp_state *state, const char *name, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (!strcmp(name, names[i])) return i;
  argp_error(state, "unknown name '%s'", name);
  return 0;
}

static unsigned choose_several(const struct argp_state *state, char *list, const char *const *names, int count) {
  unsigned bits = 0;
  while (list) bits |= 1U << choose(state, strsep(&list, ","), names, count);
  return bits;
}

static error_t parse_option(int key, char *value, struct argp_state *state) {
  settings *self = state->input;
  switch (key) {
    case WORKLOAD:
      self->workloads |= choose_several(state, value, bench_workload_names, BENCH_WORKLOAD_COUNT);
      return 0;
    case ONLY:
      self->kinds |= choose_several(state, value, kind_names, KIND_COUNT);
      return 0;
    case CALL:
      self->recipe.call = choose(state, value, call_names, BENCH_CALL_COUNT);
      return 0;
    case WINDOWS:
      self->recipe.draws = bench_parse_int(state, value, 1, 100000);
      return 0;
    case PER_FILE:
      self->per_file = true;
      return 0;
    case RATIO:
      self->recipe.attrs.ratio = bench_parse_int(state, value, 1, 8);
      return 0;
    case CHANNELS:
      self->recipe.attrs.channels = bench_parse_int(state, value, 1, 3);
      return 0;
    case DCT_METHOD:
      self->dct_method = value;
      return 0;
    case NO_FANCY_UPSCALING:
      self->recipe.attrs.fancy_upscaling = false;
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp command = {
    .options = options,
    .parser = parse_option,
    .args_doc = "FILE_OR_FOLDER...",
    .doc =
        "Times JPEG crops beside libjpeg-turbo's partial decode, after checking their pixels. Tiles are timed beside "
        "croplet's own whole decode, and several threads beside croplet on one."};

static bench_files keep_kinds(croplet_context *ctx, unsigned kinds, bench_files set) {
  bool *wanted = bench_allocate(set.count, sizeof *wanted);
  for (size_t i = 0; i < set.count; i++) {
    croplet_jpeg_info info;
    if (croplet_read_jpeg_info(ctx, set.files[i].bytes, set.files[i].size, NULL, &info) == CROPLET_OK)
      wanted[i] = kinds >> (info.progressive ? PROGRESSIVE : info.restart_interval ? RESTARTS : PLAIN) & 1;
  }
  set = bench_keep_files(set, wanted);
  free(wanted);
  if (!set.count) errx(EXIT_FAILURE, "there are no files of that kind");
  return set;
}

static size_t list_recipes(croplet_context *ctx, settings chosen, size_t file_count, bench_recipe *recipes) {
  croplet_dct_method dct_method;
  bench_require(ctx, croplet_parse_dct_method(ctx, chosen.dct_method, &dct_method));
  chosen.recipe.attrs.dct_method = dct_method;
  bench_require(ctx, croplet_check_jpeg_attrs(ctx, &chosen.recipe.attrs));
  if (!chosen.recipe.draws) chosen.recipe.draws = file_count >= 100 && !chosen.per_file ? 1 : 4;
  size_t count = 0;
  for (bench_workload workload = 0; workload < BENCH_WORKLOAD_COUNT; workload++) {
    if (chosen.workloads ? !(chosen.workloads >> workload & 1) : workload == BENCH_TILES) continue;
    recipes[count] = chosen.recipe;
    recipes[count].workload = workload;
    if (workload == BENCH_TILES) recipes[count].call = BENCH_CALL_MANY;
    count++;
  }
  return count;
}

static cJSON *time_set(bench_session *session, bench_recipe recipe, bench_files set, const char *name) {
  bench_pass ours = bench_plan_pass(session->ctx, recipe, set), theirs = ours;
  theirs.ctx = croplet_context_create(1);
  bench_side baseline = {bench_run_libjpeg, &theirs};
  bench_row row = {.name = name, .unit = "crops", .count = (double)ours.item_count, .baseline = bench_libjpeg_name};
  if (session->threads > 1) {
    baseline.run = bench_run_croplet;
    row.baseline = "croplet on one thread";
  } else if (recipe.workload == BENCH_TILES) {
    baseline.run = bench_run_croplet_whole;
    row.baseline = "croplet's whole decode";
  }
  bench_timing timing = bench_compare(session, (bench_side){bench_run_croplet, &ours}, baseline);
  if (ours.refused || theirs.refused) errx(EXIT_FAILURE, "%s: a call failed while being timed", name);
  cJSON *entry = bench_report(session, row, timing);
  cJSON_AddStringToObject(entry, "workload", bench_workload_names[recipe.workload]);
  cJSON_AddStringToObject(entry, "call", call_names[recipe.call]);
  cJSON_AddNumberToObject(entry, "files", (double)set.count);
  croplet_context_destroy(theirs.ctx);
  bench_free_pass(&ours);
  return entry;
}

static void time_each_file(bench_session *session, bench_recipe recipe, bench_files set) {
  session->round_seconds = 0.001;
  for (bench_file *file = set.files; file < set.files + set.count; file++) {
    char name[512];
    snprintf(name, sizeof name, "%s %s", bench_workload_names[recipe.workload], file->name);
    cJSON_AddStringToObject(time_set(session, recipe, (bench_files){file, 1}, name), "file", file->name);
  }
}

int bench_jpeg(int argc, char **argv) {
  settings chosen = {.recipe.attrs = croplet_jpeg_with_channels(croplet_jpeg_defaults(), 3), .dct_method = ""};
  bench_session session = bench_start(argc, argv, &command, &chosen);
  bench_files all = bench_load_jpegs(&session);
  bench_files set = chosen.kinds ? keep_kinds(session.ctx, chosen.kinds, all) : all;
  bench_recipe recipes[BENCH_WORKLOAD_COUNT];
  size_t recipe_count = list_recipes(session.ctx, chosen, set.count, recipes);
  bench_files usable = bench_check_files(session.ctx, recipes, recipe_count, set);
  if (!usable.count) errx(EXIT_FAILURE, "every file was skipped");

  for (size_t i = 0; i < recipe_count; i++) {
    if (chosen.per_file)
      time_each_file(&session, recipes[i], usable);
    else
      time_set(&session, recipes[i], usable, bench_workload_names[recipes[i].workload]);
  }
  printf("\n%zu files timed, %zu skipped\n", usable.count, set.count - usable.count);
  cJSON_AddNumberToObject(session.report, "skipped_files", (double)(set.count - usable.count));
  bench_free_files(&all);
  return bench_finish(&session);
}
