#include "arena.h"

#include <stdlib.h>

enum { MAX_MESSAGE_BYTES = 64 << 20, SMALL_MESSAGE_BUDGET_BYTES = 32 << 20 };

typedef struct croplet_fn_block {
  struct croplet_fn_block *next;
  max_align_t items[];
} block;

void *croplet_fn_take(croplet_fn_arena *arena, size_t count, size_t item_size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, item_size, &bytes) || __builtin_add_overflow(bytes, sizeof(block), &bytes) ||
      bytes > arena->budget_bytes - arena->used_bytes) {
    arena->status = CROPLET_OVER_LIMIT;
    return NULL;
  }
  block *taken = calloc(1, bytes);
  if (!taken) {
    arena->status = CROPLET_OUT_OF_MEMORY;
    return NULL;
  }
  taken->next = arena->blocks;
  arena->blocks = taken;
  arena->used_bytes += bytes;
  return taken->items;
}

void croplet_fn_release_arena(croplet_fn_arena *arena) {
  for (block *next; arena->blocks; arena->blocks = next) {
    next = arena->blocks->next;
    free(arena->blocks);
  }
  arena->used_bytes = 0;
}

croplet_fn_arena croplet_fn_parsing_arena(size_t size) {
  size_t budget_bytes = SMALL_MESSAGE_BUDGET_BYTES + (size > MAX_MESSAGE_BYTES ? 0 : 2 * size);
  return (croplet_fn_arena){.budget_bytes = budget_bytes, .contents = "the message's fields"};
}

static void *take_for_protobuf(void *arena, size_t bytes) { return croplet_fn_take(arena, bytes, 1); }

static void leave_to_arena(void *arena, void *memory) { (void)arena, (void)memory; }

croplet_status croplet_fn_parse(croplet_fn_arena *arena, const ProtobufCMessageDescriptor *type, const char *name,
                                const void *bytes, size_t size, void **parsed, char *message) {
  if (!bytes && size) return FAIL(message, CROPLET_INVALID_ARGUMENT, "bytes is null, but size is %zu", size);
  if (size > MAX_MESSAGE_BYTES)
    return FAIL(message, CROPLET_OVER_LIMIT, "the message has %zu bytes; the limit is %d", size, MAX_MESSAGE_BYTES);
  ProtobufCAllocator allocator = {take_for_protobuf, leave_to_arena, arena};
  *parsed = protobuf_c_message_unpack(type, &allocator, size, bytes);
  if (*parsed) return CROPLET_OK;
  if (arena->status != CROPLET_OK) return croplet_fn_arena_failure(arena, message);
  return FAIL(message, CROPLET_CORRUPT, "these %zu bytes are not a whole serialized %s", size, name);
}
