// croplet-bench stages: runs each crop as far as one stage after another, and reports the differences.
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

static void time_workload(bench_session *session, bench_recipe recipe, bench_files set) {
  static trial part, whole;
  whole.pass = part.pass = bench_plan_pass(session->ctx, recipe, set);
  whole.last = PIXELS;
  cJSON *rows = cJSON_GetObjectItem(session->report, "rows");
  printf("%s\n", bench_workload_names[recipe.workload]);
  double before = 0;
  for (part.last = HEADERS; part.last < STAGE_COUNT; part.last++) {
    bench_timing timing = bench_compare(session, (bench_side){run_trial, &part}, (bench_side){run_trial, &whole});
    double reached = part.last == PIXELS ? 1 : 1 / timing.ratio, share = reached - before;
    double microseconds = share * timing.baseline_seconds / (double)part.pass.item_count * 1e6;
    printf("  %-40s %9.1f us %5.1f%%\n", stage_names[part.last], microseconds, 100 * share);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(rows, row);
    cJSON_AddStringToObject(row, "workload", bench_workload_names[recipe.workload]);
    cJSON_AddStringToObject(row, "name", stage_names[part.last]);
    cJSON_AddNumberToObject(row, "microseconds", microseconds);
    cJSON_AddNumberToObject(row, "share", share);
    before = reached;
  }
  bench_free_pass(&part.pass);
}

int bench_stages(int argc, char **argv) {
  const struct argp command = {
      .args_doc = "FILE_OR_FOLDER...",
      .doc = "Shows where the time of a JPEG crop goes, for the train, patch and whole workloads."};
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
