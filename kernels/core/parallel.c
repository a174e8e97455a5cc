#include "core/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

int croplet_context_threads(const croplet_context *ctx) { return ctx ? croplet_usable_threads(ctx) : 1; }

int croplet_usable_threads(const croplet_context *ctx) {
  if (ctx->threads == 1 || ctx->pool_run) return ctx->threads;
  int most = ctx->team ? croplet_team_max_size(ctx->team) : 1;
  return CROPLET_MIN(ctx->threads, most);
}

void croplet_trim_idle_workers(croplet_context *ctx) {
  for (int i = ctx->workers_in_call; i < ctx->workers_in_last_call; i++) croplet_trim_scratch(&ctx->workers[i]);
  ctx->workers_in_last_call = ctx->workers_in_call;
  ctx->workers_in_call = 0;
}

void croplet_release_workers(croplet_context *ctx) {
  croplet_team_destroy(ctx->team);
  for (int i = 0; i < ctx->worker_count; i++) croplet_release_scratch(&ctx->workers[i]);
  free(ctx->workers);
}

croplet_status croplet_context_set_pool(croplet_context *ctx, croplet_pool_run *run, void *pool, int threads) {
  CROPLET_TRY(croplet_begin_call(ctx));
  if (threads < 0) return CROPLET_REFUSE(ctx, "threads must be 0 or more, not %d", threads);
  if (!threads) threads = croplet_team_default_size();
  threads = CROPLET_MIN(threads, MAX_THREADS);
  // The team and the workers outlive a change of `threads`, which an adapter makes for every call. Without memory for
  // a team, calls run on one thread.
  if (threads > 1 && !run && !ctx->team) ctx->team = croplet_team_create();
  ctx->threads = threads;
  ctx->pool_run = run;
  ctx->pool = pool;
  return CROPLET_OK;
}

// The lowest index that failed on one thread. Indices only rise there, so it is the first.
typedef struct {
  size_t index;
  croplet_status status;
  char message[CROPLET_MESSAGE_SIZE];
} failure;

typedef struct {
  croplet_task *task;
  void *argument;
  size_t count;
  croplet_context *workers;
  failure lowest;  // guarded by `reporting`, which only a thread that saw a failure takes, once
  atomic_flag reporting;
  _Alignas(2 * CROPLET_ALIGNMENT) atomic_size_t next;
} loop;

static void run_tasks(loop *self, croplet_context *worker) {
  failure first = {.status = CROPLET_OK};
  for (size_t i; (i = atomic_fetch_add_explicit(&self->next, 1, memory_order_relaxed)) < self->count;) {
    croplet_status status = self->task(worker, i, self->argument);
    if (status == CROPLET_OK || first.status != CROPLET_OK) continue;
    first.index = i;
    first.status = status;
    memcpy(first.message, worker->message, sizeof first.message);
  }
  if (first.status == CROPLET_OK) return;
  while (atomic_flag_test_and_set(&self->reporting)) continue;
  if (self->lowest.status == CROPLET_OK || first.index < self->lowest.index) self->lowest = first;
  atomic_flag_clear(&self->reporting);
}

static void run_worker(void *argument, size_t i) {
  loop *self = argument;
  run_tasks(self, &self->workers[i]);
  // Items of a batch have ended their own calls.
  if (self->workers[i].call_memory_bytes) croplet_trim_scratch(&self->workers[i]);
}

static bool add_workers(croplet_context *ctx) {
  croplet_context *workers = aligned_alloc(_Alignof(croplet_context), (size_t)ctx->threads * sizeof *workers);
  if (!workers) return false;
  for (int i = 0; i < ctx->worker_count; i++) workers[i] = ctx->workers[i];
  for (int i = ctx->worker_count; i < ctx->threads; i++) croplet_context_init(&workers[i], ctx->isa);
  free(ctx->workers);
  ctx->workers = workers;
  ctx->worker_count = ctx->threads;
  return true;
}

// Without memory for workers the loop still runs, on one thread.
static bool prepare_workers(croplet_context *ctx, int count) {
  if (ctx->worker_count < ctx->threads && !add_workers(ctx)) return false;
  for (int i = 0; i < count; i++) {
    ctx->workers[i].isa = ctx->isa;
    ctx->workers[i].limits = ctx->limits;
  }
  return true;
}

croplet_status croplet_parallel_for(croplet_context *ctx, int threads, size_t count, croplet_task *task,
                                    void *argument) {
  loop self = {.task = task, .argument = argument, .count = count, .reporting = ATOMIC_FLAG_INIT};
  if ((size_t)threads > count) threads = (int)count;
  int usable = threads > 1 ? croplet_usable_threads(ctx) : 1;
  threads = CROPLET_MIN(threads, usable);
  if (threads > 1 && prepare_workers(ctx, threads)) {
    self.workers = ctx->workers;
    ctx->workers_in_call = CROPLET_MAX(ctx->workers_in_call, threads);
    if (ctx->pool_run)
      ctx->pool_run(ctx->pool, (size_t)threads, run_worker, &self);
    else
      croplet_team_run(ctx->team, threads, run_worker, &self);
  } else {
    run_tasks(&self, ctx);
  }
  if (self.lowest.status == CROPLET_OK) return CROPLET_OK;
  return croplet_fail(ctx, self.lowest.status, "%s", self.lowest.message);
}

typedef struct {
  croplet_batch batch;
  croplet_task *task;
  void *argument;
} batch_call;

static char *field_of(const croplet_batch *batch, size_t index, size_t offset) {
  return (char *)batch->items + index * batch->item_size + offset;
}

static void record_outcome(const croplet_batch *batch, size_t index, const croplet_context *from) {
  memcpy(field_of(batch, index, batch->status_offset), &from->status, sizeof from->status);
  memcpy(field_of(batch, index, batch->message_offset), from->message, strlen(from->message) + 1);
}

static croplet_status run_item(croplet_context *worker, size_t index, void *argument) {
  const batch_call *call = argument;
  croplet_begin_call(worker);
  croplet_end_call(worker, call->task(worker, index, call->argument));
  record_outcome(&call->batch, index, worker);
  return CROPLET_OK;
}

croplet_status croplet_run_batch(croplet_context *ctx, croplet_status checked, int threads, croplet_batch batch,
                                 croplet_task *task, void *argument) {
  if (!batch.items && batch.count) return CROPLET_REFUSE(ctx, "items is null, but count is %zu", batch.count);
  if (checked != CROPLET_OK) {
    for (size_t i = 0; i < batch.count; i++) record_outcome(&batch, i, ctx);
    return croplet_end_call(ctx, checked);
  }
  croplet_parallel_for(ctx, threads, batch.count, run_item, &(batch_call){batch, task, argument});
  if (ctx->workers_in_call) croplet_end_call(ctx, CROPLET_OK);  // otherwise each item was a call on `ctx`
  for (size_t i = 0; i < batch.count; i++) {
    croplet_status status;
    memcpy(&status, field_of(&batch, i, batch.status_offset), sizeof status);
    if (status != CROPLET_OK)
      return croplet_fail(ctx, status, "item %zu: %s", i, field_of(&batch, i, batch.message_offset));
  }
  return croplet_begin_call(ctx);
}
