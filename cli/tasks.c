#include "tasks.h"

void cli_run_tasks(const cli_session *session, croplet_context *ctx, size_t count, cli_task *run, void *state) {
#ifdef _OPENMP
  size_t threads = (size_t)croplet_context_threads(ctx);
  if (threads > count) threads = count;
  if (threads > 1) {
#pragma omp parallel num_threads((int)threads)
    {
      croplet_context *own = cli_must(croplet_context_create(1));
      croplet_context_set_limits(own, session->limits);
#pragma omp for schedule(dynamic)
      for (size_t i = 0; i < count; i++) run(own, i, state);
      croplet_context_destroy(own);
    }
    return;
  }
#endif
  (void)session;
  for (size_t i = 0; i < count; i++) run(ctx, i, state);
}
