// croplet-bench glimpse: glimpses of tensors, beside a bare copy of as many rows or a bare read of the images.
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "core/common.h"
#include "glimpse/choose.h"

typedef struct {
  int batch, height, width, channels, glimpse_side;
  croplet_dtype dtype;
} glimpse_case;

static const glimpse_case cases[] = {
    {256, 28, 28, 1, 4, CROPLET_FLOAT32},      {256, 28, 28, 1, 8, CROPLET_FLOAT32},
    {256, 28, 28, 1, 14, CROPLET_FLOAT32},     {256, 28, 28, 1, 14, CROPLET_UINT8},
    {1, 28, 28, 1, 14, CROPLET_FLOAT32},       {128, 64, 64, 3, 3, CROPLET_FLOAT32},
    {128, 64, 64, 3, 32, CROPLET_FLOAT32},     {64, 97, 97, 7, 41, CROPLET_FLOAT32},
    {32, 224, 224, 3, 96, CROPLET_FLOAT32},    {32, 224, 224, 3, 96, CROPLET_UINT8},
    {32, 14, 14, 512, 7, CROPLET_FLOAT32},     {16, 1024, 1024, 3, 224, CROPLET_FLOAT32},
    {16, 1024, 1024, 3, 512, CROPLET_FLOAT32}, {16, 1024, 1024, 3, 1000, CROPLET_FLOAT32},
    {16, 1024, 1024, 3, 512, CROPLET_UINT8},   {48, 200, 240, 3, 32, CROPLET_FLOAT32},
};

typedef struct {
  croplet_context *ctx;
  croplet_glimpse_input input;
  croplet_glimpse_request request;
  croplet_glimpse_attrs attrs;
  croplet_glimpse_output output;
  const float *inside;  // corners at which the glimpses lie wholly inside
} call;

static void run_glimpse(void *state) {
  call *self = state;
  bench_require(self->ctx,
                croplet_extract_glimpse_v2(self->ctx, &self->input, &self->request, &self->attrs, &self->output));
}

static void run_memcpy(void *state) {
  const call *self = state;
  size_t pixel = self->input.channels * croplet_dtype_size(self->input.dtype);
  size_t stride = self->input.width * pixel, row_bytes = self->request.width * pixel, rows = self->request.height;
  uint8_t *to = self->output.pixels;
  for (int64_t i = 0; i < self->input.batch; i++) {
    int64_t top = i * self->input.height + (int64_t)self->inside[2 * i], left = (int64_t)self->inside[2 * i + 1];
    const uint8_t *from = (const uint8_t *)self->input.pixels + top * stride + left * pixel;
    for (size_t y = 0; y < rows; y++, to += row_bytes) memcpy(to, from + y * stride, row_bytes);
  }
}

// No image has this byte, so the C library's tuned search reads them all.
static void run_memchr(void *state) {
  const call *self = state;
  if (memchr(self->input.pixels, UINT8_MAX, self->input.size)) errx(EXIT_FAILURE, "the bare read ended early");
}

// Glimpses inside must equal the copy, and padded ones the portable code's.
static void check(call *self, const char *name) {
  call other = *self;
  other.ctx = croplet_context_create(1);
  other.output.pixels = bench_allocate(other.output.capacity, 1);
  bench_require(other.ctx, croplet_context_set_isa(other.ctx, "portable"));
  (self->request.offsets == self->inside ? run_memcpy : run_glimpse)(&other);
  run_glimpse(self);
  if (memcmp(other.output.pixels, self->output.pixels, other.output.capacity) != 0)
    errx(EXIT_FAILURE, "%s: the glimpses are wrong", name);
  free(other.output.pixels);
  croplet_context_destroy(other.ctx);
}

// Bytes stay clear of 0 and 255, which would end the search for their range early.
static void *make_images(const croplet_glimpse_input *input) {
  void *pixels = bench_allocate(input->size, 1);
  for (size_t i = 0; i < input->size / croplet_dtype_size(input->dtype); i++) {
    uint8_t value = (uint8_t)(1 + (uint32_t)(i * i * 2654435761U) % 254);
    if (input->dtype == CROPLET_UINT8)
      ((uint8_t *)pixels)[i] = value;
    else
      ((float *)pixels)[i] = value;
  }
  return pixels;
}

