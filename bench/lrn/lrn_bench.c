// croplet-bench lrn: LRN, beside a memcpy of its input.
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "core/common.h"
#include "glimpse/choose.h"

typedef struct {
  int batch, channels, side, local_size;
  float beta;
} lrn_case;

// AlexNet's two layers come first.
static const lrn_case cases[] = {
    {1, 96, 55, 5, 0.75F}, {1, 256, 27, 5, 0.75F}, {32, 96, 55, 5, 0.75F}, {1, 96, 55, 5, 0.6F}, {1, 64, 56, 11, 0.5F},
    {4, 3, 224, 3, 0.75F}, {64, 1, 28, 5, 0.75F},  {16, 37, 3, 5, 0.75F},  {1, 7, 4, 5, 0.75F},
};

typedef struct {
  croplet_context *ctx;
  croplet_lrn_input input;
  croplet_lrn_attrs attrs;
  float *output;
} call;

static void run_lrn(void *state) {
  call *self = state;
  bench_require(self->ctx, croplet_lrn(self->ctx, &self->input, &self->attrs, self->output, self->input.size));
}

static void run_memcpy(void *state) {
  call *self = state;
  memcpy(self->output, self->input.data, self->input.size);
}

static void check_against_portable(call *self, const char *name) {
  call portable = {croplet_context_create(1), self->input, self->attrs, bench_allocate(self->input.size, 1)};
  bench_require(portable.ctx, croplet_context_set_isa(portable.ctx, "portable"));
  run_lrn(&portable);
  run_lrn(self);
  for (size_t i = 0; i < self->input.size / sizeof(float); i++)
    if (!(fabsf(self->output[i] - portable.output[i]) <= 1e-5F * portable.output[i]))
      errx(EXIT_FAILURE, "%s: element %zu is wrong", name, i);
  free(portable.output);
  croplet_context_destroy(portable.ctx);
}

static void time_case(bench_session *session, lrn_case c, const char *shape_name) {
  size_t count = (size_t)c.batch * c.channels * c.side * c.side;
  float *x = bench_allocate(count, sizeof *x);
  for (size_t i = 0; i < count; i++) x[i] = fmaxf((float)(drand48() * 200 - 100), 0);
  const int64_t nchw[] = {c.batch, c.channels, c.side, c.side}, nhwc[] = {c.batch, c.side, c.side, c.channels};
  call self = {session->ctx, {x, count * sizeof *x, NULL, 4}, croplet_lrn_defaults(), bench_allocate(count, sizeof *x)};
  self.attrs = croplet_lrn_with_beta(
      croplet_lrn_with_alpha(croplet_lrn_with_local_size(self.attrs, c.local_size), 1e-4F), c.beta);
  for (int variant = 0; variant < 4; variant++) {
    self.attrs.norm_region = variant / 2;
    self.attrs.layout = variant % 2 ? CROPLET_NHWC : CROPLET_NCHW;
    self.input.shape = variant % 2 ? nhwc : nchw;
    char name[96];
    snprintf(name, sizeof name, "%s %s%s", shape_name, variant % 2 ? "NHWC" : "NCHW", variant / 2 ? " within" : "");
    check_against_portable(&self, name);
    bench_report(session, (bench_row){name, "MB", (double)self.input.size / 1e6, "memcpy"},
                 bench_compare(session, (bench_side){run_lrn, &self}, (bench_side){run_memcpy, &self}));
  }
  free(self.output), free(x);
}

static const struct argp command = {.args_doc = "[PREFIX...]",
                                    .doc =
                                        "Times LRN in both layouts and both regions, beside a memcpy of its input. "
                                        "Shapes are named as NCHW, and a PREFIX such as 1x96 picks cases by name."};

int bench_lrn(int argc, char **argv) {
  bench_session session = bench_start(argc, argv, &command, NULL);
  for (const lrn_case *c = cases; c < cases + CROPLET_COUNT(cases); c++) {
    char name[64];
    snprintf(name, sizeof name, "%dx%dx%dx%d n=%d beta=%g", c->batch, c->channels, c->side, c->side, c->local_size,
             c->beta);
    if (bench_is_chosen(&session, name)) time_case(&session, *c, name);
  }
  return bench_finish(&session);
}
