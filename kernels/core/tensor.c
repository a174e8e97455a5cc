#include "core/tensor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/context.h"

static croplet_status refuse_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   const char *fault) {
  char list[CROPLET_MESSAGE_SIZE / 2] = "";
  for (size_t i = 0; i < rank; i++) {
    size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s%" PRId64, i ? ", " : "", shape[i]);
  }
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s's shape [%s] %s", what, list, fault);
}

croplet_status croplet_shape_bytes(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes) {
  if (!shape && rank) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "the %s's shape is null", what);
  ptrdiff_t product;
  bool empty = false, overflowed = __builtin_add_overflow(element_size, 0, &product);
  for (size_t i = 0; i < rank; i++) {
    if (shape[i] < 0) return refuse_shape(ctx, what, shape, rank, "has a negative extent");
    empty |= shape[i] == 0;
    overflowed |= __builtin_mul_overflow(product, shape[i], &product);
  }
  if (overflowed && !empty) return refuse_shape(ctx, what, shape, rank, "is too large: its size in bytes overflows");
  *bytes = (size_t)product;
  return CROPLET_OK;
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
