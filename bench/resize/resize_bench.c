// croplet-bench resize: images in memory.
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "core/common.h"
#include "harness/harness.h"

enum { SIDE = 224 };

typedef struct {
  const char *name;
  croplet_resize_input input;
  croplet_dtype dtype;
} resize_case;

static const resize_case cases[] = {
    {"300x320", {NULL, 1, 300, 320, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"300x320 to float16", {NULL, 1, 300, 320, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT16},
    {"300x320 to uint8", {NULL, 1, 300, 320, 3, CROPLET_UINT8, 0}, CROPLET_UINT8},
    {"300x320 grey", {NULL, 1, 300, 320, 1, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"300x320 from float32", {NULL, 1, 300, 320, 3, CROPLET_FLOAT32, 0}, CROPLET_FLOAT32},
    {"256 of 300x320", {NULL, 256, 300, 320, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"64x64", {NULL, 1, 64, 64, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"600x640", {NULL, 1, 600, 640, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"1080x1920", {NULL, 1, 1080, 1920, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
    {"3000x4000", {NULL, 1, 3000, 4000, 3, CROPLET_UINT8, 0}, CROPLET_FLOAT32},
};

static const struct {
  const char *name;
  croplet_layout layout;
  bool antialias;
  croplet_resize_method method;
  croplet_resize_match match;
} variants[] = {
    {"NHWC", CROPLET_NHWC, false, CROPLET_BILINEAR, CROPLET_MATCH_TENSORFLOW},
    {"NCHW", CROPLET_NCHW, false, CROPLET_BILINEAR, CROPLET_MATCH_TENSORFLOW},
    {"NHWC antialias", CROPLET_NHWC, true, CROPLET_BILINEAR, CROPLET_MATCH_TENSORFLOW},
    {"NCHW antialias", CROPLET_NCHW, true, CROPLET_BILINEAR, CROPLET_MATCH_TENSORFLOW},
    {"NCHW bicubic pytorch", CROPLET_NCHW, false, CROPLET_BICUBIC, CROPLET_MATCH_PYTORCH},
    {"NCHW bicubic pillow", CROPLET_NCHW, false, CROPLET_BICUBIC, CROPLET_MATCH_PILLOW},
    {"NCHW lanczos pytorch", CROPLET_NCHW, false, CROPLET_LANCZOS, CROPLET_MATCH_PYTORCH},
    {"NCHW bilinear opencv", CROPLET_NCHW, false, CROPLET_BILINEAR, CROPLET_MATCH_OPENCV},
};

typedef struct {
  croplet_context *ctx;
  croplet_resize_input input;
  croplet_resize_attrs attrs;
  croplet_resize_output output;
} call;

static void run_resize(void *state) {
  call *self = state;
  bench_require(self->ctx, croplet_resize(self->ctx, self->input, &self->attrs, self->output));
}

static void run_memset(void *state) {
  call *self = state;
  memset(self->output.data, 1, self->output.capacity);
}

static void *make_noise(croplet_resize_input *input) {
  size_t count = input->count * input->height * input->width * input->channels;
  void *samples = bench_allocate(count, croplet_dtype_size(input->dtype));
  input->size = count * croplet_dtype_size(input->dtype);
  for (size_t i = 0; i < count; i++) {
    uint8_t value = (uint8_t)(i * i * 2654435761U >> 24);
    if (input->dtype == CROPLET_FLOAT32)
      ((float *)samples)[i] = value;
    else
      ((uint8_t *)samples)[i] = value;
  }
  return samples;
}

static void check_against_portable(call *self, const char *name) {
  call portable = *self;
  portable.ctx = croplet_context_create(1);
  portable.output.data = bench_allocate(self->output.capacity, 1);
  bench_require(portable.ctx, croplet_context_set_isa(portable.ctx, "portable"));
  run_resize(&portable);
  run_resize(self);
  if (memcmp(portable.output.data, self->output.data, self->output.capacity) != 0)
    errx(EXIT_FAILURE, "%s: the result differs from the portable code's", name);
  free(portable.output.data);
  croplet_context_destroy(portable.ctx);
}

static void time_case(bench_session *session, const resize_case *chosen) {
  call self = {session->ctx,
               chosen->input,
               croplet_resize_with_dtype(croplet_resize_defaults(), chosen->dtype),
               {.height = SIDE, .width = SIDE}};
  bench_require(self.ctx, croplet_resize_output_size(self.ctx, self.input.count, SIDE, SIDE, self.input.channels,
                                                     &self.attrs, &self.output.capacity));
  void *samples = make_noise(&self.input);
  self.input.data = samples;
  self.output.data = bench_allocate(self.output.capacity, 1);
  for (size_t i = 0; i < CROPLET_COUNT(variants); i++) {
    if (variants[i].match != CROPLET_MATCH_TENSORFLOW && self.input.dtype != CROPLET_UINT8) continue;
    self.attrs.antialias = variants[i].antialias;
    self.attrs.layout = variants[i].layout;
    self.attrs.method = variants[i].method;
    self.attrs.match = variants[i].match;
    char name[64];
    snprintf(name, sizeof name, "%s %s", chosen->name, variants[i].name);
    check_against_portable(&self, name);
    bench_row row = {.name = name, .unit = "images", .count = (double)self.input.count, .baseline = "memset"};
    bench_report(session, row,
                 bench_compare(session, (bench_side){run_resize, &self}, (bench_side){run_memset, &self}));
  }
  free(self.output.data);
  free(samples);
}

static const struct argp command = {
    .args_doc = "[CASE...]",
    .doc =
        "Times resizes to 224x224 of images in memory, beside a memset of the output. With no CASE, such as "
        "\"300x320 grey\", it runs them all."};

int bench_resize(int argc, char **argv) {
  bench_session session = bench_start(argc, argv, &command, NULL);
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    bool wanted = !session.operand_count;
    for (int k = 0; k < session.operand_count; k++) wanted |= !strcmp(session.operands[k], cases[i].name);
    if (wanted) time_case(&session, &cases[i]);
  }
  return bench_finish(&session);
}
