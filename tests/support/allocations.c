#include "support/allocations.h"

#include <malloc.h>
#include <stdatomic.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

static atomic_size_t made, peak;
static atomic_long countdown;
static atomic_bool failed, includes_malloc, watching;

size_t allocations_made(void) { return made; }
bool an_allocation_failed(void) { return failed; }
bool has_sanitizer(void) { return SANITIZED; }

void fail_allocation(size_t nth, bool in_libraries) {
  if (nth) failed = false;
  includes_malloc = in_libraries;
  countdown = (long)nth;
}

static bool fails_now(void) {
  if (countdown <= 0 || --countdown) return false;
  failed = true;
  return true;
}

size_t heap_bytes_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void watch_heap(void) {
  peak = 0;
  watching = true;
}

size_t peak_heap_bytes(void) { return peak; }

// The linker and glibc choose these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  made++;
  void *memory = fails_now() ? NULL : __real_aligned_alloc(alignment, size);
  size_t in_use = watching ? heap_bytes_in_use() : 0;
  if (in_use > peak) peak = in_use;
  return memory;
}

#if !SANITIZED
void *__libc_malloc(size_t size);
__attribute__((visibility("default"))) void *malloc(size_t size) {
  return includes_malloc && fails_now() ? NULL : __libc_malloc(size);
}
#endif
// NOLINTEND(bugprone-reserved-identifier)
