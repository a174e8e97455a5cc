// What the tests of the tensor operators share.
#ifndef CROPLET_TESTS_OPERATOR_H
#define CROPLET_TESTS_OPERATOR_H

#include <criterion/criterion.h>
#include <croplet/croplet.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/guard.h"
#include "support/isas.h"

static croplet_context *ctx;
static inline void set_up(void) { ctx = croplet_context_create(1); }
static inline void tear_down(void) { croplet_context_destroy(ctx); }

// Criterion reports every assertion to its runner, which is too slow for inner loops.
#define REQUIRE(condition, ...)                    \
  do {                                             \
    if (!(condition)) cr_assert_fail(__VA_ARGS__); \
  } while (0)

#define REQUIRE_OK(call) REQUIRE((call) == CROPLET_OK, "%s", croplet_error_message(ctx))

static inline void expect_refusal(croplet_status got, croplet_status wanted, const char *words) {
  cr_expect_eq(got, wanted, "wanted \"%s\", got %s", words, croplet_status_name(got));
  cr_expect(strstr(croplet_error_message(ctx), words), "wanted \"%s\" in \"%s\"", words, croplet_error_message(ctx));
}

static inline void expect_invalid(croplet_status got, const char *words) {
  expect_refusal(got, CROPLET_INVALID_ARGUMENT, words);
}

// Tests draw from drand48(), after srand48(seed).
static inline int64_t below(int64_t count) { return (int64_t)(drand48() * (double)count); }
static inline float between(double low, double high) { return (float)(low + drand48() * (high - low)); }
#define ONE_OF(array) ((array)[below(CROPLET_COUNT(array))])

// A pool that runs its jobs in turn, and counts them in the size_t at `pool`.
static inline void count_jobs(void *pool, size_t count, void (*job)(void *, size_t), void *argument) {
  *(size_t *)pool += count;
  for (size_t i = 0; i < count; i++) job(argument, i);
}

#endif
