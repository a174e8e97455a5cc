// The one parallel loop, on OpenMP or the caller's pool.
#ifndef CROPLET_CORE_PARALLEL_H
#define CROPLET_CORE_PARALLEL_H

#include "core/context.h"

// `worker` is a context that no other thread is using, with the caller's instruction set and limits.
typedef croplet_status croplet_task(croplet_context *worker, size_t index, void *argument);

// How many threads a call made now may use. On OpenMP, that is no more than the process may run.
int croplet_usable_threads(const croplet_context *ctx);

// Runs task(worker, i, argument) for every i in [0, count) on up to `threads` threads, which take the next index as
// they become free. Returns the status of the lowest index that failed, with its message in `ctx`. On one thread the
// worker is `ctx` itself, so a task must keep clear of the scratch slots that its caller holds.
croplet_status croplet_parallel_for(croplet_context *ctx, int threads, size_t count, croplet_task *task,
                                    void *argument);

// The items of a public batch call: structs that each have a status and a message.
typedef struct {
  void *items;
  size_t count, item_size, status_offset, message_offset;
} croplet_batch;

#define CROPLET_BATCH(type, items, count) \
  ((croplet_batch){items, count, sizeof(type), offsetof(type, status), offsetof(type, message)})

// The whole body of a batch call after croplet_begin_call. If `checked`, the result of checking the shared arguments,
// is a failure, every item gets it. Otherwise each item runs as a call of its own, so `argument` may not point into
// the scratch of `ctx`.
croplet_status croplet_run_batch(croplet_context *ctx, croplet_status checked, int threads, croplet_batch batch,
                                 croplet_task *task, void *argument);

// Ends a call for the workers that it did not use, so that they let go of an earlier one's large buffers.
void croplet_trim_idle_workers(croplet_context *ctx);

// Ends the threads and frees the workers of a context that is being destroyed.
void croplet_release_workers(croplet_context *ctx);

#endif
