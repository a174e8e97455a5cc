#include "each_window.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "io/orientation.h"
#include "io/paths.h"
#include "tasks.h"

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

// The array does not show how its tiles or patches lie, so a line of text does.
static bool save_result(const cli_destination *destination, const char *name, const cli_result *result,
                        cli_error *error) {
  if (!cli_save(destination, name, &result->array, result->orientation, error)) return false;
  if (!result->grid.rows) return true;
  char *path = cli_output_path(destination, name);
  FILE *listing = cli_is_stream(path) ? stderr : stdout;
  flockfile(listing);
  cli_write_text(listing, path);
  fprintf(listing, "\t%d\t%d\n", result->grid.rows, result->grid.columns);
  funlockfile(listing);
  free(path);
  return true;
}

static void run_window(croplet_context *ctx, size_t index, void *state) {
  file_run *self = state;
  const cli_plan *plan = self->command->plan;
  const cli_maker *maker = &self->command->maker;
  const cli_source *source = &self->source;
  cli_error error;
  croplet_window window;
  cli_result result = {.orientation = cli_carried_orientation(&source->info, &plan->attrs)};
  bool ok = cli_choose_window(ctx, &plan->windows, &source->info, source->number, index, &window, &error) &&
            maker->make(ctx, maker->settings, source, index, window, &result, &error);
  char *name = ok ? name_output(plan, source, index, window) : NULL;
  if (!ok || !save_result(&plan->destination, name, &result, &error)) {
    char *subject = source->window_count > 1 ? cli_print("%s, window %zu", source->path, index) : NULL;
    cli_report(subject ? subject : source->path, error.text);
    free(subject);
    self->failed = true;
  }
  free(name);
  free(result.array.data);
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
    cli_run_tasks(command->plan->session, ctx, source->window_count, run_window, &self);
  else
    cli_report(source->path, error.text);
  cli_advance_progress(ok && !self.failed);
  croplet_close_jpeg(source->opened);
  free(source->file.bytes);
}

// Encoding takes longer than decoding, so threads take whole files.
int cli_make_each_window(const cli_plan *plan, cli_maker maker) {
  cli_begin_progress(plan->inputs.count);
  cli_run_tasks(plan->session, plan->session->ctx, plan->inputs.count, run_file, &(command_run){plan, maker});
  return cli_end_progress();
}