// A glimpse of one pixel, outside its image, costs little but the image's statistics.
static void time_statistics(bench_session *session, call self, const char *shape_name) {
  float *offsets = bench_allocate(2 * self.request.count, sizeof *offsets);
  for (size_t i = 0; i < 2 * self.request.count; i++) offsets[i] = -1;
  self.request = (croplet_glimpse_request){1, 1, offsets, self.request.count, 0};
  self.attrs.noise = CROPLET_NOISE_GAUSSIAN;
  char name[96];
  snprintf(name, sizeof name, "%s statistics", shape_name);
  bench_report(session, (bench_row){name, "images", (double)self.input.batch, "memchr"},
               bench_compare(session, (bench_side){run_glimpse, &self}, (bench_side){run_memchr, &self}));
  free(offsets);
}

static void time_case(bench_session *session, glimpse_case shape, const char *shape_name) {
  int glimpse_side = shape.glimpse_side;
  float *inside = bench_allocate(4 * shape.batch, sizeof(float)), *outside = inside + 2 * shape.batch;
  for (int i = 0; i < 2 * shape.batch; i++) {
    int side = i % 2 ? shape.width : shape.height;
    inside[i] = (float)(lrand48() % (side - glimpse_side + 1));
    long overhang = 1 + lrand48() % (glimpse_side / 2);
    outside[i] = (float)(lrand48() % 2 ? -overhang : side - glimpse_side + overhang);
  }
  size_t size = (size_t)shape.batch * shape.height * shape.width * shape.channels * croplet_dtype_size(shape.dtype);
  call self = {.ctx = session->ctx,
               .input = {NULL, size, 0, shape.batch, shape.height, shape.width, shape.channels, shape.dtype, NULL},
               .request = {glimpse_side, glimpse_side, inside, shape.batch, 0},
               .attrs = croplet_glimpse_with_seed(croplet_glimpse_defaults(), 1),
               .inside = inside};
  self.attrs.centered = self.attrs.normalized = false;
  void *images = make_images(&self.input);
  self.input.pixels = images;
  bench_require(self.ctx, croplet_glimpse_output_size(self.ctx, &self.input, &self.request, &self.output.capacity));
  self.output.pixels = bench_allocate(self.output.capacity, 1);

  static const char *const variants[] = {"inside", "uniform", "gaussian", "zero"};  // in croplet_noise's order
  for (int noise = 0; noise < (int)CROPLET_COUNT(variants); noise++) {
    self.attrs.noise = noise;
    self.request.offsets = noise ? outside : inside;
    char name[96];
    snprintf(name, sizeof name, "%s %s", shape_name, variants[noise]);
    check(&self, name);
    bench_report(session, (bench_row){name, "glimpses", shape.batch, "memcpy"},
                 bench_compare(session, (bench_side){run_glimpse, &self}, (bench_side){run_memcpy, &self}));
  }
  time_statistics(session, self, shape_name);
  free(self.output.pixels), free(images), free(inside);
}

static const struct argp command = {.args_doc = "[PREFIX...]",
                                    .doc =
                                        "Times glimpses that lie inside their images, and ones that overhang a corner "
                                        "by up to half their side with each kind of noise, beside a row-by-row memcpy "
                                        "of glimpses inside; and the statistics of Gaussian noise beside a bare read. "
                                        "A PREFIX such as 256x28 picks cases by name."};

int bench_glimpse(int argc, char **argv) {
  bench_session session = bench_start(argc, argv, &command, NULL);
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    glimpse_case c = cases[i];
    char name[64];
    snprintf(name, sizeof name, "%dx%dx%dx%d%s to %d", c.batch, c.height, c.width, c.channels,
             c.dtype == CROPLET_UINT8 ? " uint8" : "", c.glimpse_side);
    srand48((long)i);
    if (bench_is_chosen(&session, name)) time_case(&session, c, name);
  }
  return bench_finish(&session);
}
