// Plans a tiling and cuts it into tasks that fit the cache.
#include "tile/tile.h"

#include "core/parallel.h"
#include "core/tensor.h"

enum { TASK_BYTES = 128 << 10, THREAD_BYTES = 1 << 20 };

// Adds an axis inside the others, or merges it with the last if both move or both repeat. Until make_plan works out the
// steps, input_step is 1 for an axis that moves.
static void append_axis(croplet_tile_plan *plan, size_t count, bool moves) {
  if (plan->rank && (plan->axes[plan->rank - 1].input_step != 0) == moves)
    plan->axes[plan->rank - 1].count *= count;
  else
    plan->axes[plan->rank++] = (croplet_tile_axis){.count = count, .input_step = moves};
}

static void make_plan(const croplet_tile_input *input, const croplet_tiling *tiling, croplet_tile_plan *plan) {
  plan->rank = 0;
  plan->output_bytes = tiling->output_bytes;
  plan->input_end = (const uint8_t *)input->data + tiling->input_bytes;
  for (size_t i = 0; i < input->rank; i++) {
    if (tiling->multiples[i] > 1) append_axis(plan, (size_t)tiling->multiples[i], false);
    if (input->shape[i] > 1) append_axis(plan, (size_t)input->shape[i], true);
  }
  append_axis(plan, input->element_size, true);
  size_t input_step = 1, output_step = 1;
  for (size_t i = plan->rank; i-- > 0;) {
    croplet_tile_axis *axis = &plan->axes[i];
    axis->output_step = output_step;
    output_step *= axis->count;
    if (!axis->input_step) continue;
    axis->input_step = input_step;
    input_step *= axis->count;
  }
}

// A task is up to `steps` steps of the axis `cut`, at one place on each axis outside it.
typedef struct {
  croplet_tile_plan plan;
  size_t cut, steps, pieces;
  const uint8_t *input;
  uint8_t *output;
} job;

static croplet_status run_task(croplet_context *worker, size_t index, void *argument) {
  const job *self = argument;
  const croplet_tile_axis *axes = self->plan.axes, *cut = &axes[self->cut];
  const uint8_t *from = self->input;
  uint8_t *to = self->output;
  // The task's index holds its place on each axis, like the digits of a number. The axes that repeat are the low
  // digits, so that tasks in a row write the same piece of input to all its places while it is in the cache.
  size_t first_step = 0;
  for (int moves = 0; moves < 2; moves++) {
    for (size_t i = self->cut + 1; i-- > 0;) {
      if ((axes[i].input_step != 0) != moves) continue;
      size_t places = i == self->cut ? self->pieces : axes[i].count, step = index % places;
      index /= places;
      if (i == self->cut) first_step = step *= self->steps;
      from += step * axes[i].input_step;
      to += step * axes[i].output_step;
    }
  }
  size_t count = CROPLET_MIN(self->steps, cut->count - first_step);
  CROPLET_SELECT(worker->isa, croplet_repeat)(&self->plan, self->cut, count, from, to);
  return CROPLET_OK;
}

static croplet_status run(croplet_context *ctx, const croplet_tile_input *input, const croplet_tiling *tiling,
                          void *output, size_t capacity) {
  if (!tiling->output_bytes) return CROPLET_OK;
  CROPLET_TRY(croplet_check_buffers(ctx, (croplet_buffer){input->data, input->size, 1, tiling->input_bytes},
                                    (croplet_buffer){output, capacity, 1, tiling->output_bytes}));
  job self;
  make_plan(input, tiling, &self.plan);
  self.input = input->data;
  self.output = output;
  size_t places = 1;
  const croplet_tile_axis *axes = self.plan.axes;
  for (self.cut = 0; axes[self.cut].output_step > TASK_BYTES; self.cut++) places *= axes[self.cut].count;
  self.steps = TASK_BYTES / axes[self.cut].output_step;
  self.pieces = CROPLET_CEIL_DIV(axes[self.cut].count, self.steps);
  int threads = (int)CROPLET_MIN(tiling->output_bytes / THREAD_BYTES, (size_t)ctx->threads);
  return croplet_end_call(ctx, croplet_parallel_for(ctx, threads, places * self.pieces, run_task, &self));
}

croplet_status croplet_tile(croplet_context *ctx, const croplet_tile_input *input, const croplet_tile_attrs *attrs,
                            void *output, size_t capacity) {
  croplet_tiling tiling;
  CROPLET_TRY(croplet_tiling_from_attrs(ctx, input, attrs, &tiling));
  return run(ctx, input, &tiling, output, capacity);
}

croplet_status croplet_tile_multiples(croplet_context *ctx, const croplet_tile_input *input, const int64_t *multiples,
                                      size_t count, void *output, size_t capacity) {
  croplet_tiling tiling;
  CROPLET_TRY(croplet_tiling_from_multiples(ctx, input, multiples, count, &tiling));
  return run(ctx, input, &tiling, output, capacity);
}
