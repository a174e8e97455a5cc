// Cuts one scratch buffer into aligned parts. A first round with no buffer adds up their sizes.
#ifndef CROPLET_RESIZE_PARTS_H
#define CROPLET_RESIZE_PARTS_H

#include "core/context.h"

typedef struct {
  char *memory;
  uint64_t used;
} croplet_parts;

// A size that overflows stays at the greatest, which no limit allows.
static inline void *croplet_take_part(croplet_parts *from, uint64_t count, uint64_t item_bytes) {
  void *part = from->memory ? from->memory + from->used : NULL;
  uint64_t bytes;
  if (__builtin_mul_overflow(count, item_bytes, &bytes) || __builtin_add_overflow(from->used, bytes, &from->used) ||
      __builtin_add_overflow(from->used, -from->used % CROPLET_ALIGNMENT, &from->used))
    from->used = UINT64_MAX;
  return part;
}

// Ends the first round and starts the second. The slot's first `kept_bytes` survive. On failure the cause is in
// ctx->status.
static inline bool croplet_reserve_parts(croplet_context *ctx, croplet_scratch_slot slot, croplet_parts *sized,
                                         size_t kept_bytes) {
  const size_t bytes = (size_t)CROPLET_MIN(sized->used, SIZE_MAX);
  *sized = (croplet_parts){.memory = croplet_scratch_extend(ctx, slot, bytes, kept_bytes)};
  return sized->memory != NULL;
}

#endif
