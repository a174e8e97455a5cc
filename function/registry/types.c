#include "types.h"

#include <string.h>

static const croplet_fn_type types[] = {
    [CROPLET_TF_FLOAT32] = {"float32", 4, WIDE_FLOAT32},
    [CROPLET_TF_FLOAT64] = {"float64", 8, WIDE_FLOAT64},
    [CROPLET_TF_INT32] = {"int32", 4, WIDE_INT32},
    [CROPLET_TF_INT64] = {"int64", 8, WIDE_INT64},
    [CROPLET_TF_FLOAT16] = {"float16", 2, WIDE_FLOAT32},
    [CROPLET_TF_UINT8] = {"uint8", 1, WIDE_INT32},
    [CROPLET_TF_INT8] = {"int8", 1, WIDE_INT32},
    [CROPLET_TF_UINT16] = {"uint16", 2, WIDE_INT32},
    [CROPLET_TF_INT16] = {"int16", 2, WIDE_INT32},
    [CROPLET_TF_BOOL] = {"bool", 1, WIDE_INT32},
    [CROPLET_TF_STRING] = {.name = "string", .size = 1},
    // Known only so that a refusal can name them.
    [0] = {.name = "unset"},
    [8] = {.name = "complex64"},
    [14] = {.name = "bfloat16"},
    [18] = {.name = "complex128"},
    [20] = {.name = "resource"},
    [21] = {.name = "variant"},
    [22] = {.name = "uint32"},
    [23] = {.name = "uint64"},
};

const croplet_fn_type *croplet_fn_type_of(int32_t type) {
  static const croplet_fn_type unknown = {.name = "unknown"};
  return (size_t)type < sizeof types / sizeof *types && types[type].name ? &types[type] : &unknown;
}

size_t croplet_tf_type_size(int32_t type) { return croplet_fn_type_of(type)->size; }

const char *croplet_tf_type_name(int32_t type) { return croplet_tf_type_size(type) ? types[type].name : NULL; }

croplet_status croplet_fn_check_type(int32_t type, char *message) {
  if (croplet_tf_type_size(type)) return CROPLET_OK;
  return FAIL(message, CROPLET_UNSUPPORTED, "type %d (%s) is not supported", type, croplet_fn_type_of(type)->name);
}

const croplet_fn_loops *croplet_fn_loops_for(const croplet_context *ctx) {
#if defined(__x86_64__)
  if (strncmp(croplet_context_isa(ctx), "avx", 3) == 0) return &croplet_fn_loops_avx2;
#endif
  (void)ctx;
  return &croplet_fn_loops_portable;
}

void croplet_fn_convert(const croplet_context *ctx, void *to, int32_t to_type, const void *from, int32_t from_type,
                        size_t count) {
  const croplet_fn_type *source = &types[from_type], *target = &types[to_type];
  if (to_type == from_type) {
    if (count) memcpy(to, from, count * source->size);
    return;
  }
  const croplet_fn_loops *loops = croplet_fn_loops_for(ctx);
  croplet_fn_converter *direct =
      to_type == CROPLET_TF_BOOL ? loops->to_bool[source->wide] : loops->to_narrow_integer[to_type][source->wide];
  croplet_fn_converter *stages[] = {loops->widen[from_type],
                                    direct ? direct : loops->between[source->wide][target->wide],
                                    direct ? NULL : loops->narrow[to_type]};
  int last = stages[2] ? 2 : stages[1] ? 1 : 0;

  croplet_fn_block_buffer between[2];
  for (size_t done = 0; done < count; done += BLOCK_ELEMENTS) {
    size_t block = count - done < BLOCK_ELEMENTS ? count - done : BLOCK_ELEMENTS;
    const void *input = (const char *)from + done * source->size;
    for (int stage = 0; stage <= last; stage++) {
      if (!stages[stage]) continue;
      void *output = stage == last ? (char *)to + done * target->size : (void *)&between[stage];
      stages[stage](output, input, block);
      input = output;
    }
  }
}

croplet_status croplet_fn_measure(croplet_tf_tensor *tensor, char *message) {
  if (tensor->rank < 0 || tensor->rank > CROPLET_TF_MAX_RANK)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "the rank must be from 0 to %d, not %d", CROPLET_TF_MAX_RANK,
                tensor->rank);
  // The shape must also fit with ones for its zeros, and with room for elements four times as wide.
  size_t bound;
  int64_t filled[CROPLET_TF_MAX_RANK];
  bool negative = false, empty = false;
  for (int axis = 0; axis < tensor->rank; axis++) {
    filled[axis] = tensor->shape[axis] ? tensor->shape[axis] : 1;
    negative |= tensor->shape[axis] < 0;
    empty |= tensor->shape[axis] == 0;
  }
  const char *fault = croplet_shape_bytes(filled, (size_t)tensor->rank, 4 * croplet_tf_type_size(tensor->type), &bound);
  if (fault)
    return FAIL(message, negative ? CROPLET_INVALID_ARGUMENT : CROPLET_OVER_LIMIT, "shape %s %s",
                croplet_fn_shape_text(tensor).text, fault);
  tensor->size_bytes = empty ? 0 : bound / 4;
  return CROPLET_OK;
}
