// Every parallel call gives one thread's bytes: on OpenMP, on a pool, and from several contexts that share their
// inputs. It is a plain program because Criterion cannot start under ThreadSanitizer, for which it is meant.
#include <croplet/croplet.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "array/file.h"
#include "support/jpeg_files.h"

#ifdef CROPLET_FUNCTION
#include <croplet/function.h>
#endif

enum { THREADS = 3, SIDE = 768, ITEMS = 12, ELEMENTS = 4 * 256 * 256 * 4, OUTPUT_BYTES = 8 * ELEMENTS };
enum { PLAIN, RESTARTS, PROGRESSIVE, CUT, FILE_COUNT };

// Read-only once the calls begin.
static jpeg_file files[FILE_COUNT];
static croplet_opened_jpeg *opened[FILE_COUNT];
static float tensor[ELEMENTS];
static const int64_t shape[] = {4, 256, 256, 4};

static croplet_window window_of(int item) { return (croplet_window){item * 30, item * 7, 300, 400}; }

// Each returns whether the call's statuses are as they should be.
typedef bool operation(croplet_context *ctx, uint8_t *output);

static bool large_files(croplet_context *ctx, uint8_t *output) {
  bool ok = true;
  for (int i = 0; i < FILE_COUNT; i++) {
    croplet_image image = {.capacity = SIDE * SIDE * 3};
    image.pixels = output + i * image.capacity;
    croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), i == CUT);
    ok &= croplet_decode_and_crop_jpeg(ctx, files[i].bytes, files[i].size, CROPLET_WHOLE_IMAGE, &attrs, &image) ==
          CROPLET_OK;
  }
  return ok;
}

static void fill_items(croplet_jpeg_item *items, uint8_t *output) {
  for (int i = 0; i < ITEMS; i++) {
    items[i] = (croplet_jpeg_item){.bytes = files[i % CUT].bytes, .size = files[i % CUT].size, .window = window_of(i)};
    items[i].image.capacity = 300 * 400 * 3;
    items[i].image.pixels = output + i * items[i].image.capacity;
  }
}

static bool batch_with_failures(croplet_context *ctx, uint8_t *output) {
  croplet_jpeg_item items[ITEMS];
  fill_items(items, output);
  items[2].window.y = SIDE;
  items[7].size = 0;
  return croplet_decode_and_crop_jpeg_batch(ctx, items, ITEMS, NULL) == CROPLET_BAD_WINDOW &&
         items[7].status != CROPLET_OK && items[8].status == CROPLET_OK;
}

static bool opened_files(croplet_context *ctx, uint8_t *output) {
  bool ok = true;
  for (int i = 0; i < CUT; i++) {
    croplet_jpeg_item items[ITEMS];
    fill_items(items, output);
    croplet_opened_jpeg *own;
    ok &= croplet_open_jpeg(ctx, files[i].bytes, files[i].size, &own) == CROPLET_OK &&
          croplet_crop_opened_jpeg_batch(ctx, own, items + 4 * i, 2, NULL) == CROPLET_OK &&
          croplet_crop_opened_jpeg_batch(ctx, opened[i], items + 4 * i + 2, 2, NULL) == CROPLET_OK;
    croplet_close_jpeg(own);
  }
  return ok;
}

static bool decode_crop_resize(croplet_context *ctx, uint8_t *output) {
  croplet_resize_item items[ITEMS];
  for (int i = 0; i < ITEMS; i++)
    items[i] =
        (croplet_resize_item){.bytes = files[i % CUT].bytes, .size = files[i % CUT].size, .window = window_of(i)};
  return croplet_decode_crop_resize(ctx, items, ITEMS, NULL, NULL,
                                    (croplet_resize_output){output, OUTPUT_BYTES, .height = 96, .width = 96}) ==
         CROPLET_OK;
}

static bool resize(croplet_context *ctx, uint8_t *output) {
  croplet_resize_input input = {tensor, 4, 256, 256, 4, CROPLET_FLOAT32, 4 * 256 * 256 * 4 * sizeof(float)};
  return croplet_resize(ctx, input, NULL, (croplet_resize_output){output, OUTPUT_BYTES, .height = 300, .width = 300}) ==
         CROPLET_OK;
}

static const float offsets[] = {0, 0, 1, 1, -0.9F, 0.3F, 0.5F, -1};
static const croplet_glimpse_request request = {300, 300, offsets, 4, 0};

static bool glimpses(croplet_context *ctx, uint8_t *output) {
  croplet_glimpse_attrs attrs =
      croplet_glimpse_with_seed(croplet_glimpse_with_uniform_noise(croplet_glimpse_defaults(), false), 1);
  croplet_glimpse_input input = {tensor, sizeof tensor, 0, 4, 256, 256, 4, CROPLET_FLOAT32, NULL};
  return croplet_extract_glimpse(ctx, &input, &request, &attrs, &(croplet_glimpse_output){output, OUTPUT_BYTES, 0}) ==
         CROPLET_OK;
}

static bool glimpses_from_jpeg(croplet_context *ctx, uint8_t *output) {
  croplet_glimpse_attrs attrs = croplet_glimpse_with_noise(croplet_glimpse_defaults(), CROPLET_NOISE_ZERO);
  croplet_glimpse_jpeg jpeg = {.opened = opened[PLAIN]};
  return croplet_extract_glimpse_v2_from_jpeg(ctx, &jpeg, &request, &attrs,
                                              &(croplet_glimpse_output){output, OUTPUT_BYTES, 0}) == CROPLET_OK;
}

