#include "core/tensor.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/context.h"

size_t croplet_dtype_size(croplet_dtype dtype) {
  static const size_t sizes[] = {[CROPLET_FLOAT32] = 4, [CROPLET_UINT8] = 1, [CROPLET_FLOAT16] = 2};
  return (size_t)dtype < CROPLET_COUNT(sizes) ? sizes[dtype] : 0;
}

const char *croplet_shape_bytes(const int64_t *shape, size_t rank, size_t element_size, size_t *bytes) {
  ptrdiff_t product;
  bool empty = false, overflowed = __builtin_add_overflow(element_size, 0, &product);
  for (size_t i = 0; i < rank; i++) {
    if (shape[i] < 0) return "has a negative extent";
    empty |= shape[i] == 0;
    overflowed |= __builtin_mul_overflow(product, shape[i], &product);
  }
  if (overflowed && !empty) return "is too large: its size in bytes overflows";
  *bytes = (size_t)product;
  return NULL;
}

croplet_shape_text croplet_describe_shape(const int64_t *shape, size_t rank) {
  croplet_shape_text out = {"["};
  size_t used = 1, longest_ending = sizeof ", -9223372036854775808, ...]", i = 0;
  for (; i < rank && used + longest_ending <= sizeof out.text; i++)
    used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64, i ? ", " : "", shape[i]);
  snprintf(out.text + used, sizeof out.text - used, "%s]", i < rank ? ", ..." : "");
  return out;
}

croplet_status croplet_check_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes) {
  if (!shape && rank) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s's shape is null", what);
  const char *fault = croplet_shape_bytes(shape, rank, element_size, bytes);
  if (!fault) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s's shape %s %s", what,
                      croplet_describe_shape(shape, rank).text, fault);
}

croplet_status croplet_check_buffer(croplet_context *ctx, const char *what, const void *buffer, size_t size,
                                    size_t needed, size_t alignment) {
  if (!needed) return CROPLET_OK;
  if (!buffer) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s is null, but needs %zu bytes", what, needed);
  if (size < needed)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s has %zu bytes, but needs %zu", what, size, needed);
  if ((uintptr_t)buffer % alignment)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s is not aligned to %zu bytes", what, alignment);
  return CROPLET_OK;
}

croplet_status croplet_check_apart(croplet_context *ctx, const void *input, size_t input_bytes, const void *output,
                                   size_t output_bytes) {
  uintptr_t from = (uintptr_t)input, to = (uintptr_t)output;
  if (!input_bytes || !output_bytes || (from <= to ? to - from >= input_bytes : from - to >= output_bytes))
    return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the output's %zu bytes overlap the input's %zu", output_bytes,
                      input_bytes);
}
