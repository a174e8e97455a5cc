// croplet-bench tile: Tile, beside one memcpy as large as its output.
#include <err.h>
#include <stdlib.h>

#include "core/common.h"
#include "glimpse/choose.h"

enum { RANK = 4 };

typedef struct {
  int64_t shape[RANK], multiples[RANK];
  size_t element_size;
} tile_case;

static const tile_case cases[] = {
    {{1, 16, 16, 16}, {1, 2, 1, 1}, 4},   {{1, 64, 28, 28}, {1, 2, 1, 1}, 4},   {{8, 64, 56, 56}, {1, 3, 1, 1}, 4},
    {{32, 64, 56, 56}, {8, 1, 1, 1}, 4},  {{32, 128, 56, 56}, {1, 1, 1, 1}, 4}, {{16, 3, 1024, 1024}, {1, 2, 1, 1}, 4},
    {{4, 3, 300, 1001}, {1, 1, 1, 2}, 4}, {{8, 224, 224, 3}, {1, 2, 2, 1}, 4},  {{8, 64, 56, 56}, {1, 1, 1, 2}, 4},
    {{8, 224, 224, 1}, {1, 1, 1, 3}, 4},  {{8, 224, 224, 1}, {1, 1, 1, 3}, 1},  {{8, 224, 224, 3}, {1, 1, 1, 2}, 1},
    {{8, 100, 100, 3}, {1, 1, 2, 3}, 4},  {{8, 100, 100, 7}, {1, 1, 1, 5}, 4},  {{8, 256, 1, 1}, {1, 1, 28, 28}, 4},
    {{5000, 2, 3, 2}, {1, 2, 2, 2}, 4},   {{20000, 1, 2, 3}, {1, 1, 2, 3}, 1},  {{1, 6, 8, 3}, {1, 1, 2, 3}, 4},
};

typedef struct {
  croplet_context *ctx;
  croplet_tile_input input;
  const int64_t *multiples;
  uint8_t *output, *wanted;
  size_t bytes;
} call;

static void run_tile(void *state) {
  call *self = state;
  bench_require(self->ctx,
                croplet_tile_multiples(self->ctx, &self->input, self->multiples, RANK, self->output, self->bytes));
}

static void run_memcpy(void *state) {
  call *self = state;
  memcpy(self->output, self->wanted, self->bytes);
}

// Returns the end of what it wrote.
static uint8_t *tile_plainly(const tile_case *c, int axis, const uint8_t *from, size_t from_bytes, uint8_t *to) {
  size_t step = from_bytes / c->shape[axis];
  for (int64_t copy = 0; copy < c->multiples[axis]; copy++) {
    if (axis == RANK - 1)
      to = mempcpy(to, from, from_bytes);
    else
      for (int64_t i = 0; i < c->shape[axis]; i++) to = tile_plainly(c, axis + 1, from + i * step, step, to);
  }
  return to;
}

static void time_case(bench_session *session, const tile_case *c, const char *name) {
  size_t size = c->shape[0] * c->shape[1] * c->shape[2] * c->shape[3] * c->element_size;
  uint8_t *data = bench_allocate(size, 1);
  for (size_t i = 0; i < size; i++) data[i] = (uint8_t)(i * i * 2654435761U >> 24);
  call self = {.ctx = session->ctx, .input = {data, size, c->element_size, c->shape, RANK}, .multiples = c->multiples};
  int64_t shape[RANK];
  bench_require(self.ctx,
                croplet_tile_multiples_output_shape(self.ctx, &self.input, c->multiples, RANK, shape, &self.bytes));
  self.output = bench_allocate(self.bytes, 1);
  self.wanted = bench_allocate(self.bytes, 1);
  tile_plainly(c, 0, data, size, self.wanted);
  run_tile(&self);
  if (memcmp(self.output, self.wanted, self.bytes) != 0) errx(EXIT_FAILURE, "%s: the output is wrong", name);
  bench_report(session, (bench_row){name, "MB", (double)self.bytes / 1e6, "memcpy"},
               bench_compare(session, (bench_side){run_tile, &self}, (bench_side){run_memcpy, &self}));
  free(self.wanted), free(self.output), free(data);
}

static const struct argp command = {
    .args_doc = "[PREFIX...]",
    .doc = "Times Tile beside one memcpy as large as its output. A PREFIX such as 8x224 picks cases by name."};

int bench_tile(int argc, char **argv) {
  bench_session session = bench_start(argc, argv, &command, NULL);
  for (const tile_case *c = cases; c < cases + CROPLET_COUNT(cases); c++) {
    char name[64];
    snprintf(name, sizeof name, "%dx%dx%dx%d%s by %d,%d,%d,%d", (int)c->shape[0], (int)c->shape[1], (int)c->shape[2],
             (int)c->shape[3], c->element_size == 1 ? " uint8" : "", (int)c->multiples[0], (int)c->multiples[1],
             (int)c->multiples[2], (int)c->multiples[3]);
    if (bench_is_chosen(&session, name)) time_case(&session, c, name);
  }
  return bench_finish(&session);
}
