// croplet-bench stages: runs each crop as far as one stage after another, and reports the differences. Every
// instruction set of the CPU gets a column, because a wider one must not be the slower at any stage.
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "jpeg/decode.h"
#include "jpeg/pass.h"
#include "jpeg/pixels/idct.h"
#include "jpeg/sequential/tables.h"

typedef enum { HEADERS, TABLES, LOCATE, BLOCKS, IDCT, PIXELS, STAGE_COUNT } stage;

static const char *const stage_names[STAGE_COUNT] = {"headers", "tables", "unstuff, locate and DC (or all scans)",
                                                     "blocks",  "idct",   "upsample and color"};

typedef struct {
  _Alignas(sizeof(croplet_block_group)) croplet_block_group groups[CROPLET_BLOCKS_AT_ONCE / CROPLET_GROUP_BLOCKS];
  uint8_t samples[8][CROPLET_BLOCKS_AT_ONCE * 8];
  bench_pass pass;
  stage last;
} trial;

static void run_plane(trial *self, const croplet_plan *plan, const croplet_coefficients *coefficients, int c) {
  croplet_isa isa = self->pass.ctx->isa;
  croplet_rect blocks = plan->planes[c].blocks;
  croplet_block_cursor cursor = {coefficients, &coefficients->components[c], blocks.columns, blocks.rows.first,
                                 blocks.columns.first};
  croplet_transform transform;
  CROPLET_SELECT(isa, croplet_prepare_idct)(&transform, cursor.component->quantizers, 8, false);
  for (size_t done = 0; done < croplet_area(blocks); done += CROPLET_BLOCKS_AT_ONCE) {
    int count = (int)CROPLET_MIN(croplet_area(blocks) - done, CROPLET_BLOCKS_AT_ONCE);
    CROPLET_SELECT(isa, croplet_load_blocks)(&cursor, count, false, self->groups);
    if (self->last == IDCT)
      CROPLET_SELECT(isa, croplet_idct)(&transform, self->groups, count, self->samples[0], sizeof *self->samples);
  }
}

static croplet_status run_item(trial *self, croplet_jpeg_item *item) {
  croplet_context *ctx = self->pass.ctx;
  const croplet_jpeg_attrs *attrs = &self->pass.recipe.attrs;
  croplet_jpeg_header header;
  CROPLET_TRY(croplet_read_jpeg_header(ctx, item->bytes, item->size, &header));
  if (self->last == PIXELS) return croplet_decode_window(ctx, &header, item->window, attrs, &item->image);

  croplet_plan plan;
  CROPLET_TRY(croplet_prepare_window(ctx, &header, item->window, attrs, &item->image, &plan));
  croplet_jpeg_method method = croplet_choose_method(&header);
  if (self->last == TABLES && method == CROPLET_METHOD_LOCATED) croplet_get_scan_tables(ctx, &header);
  if (self->last < LOCATE) return ctx->status;

  croplet_coefficients coefficients;
  CROPLET_TRY(croplet_method_function(method)(ctx, &header, &plan, &coefficients, &(croplet_faults){0}));
  for (int c = 0; c < plan.plane_count && self->last > LOCATE; c++) run_plane(self, &plan, &coefficients, c);
  return CROPLET_OK;
}

static void run_trial(void *state) {
  trial *self = state;
  for (size_t i = 0; i < self->pass.item_count; i++) {
    croplet_begin_call(self->pass.ctx);
    bench_require(self->pass.ctx, croplet_end_call(self->pass.ctx, run_item(self, &self->pass.items[i])));
  }
}

// The microseconds that each stage adds. Each step is timed beside `reference`, so that the machine's drift cancels
// out.
static void time_stages(bench_session *session, trial *part, trial *reference, double reference_microseconds,
                        double microseconds[STAGE_COUNT]) {
  double before = 0;
  for (part->last = HEADERS; part->last < STAGE_COUNT; part->last++) {
    bench_timing timing = bench_compare(session, (bench_side){run_trial, part}, (bench_side){run_trial, reference});
    microseconds[part->last] = reference_microseconds / timing.ratio - before;
    before += microseconds[part->last];
  }
}

static void report_stage(bench_session *session, bench_workload workload, const char *isa, stage which,
                         double microseconds) {
  printf(" %9.1f", microseconds);
  cJSON *row = cJSON_CreateObject();
  cJSON_AddItemToArray(cJSON_GetObjectItem(session->report, "rows"), row);
  cJSON_AddStringToObject(row, "workload", bench_workload_names[workload]);
  cJSON_AddStringToObject(row, "isa", isa);
  cJSON_AddStringToObject(row, "name", stage_names[which]);
  cJSON_AddNumberToObject(row, "microseconds", microseconds);
}

static void time_workload(bench_session *session, bench_recipe recipe, bench_files set) {
  static trial part, reference;
  reference.pass = part.pass = bench_plan_pass(session->ctx, recipe, set);
  reference.last = PIXELS;
  part.pass.ctx = croplet_context_create(session->threads);
  double seconds = bench_compare(session, (bench_side){run_trial, &reference}, (bench_side){0}).seconds;
  double microseconds[CROPLET_ISA_COUNT][STAGE_COUNT];
  const char *isas[CROPLET_ISA_COUNT];
  int count = 0;
  for (int isa = (int)session->ctx->isa; isa >= 0; isa--) {
    if (croplet_context_set_isa(part.pass.ctx, croplet_isa_names[isa]) != CROPLET_OK) continue;
    time_stages(session, &part, &reference, seconds / (double)part.pass.item_count * 1e6, microseconds[count]);
    isas[count++] = croplet_isa_names[isa];
  }

  printf("%-8s %33s", bench_workload_names[recipe.workload], "microseconds with");
  for (int i = 0; i < count; i++) printf(" %9s", isas[i]);
  for (stage which = HEADERS; which < STAGE_COUNT; which++) {
    printf("\n  %-40s", stage_names[which]);
    for (int i = 0; i < count; i++) report_stage(session, recipe.workload, isas[i], which, microseconds[i][which]);
  }
  printf("\n");
  croplet_context_destroy(part.pass.ctx);
  bench_free_pass(&reference.pass);
}

int bench_stages(int argc, char **argv) {
  const struct argp command = {.args_doc = "FILE_OR_FOLDER...",
                               .doc =
                                   "Shows where the time of a JPEG crop goes, for the train, patch and whole workloads "
                                   "and each instruction set."};
  bench_session session = bench_start(argc, argv, &command, NULL);
  croplet_jpeg_attrs attrs = croplet_jpeg_with_channels(croplet_jpeg_defaults(), 3);
  const bench_recipe recipes[] = {{BENCH_TRAIN, BENCH_CALL_SINGLE, attrs, 1},
                                  {BENCH_PATCH, BENCH_CALL_SINGLE, attrs, 1},
                                  {BENCH_WHOLE, BENCH_CALL_SINGLE, attrs, 1}};
  bench_files all = bench_load_jpegs(&session),
              usable = bench_check_files(session.ctx, recipes, CROPLET_COUNT(recipes), all);
  if (!usable.count) errx(EXIT_FAILURE, "every file was skipped");
  for (size_t i = 0; i < CROPLET_COUNT(recipes); i++) time_workload(&session, recipes[i], usable);
  bench_free_files(&all);
  return bench_finish(&session);
}
