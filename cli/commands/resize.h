// What the two halves of `croplet resize` share.
#ifndef CROPLET_CLI_RESIZE_H
#define CROPLET_CLI_RESIZE_H

#include "each_window.h"

typedef struct {
  cli_plan plan;
  croplet_resize_attrs attrs;
  int32_t size[2];  // zeros for none
  cli_array grids;  // [count, 2] of int32
  int32_t flip, random_flip;
  cli_array image;  // the type, shape and size of one result. Unless its shape is fixed, those of a square image's
} cli_resize_job;

static inline bool cli_resize_flips(const cli_resize_job *job, const cli_source *source, size_t index) {
  uint64_t sample = (uint64_t)source->number * source->window_count + index;
  return job->random_flip ? croplet_random_flip(job->plan.windows.seed, sample) : job->flip;
}

static inline void cli_report_inexact_resize(const char *path, int32_t exact_rows, int32_t window_height) {
  cli_report_exact_rows(path, exact_rows, window_height, " before resizing");
}

// Writes every result as one row of a .npy file, a batch at a time. Their shape must be fixed. Returns the exit code.
int cli_resize_into_tensor(const cli_resize_job *job);

#endif
