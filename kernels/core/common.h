// Small things that every kernel uses.
#ifndef CROPLET_CORE_COMMON_H
#define CROPLET_CORE_COMMON_H

#include <stddef.h>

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

#define CROPLET_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CROPLET_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CROPLET_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define CROPLET_ROUND_UP(a, b) (CROPLET_CEIL_DIV(a, b) * (b))
#define CROPLET_COUNT(array) (sizeof(array) / sizeof *(array))

// No vector is wider, and no cache line that matters.
enum { CROPLET_ALIGNMENT = 64 };

#endif
