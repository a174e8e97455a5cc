#include "core/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/context.h"

enum {
  ALWAYS_KEPT_BYTES = 4 << 20,   // a buffer up to this size stays for any next call
  NEVER_KEPT_BYTES = 256 << 20,  // one beyond this goes with the call that needed it

  // A buffer that is in use cannot shrink, so any capacity beyond what the call asked for is lost to the rest of the
  // call. Such spare bytes may take up an eighth of max_memory_bytes in all. A buffer that grows as it fills may take
  // another eighth, so that it is not copied too often.
  SPARE_DIVISOR = 8,
};

static croplet_status fail_limit(croplet_context *ctx, uint64_t needed) {
  return croplet_fail(ctx, CROPLET_OVER_LIMIT,
                      "the call needs at least %" PRIu64 " bytes of working memory; max_memory_bytes is %" PRIu64,
                      needed, ctx->limits.max_memory_bytes);
}

// Counts bytes that the call has asked for against the limit. What is really allocated can be more: see `surplus`.
static croplet_status count_request(croplet_context *ctx, uint64_t bytes) {
  uint64_t total;
  if (__builtin_add_overflow(ctx->call_memory_bytes, bytes, &total)) total = UINT64_MAX;
  if (total > ctx->limits.max_memory_bytes || total > SIZE_MAX / 4) return fail_limit(ctx, total);
  ctx->call_memory_bytes = total;
  return CROPLET_OK;
}

// The size to allocate: whole cache lines, and at least one. A size that is beyond any limit is left to be refused.
static size_t round_size(size_t bytes) {
  return bytes > SIZE_MAX / 4 ? bytes : CROPLET_ROUND_UP(CROPLET_MAX(bytes, 1), CROPLET_ALIGNMENT);
}

static void release(croplet_scratch_buffer *buffer) {
  free(buffer->memory);
  buffer->memory = NULL;
  buffer->capacity = 0;
}

// What is allocated beyond the call's requests.
typedef struct {
  uint64_t spare;  // in the buffers that it uses
  uint64_t idle;   // in those that it has not used so far
} slack;

static slack measure_slack(const croplet_context *ctx) {
  slack sum = {0, 0};
  for (const croplet_scratch_buffer *buffer = ctx->scratch; buffer < ctx->scratch + CROPLET_SCRATCH_COUNT; buffer++) {
    if (!buffer->call_bytes)
      sum.idle += buffer->capacity;
    else if (buffer->capacity > buffer->call_bytes)
      sum.spare += buffer->capacity - buffer->call_bytes;
  }
  return sum;
}

// Frees the idle buffers if there is no room for them beside `in_use` bytes. Fails if there is none even then.
static croplet_status make_room(croplet_context *ctx, uint64_t in_use, uint64_t idle) {
  if (in_use + idle <= ctx->limits.max_memory_bytes) return CROPLET_OK;
  for (croplet_scratch_buffer *buffer = ctx->scratch; buffer < ctx->scratch + CROPLET_SCRATCH_COUNT; buffer++)
    if (!buffer->call_bytes) release(buffer);
  return in_use <= ctx->limits.max_memory_bytes ? CROPLET_OK : fail_limit(ctx, in_use);
}

croplet_status croplet_charge_memory(croplet_context *ctx, uint64_t bytes) {
  CROPLET_TRY(count_request(ctx, bytes));
  slack extra = measure_slack(ctx);
  return make_room(ctx, ctx->call_memory_bytes + extra.spare, extra.idle);
}

