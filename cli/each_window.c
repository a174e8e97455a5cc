#include "each_window.h"

#include <stdatomic.h>
#include <stdlib.h>

void cli_complete_plan(cli_plan *plan, bool can_stack) {
  cli_require(plan->session, croplet_check_jpeg_attrs(plan->session->ctx, &plan->attrs));
  cli_check_window_choice(plan->session, &plan->windows);
  plan->inputs = cli_list_inputs(plan->session);
  bool several = plan->inputs.several || plan->windows.tile[0] || cli_window_count(&plan->windows, NULL) > 1;
  cli_settle_destination(&plan->destination, several, can_stack);
  if (plan->destination.is_folder) cli_name_outputs(&plan->inputs, plan->destination.path);
}

void cli_free_plan(cli_plan *plan) {
  free(plan->windows.listed.data);
  cli_free_inputs(&plan->inputs);
}

bool cli_read_source(croplet_context *ctx, const cli_plan *plan, size_t number, cli_source *source, cli_error *error) {
  const cli_input *input = &plan->inputs.files[number];
  *source = (cli_source){.path = input->path, .number = number};
  if (!cli_read_input(plan->session, input, &source->file, error) ||
      !cli_check(ctx, croplet_read_jpeg_info(ctx, source->file.bytes, source->file.size, &plan->attrs, &source->info),
                 error))
    return false;
  source->window_count = cli_window_count(&plan->windows, &source->info);
  return true;
}

typedef void task(croplet_context *ctx, size_t index, void *state);

// Encoding takes longer than decoding, so threads take whole tasks. A lone task gets the threads of `ctx` instead.
static void run_tasks(const cli_session *session, croplet_context *ctx, size_t count, task *run, void *state) {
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

typedef struct {
  const cli_plan *plan;
  cli_maker maker;
} command_run;

typedef struct {
  const command_run *command;
  cli_source source;
  atomic_bool failed;
} file_run;

static char *name_output(const cli_plan *plan, const cli_source *source, size_t index, croplet_window window) {
  if (!plan->destination.is_folder) return NULL;
  const char *name = plan->inputs.files[source->number].name;
  if (plan->windows.tile[0]) return cli_print("%s_y%d_x%d", name, window.y, window.x);
  return cli_numbered_name(name, index, source->window_count);
}

static void run_window(croplet_context *ctx, size_t index, void *state) {
  file_run *self = state;
  const cli_plan *plan = self->command->plan;
  const cli_maker *maker = &self->command->maker;
  const cli_source *source = &self->source;
  cli_error error;
  croplet_window window;
  cli_array result = {0};
  bool ok = cli_choose_window(ctx, &plan->windows, &source->info, source->number, index, &window, &error) &&
            maker->make(ctx, maker->settings, source, index, window, &result, &error);
  char *name = ok ? name_output(plan, source, index, window) : NULL;
  if (!ok || !cli_save(&plan->destination, name, &result, &error)) {
    char *subject = source->window_count > 1 ? cli_print("%s, window %zu", source->path, index) : NULL;
    cli_report(subject ? subject : source->path, error.text);
    free(subject);
    self->failed = true;
  }
  free(name);
  free(result.data);
}

static void run_file(croplet_context *ctx, size_t number, void *state) {
  const command_run *command = state;
  file_run self = {.command = command};
  cli_source *source = &self.source;
  cli_error error;
  bool ok = cli_read_source(ctx, command->plan, number, source, &error);
  if (ok && command->maker.uses_opened && source->window_count > 1)
    ok = cli_check(ctx, croplet_open_jpeg(ctx, source->file.bytes, source->file.size, &source->opened), &error);
  if (ok)
    run_tasks(command->plan->session, ctx, source->window_count, run_window, &self);
  else
    cli_report(source->path, error.text);
  cli_advance_progress(ok && !self.failed);
  croplet_close_jpeg(source->opened);
  free(source->file.bytes);
}

int cli_make_each_window(const cli_plan *plan, cli_maker maker) {
  cli_begin_progress(plan->inputs.count);
  run_tasks(plan->session, plan->session->ctx, plan->inputs.count, run_file, &(command_run){plan, maker});
  return cli_end_progress();
}
