#include "stages/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/guard.h"
#include "support/random.h"

enum { MAX_BUFFERS = 256, RUBBISH = 0xA5 };

croplet_isa tested_isa;
croplet_context *ctx;
int case_number;

static uint64_t random_state;
static guarded buffers[MAX_BUFFERS];
static int buffer_count;

void run_stage_test(croplet_isa on, void body(void)) {
  if (!croplet_cpu_has(on)) cr_skip_test("this CPU lacks %s", croplet_isa_names[on]);
  tested_isa = on;
  ctx = croplet_context_create(1);
  cr_assert_eq(croplet_context_set_isa(ctx, croplet_isa_names[on]), CROPLET_OK);
  body();
  croplet_context_destroy(ctx);
}

bool start_case(int usual_count) {
  while (buffer_count) unguard(buffers[--buffer_count]);
  random_state = (uint64_t)(case_number + 1) * 0x9E3779B97F4A7C15;
  const char *percent = getenv("CROPLET_CASES_PERCENT");
  return !case_number || case_number * 100L < usual_count * (percent ? strtol(percent, NULL, 10) : 100);
}

void fail_case(const char *file, int line, const char *condition, const char *format, ...) {
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  cr_assert_fail("%s:%d: case %d, %s: not true: %s", file, line, case_number, message, condition);
  abort();
}

int pick(int low, int high) { return random_between(&random_state, low, high); }

int pick_size(int most) { return pick(0, most >> pick(0, 31 - __builtin_clz((unsigned)most | 1))); }

void fill_randomly(void *bytes, size_t size) {
  static const uint8_t extremes[] = {0, 0, 1, 0x7F, 0x80, 0xFF, 0xFF};
  bool extreme = one_in(2);
  for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = extreme ? PICK_FROM(extremes) : (uint8_t)pick(0, 255);
}

void *guarded_bytes(size_t size) {
  CHECK(buffer_count < MAX_BUFFERS, "the case has too many buffers");
  buffers[buffer_count] = guard(size, case_number % 4 != 3);
  return memset(buffers[buffer_count++].bytes, RUBBISH, size);
}
