// Caffe's and TensorFlow's ways of saying what to tile, checked and brought to one form.
#include <inttypes.h>
#include <string.h>

#include "core/tensor.h"
#include "tile/tile.h"

static croplet_status begin(croplet_context *ctx, const croplet_tile_input *input, croplet_tiling *tiling) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, input);
  if (!input->element_size) return CROPLET_REFUSE(ctx, "element_size must be 1 or more, not 0");
  if (input->rank > CROPLET_TILE_MAX_RANK)
    return CROPLET_REFUSE(ctx, "the input's rank must be at most %d, not %zu", CROPLET_TILE_MAX_RANK, input->rank);
  return croplet_check_shape(ctx, "input", input->shape, input->rank, input->element_size, &tiling->input_bytes);
}

static croplet_status multiply_shape(croplet_context *ctx, const croplet_tile_input *input, croplet_tiling *tiling) {
  for (size_t i = 0; i < input->rank; i++) {
    int64_t multiple = tiling->multiples[i];
    if (multiple < 0) return CROPLET_REFUSE(ctx, "multiples[%zu] must be 0 or more, not %" PRId64, i, multiple);
    if (__builtin_mul_overflow(input->shape[i], multiple, &tiling->output_shape[i]))
      return CROPLET_REFUSE(ctx, "axis %zu is too large: %" PRId64 " times %" PRId64 " overflows", i, input->shape[i],
                            multiple);
  }
  return croplet_check_shape(ctx, "output", tiling->output_shape, input->rank, input->element_size,
                             &tiling->output_bytes);
}

croplet_status croplet_tiling_from_attrs(croplet_context *ctx, const croplet_tile_input *input,
                                         const croplet_tile_attrs *attrs, croplet_tiling *tiling) {
  CROPLET_TRY(begin(ctx, input, tiling));
  croplet_tile_attrs loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_tile_table(), attrs, &loaded));
  int rank = (int)input->rank;
  if (loaded.axis < -rank || loaded.axis >= rank)
    return CROPLET_REFUSE(ctx, "an input of rank %d has no axis %d", rank, loaded.axis);
  int axis = loaded.axis < 0 ? loaded.axis + rank : loaded.axis;
  if (loaded.layout == CROPLET_NHWC) {
    if (rank != 4) return CROPLET_REFUSE(ctx, "an NHWC input must have rank 4, not %d", rank);
    static const int place_in_nhwc[] = {0, 3, 1, 2};
    axis = place_in_nhwc[axis];
  }
  for (int i = 0; i < rank; i++) tiling->multiples[i] = i == axis ? loaded.tiles : 1;
  return multiply_shape(ctx, input, tiling);
}

croplet_status croplet_tiling_from_multiples(croplet_context *ctx, const croplet_tile_input *input,
                                             const int64_t *multiples, size_t count, croplet_tiling *tiling) {
  CROPLET_TRY(begin(ctx, input, tiling));
  if (count != input->rank)
    return CROPLET_REFUSE(ctx, "there are %zu multiples for an input of rank %zu", count, input->rank);
  if (count) CROPLET_REFUSE_NULL(ctx, multiples);
  for (size_t i = 0; i < count; i++) tiling->multiples[i] = multiples[i];
  return multiply_shape(ctx, input, tiling);
}

static croplet_status report_shape(croplet_context *ctx, const croplet_tiling *tiling, size_t rank, int64_t *shape,
                                   size_t *bytes) {
  CROPLET_REFUSE_NULL(ctx, bytes);
  if (rank) CROPLET_REFUSE_NULL(ctx, shape);
  if (rank) memcpy(shape, tiling->output_shape, rank * sizeof *shape);
  *bytes = tiling->output_bytes;
  return CROPLET_OK;
}

croplet_status croplet_tile_output_shape(croplet_context *ctx, const croplet_tile_input *input,
                                         const croplet_tile_attrs *attrs, int64_t *shape, size_t *bytes) {
  croplet_tiling tiling = {0};
  CROPLET_TRY(croplet_tiling_from_attrs(ctx, input, attrs, &tiling));
  return report_shape(ctx, &tiling, input->rank, shape, bytes);
}

croplet_status croplet_tile_multiples_output_shape(croplet_context *ctx, const croplet_tile_input *input,
                                                   const int64_t *multiples, size_t count, int64_t *shape,
                                                   size_t *bytes) {
  croplet_tiling tiling = {0};
  CROPLET_TRY(croplet_tiling_from_multiples(ctx, input, multiples, count, &tiling));
  return report_shape(ctx, &tiling, input->rank, shape, bytes);
}
