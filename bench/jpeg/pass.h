// One pass over a set of files, and the ways to run it.
#ifndef CROPLET_BENCH_JPEG_PASS_H
#define CROPLET_BENCH_JPEG_PASS_H

#include "harness/files.h"
#include "jpeg/workloads.h"

typedef enum {
  BENCH_CALL_SINGLE,  // a call for each window
  BENCH_CALL_BATCH,   // one call for the whole set
  BENCH_CALL_OPENED,  // a call for each window, on files opened beforehand
  BENCH_CALL_MANY,    // for each file: open it, crop all its windows in one call, close it
  BENCH_CALL_COUNT
} bench_call;

typedef struct {
  bench_workload workload;
  bench_call call;
  croplet_jpeg_attrs attrs;
  size_t draws;  // random windows in each file
} bench_recipe;

typedef struct {
  const bench_file *file;
  croplet_jpeg_info info;
  croplet_opened_jpeg *opened;
  croplet_jpeg_item *items;  // this file's part of the pass's
  size_t item_count;
} bench_job;

typedef struct {
  bench_recipe recipe;
  croplet_context *ctx;
  bench_job *jobs;
  size_t job_count;
  croplet_jpeg_item *items;
  size_t item_count;
  uint8_t *pixels;
  bool refused;  // set when a decoder turns a file or a window down
} bench_pass;

// Chooses the windows, which depend on each file's bytes and not on its place in the set, and gives them memory.
bench_pass bench_plan_pass(croplet_context *ctx, bench_recipe recipe, bench_files set);

void bench_free_pass(bench_pass *pass);

// Each takes a bench_pass.
void bench_run_croplet(void *state);
void bench_run_croplet_whole(void *state);  // decodes whole images instead; for BENCH_TILES
void bench_run_libjpeg(void *state);

// Exits unless croplet gives, for each window of each file, the slice of libjpeg-turbo's whole-image decode. Returns
// the part of `set` that neither side refuses. Call it before decoding anything.
bench_files bench_check_files(croplet_context *ctx, const bench_recipe *recipes, size_t recipe_count, bench_files set);

#endif