static bool tile(croplet_context *ctx, uint8_t *output) {
  croplet_tile_attrs attrs = croplet_tile_with_tiles(croplet_tile_defaults(), 2);
  croplet_tile_input input = {tensor, sizeof tensor, sizeof *tensor, shape, 4};
  return croplet_tile(ctx, &input, &attrs, output, OUTPUT_BYTES) == CROPLET_OK;
}

static bool lrn(croplet_context *ctx, uint8_t *output) {
  return croplet_lrn(ctx, &(croplet_lrn_input){tensor, sizeof tensor, shape, 4}, NULL, (float *)output, OUTPUT_BYTES) ==
         CROPLET_OK;
}

#ifdef CROPLET_FUNCTION
static croplet_registry *registry;

static bool function(croplet_context *ctx, uint8_t *output) {
  cli_file message;
  cli_error error;
  const croplet_function_signature *signature;
  croplet_tf_tensor argument = croplet_tf_string(files[PLAIN].bytes, files[PLAIN].size), result = {0};
  bool ok = cli_read_file(CROPLET_SOURCE_DIR "/data/fixtures/fn_d.pb", UINT64_MAX, &message, &error) &&
            croplet_register_function(registry, message.bytes, message.size, &signature, NULL) == CROPLET_OK &&
            croplet_call_function(ctx, registry, signature->context_id, signature->name, &argument, 1, &result, 1,
                                  NULL) == CROPLET_OK;
  if (ok) memcpy(output, result.data, result.size_bytes);
  croplet_free_result(&result);
  free(message.bytes);
  return ok;
}
#endif

typedef struct {
  void (*job)(void *, size_t);
  void *argument;
  size_t index;
  pthread_t thread;
} pool_job;

static void *run_job(void *argument) {
  const pool_job *self = argument;
  self->job(self->argument, self->index);
  return NULL;
}

static void run_on_threads(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
  pool_job jobs[THREADS];
  if (count > THREADS) errx(EXIT_FAILURE, "the pool got %zu jobs", count);
  for (size_t i = 0; i < count; i++) {
    jobs[i] = (pool_job){.job = job, .argument = argument, .index = i};
    if (pthread_create(&jobs[i].thread, pool, run_job, &jobs[i])) errx(EXIT_FAILURE, "cannot start a thread");
  }
  for (size_t i = 0; i < count; i++) pthread_join(jobs[i].thread, NULL);
}

typedef enum { ALONE, ON_OPENMP, ON_POOL } threading;

// The output, for free(), or NULL after a wrong status.
static uint8_t *perform(operation *run, threading how) {
  croplet_context *ctx = croplet_context_create(how == ON_OPENMP ? THREADS : 1);
  if (how == ON_POOL) croplet_context_set_pool(ctx, run_on_threads, NULL, THREADS);
  uint8_t *output = calloc(OUTPUT_BYTES, 1);
  bool ok = run(ctx, output);
  croplet_context_destroy(ctx);
  if (!ok) free(output);
  return ok ? output : NULL;
}

typedef struct {
  operation *run;
  uint8_t *outputs[THREADS + 3];
} trial;

static void perform_alone(void *argument, size_t i) {
  trial *self = argument;
  self->outputs[i] = perform(self->run, ALONE);
}

// The simultaneous calls come first, so that they are the ones to meet any state that is set up on first use.
static bool agrees_on_all_threads(operation *run) {
  trial self = {.run = run};
  run_on_threads(NULL, THREADS, perform_alone, &self);
  for (threading how = ALONE; how <= ON_POOL; how++) self.outputs[THREADS + how] = perform(run, how);
  bool same = true;
  for (int i = 0; i < THREADS + 3; i++)
    same = same && self.outputs[i] && !memcmp(self.outputs[i], self.outputs[0], OUTPUT_BYTES);
  for (int i = 0; i < THREADS + 3; i++) free(self.outputs[i]);
  return same;
}

#define CHECK(run) (agrees_on_all_threads(run) ? passed++ : (warnx("%s failed", #run), failed++))

int main(void) {
  int passed = 0, failed = 0;
  setenv("CROPLET_CPUS", "8", true);  // so that a small machine runs as many threads
  for (int i = 0; i < ELEMENTS; i++) tensor[i] = (float)(i % 251);
  for (int i = 0; i < FILE_COUNT; i++)
    files[i] = encode_jpeg((jpeg_recipe){.height = SIDE,
                                         .width = SIDE,
                                         .h = {2},
                                         .v = {2},
                                         .quality = 98,
                                         .restart_interval = i == RESTARTS ? 7 : 0,
                                         .scans = i == PROGRESSIVE ? SCANS_PROGRESSIVE : SCANS_ONE});
  files[CUT].size -= files[CUT].size / 4;
  CHECK(large_files);
  CHECK(batch_with_failures);
  CHECK(decode_crop_resize);
  CHECK(resize);
  CHECK(glimpses);
  CHECK(tile);
  CHECK(lrn);

  croplet_context *ctx = croplet_context_create(1);
  for (int i = 0; i < CUT; i++) croplet_open_jpeg(ctx, files[i].bytes, files[i].size, &opened[i]);
  croplet_context_destroy(ctx);
  CHECK(opened_files);
  CHECK(glimpses_from_jpeg);
  for (int i = 0; i < CUT; i++) croplet_close_jpeg(opened[i]);

#ifdef CROPLET_FUNCTION
  registry = croplet_registry_create();
  CHECK(function);
  croplet_registry_destroy(registry);
#endif
  for (int i = 0; i < FILE_COUNT; i++) free(files[i].bytes);
  printf("%d passed, %d failed\n", passed, failed);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
