// How the output rows of a resize are divided among threads.
#ifndef CROPLET_RESIZE_SHARES_H
#define CROPLET_RESIZE_SHARES_H

#include "core/parallel.h"
#include "resize/filter.h"

typedef struct {
  int threads;
  size_t images, of_image;
  int32_t height;
} croplet_shares;

typedef struct {
  size_t image;
  int32_t first_y, end_y;
} croplet_share;

// `vertical` has the taps of `height` output rows, which count along the needed rows. Each sample of those rows takes
// `pairs` pairs of taps in the horizontal pass.
static inline croplet_shares croplet_plan_shares(const croplet_context *ctx, size_t images, size_t row_samples,
                                                 const croplet_taps *vertical, int32_t height, double pairs) {
  enum { MIN_SAMPLES_OF_THREAD = 1 << 18 };  // Less work than this does not repay waking a thread.
  const double rows = (vertical[height - 1].first + vertical[height - 1].count) * pairs + height;
  const double worthwhile = (double)images * rows * (double)row_samples / MIN_SAMPLES_OF_THREAD;
  int threads = croplet_usable_threads(ctx);
  if (worthwhile < threads) threads = CROPLET_MAX((int)worthwhile, 1);
  const int of_image = images < 4 * (size_t)threads ? CROPLET_MIN(threads, height) : 1;
  return (croplet_shares){threads, images, (size_t)of_image, height};
}

// Calls `task` with the index of each share.
static inline croplet_status croplet_run_shares(croplet_context *ctx, croplet_shares shares, croplet_task *task,
                                                void *argument) {
  return croplet_parallel_for(ctx, shares.threads, shares.images * shares.of_image, task, argument);
}

static inline croplet_share croplet_share_at(croplet_shares shares, size_t index) {
  const uint64_t height = (uint64_t)shares.height, part = index % shares.of_image;
  return (croplet_share){index / shares.of_image, (int32_t)(height * part / shares.of_image),
                         (int32_t)(height * (part + 1) / shares.of_image)};
}

#endif
