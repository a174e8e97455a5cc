#include "core/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"

enum {
  ALWAYS_KEPT_BYTES = 4 << 20,  // a buffer up to this size stays for any next call
  NEVER_KEPT_BYTES = 256 << 20  // one beyond this goes with the call that needed it
};

croplet_status croplet_charge_memory(croplet_context *ctx, uint64_t bytes) {
  uint64_t total;
  if (__builtin_add_overflow(ctx->call_memory_bytes, bytes, &total)) total = UINT64_MAX;
  if (total > ctx->limits.max_memory_bytes || total > SIZE_MAX / 4)
    return croplet_fail(ctx, CROPLET_OVER_LIMIT,
                        "the call needs at least %" PRIu64 " bytes of working memory; max_memory_bytes is %" PRIu64,
                        total, ctx->limits.max_memory_bytes);
  ctx->call_memory_bytes = total;
  return CROPLET_OK;
}

static void *allocate(croplet_context *ctx, size_t bytes) {
  void *memory = aligned_alloc(CROPLET_ALIGNMENT, CROPLET_ROUND_UP(bytes, CROPLET_ALIGNMENT));
  if (!memory) croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "could not allocate %zu bytes", bytes);
  return memory;
}

void *croplet_allocate(croplet_context *ctx, size_t bytes) {
  return croplet_charge_memory(ctx, bytes) == CROPLET_OK ? allocate(ctx, bytes) : NULL;
}

void *croplet_take_scratch(croplet_context *ctx, croplet_scratch_slot slot) {
  void *memory = ctx->scratch[slot].memory;
  ctx->scratch[slot] = (croplet_scratch_buffer){0};
  return memory;
}

static void release(croplet_scratch_buffer *buffer) {
  free(buffer->memory);
  buffer->memory = NULL;
  buffer->capacity = 0;
}

void *croplet_scratch_extend(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes, size_t kept_bytes) {
  croplet_scratch_buffer *buffer = &ctx->scratch[slot];
  if (bytes > buffer->call_bytes) {
    if (croplet_charge_memory(ctx, bytes - buffer->call_bytes) != CROPLET_OK) return NULL;
    buffer->call_bytes = bytes;
  }
  if (buffer->memory && bytes <= buffer->capacity) return buffer->memory;

  // Growing by at least a half keeps the copying linear.
  size_t capacity = CROPLET_MAX(bytes + 1, buffer->capacity / 2 * 3);
  if (!kept_bytes) release(buffer);
  void *memory = allocate(ctx, capacity);
  if (!memory) return NULL;
  if (buffer->memory) memcpy(memory, buffer->memory, kept_bytes);
  release(buffer);
  buffer->memory = memory;
  buffer->capacity = capacity;
  return memory;
}

void *croplet_scratch(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes) {
  return croplet_scratch_extend(ctx, slot, bytes, 0);
}

void *croplet_scratch_cache(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes) {
  bool is_new = ctx->scratch[slot].capacity < bytes;
  void *memory = croplet_scratch(ctx, slot, bytes);
  if (memory && is_new) memset(memory, 0, bytes);
  return memory;
}

void croplet_trim_scratch(croplet_context *ctx) {
  for (croplet_scratch_buffer *buffer = ctx->scratch; buffer < ctx->scratch + CROPLET_SCRATCH_COUNT; buffer++) {
    bool wasteful = buffer->capacity > ALWAYS_KEPT_BYTES && buffer->call_bytes < buffer->capacity / 4;
    if (wasteful || buffer->capacity > NEVER_KEPT_BYTES) release(buffer);
    buffer->call_bytes = 0;
  }
  ctx->call_memory_bytes = 0;
}

void croplet_release_scratch(croplet_context *ctx) {
  for (int slot = 0; slot < CROPLET_SCRATCH_COUNT; slot++) release(&ctx->scratch[slot]);
}
