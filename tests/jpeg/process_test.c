// Living in someone else's process: fork, threads, small stacks and long runs.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/parallel.h"
#include "jpeg/checks.h"
#include "support/allocations.h"

enum { SIDE = 640, IMAGE_BYTES = SIDE * SIDE * 3 };

typedef struct {
  jpeg_file file;
  reference_image reference;
  const croplet_opened_jpeg *opened;
  int threads;
  bool exact;
} errand;

JPEG_SUITE(jpeg_process);

static errand make_errand(jpeg_scans scans, bool arithmetic, int threads) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  jpeg_file file = encode_jpeg(
      (jpeg_recipe){.height = SIDE, .width = SIDE, .quality = 98, .scans = scans, .arithmetic = arithmetic});
  return (errand){.file = file, .reference = decode_reference(file, &attrs), .threads = threads};
}

static void free_errand(errand job) {
  free(job.reference.pixels);
  free(job.file.bytes);
}

static bool decodes_exactly(croplet_context *own, const errand *job) {
  croplet_image image = {.pixels = calloc(IMAGE_BYTES, 1), .capacity = IMAGE_BYTES};
  croplet_window whole = CROPLET_WHOLE_IMAGE;
  croplet_status status = job->opened
                              ? croplet_crop_opened_jpeg(own, job->opened, whole, NULL, &image)
                              : croplet_decode_and_crop_jpeg(own, job->file.bytes, job->file.size, whole, NULL, &image);
  bool exact = status == CROPLET_OK && !memcmp(image.pixels, job->reference.pixels, IMAGE_BYTES);
  free(image.pixels);
  return exact;
}

static void *run_errand(void *argument) {
  errand *job = argument;
  croplet_context *own = croplet_context_create(job->threads);
  job->exact = decodes_exactly(own, job);
  croplet_context_destroy(own);
  return NULL;
}

