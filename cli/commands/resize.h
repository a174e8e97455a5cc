// What the two halves of `croplet resize` share.
#ifndef CROPLET_CLI_RESIZE_H
#define CROPLET_CLI_RESIZE_H

#include <croplet/resize.h>

#include "each_window.h"

typedef struct {
  cli_plan plan;
  croplet_resize_attrs attrs;
  int32_t size[2];
  int32_t flip, random_flip;
  cli_array image;  // the type, shape and size of one result
} cli_resize_job;

static inline croplet_resize_item cli_resize_item(const cli_resize_job *job, const cli_source *source, size_t index,
                                                  croplet_window window) {
  uint64_t sample = (uint64_t)source->number * source->window_count + index;
  bool flip = job->random_flip ? croplet_random_flip(job->plan.windows.seed, sample) : job->flip;
  return (croplet_resize_item){.bytes = source->file.bytes, .size = source->file.size, .window = window, .flip = flip};
}

static inline void cli_report_inexact_item(const char *path, const croplet_resize_item *item) {
  cli_report_exact_rows(path, item->exact_rows, item->window_height, " before resizing");
}

// Writes every result as one row of a .npy file, a batch at a time. Returns the exit code.
int cli_resize_into_tensor(const cli_resize_job *job);

#endif
