// Working memory that a context keeps between calls, and the count of it against max_memory_bytes. The limit bounds all
// that is allocated at any moment of a call, what earlier calls left included.
#ifndef CROPLET_CORE_SCRATCH_H
#define CROPLET_CORE_SCRATCH_H

#include <croplet/context.h>

// Buffers that are in use at the same time need different slots. The first three are for the op that the user called.
// The rest are for an op that it may call in turn, which gives them names of its own.
typedef int croplet_scratch_slot;
enum {
  CROPLET_SCRATCH_OP_IMAGE,
  CROPLET_SCRATCH_OP_TABLES,
  CROPLET_SCRATCH_OP_ROWS,
  CROPLET_SCRATCH_FIRST_INNER,
  CROPLET_SCRATCH_COUNT = 14
};

typedef struct {
  void *memory;
  size_t capacity;
  size_t call_bytes;  // the most that the current call has asked for; 0 while it has not used the buffer
} croplet_scratch_buffer;

// At least `bytes`, aligned to CROPLET_ALIGNMENT and valid until the slot is asked for again or the call ends. The
// contents are unspecified. NULL, with the failure in ctx->status, when the limit or the allocator refuses.
void *croplet_scratch(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes);

// The same, for a buffer that grows as it fills: its first `kept_bytes` survive.
void *croplet_scratch_extend(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes, size_t kept_bytes);

// The same, for a cache: all zeros when new, and otherwise as the last call left it.
void *croplet_scratch_cache(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes);

// Frees a slot's memory, so that the next request gets no more than it asks for.
void croplet_discard_scratch(croplet_context *ctx, croplet_scratch_slot slot);

// Hands a slot's memory over to the caller, who frees it.
void *croplet_take_scratch(croplet_context *ctx, croplet_scratch_slot slot);

// Memory that outlives the call, and that the caller frees. It fails as croplet_scratch does.
void *croplet_allocate(croplet_context *ctx, size_t bytes);

// Counts memory that the call gets elsewhere.
croplet_status croplet_charge_memory(croplet_context *ctx, uint64_t bytes);

// Ends a call's count, and frees large buffers that the call had little use for.
void croplet_trim_scratch(croplet_context *ctx);

void croplet_release_scratch(croplet_context *ctx);

#endif
