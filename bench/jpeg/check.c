// Compares outputs before anything is timed.
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jpeg/baseline.h"
#include "jpeg/pass.h"

// The first window whose pixels, apart from `margin` columns on each side, are not those of `whole`; or NULL.
static const croplet_window *find_difference(const bench_job *job, const uint8_t *whole, int margin) {
  size_t channels = job->info.channels;
  for (const croplet_jpeg_item *item = job->items; item < job->items + job->item_count; item++) {
    const croplet_window *window = &item->window;
    for (size_t y = 0; window->width > 2 * margin && y < (size_t)window->height; y++) {
      const uint8_t *actual = (const uint8_t *)item->image.pixels + (y * window->width + margin) * channels;
      const uint8_t *expected = whole + ((window->y + y) * job->info.width + window->x + margin) * channels;
      if (memcmp(actual, expected, (window->width - 2 * margin) * channels) != 0) return window;
    }
  }
  return NULL;
}

// Why the pass's one file cannot be timed, or NULL. *whole is decoded on first use.
static const char *check_pass(bench_pass *pass, uint8_t **whole) {
  const bench_job *job = pass->jobs;
  if (!pass->refused) bench_run_croplet(pass);
  if (pass->refused) return *croplet_error_message(pass->ctx) ? croplet_error_message(pass->ctx) : "croplet refuses it";
  if (!*whole) {
    *whole = bench_allocate((size_t)job->info.height * job->info.width, job->info.channels);
    croplet_window all = {0, 0, job->info.height, job->info.width};
    if (!bench_libjpeg_crop(job->file->bytes, job->file->size, all, &pass->recipe.attrs, *whole))
      return "libjpeg-turbo refuses it";
  }
  const croplet_window *wrong = find_difference(job, *whole, 0);
  if (wrong)
    errx(EXIT_FAILURE, "%s: croplet differs from libjpeg-turbo in window %d,%d,%d,%d", job->file->path, wrong->y,
         wrong->x, wrong->height, wrong->width);
  if (pass->recipe.workload == BENCH_TILES) return NULL;
  // A partial decode upsamples its outer columns without their neighbours.
  bench_run_libjpeg(pass);
  return pass->refused || find_difference(job, *whole, 1) ? "libjpeg-turbo does not crop it correctly" : NULL;
}

static bool check_file(croplet_context *ctx, const bench_recipe *recipes, size_t recipe_count, bench_file *file) {
  uint8_t *whole = NULL;
  const char *reason = NULL;
  for (size_t i = 0; i < recipe_count && !reason; i++) {
    bench_pass pass = bench_plan_pass(ctx, recipes[i], (bench_files){file, 1});
    reason = check_pass(&pass, &whole);
    bench_free_pass(&pass);
  }
  free(whole);
  if (reason) warnx("skipping %s: %s", file->path, reason);
  return !reason;
}

// libjpeg-turbo's SIMD code overflows on sharp edges, so the reference is its plain C. A process chooses between the
// two only once, hence the child.
bench_files bench_check_files(croplet_context *ctx, const bench_recipe *recipes, size_t recipe_count, bench_files set) {
  bool *usable = mmap(NULL, set.count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  fflush(stdout);
  pid_t child = usable == MAP_FAILED ? -1 : fork();
  if (child < 0) err(EXIT_FAILURE, "cannot start the check");
  if (!child) {
    setenv("JSIMD_FORCENONE", "1", 1);
    for (size_t i = 0; i < set.count; i++) usable[i] = check_file(ctx, recipes, recipe_count, &set.files[i]);
    _exit(EXIT_SUCCESS);
  }
  int status;
  if (waitpid(child, &status, 0) < 0 || status) errx(EXIT_FAILURE, "the check of the outputs failed");

  bench_files kept = bench_keep_files(set, usable);
  munmap(usable, set.count);
  return kept;
}
