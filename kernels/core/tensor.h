// The checks that every op makes of the caller's shapes and memory. `what` names a tensor in the message, as "input" or
// "output" does.
#ifndef CROPLET_CORE_TENSOR_H
#define CROPLET_CORE_TENSOR_H

#include <croplet/tensor.h>

#include "core/context.h"

// Addresses from `first` up to, but without, `end`.
typedef struct {
  uintptr_t first, end;
} croplet_region;

// Empty if `start` is NULL.
CROPLET_INLINE croplet_region croplet_region_at(const void *start, size_t size) {
  uintptr_t first = (uintptr_t)start;
  return (croplet_region){first, start ? first + CROPLET_MIN(size, UINTPTR_MAX - first) : first};
}

CROPLET_INLINE bool croplet_regions_meet(croplet_region a, croplet_region b) {
  return CROPLET_MAX(a.first, b.first) < CROPLET_MIN(a.end, b.end);
}

// Memory that the caller has passed, and what the call needs of it.
typedef struct {
  const void *data;
  size_t size;          // as the caller gave it
  size_t element_size;  // a power of two, to which `data` must be aligned
  size_t needed;        // from the first byte that the call uses through the last
} croplet_buffer;

// croplet_dtype_size of a valid type, in a form that the compiler can fold.
CROPLET_INLINE size_t croplet_element_size(croplet_dtype dtype) {
  return dtype == CROPLET_FLOAT32 ? 4 : dtype == CROPLET_FLOAT16 || dtype == CROPLET_BFLOAT16 ? 2 : 1;
}

// Images to resize are uint8 or float32.
croplet_status croplet_check_image_dtype(croplet_context *ctx, int32_t dtype);

// Refuses an image of more than max_pixels. The product of the sides must fit 64 bits.
croplet_status croplet_check_pixel_limit(croplet_context *ctx, const char *what, int64_t height, int64_t width);

// Sets *bytes to the size of a packed tensor, or refuses the shape for the reason that croplet_shape_bytes gives.
croplet_status croplet_check_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes);

// The rest are inline, because the smallest calls take only some tens of nanoseconds.

// Sets buffer->needed for rows that start `stride` bytes apart, or refuses the stride.
CROPLET_INLINE croplet_status croplet_check_stride(croplet_context *ctx, const char *what, size_t rows,
                                                   size_t row_bytes, size_t stride, croplet_buffer *buffer) {
  buffer->needed = 0;
  if (!rows || !row_bytes) return CROPLET_OK;
  if (stride < row_bytes || stride & (buffer->element_size - 1))
    return CROPLET_REFUSE(ctx, "the %s's row_stride is %zu, but must be at least %zu and a multiple of %zu", what,
                          stride, row_bytes, buffer->element_size);
  if (__builtin_mul_overflow(rows - 1, stride, &buffer->needed) ||
      __builtin_add_overflow(buffer->needed, row_bytes, &buffer->needed))
    return CROPLET_REFUSE(ctx, "the %s is too large: %zu rows with a row_stride of %zu overflow", what, rows, stride);
  return CROPLET_OK;
}

// Refuses a buffer that is null, too short or misaligned, unless nothing is needed of it.
CROPLET_INLINE croplet_status croplet_check_buffer(croplet_context *ctx, const char *what, croplet_buffer buffer) {
  if (!buffer.needed) return CROPLET_OK;
  if (!buffer.data) return CROPLET_REFUSE(ctx, "the %s is null, but needs %zu bytes", what, buffer.needed);
  if (buffer.size < buffer.needed)
    return CROPLET_REFUSE(ctx, "the %s has %zu bytes, but needs %zu", what, buffer.size, buffer.needed);
  if ((uintptr_t)buffer.data & (buffer.element_size - 1))
    return CROPLET_REFUSE(ctx, "the %s is not aligned to %zu bytes", what, buffer.element_size);
  return CROPLET_OK;
}

// Refuses an output that fails that check, or whose needed bytes meet the memory that the call reads.
CROPLET_INLINE croplet_status croplet_check_output(croplet_context *ctx, croplet_buffer output, croplet_region input) {
  CROPLET_TRY(croplet_check_buffer(ctx, "output", output));
  if (!croplet_regions_meet(croplet_region_at(output.data, output.needed), input)) return CROPLET_OK;
  return CROPLET_REFUSE(ctx, "the output's %zu bytes overlap the input's %zu", output.needed,
                        (size_t)(input.end - input.first));
}

// Both checks, for a call with one input and one output.
CROPLET_INLINE croplet_status croplet_check_buffers(croplet_context *ctx, croplet_buffer input, croplet_buffer output) {
  CROPLET_TRY(croplet_check_buffer(ctx, "input", input));
  return croplet_check_output(ctx, output, croplet_region_at(input.data, input.needed));
}

#endif
