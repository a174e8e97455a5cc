// Small things that every kernel uses.
#ifndef CROPLET_CORE_COMMON_H
#define CROPLET_CORE_COMMON_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

// The decoder loads several bytes as one word, and takes the first of them to be the lowest.
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "croplet needs a little-endian CPU"
#endif

// The checks of arguments look for NaN, and float results are the same with every compiler.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "croplet needs exact floating point: compile it with -fno-fast-math"
#endif

#define CROPLET_INLINE static inline __attribute__((always_inline))
#define CROPLET_UNROLL _Pragma("GCC unroll 16")
#define CROPLET_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Makes the compiler forget what it knows about an integer or a pointer. It costs no instruction, and undoes an
// optimisation that would do harm.
#define CROPLET_FORGET(variable) __asm__ volatile("" : "+r"(variable))

#define CROPLET_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CROPLET_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CROPLET_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define CROPLET_ROUND_UP(a, b) (CROPLET_CEIL_DIV(a, b) * (b))
#define CROPLET_COUNT(array) (sizeof(array) / sizeof *(array))

// Asks for the cache line `distance` bytes after `address`, which need not be in the same array.
CROPLET_INLINE void croplet_prefetch(const void *address, size_t distance) {
  __builtin_prefetch((const void *)((uintptr_t)address + distance));  // NOLINT(performance-no-int-to-ptr)
}

// No vector is wider, and no cache line that matters.
enum { CROPLET_ALIGNMENT = 64 };

// Rounds up to an odd number of cache lines, so that arrays this far apart fall in different sets of the cache.
CROPLET_INLINE size_t croplet_staggered(size_t bytes) {
  return CROPLET_ROUND_UP(bytes, CROPLET_ALIGNMENT) | CROPLET_ALIGNMENT;
}

#endif
