// Runs one stage alone, on every instruction set, against a plain reference.
//
//   STAGE_TEST(suite, name) {        one Criterion test for each instruction set: suite/name_portable and so on
//     FOR_EACH_CASE(300) {           each case has random numbers and buffers of its own
//       uint8_t *out = guarded_bytes(size + the margin that the stage's header promises);
//       STAGE(stage)(out, ...);
//       CHECK(out is what the reference gives, "a message");
//     }
//   }
//
// CROPLET_CASES_PERCENT in the environment scales the number of cases: down for an emulator, or up after a change.
#ifndef CROPLET_TESTS_STAGES_HARNESS_H
#define CROPLET_TESTS_STAGES_HARNESS_H

#include <criterion/criterion.h>
#include <string.h>

#include "core/context.h"

extern croplet_isa tested_isa;
extern croplet_context *ctx;  // on `tested_isa`, with one thread
extern int case_number;

#define STAGE(name) CROPLET_SELECT(tested_isa, name)

// Skips the test if the CPU lacks the instruction set.
void run_stage_test(croplet_isa on, void body(void));

#define TEST_ON(suite, name, suffix, on) \
  Test(suite, name##_##suffix) { run_stage_test(on, suite##_##name); }

#if defined(__x86_64__)
#define TESTS_ON_VECTOR_ISAS(suite, name) \
  TEST_ON(suite, name, avx2, CROPLET_ISA_AVX2) TEST_ON(suite, name, avx512, CROPLET_ISA_AVX512)
#elif defined(__aarch64__)
#define TESTS_ON_VECTOR_ISAS(suite, name) TEST_ON(suite, name, neon, CROPLET_ISA_NEON)
#else
#define TESTS_ON_VECTOR_ISAS(suite, name)
#endif

#define STAGE_TEST(suite, name)                        \
  static void suite##_##name(void);                    \
  TEST_ON(suite, name, portable, CROPLET_ISA_PORTABLE) \
  TESTS_ON_VECTOR_ISAS(suite, name)                    \
  static void suite##_##name(void)

// For code that only AVX-512 has.
#define AVX512_TEST(suite, name)                   \
  static void suite##_##name(void);                \
  TEST_ON(suite, name, avx512, CROPLET_ISA_AVX512) \
  static void suite##_##name(void)

// Frees the last case's buffers and seeds the next from its number. False when there are no more.
bool start_case(int usual_count);
#define FOR_EACH_CASE(usual_count) for (case_number = 0; start_case(usual_count); case_number++)

// Criterion reports every assertion to its parent process, which is too slow for the many in a loop.
__attribute__((format(printf, 4, 5))) _Noreturn void fail_case(const char *file, int line, const char *condition,
                                                               const char *format, ...);
#define CHECK(condition, ...) ((condition) ? (void)0 : fail_case(__FILE__, __LINE__, #condition, __VA_ARGS__))

// From `low` to `high`, both included.
int pick(int low, int high);
static inline bool one_in(int count) { return !pick(0, count - 1); }
#define PICK_FROM(array) ((array)[pick(0, (int)CROPLET_COUNT(array) - 1)])

// From 0 to `most`, with each number of digits about as likely, so that small sizes get their share.
int pick_size(int most);

// Half of the time these are only the values at which arithmetic saturates or changes sign.
void fill_randomly(void *bytes, size_t size);

// Exactly `size` bytes of rubbish, which last until the case ends. A page that may not be touched follows them, or in
// every fourth case precedes them.
void *guarded_bytes(size_t size);

static inline void *guarded_copy(const void *from, size_t size) { return memcpy(guarded_bytes(size), from, size); }

static inline void *guarded_random_bytes(size_t size) {
  void *bytes = guarded_bytes(size);
  fill_randomly(bytes, size);
  return bytes;
}

static inline int clamp(int value, int low, int high) { return CROPLET_MIN(CROPLET_MAX(value, low), high); }

#endif
