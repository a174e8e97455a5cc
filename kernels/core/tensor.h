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

// Images in memory are uint8 or float32.
croplet_status croplet_check_image_dtype(croplet_context *ctx, int32_t dtype);

// Refuses an image of more than max_pixels. The product of the sides must fit 64 bits.
croplet_status croplet_check_pixel_limit(croplet_context *ctx, const char *what, int64_t height, int64_t width);

// Sets *bytes to the size of a packed tensor, or refuses the shape for the reason that croplet_shape_bytes gives.
croplet_status croplet_check_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes);

// Sets buffer->needed for rows that start `stride` bytes apart, or refuses the stride.
croplet_status croplet_check_stride(croplet_context *ctx, const char *what, size_t rows, size_t row_bytes,
                                    size_t stride, croplet_buffer *buffer);

// Refuses a buffer that is null, too short or misaligned, unless nothing is needed of it.
croplet_status croplet_check_buffer(croplet_context *ctx, const char *what, croplet_buffer buffer);

// Refuses an output that fails that check, or whose needed bytes meet the memory that the call reads.
croplet_status croplet_check_output(croplet_context *ctx, croplet_buffer output, croplet_region input);

// Both checks, for a call with one input and one output.
croplet_status croplet_check_buffers(croplet_context *ctx, croplet_buffer input, croplet_buffer output);

#endif
