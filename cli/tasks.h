// Spreads whole tasks, such as files, over the threads.
#ifndef CROPLET_CLI_TASKS_H
#define CROPLET_CLI_TASKS_H

#include "options.h"

typedef void cli_task(croplet_context *ctx, size_t index, void *state);

// Runs tasks 0 to count - 1 on as many threads as `ctx` has, each with a context of its own. A lone task gets `ctx`
// itself, so that the library can use those threads.
void cli_run_tasks(const cli_session *session, croplet_context *ctx, size_t count, cli_task *run, void *state);

#endif
