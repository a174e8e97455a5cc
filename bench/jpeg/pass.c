#include "jpeg/pass.h"

#include <stdlib.h>
#include <sys/param.h>

#include "jpeg/baseline.h"

static void note(bench_pass *pass, croplet_status status) { pass->refused |= status != CROPLET_OK; }

// Outputs share memory, as in a loader that uses each crop before the next, unless one call writes them all.
static size_t place_outputs(bench_pass *pass) {
  size_t end = 0, size = 0;
  for (bench_job *job = pass->jobs; job < pass->jobs + pass->job_count; job++) {
    if (pass->recipe.call != BENCH_CALL_BATCH) end = 0;
    for (croplet_jpeg_item *item = job->items; item < job->items + job->item_count; item++) {
      item->image.capacity = (size_t)item->window.height * item->window.width * job->info.channels;
      if (pass->pixels) item->image.pixels = pass->pixels + end;
      end += roundup(item->image.capacity, 64);
    }
    size = MAX(size, end);
  }
  return size;
}

bench_pass bench_plan_pass(croplet_context *ctx, bench_recipe recipe, bench_files set) {
  bench_pass pass = {recipe, ctx, bench_allocate(set.count, sizeof(bench_job)), .job_count = set.count};
  for (size_t i = 0; i < set.count; i++) {
    bench_job *job = &pass.jobs[i];
    const bench_file *file = job->file = &set.files[i];
    note(&pass, croplet_read_jpeg_info(ctx, file->bytes, file->size, &recipe.attrs, &job->info));
    if (pass.refused) return pass;
    if (recipe.call == BENCH_CALL_OPENED) note(&pass, croplet_open_jpeg(ctx, file->bytes, file->size, &job->opened));
    job->item_count = bench_window_count(recipe.workload, &job->info, recipe.draws);
    pass.item_count += job->item_count;
  }
  croplet_jpeg_item *item = pass.items = bench_allocate(pass.item_count, sizeof *item);
  for (bench_job *job = pass.jobs; job < pass.jobs + pass.job_count; job++) {
    job->items = item;
    for (size_t i = 0; i < job->item_count; i++, item++) {
      item->bytes = job->file->bytes;
      item->size = job->file->size;
      item->window = bench_window(ctx, recipe.workload, &job->info, job->file->size, i);
    }
  }
  pass.pixels = bench_allocate(place_outputs(&pass), 1);
  place_outputs(&pass);
  return pass;
}

void bench_free_pass(bench_pass *pass) {
  for (size_t i = 0; i < pass->job_count; i++) croplet_close_jpeg(pass->jobs[i].opened);
  free(pass->jobs);
  free(pass->items);
  free(pass->pixels);
}

static void run_job(bench_pass *pass, const bench_job *job) {
  const croplet_jpeg_attrs *attrs = &pass->recipe.attrs;
  if (pass->recipe.call == BENCH_CALL_MANY) {
    croplet_opened_jpeg *opened;
    note(pass, croplet_open_jpeg(pass->ctx, job->file->bytes, job->file->size, &opened));
    if (opened) note(pass, croplet_crop_opened_jpeg_batch(pass->ctx, opened, job->items, job->item_count, attrs));
    croplet_close_jpeg(opened);
    return;
  }
  for (croplet_jpeg_item *item = job->items; item < job->items + job->item_count; item++) {
    if (job->opened)
      note(pass, croplet_crop_opened_jpeg(pass->ctx, job->opened, item->window, attrs, &item->image));
    else
      note(pass, croplet_decode_and_crop_jpeg(pass->ctx, item->bytes, item->size, item->window, attrs, &item->image));
  }
}

void bench_run_croplet(void *state) {
  bench_pass *pass = state;
  if (pass->recipe.call == BENCH_CALL_BATCH)
    note(pass, croplet_decode_and_crop_jpeg_batch(pass->ctx, pass->items, pass->item_count, &pass->recipe.attrs));
  else
    for (size_t i = 0; i < pass->job_count; i++) run_job(pass, &pass->jobs[i]);
}

void bench_run_croplet_whole(void *state) {
  bench_pass *pass = state;
  for (const bench_job *job = pass->jobs; job < pass->jobs + pass->job_count; job++) {
    croplet_image image = {.pixels = job->items->image.pixels,
                           .capacity = (size_t)job->info.height * job->info.width * job->info.channels};
    note(pass, croplet_decode_and_crop_jpeg(pass->ctx, job->file->bytes, job->file->size, CROPLET_WHOLE_IMAGE,
                                            &pass->recipe.attrs, &image));
  }
}

void bench_run_libjpeg(void *state) {
  bench_pass *pass = state;
  for (const croplet_jpeg_item *item = pass->items; item < pass->items + pass->item_count; item++)
    pass->refused |=
        !bench_libjpeg_crop(item->bytes, item->size, item->window, &pass->recipe.attrs, item->image.pixels);
}
