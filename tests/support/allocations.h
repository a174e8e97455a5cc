// Counts the library's allocations and makes them fail. A program that uses this links with --wrap=aligned_alloc.
#ifndef CROPLET_TESTS_ALLOCATIONS_H
#define CROPLET_TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

// The library's own, so far.
size_t allocations_made(void);

// Fails the nth allocation from now, or none for 0. `in_libraries` includes every malloc, and so libjpeg-turbo's,
// except under a sanitizer, which replaces malloc itself.
void fail_allocation(size_t nth, bool in_libraries);

// Since the last fail_allocation with an `nth`.
bool an_allocation_failed(void);

// Always 0 under a sanitizer, whose own leak check stands in.
size_t heap_bytes_in_use(void);
bool has_sanitizer(void);

// The most that was in use just after any of the library's allocations since watch_heap, or 0 if there were none.
void watch_heap(void);
size_t peak_heap_bytes(void);

#endif
