// Memory between two pages that may not be touched.
#ifndef CROPLET_TESTS_GUARD_H
#define CROPLET_TESTS_GUARD_H

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  uint8_t *bytes, *mapping;
  size_t mapped;
} guarded;

// The bytes touch the page after them if `at_end`, and otherwise the one before. That edge is aligned to more than any
// type needs, so an array is aligned for its elements either way.
static inline guarded guard(size_t size, bool at_end) {
  enum { EDGE_ALIGNMENT = 1 << 16 };
  size_t page = (size_t)sysconf(_SC_PAGESIZE), inside = (size + page - 1) / page * page;
  size_t mapped = inside + 2 * page + EDGE_ALIGNMENT;
  uint8_t *mapping = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) cr_assert_fail("no memory");
  uint8_t *start = mapping + page;
  start += -((uintptr_t)start + (at_end ? inside : 0)) % EDGE_ALIGNMENT;
  if (mprotect(start, inside, PROT_READ | PROT_WRITE)) cr_assert_fail("no memory");
  return (guarded){start + (at_end ? inside - size : 0), mapping, mapped};
}

static inline void unguard(guarded memory) { munmap(memory.mapping, memory.mapped); }

#endif
