#include <stdlib.h>
#include <sys/param.h>

#include "array/npy.h"
#include "commands/resize.h"
#include "io/output.h"
#include "io/paths.h"

// A batch ends at whichever it reaches first, so memory does not grow with the number of files.
enum { BATCH_ROWS = 256, BATCH_BYTES = 128 << 20 };

typedef struct {
  const cli_resize_job *job;
  FILE *stream;
  size_t rows_per_file, next_row, good_rows;  // of the whole tensor
  bool file_failed;                           // in an earlier row of the file that next_row belongs to

  cli_array batch;
  croplet_resize_item items[BATCH_ROWS];
  bool reported[BATCH_ROWS];  // the row failed before it reached the library
  size_t count;
  uint8_t *files[BATCH_ROWS + 1];  // those that no later row needs
  size_t file_count, file_bytes;
} tensor_writer;

static const char *path_of_row(const tensor_writer *self, size_t row) {
  return self->job->plan.inputs.files[row / self->rows_per_file].path;
}

static void report_row(const tensor_writer *self, size_t row, const char *reason) {
  char *text = cli_print("%s (row %zu is zeros)", reason, row);
  cli_report(path_of_row(self, row), text);
  free(text);
}

static void flush_batch(tensor_writer *self) {
  const cli_resize_job *job = self->job;
  croplet_resize_output output = {self->batch.data, self->batch.size_bytes, .height = job->size[0],
                                  .width = job->size[1]};
  croplet_decode_crop_resize(job->plan.session->ctx, self->items, self->count, &job->plan.attrs, &job->attrs, output);
  fwrite(self->batch.data, job->image.size_bytes, self->count, self->stream);
  for (size_t i = 0; i < self->count; i++) {
    bool failed = self->items[i].status != CROPLET_OK;
    if (failed && !self->reported[i]) report_row(self, self->next_row, self->items[i].message);
    if (!failed)
      cli_report_inexact_resize(path_of_row(self, self->next_row), self->items[i].exact_rows,
                                self->items[i].window_height);
    self->good_rows += !failed;
    self->file_failed |= failed;
    if (++self->next_row % self->rows_per_file) continue;
    cli_advance_progress(!self->file_failed);
    self->file_failed = false;
  }
  while (self->file_count) free(self->files[--self->file_count]);
  self->count = self->file_bytes = 0;
}

static croplet_resize_item item_for(const cli_resize_job *job, const cli_source *source, size_t index,
                                    croplet_window window) {
  return (croplet_resize_item){.bytes = source->file.bytes,
                               .size = source->file.size,
                               .window = window,
                               .flip = cli_resize_flips(job, source, index)};
}

// An item with no bytes fails, and the library then zeroes its row.
static void add_file(tensor_writer *self, size_t number) {
  const cli_plan *plan = &self->job->plan;
  cli_source source;
  cli_error error;
  bool readable = cli_read_source(plan->session->ctx, plan, number, &source, &error);
  for (size_t index = 0; index < self->rows_per_file && !ferror(self->stream); index++) {
    if (self->count == (size_t)self->batch.shape[0] || self->file_bytes > BATCH_BYTES) flush_batch(self);
    croplet_window window;
    bool ok =
        readable && cli_choose_window(plan->session->ctx, &plan->windows, &source.info, number, index, &window, &error);
    if (!ok) report_row(self, self->next_row + self->count, error.text);
    self->items[self->count] = ok ? item_for(self->job, &source, index, window) : (croplet_resize_item){0};
    self->reported[self->count++] = !ok;
  }
  self->files[self->file_count++] = source.file.bytes;
  self->file_bytes += source.file.size;
}

static cli_array stack_of(const cli_array *image, size_t count) {
  return (cli_array){
      .type = image->type, .rank = 4, .shape = {(int64_t)count, image->shape[0], image->shape[1], image->shape[2]}};
}

static bool write_rows(tensor_writer *self, const cli_array *tensor, cli_error *error) {
  cli_write_npy_header(self->stream, tensor);
  for (size_t number = 0; number < self->job->plan.inputs.count && !ferror(self->stream); number++)
    add_file(self, number);
  flush_batch(self);
  return self->good_rows || CLI_FAIL(error, "not written, because every row failed");
}

static void list_rows(const tensor_writer *self) {
  for (size_t row = 0; row < self->next_row; row++) {
    printf("%zu\t", row);
    cli_write_text(stdout, path_of_row(self, row));
    putchar('\n');
  }
}

int cli_resize_into_tensor(const cli_resize_job *job) {
  const cli_plan *plan = &job->plan;
  const char *path = plan->destination.path;
  tensor_writer *self = cli_must(calloc(1, sizeof *self));
  self->job = job;
  self->rows_per_file = cli_window_count(&plan->windows, NULL);
  size_t rows = plan->inputs.count * self->rows_per_file;
  cli_array tensor = stack_of(&job->image, rows);
  self->batch = stack_of(&job->image, MIN(MIN(rows, BATCH_ROWS), howmany(BATCH_BYTES, job->image.size_bytes)));

  cli_error error;
  cli_output output;
  cli_begin_progress(plan->inputs.count);
  bool ok =
      cli_allocate_array(&self->batch, &error) && cli_open_output(path, plan->destination.overwrite, &output, &error);
  if (ok) {
    self->stream = output.stream;
    ok = cli_close_output(&output, write_rows(self, &tensor, &error), &error);
  }
  int code = cli_end_progress();
  if (!ok) cli_report(path, error.text);
  if (ok && plan->inputs.several && !cli_is_stream(path)) list_rows(self);
  free(self->batch.data);
  free(self);
  return ok ? code : CLI_FAILED;
}
