// Checks of the caller's shapes and buffers. `what` names one in the message: "input" or "output".
#ifndef CROPLET_CORE_TENSOR_H
#define CROPLET_CORE_TENSOR_H

#include <croplet/tensor.h>

// The size of a packed tensor. Refuses a negative extent, and a size beyond PTRDIFF_MAX unless an extent is 0.
croplet_status croplet_check_shape(croplet_context *ctx, const char *what, const int64_t *shape, size_t rank,
                                   size_t element_size, size_t *bytes);

// Refuses a buffer of `size` bytes that is too short, null or misaligned, unless nothing is needed of it.
croplet_status croplet_check_buffer(croplet_context *ctx, const char *what, const void *buffer, size_t size,
                                    size_t needed, size_t alignment);

croplet_status croplet_check_apart(croplet_context *ctx, const void *input, size_t input_bytes, const void *output,
                                   size_t output_bytes);

#endif
