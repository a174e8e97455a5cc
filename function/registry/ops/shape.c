// Identity, ExpandDims, Squeeze, Pack and Tile: ops that reshape or repeat elements without looking at them.
#include <inttypes.h>
#include <string.h>

#include "ops.h"
#include "strided.h"
#include "types.h"

croplet_status croplet_fn_identity(croplet_fn_call *call) {
  croplet_fn_reshape_input(call, croplet_fn_input(call, 0));
  return CROPLET_OK;
}

// Gives `shaped` a new axis, at a place that may count from the end, and makes *axis that place from the start.
static croplet_status insert_axis(croplet_tf_tensor *shaped, int64_t *axis, int64_t extent, char *message) {
  int rank = shaped->rank + 1;
  if (rank > CROPLET_TF_MAX_RANK)
    return FAIL(message, CROPLET_OVER_LIMIT, "the result would have rank %d; the limit is %d", rank,
                CROPLET_TF_MAX_RANK);
  if (*axis < -rank || *axis >= rank)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "the axis must be from %d to %d for shape %s, not %" PRId64, -rank,
                rank - 1, croplet_fn_shape_text(shaped).text, *axis);
  if (*axis < 0) *axis += rank;
  for (int i = shaped->rank++; i > *axis; i--) shaped->shape[i] = shaped->shape[i - 1];
  shaped->shape[*axis] = extent;
  return CROPLET_OK;
}

croplet_status croplet_fn_expand_dims(croplet_fn_call *call) {
  const croplet_tf_tensor *dim = croplet_fn_input(call, 1);
  if (croplet_fn_element_count(dim) != 1)
    return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "dim must be one number, not of shape %s",
                croplet_fn_shape_text(dim).text);
  croplet_tf_tensor shaped = *croplet_fn_input(call, 0);
  int64_t axis = croplet_fn_index_at(dim, 0);
  CROPLET_TRY(insert_axis(&shaped, &axis, 1, call->message));
  croplet_fn_reshape_input(call, &shaped);
  return CROPLET_OK;
}

static uint32_t axis_bit(int64_t axis) { return UINT32_C(1) << (CROPLET_TF_MAX_RANK + axis); }

croplet_status croplet_fn_prepare_squeeze(croplet_fn_node *node, croplet_fn_step *step) {
  const Croplet__Tf__ListValue *axes = croplet_fn_list_attr(node, "squeeze_dims");
  for (size_t i = 0; axes && i < axes->n_i; i++) {
    if (axes->i[i] < -CROPLET_TF_MAX_RANK || axes->i[i] >= CROPLET_TF_MAX_RANK)
      return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "squeeze_dims has axis %" PRId64 ", but ranks end at %d",
                  axes->i[i], CROPLET_TF_MAX_RANK);
    step->attrs.squeezed_axes |= axis_bit(axes->i[i]);
  }
  return CROPLET_OK;
}

croplet_status croplet_fn_squeeze(croplet_fn_call *call) {
  const croplet_tf_tensor *input = croplet_fn_input(call, 0);
  uint32_t named = call->step->attrs.squeezed_axes, unmatched = named;
  croplet_tf_tensor shaped = {0};
  for (int axis = 0; axis < input->rank; axis++) {
    uint32_t bits = axis_bit(axis) | axis_bit(axis - input->rank);
    if (input->shape[axis] == 1 && (!named || named & bits))
      unmatched &= ~bits;
    else
      shaped.shape[shaped.rank++] = input->shape[axis];
  }
  if (unmatched)
    return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "shape %s has no axis %d of extent 1",
                croplet_fn_shape_text(input).text, __builtin_ctz(unmatched) - CROPLET_TF_MAX_RANK);
  croplet_fn_reshape_input(call, &shaped);
  return CROPLET_OK;
}

croplet_status croplet_fn_prepare_pack(croplet_fn_node *node, croplet_fn_step *step) {
  step->attrs.axis = croplet_fn_int_attr(node, "axis", 0);
  int64_t count = croplet_fn_int_attr(node, "N", step->input_count);
  if (count == step->input_count) return CROPLET_OK;
  return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "N is %" PRId64 ", but it has %u inputs", count,
              step->input_count);
}

croplet_status croplet_fn_pack(croplet_fn_call *call) {
  const croplet_tf_tensor *first = croplet_fn_input(call, 0);
  ptrdiff_t count = call->step->input_count;
  for (ptrdiff_t i = 1; i < count; i++) {
    const croplet_tf_tensor *other = croplet_fn_input(call, i);
    if (other->rank != first->rank || memcmp(other->shape, first->shape, first->rank * sizeof *first->shape) != 0)
      return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "input 1 has shape %s, but input %td has %s",
                  croplet_fn_shape_text(first).text, i + 1, croplet_fn_shape_text(other).text);
  }
  croplet_tf_tensor shaped = *first;
  int64_t axis = call->step->attrs.axis;
  CROPLET_TRY(insert_axis(&shaped, &axis, count, call->message));
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, &shaped, &output));
  if (!first->size_bytes) return CROPLET_OK;

  // The inputs take turns, each with a run of all that lies inside the new axis.
  ptrdiff_t run_bytes = (ptrdiff_t)croplet_tf_type_size(first->type);
  for (int64_t i = axis; i < first->rank; i++) run_bytes *= first->shape[i];
  croplet_fn_axis runs = {(ptrdiff_t)first->size_bytes / run_bytes, run_bytes, count * run_bytes};
  for (ptrdiff_t i = 0; i < count; i++)
    croplet_fn_copy_strided((char *)output + i * run_bytes, croplet_fn_input(call, i)->data, &runs, 1, run_bytes);
  return CROPLET_OK;
}

croplet_status croplet_fn_tile(croplet_fn_call *call) {
  const croplet_tf_tensor *tensor = croplet_fn_input(call, 0);
  size_t rank = tensor->rank;
  CROPLET_TRY(croplet_fn_expect_vector(call, 1, "multiples", tensor->rank));
  int64_t multiples[CROPLET_TF_MAX_RANK];
  for (size_t axis = 0; axis < rank; axis++) multiples[axis] = croplet_fn_index_at(croplet_fn_input(call, 1), axis);

  croplet_tile_input input = {tensor->data, tensor->size_bytes, croplet_tf_type_size(tensor->type), tensor->shape,
                              rank};
  croplet_tf_tensor shaped = {.rank = tensor->rank};
  size_t bytes;
  CROPLET_TRY(croplet_tile_multiples_output_shape(call->ctx, &input, multiples, rank, shaped.shape, &bytes));
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, &shaped, &output));
  return croplet_tile_multiples(call->ctx, &input, multiples, rank, output, bytes);
}
