// Writes one task of a tiling, from its first byte to its last.
#include "simd/copy.h"
#include "tile/tile.h"

enum {
  CELL_BYTES = VEC_BYTES / VEC_CELLS,  // what vec_load_reordered reads
  CACHED_BYTES = 4096,                 // a pattern this long is copied from the first-level cache
};

// The innermost two axes: each row of the input is written `times` times in succession.
typedef struct {
  const croplet_tile_axis *axes;
  size_t rows_axis;  // the axis that moves from row to row
  size_t row_bytes, times;

  // Rows that fit a cell are spread over a vector by one shuffle, `group` at a time.
  size_t group;
  size_t store_step;  // from one store to the next: a vector, cut to whole rows if a row's repeats take several
  vu8 order;
  const uint8_t *input_end, *output_end;
} task;

// For rows of 3 bytes that are written twice, `order` is 0 1 2 0 1 2 3 4 5 3 4 5 and so on.
static void plan_shuffle(task *self) {
  size_t run = self->row_bytes * self->times;
  self->group = CROPLET_MAX(CROPLET_MIN(VEC_BYTES / run, CELL_BYTES / self->row_bytes), 1);
  self->store_step = run <= VEC_BYTES ? VEC_BYTES : VEC_BYTES / self->row_bytes * self->row_bytes;
  uint8_t order[VEC_BYTES];
  for (size_t i = 0, row_start = 0, in_row = 0, in_run = 0; i < VEC_BYTES; i++) {
    order[i] = (row_start + in_row) % CELL_BYTES;
    if (++in_row == self->row_bytes) in_row = 0;
    if (++in_run == run) in_run = 0, row_start += self->row_bytes;
  }
  self->order = vec_load(order);
}

// Given the first `bytes` at `to`, repeats them up to `total`, in copies that double while they stay in the cache.
static void replicate(uint8_t *to, size_t bytes, size_t total) {
  for (size_t done = bytes; done < total;) {
    if (bytes < CACHED_BYTES) bytes = done;
    size_t piece = CROPLET_MIN(bytes, total - done);
    vec_copy(to + done, to, piece);
    done += piece;
  }
}

// Each step loads a whole cell, however few bytes its rows have. Its last store starts within its own output, and so
// runs less than a vector past it, into bytes of the task that are yet to be written. Returns the number of rows done,
// which leaves out any that are too near the end of the input or of the task for that.
static size_t shuffle_rows(const task *self, size_t rows, const uint8_t *from, uint8_t *to) {
  size_t group = self->group, input_step = group * self->row_bytes, output_step = input_step * self->times;
  size_t store_step = self->store_step, row = 0;
  size_t input_left = (size_t)(self->input_end - from), output_left = (size_t)(self->output_end - to);
  assert(from <= self->input_end && to <= self->output_end && input_step <= CELL_BYTES && store_step <= VEC_BYTES);
  vu8 order = self->order;
  for (; row < rows && input_left >= CELL_BYTES && output_left >= output_step + VEC_BYTES; row += group) {
    vu8 spread = vec_load_reordered(from, order);
    vec_store(to, spread);
    for (size_t i = store_step; i < output_step; i += store_step) vec_store(to + i, spread);
    from += input_step, input_left -= input_step;
    to += output_step, output_left -= output_step;
  }
  return row;
}

static void repeat_rows(const task *self, size_t rows, const uint8_t *from, uint8_t *to) {
  size_t bytes = self->row_bytes, run = bytes * self->times;
  if (bytes <= CELL_BYTES) {
    for (size_t row = shuffle_rows(self, rows, from, to); row < rows; row++) {
      vec_copy(to + row * run, from + row * bytes, bytes);
      replicate(to + row * run, bytes, run);
    }
    return;
  }
  for (size_t row = 0; row < rows; row++, from += bytes)
    for (const uint8_t *end = to + run; to < end; to += bytes) vec_copy(to, from, bytes);
}

static void write_axis(const task *self, size_t axis, size_t count, const uint8_t *from, uint8_t *to) {
  const croplet_tile_axis *here = &self->axes[axis];
  if (axis == self->rows_axis) {
    repeat_rows(self, count, from, to);
  } else if (here->input_step) {
    for (size_t i = 0; i < count; i++)
      write_axis(self, axis + 1, here[1].count, from + i * here->input_step, to + i * here->output_step);
  } else {
    write_axis(self, axis + 1, here[1].count, from, to);
    replicate(to, here->output_step, count * here->output_step);
  }
}

// What is streamed is not in the cache to be copied again, so every row comes from the input.
static void stream_axis(const croplet_tile_axis *here, size_t count, const uint8_t *from, uint8_t *to) {
  if (here->output_step == 1)
    vec_stream(to, from, count);
  else
    for (size_t i = 0; i < count; i++)
      stream_axis(here + 1, here[1].count, from + i * here->input_step, to + i * here->output_step);
}

void CROPLET_THIS_ISA(croplet_repeat)(const croplet_tile_plan *plan, size_t axis, size_t count, const uint8_t *from,
                                      uint8_t *to) {
  size_t last = plan->rank - 1, bytes = count * plan->axes[axis].output_step;
  if (vec_worth_streaming(plan->axes[last].count, plan->output_bytes)) {
    stream_axis(&plan->axes[axis], count, from, to);
    vec_end_streaming();
  } else if (axis == last) {
    memcpy(to, from, bytes);
  } else if (axis == last - 1) {
    memcpy(to, from, plan->axes[last].count);
    replicate(to, plan->axes[last].count, bytes);
  } else {
    task self = {.axes = plan->axes,
                 .rows_axis = last - 2,
                 .row_bytes = plan->axes[last].count,
                 .times = plan->axes[last - 1].count,
                 .input_end = plan->input_end,
                 .output_end = to + bytes};
    if (self.row_bytes <= CELL_BYTES) plan_shuffle(&self);
    write_axis(&self, axis, count, from, to);
  }
}
