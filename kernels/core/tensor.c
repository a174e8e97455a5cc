#include "core/tensor.h"

#include <inttypes.h>
#include <stdio.h>

size_t croplet_dtype_size(croplet_dtype dtype) {
  return (size_t)dtype <= CROPLET_INT8 ? croplet_element_size(dtype) : 0;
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

croplet_status croplet_check_image_dtype(croplet_context *ctx, int32_t dtype) {
  if (dtype == CROPLET_FLOAT32 || dtype == CROPLET_UINT8) return CROPLET_OK;
  return CROPLET_REFUSE(ctx, "the input's dtype must be 0 (float32) or 1 (uint8), not %d", dtype);
}

croplet_status croplet_check_pixel_limit(croplet_context *ctx, const char *what, int64_t height, int64_t width) {
  uint64_t pixels = (uint64_t)height * (uint64_t)width;
  if (pixels <= ctx->limits.max_pixels) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_OVER_LIMIT,
                      "the %s is %" PRId64 " high and %" PRId64 " wide, %" PRIu64 " pixels; max_pixels is %" PRIu64,
                      what, height, width, pixels, ctx->limits.max_pixels);
}

croplet_status croplet_check_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes) {
  if (!shape && rank) return CROPLET_REFUSE(ctx, "the %s's shape is null", what);
  const char *fault = croplet_shape_bytes(shape, rank, element_size, bytes);
  if (!fault) return CROPLET_OK;
  return CROPLET_REFUSE(ctx, "the %s's shape %s %s", what, croplet_describe_shape(shape, rank).text, fault);
}