Test(jpeg_process, a_child_forked_after_a_parallel_call_keeps_working) {
  errand job = make_errand(SCANS_ONE, false, 2);
  croplet_context_set_pool(ctx, NULL, NULL, 2);
  cr_assert(decodes_exactly(ctx, &job));
  pid_t child = fork();
  if (!child) {
    alarm(120);  // a hang becomes a failure
    run_errand(&job);
    _exit(job.exact && decodes_exactly(ctx, &job) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  cr_assert_eq(status, 0);
  cr_assert(decodes_exactly(ctx, &job));
  free_errand(job);
}

Test(jpeg_process, threads_with_small_stacks_share_a_file_and_an_opened_file) {
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  // ThreadSanitizer keeps nearly a megabyte of its own there, and raises this as it needs.
  cr_assert_eq(pthread_attr_setstacksize(&small_stack, 256 << 10), 0);
  for (int kind = 0; kind < 3; kind++) {
    errand job = make_errand(kind == 1 ? SCANS_PROGRESSIVE : SCANS_ONE, kind == 2, 1), jobs[4];
    croplet_opened_jpeg *opened;
    cr_assert_eq(croplet_open_jpeg(ctx, job.file.bytes, job.file.size, &opened), CROPLET_OK);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
      jobs[i] = job;
      jobs[i].opened = i % 2 ? opened : NULL;
      cr_assert_eq(pthread_create(&threads[i], &small_stack, run_errand, &jobs[i]), 0);
    }
    for (int i = 0; i < 4; i++) cr_assert(!pthread_join(threads[i], NULL) && jobs[i].exact);
    croplet_close_jpeg(opened);
    free_errand(job);
  }
  pthread_attr_destroy(&small_stack);
}

typedef struct {
  void (*job)(void *, size_t);
  void *argument;
  size_t index;
} pool_job;

static void *run_pool_job(void *argument) {
  const pool_job *self = argument;
  self->job(self->argument, self->index);
  return NULL;
}

static void run_on_new_threads(void *jobs_run, size_t count, void (*job)(void *, size_t), void *argument) {
  pthread_t threads[3];
  pool_job jobs[3];
  REQUIRE(count <= 3);
  for (size_t i = 0; i < count; i++) {
    jobs[i] = (pool_job){job, argument, i};
    pthread_create(&threads[i], NULL, run_pool_job, &jobs[i]);
  }
  for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
  *(size_t *)jobs_run += count;
}

Test(jpeg_process, a_large_file_uses_the_callers_pool_and_a_small_one_does_not) {
  errand job = make_errand(SCANS_ONE, false, 1);
  jpeg_file small = encode_jpeg((jpeg_recipe){.height = 64, .width = 64});
  size_t jobs_run = 0;
  croplet_context_set_pool(ctx, run_on_new_threads, &jobs_run, 3);
  cr_assert(crop(small, CROPLET_WHOLE_IMAGE, NULL).status == CROPLET_OK && jobs_run == 0);
  cr_assert(decodes_exactly(ctx, &job) && jobs_run > 0);
  free(small.bytes);
  free_errand(job);
}

static void run_in_turn(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
  (void)pool;
  for (size_t i = 0; i < count; i++) job(argument, i);
}

Test(jpeg_process, workers_keep_their_scratch_while_the_thread_count_changes) {
  errand job = make_errand(SCANS_ONE, false, 1);
  size_t before = 0;
  for (int round = 0; round < 4; round++) {
    if (round == 1) before = allocations_made();
    croplet_context_set_pool(ctx, run_in_turn, NULL, 3);
    cr_assert(decodes_exactly(ctx, &job) && ctx->worker_count == 3);
    // An adapter does this for a call that needs no threads.
    croplet_context_set_pool(ctx, NULL, NULL, 1);
    croplet_jpeg_info info;
    cr_assert_eq(croplet_read_jpeg_info(ctx, job.file.bytes, job.file.size, NULL, &info), CROPLET_OK);
  }
  cr_assert_eq(allocations_made(), before);

  const void *cache = ctx->workers[0].scratch[CROPLET_SCRATCH_SAMPLES].memory;
  croplet_context_set_pool(ctx, run_in_turn, NULL, 4);
  cr_assert(decodes_exactly(ctx, &job) && ctx->worker_count == 4);
  cr_assert(cache && cache == ctx->workers[0].scratch[CROPLET_SCRATCH_SAMPLES].memory);
  free_errand(job);
}

#ifdef _OPENMP
Test(jpeg_process, calls_inside_the_callers_parallel_region_start_no_threads) {
  errand job = make_errand(SCANS_ONE, false, 4);
  bool serial_and_exact[2] = {false, false};
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; i++) {
    croplet_context *own = croplet_context_create(4);
    serial_and_exact[i] = decodes_exactly(own, &job) && !own->workers;
    croplet_context_destroy(own);
  }
  cr_assert(serial_and_exact[0] && serial_and_exact[1]);
  free_errand(job);
}
#endif

Test(jpeg_process, a_million_good_and_bad_calls_leave_memory_flat) {
  enum { KINDS = 40, WARM_UP = 2000 };
  uint64_t random = 5;
  jpeg_file files[KINDS];
  for (int i = 0; i < KINDS; i++) {
    files[i] = encode_jpeg(
        (jpeg_recipe){.height = 8, .width = 8, .scans = i == 1 ? SCANS_PROGRESSIVE : SCANS_ONE, .arithmetic = i == 2});
    if (i == 3) files[i].size -= 6;
    if (i > 8) files[i].bytes[random_between(&random, 0, (int)files[i].size - 1)] = 0xFF;
    if (i > 20) files[i].size = (size_t)random_between(&random, 0, (int)files[i].size);
  }
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  uint8_t pixels[8 * 8 * 3];
  size_t settled = 0, successes = 0, calls = has_sanitizer() ? 50000 : 1000000;
  for (size_t call = 0; call < calls; call++) {
    if (call == WARM_UP) settled = heap_bytes_in_use();
    croplet_image image = {.pixels = pixels, .capacity = sizeof pixels};
    attrs.try_recover_truncated = call % 7 == 0;
    jpeg_file file = files[call % KINDS];
    successes += !croplet_decode_and_crop_jpeg(ctx, file.bytes, file.size, (croplet_window){call % 3 ? 0 : 9, 0, 8, 8},
                                               &attrs, &image);
  }
  cr_assert_leq(heap_bytes_in_use(), settled + (16 << 10));
  cr_assert(successes > calls / 10 && successes < calls / 2);
  for (int i = 0; i < KINDS; i++) free(files[i].bytes);
}
