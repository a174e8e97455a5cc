// The result is cut into blocks of whole inner axes. An operand that repeats within a block is written out to a buffer,
// which serves for as long as its part stays the same. So an image minus a mean of three numbers runs as long vector
// loops, just as the sum of two images does.
#include "broadcast.h"

#include "strided.h"

typedef struct {
  ptrdiff_t strides[CROPLET_TF_MAX_RANK];  // in bytes, along each axis of the plan; 0 where it repeats
  const char *buffered_start;              // of the part that `buffer` holds
  croplet_fn_block_buffer *buffer;
} operand;

typedef struct {
  croplet_fn_binary_loop *loop;
  croplet_fn_converter *widen, *narrow;
  size_t element_size;
  int rank;
  ptrdiff_t extents[CROPLET_TF_MAX_RANK];
  int cut_axis;            // a block is some rows of this axis, with all that lies inside it
  ptrdiff_t row_elements;  // in one such row
  operand operands[2];
  char *output;  // of the next block
  croplet_fn_block_buffer *spare;
} plan;

// Shapes line up at their ends.
static int64_t extent_along(const croplet_tf_tensor *tensor, int axis, int rank) {
  int own_axis = axis - (rank - tensor->rank);
  return own_axis < 0 ? 1 : tensor->shape[own_axis];
}

croplet_status croplet_fn_broadcast_shape(const croplet_tf_tensor *x, const croplet_tf_tensor *y,
                                          croplet_tf_tensor *shaped, char *message) {
  int rank = shaped->rank = x->rank > y->rank ? x->rank : y->rank;
  for (int axis = 0; axis < rank; axis++) {
    int64_t of_x = extent_along(x, axis, rank), of_y = extent_along(y, axis, rank);
    if (of_x != of_y && of_x != 1 && of_y != 1)
      return FAIL(message, CROPLET_INVALID_ARGUMENT, "shapes %s and %s do not broadcast", croplet_fn_shape_text(x).text,
                  croplet_fn_shape_text(y).text);
    shaped->shape[axis] = of_x == 1 ? of_y : of_x;
  }
  return CROPLET_OK;
}

// Leaves out axes of extent 1, and joins neighbours along which the same operands repeat.
static void plan_axes(plan *p, const croplet_tf_tensor *const tensors[2], const croplet_tf_tensor *shaped) {
  unsigned repeating[CROPLET_TF_MAX_RANK] = {0};  // a bit for each operand
  p->extents[0] = 1;
  for (int axis = 0; axis < shaped->rank; axis++) {
    if (shaped->shape[axis] == 1) continue;
    unsigned repeats = 0;
    for (int i = 0; i < 2; i++) repeats |= (unsigned)(extent_along(tensors[i], axis, shaped->rank) == 1) << i;
    if (!p->rank || repeating[p->rank - 1] != repeats) {
      repeating[p->rank] = repeats;
      p->extents[p->rank++] = 1;
    }
    p->extents[p->rank - 1] *= shaped->shape[axis];
  }
  if (!p->rank) p->rank = 1;

  for (int i = 0; i < 2; i++) {
    ptrdiff_t stride = (ptrdiff_t)p->element_size;
    for (int axis = p->rank - 1; axis >= 0; axis--) {
      if (repeating[axis] >> i & 1) continue;
      p->operands[i].strides[axis] = stride;
      stride *= p->extents[axis];
    }
  }
  p->row_elements = 1;
  for (p->cut_axis = p->rank - 1; p->cut_axis && p->row_elements * p->extents[p->cut_axis] <= BLOCK_ELEMENTS;)
    p->row_elements *= p->extents[p->cut_axis--];
}

// The operand's elements for a block, one for each of the result's, in the wide type.
static const void *fetch(const plan *p, operand *source, const char *start, ptrdiff_t rows) {
  // Only the last block of an axis is short, so whichever block filled the buffer from here was no shorter.
  if (start == source->buffered_start) return source->buffer;
  croplet_fn_axis axes[CROPLET_TF_MAX_RANK];
  int rank = p->rank - p->cut_axis;
  bool repeats = false;
  for (int i = 0; i < rank; i++) {
    axes[i] = (croplet_fn_axis){i ? p->extents[p->cut_axis + i] : rows, source->strides[p->cut_axis + i], 0};
    repeats |= !axes[i].from_stride;
  }
  if (!repeats && !p->widen) return start;

  const void *elements = start;
  if (repeats) {
    void *spread = p->widen ? p->spare : source->buffer;
    croplet_fn_pack_destination(axes, rank, p->element_size);
    croplet_fn_copy_strided(spread, start, axes, rank, p->element_size);
    elements = spread;
  }
  if (p->widen) p->widen(source->buffer, elements, rows * p->row_elements);
  source->buffered_start = start;
  return source->buffer;
}

static void run_block(plan *p, const char *x_start, const char *y_start, ptrdiff_t rows) {
  const void *x = fetch(p, &p->operands[0], x_start, rows), *y = fetch(p, &p->operands[1], y_start, rows);
  size_t count = rows * p->row_elements;
  p->loop(p->narrow ? (void *)p->spare : p->output, x, y, count);
  if (p->narrow) p->narrow(p->output, p->spare, count);
  p->output += count * p->element_size;
}

static void run_axis(plan *p, int axis, const char *x, const char *y) {
  ptrdiff_t extent = p->extents[axis], step = axis == p->cut_axis ? BLOCK_ELEMENTS / p->row_elements : 1;
  for (ptrdiff_t i = 0; i < extent; i += step) {
    const char *x_part = x + i * p->operands[0].strides[axis], *y_part = y + i * p->operands[1].strides[axis];
    if (axis == p->cut_axis)
      run_block(p, x_part, y_part, extent - i < step ? extent - i : step);
    else
      run_axis(p, axis + 1, x_part, y_part);
  }
}

void croplet_fn_broadcast(const croplet_fn_loops *loops, croplet_fn_operation operation, const croplet_tf_tensor *x,
                          const croplet_tf_tensor *y, const croplet_tf_tensor *shaped, void *z) {
  croplet_fn_block_buffer buffers[3];
  plan p = {.loop = loops->binary[operation][croplet_fn_type_of(x->type)->wide],
            .widen = loops->widen[x->type],
            .narrow = loops->narrow[x->type],
            .element_size = croplet_tf_type_size(x->type),
            .operands = {{.buffer = &buffers[0]}, {.buffer = &buffers[1]}},
            .output = z,
            .spare = &buffers[2]};
  plan_axes(&p, (const croplet_tf_tensor *const[]){x, y}, shaped);
  run_axis(&p, 0, x->data, y->data);
}
