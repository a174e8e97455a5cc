// Allocations that are freed together and may not pass a budget.
#ifndef CROPLET_FUNCTION_ARENA_H
#define CROPLET_FUNCTION_ARENA_H

#include <protobuf-c/protobuf-c.h>

#include "message.h"

typedef struct {
  size_t budget_bytes;
  const char *contents;  // for the message: "the function's constants"
  size_t used_bytes;
  struct croplet_fn_block *blocks;
  croplet_status status;  // why an allocation failed
} croplet_fn_arena;

// Zeroed memory for `count` items, or NULL.
void *croplet_fn_take(croplet_fn_arena *arena, size_t count, size_t item_size);

// Reports why the arena returned NULL.
static inline croplet_status croplet_fn_arena_failure(const croplet_fn_arena *arena, char *message) {
  if (arena->status == CROPLET_OVER_LIMIT)
    return FAIL(message, CROPLET_OVER_LIMIT, "%s need more than the limit of %zu bytes", arena->contents,
                arena->budget_bytes);
  return FAIL(message, CROPLET_OUT_OF_MEMORY, "could not allocate memory for %s", arena->contents);
}

void croplet_fn_release_arena(croplet_fn_arena *arena);

// An arena for the parsed form of a message of `size` bytes. A few bytes of message can stand for a large struct, and
// protobuf-c copies a repeated field each time it merges two messages; the budget bounds both memory and time.
croplet_fn_arena croplet_fn_parsing_arena(size_t size);

// Parses a message of the given type into the arena. `name` is what to call the type if the bytes are no such thing.
croplet_status croplet_fn_parse(croplet_fn_arena *arena, const ProtobufCMessageDescriptor *type, const char *name,
                                const void *bytes, size_t size, void **parsed, char *message);

#endif
