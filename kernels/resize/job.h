// One image, or several of one shape, on the way to their targets. The caller plans a job, and then feeds the rows that
// each share asks for. It uses CROPLET_SCRATCH_OP_TABLES, and on each worker CROPLET_SCRATCH_OP_ROWS.
#ifndef CROPLET_RESIZE_JOB_H
#define CROPLET_RESIZE_JOB_H

#include "resize/stream.h"

// How auto_ratio has reduced one axis: a stored pixel stands for `factor`, and the first for `missing` fewer.
typedef struct {
  int32_t factor, missing;
} croplet_reduction;

typedef struct {
  croplet_canvas canvas;
  uint8_t *output;
  int32_t y, x;                 // where the placement's window starts in the stored image
  croplet_resampler resampler;  // only if the canvas has a picture
} croplet_target_plan;

typedef struct {
  // The caller sets these. The attrs are loaded ones, and the targets have passed croplet_check_target.
  const croplet_resize_attrs *attrs;
  const croplet_target *targets;
  size_t target_count;
  int32_t height, width, channels;
  bool is_float, from_planes;
  croplet_reduction vertical, horizontal;
  size_t images, image_stride;  // Each image's results lie this many bytes after the last one's.

  croplet_target_plan *plans;
  // The least window of the stored image that holds what the targets draw on; empty if they are all padding. Along an
  // axis that a target does not crop, that is all of its window, even if the taps pass over the last few pixels.
  croplet_window reach;
  int32_t rows_held;  // as in croplet_row_sink
  int threads;
  size_t shares_of_image;
} croplet_resize_job;

// `feeding_cost` is what it takes to get one sample of the source, in units of a pair of taps.
croplet_status croplet_plan_job(croplet_context *ctx, croplet_resize_job *job, double feeding_cost);

// One thread's part of one image. Its sink's rows are those of the job's reach, with just those columns.
typedef struct {
  croplet_row_sink sink;
  struct croplet_fed_stream *streams;
  size_t stream_count;
} croplet_share;

static inline size_t croplet_share_count(const croplet_resize_job *job) { return job->images * job->shares_of_image; }

// Writes the share's rows of padding, and gets its sink ready, which may want no rows. `source` describes the rows to
// come.
croplet_status croplet_start_share(croplet_context *worker, const croplet_resize_job *job, size_t index,
                                   croplet_source_rows source, croplet_share *share);

// Images in memory. `first` is the first sample of the first image's reach.
typedef struct {
  const uint8_t *first;
  size_t row_bytes, plane_bytes, image_bytes;
  const uint8_t *end;
} croplet_stored_images;

// Runs all of a planned job's shares, on the context's threads.
croplet_status croplet_feed_from_memory(croplet_context *ctx, const croplet_resize_job *job,
                                        croplet_stored_images images);

#endif
