// The inside of a context, and how calls report failures.
#ifndef CROPLET_CORE_CONTEXT_H
#define CROPLET_CORE_CONTEXT_H

#include <croplet/attrs.h>

#include "core/common.h"
#include "core/isa.h"
#include "core/scratch.h"
#include "core/team.h"

struct croplet_context {
  _Alignas(2 * CROPLET_ALIGNMENT) croplet_isa isa;  // aligned so that workers share no pair of cache lines
  croplet_limits limits;

  int threads;
  croplet_pool_run *pool_run;
  void *pool;
  croplet_team *team;        // NULL until the context is given several threads without a pool
  croplet_context *workers;  // single-threaded contexts, made by the first parallel call
  int worker_count, workers_in_call, workers_in_last_call;

  croplet_scratch_buffer scratch[CROPLET_SCRATCH_COUNT];
  uint64_t call_memory_bytes;

  unsigned op_record;  // an op may note here how it did its work, for its tests to read
  croplet_status status;
  char message[CROPLET_MESSAGE_SIZE];
};

void croplet_context_init(croplet_context *ctx, croplet_isa isa);

// Every public operation runs between these two, and so does each item of a batch, on its worker. The first fails only
// for a NULL context. The second returns `status`.
croplet_status croplet_begin_call(croplet_context *ctx);
croplet_status croplet_end_call(croplet_context *ctx, croplet_status status);

// Records a failure and returns `status`. The arguments may not point into ctx->message.
__attribute__((format(printf, 3, 4), cold)) croplet_status croplet_fail(croplet_context *ctx, croplet_status status,
                                                                        const char *format, ...);

// croplet_fail for an invalid argument. Its value is a constant, so that the compiler and the analyser know that the
// call goes no further.
#define CROPLET_REFUSE(ctx, ...) (croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, __VA_ARGS__), CROPLET_INVALID_ARGUMENT)

// Returns from the calling function if `argument` is NULL, with its name in the message.
#define CROPLET_REFUSE_NULL(ctx, argument) \
  CROPLET_TRY((argument) ? CROPLET_OK : CROPLET_REFUSE(ctx, #argument " is null"))

// Completes the caller's attrs (NULL for none) with the defaults, and checks them. `loaded` is the table's struct.
croplet_status croplet_load_attrs(croplet_context *ctx, const croplet_attr_table *table, const void *given,
                                  void *loaded);

#endif
