// Checks and plans an LRN call, and cuts it into tasks.
#include "lrn/lrn.h"

#include <float.h>
#include <math.h>

#include "core/parallel.h"
#include "core/tensor.h"

enum { TASK_ELEMENTS = 16 << 10, THREAD_ELEMENTS = 128 << 10 };

static croplet_lrn_axis axis_of(const int64_t shape[4], int index, int32_t local_size) {
  size_t stride = 1, extent = (size_t)shape[index];
  for (int i = index + 1; i < 4; i++) stride *= (size_t)shape[i];
  return (croplet_lrn_axis){stride, stride * extent, CROPLET_MIN((size_t)local_size / 2, extent - 1)};
}

static void set_formula(croplet_lrn_plan *plan, const int64_t shape[4], const croplet_lrn_attrs *attrs) {
  bool channels_first = attrs->layout == CROPLET_NCHW;
  double n = attrs->local_size;
  plan->two_axes = attrs->norm_region == CROPLET_WITHIN_CHANNEL;
  if (plan->two_axes) {
    plan->first = axis_of(shape, channels_first ? 3 : 2, attrs->local_size);
    plan->second = axis_of(shape, channels_first ? 2 : 1, attrs->local_size);
  } else {
    plan->first = axis_of(shape, channels_first ? 1 : 3, attrs->local_size);
  }
  plan->bias = plan->two_axes ? 1 : attrs->k;
  plan->scale = attrs->alpha / (plan->two_axes ? n * n : n);
  plan->beta = attrs->beta;

  // Floats take only bases between these bounds. They keep the base and its power between 2^-100 and 2^100, well inside
  // the range of floats, and the base so large that squares which underflow cannot matter to it.
  float exponent = 100 / fmaxf(fabsf(attrs->beta), 1);
  plan->greatest_base = exp2f(exponent);
  plan->least_base = fmaxf(1 / plan->greatest_base, (float)(plan->scale * 0x1p-100));
}

// Whether floats keep the result within about 2^-17 of the formula. Each rounding can change the base by 2^-24 of
// itself, and the power multiplies that error by beta. A negative bias or scale rules floats out, since terms could
// then cancel and leave only the error.
static bool floats_suffice(const croplet_lrn_plan *plan) {
  double roundings = 2.0 * (double)(plan->first.radius + plan->second.radius) + 6;
  return roundings * fabsf(plan->beta) <= 128 && plan->bias >= 0 && (plan->scale >= FLT_MIN || plan->scale == 0) &&
         plan->least_base <= plan->greatest_base &&
         CROPLET_MAX(plan->first.period, plan->second.period) <= INT32_MAX / 2;
}

typedef struct {
  croplet_lrn_plan plan;
  size_t task_elements;
  bool use_floats;
} job;

static croplet_status run_task(croplet_context *worker, size_t index, void *argument) {
  const job *self = argument;
  const croplet_lrn_plan *plan = &self->plan;
  size_t begin = index * self->task_elements;
  croplet_lrn_span span = {begin, CROPLET_MIN(begin + self->task_elements, plan->length)};
  void *sums = NULL;
  if (plan->two_axes) {
    croplet_lrn_span reach = croplet_lrn_reach(plan, span);
    sums = croplet_scratch(worker, CROPLET_SCRATCH_OP_ROWS, (reach.end - reach.begin) * sizeof(double));
    if (!sums) return worker->status;
  }
  if (!self->use_floats)
    for (size_t i = span.begin; i < span.end; i++) plan->y[i] = NAN;
  else if (CROPLET_SELECT(worker->isa, croplet_normalize)(plan, span, sums))
    return CROPLET_OK;
  croplet_normalize_exactly(plan, span, sums);
  return CROPLET_OK;
}

// The check misses that `output` is written through the plan.
// NOLINTBEGIN(readability-non-const-parameter)
croplet_status croplet_lrn(croplet_context *ctx, const croplet_lrn_input *input, const croplet_lrn_attrs *attrs,
                           float *output, size_t capacity) {
  CROPLET_TRY(croplet_begin_call(ctx));
  croplet_lrn_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_lrn_table(), attrs, &loaded));
  CROPLET_REFUSE_NULL(ctx, input);
  if (input->rank != 4) return CROPLET_REFUSE(ctx, "the input must have rank 4, not %zu", input->rank);
  size_t bytes;
  CROPLET_TRY(croplet_check_shape(ctx, "input", input->shape, input->rank, sizeof(float), &bytes));
  CROPLET_TRY(croplet_check_buffers(ctx, (croplet_buffer){input->data, input->size, sizeof(float), bytes},
                                    (croplet_buffer){output, capacity, sizeof(float), bytes}));
  if (!bytes) return CROPLET_OK;

  job self = {.plan = {.x = input->data, .y = output, .length = bytes / sizeof(float)}};
  set_formula(&self.plan, input->shape, &loaded);
  self.use_floats = floats_suffice(&self.plan);
  // With two axes, a task also sums `margin` elements on each side of its own, which its neighbours sum again. Making
  // it eight times as long as that keeps the repeated work small.
  size_t margin = self.plan.second.radius * self.plan.second.stride;
  self.task_elements = CROPLET_ROUND_UP(8 * CROPLET_MIN(margin, self.plan.length / 8) + 1, TASK_ELEMENTS);
  int threads = (int)CROPLET_MIN(self.plan.length / THREAD_ELEMENTS, (size_t)ctx->threads);
  size_t tasks = CROPLET_CEIL_DIV(self.plan.length, self.task_elements);
  return croplet_end_call(ctx, croplet_parallel_for(ctx, threads, tasks, run_task, &self));
}
// NOLINTEND(readability-non-const-parameter)