// Fresh memory costs a fault for each page, which can take longer than the work that is done in it. Linux often gives
// huge pages only to those who ask.
static void ask_for_huge_pages(__attribute__((unused)) char *memory, __attribute__((unused)) size_t bytes) {
#ifdef MADV_HUGEPAGE
  enum { HUGE_PAGE_BYTES = 2 << 20 };
  const size_t before = -(uintptr_t)memory % HUGE_PAGE_BYTES;
  if (bytes >= 2 * HUGE_PAGE_BYTES)
    madvise(memory + before, (bytes - before) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
}

static void *allocate(croplet_context *ctx, size_t bytes) {
  void *memory = aligned_alloc(CROPLET_ALIGNMENT, bytes);
  if (memory)
    ask_for_huge_pages(memory, bytes);
  else
    croplet_fail(ctx, CROPLET_OUT_OF_MEMORY, "could not allocate %zu bytes", bytes);
  return memory;
}

void *croplet_allocate(croplet_context *ctx, size_t bytes) {
  return croplet_charge_memory(ctx, round_size(bytes)) == CROPLET_OK ? allocate(ctx, round_size(bytes)) : NULL;
}

void croplet_discard_scratch(croplet_context *ctx, croplet_scratch_slot slot) {
  ctx->call_memory_bytes -= ctx->scratch[slot].call_bytes;
  ctx->scratch[slot].call_bytes = 0;
  release(&ctx->scratch[slot]);
}

void *croplet_take_scratch(croplet_context *ctx, croplet_scratch_slot slot) {
  croplet_scratch_buffer taken = ctx->scratch[slot];
  ctx->scratch[slot] = (croplet_scratch_buffer){0};
  ctx->call_memory_bytes += taken.capacity - taken.call_bytes;
  return taken.memory;
}

// Gives the buffer new memory for its call_bytes. Where the limit allows, it grows by at least a half, so that a buffer
// that is extended many times is copied only a few.
static void *replace(croplet_context *ctx, croplet_scratch_buffer *buffer, size_t kept_bytes) {
  size_t bytes = buffer->call_bytes, grown = buffer->capacity / 2 * 3;
  uint64_t headroom = buffer->capacity < bytes && grown > bytes ? grown - bytes : 0;
  if (!kept_bytes) release(buffer);

  // The old memory, if it is still there, stays until its bytes have been copied.
  slack extra = measure_slack(ctx);
  uint64_t in_use = ctx->call_memory_bytes + extra.spare + buffer->capacity;
  uint64_t limit = ctx->limits.max_memory_bytes, allowance = limit / SPARE_DIVISOR;
  if (!kept_bytes) allowance -= CROPLET_MIN(allowance, extra.spare);
  headroom = CROPLET_MIN(headroom, allowance);
  headroom = CROPLET_MIN(headroom, limit - CROPLET_MIN(limit, in_use)) / CROPLET_ALIGNMENT * CROPLET_ALIGNMENT;
  if (make_room(ctx, in_use + headroom, extra.idle) != CROPLET_OK) return NULL;

  void *memory = allocate(ctx, bytes + (size_t)headroom);
  if (!memory) return NULL;
  if (buffer->memory) memcpy(memory, buffer->memory, kept_bytes);
  release(buffer);
  buffer->capacity = bytes + (size_t)headroom;
  return buffer->memory = memory;
}

// Whether the call can use a large enough buffer that an earlier call left. It cannot if the bytes that it would not
// use take too much of the limit.
static bool can_reuse(croplet_context *ctx, const croplet_scratch_buffer *buffer) {
  slack extra = measure_slack(ctx);
  uint64_t limit = ctx->limits.max_memory_bytes, in_use = ctx->call_memory_bytes + extra.spare;
  bool affordable = buffer->capacity == buffer->call_bytes || extra.spare <= limit / SPARE_DIVISOR;
  return affordable && in_use <= limit && make_room(ctx, in_use, extra.idle) == CROPLET_OK;
}

// Sets *is_new if the buffer's memory had to be replaced.
static void *reserve(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes, size_t kept_bytes, bool *is_new) {
  croplet_scratch_buffer *buffer = &ctx->scratch[slot];
  bool was_idle = !buffer->call_bytes;
  bytes = round_size(bytes);
  if (bytes > buffer->call_bytes) {
    if (count_request(ctx, bytes - buffer->call_bytes) != CROPLET_OK) return NULL;
    buffer->call_bytes = bytes;
  }
  *is_new = bytes > buffer->capacity || (was_idle && !can_reuse(ctx, buffer));
  return *is_new ? replace(ctx, buffer, kept_bytes) : buffer->memory;
}

void *croplet_scratch_extend(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes, size_t kept_bytes) {
  return reserve(ctx, slot, bytes, kept_bytes, &(bool){false});
}

void *croplet_scratch(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes) {
  return croplet_scratch_extend(ctx, slot, bytes, 0);
}

void *croplet_scratch_cache(croplet_context *ctx, croplet_scratch_slot slot, size_t bytes) {
  bool is_new = false;
  void *memory = reserve(ctx, slot, bytes, 0, &is_new);
  if (memory && is_new) memset(memory, 0, ctx->scratch[slot].capacity);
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
