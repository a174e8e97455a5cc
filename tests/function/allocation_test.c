// Fails each allocation in turn. The linker sends the library's calls of malloc and its kin here.
#include <croplet/caffe.h>

#include "function/support.h"

FUNCTION_SUITE(function_allocation);

static _Thread_local long countdown;  // the allocation that brings it to 0 fails

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#define WRAP(name, parameters, arguments) \
  void *__real_##name parameters;         \
  void *__wrap_##name parameters { return --countdown == 0 ? NULL : __real_##name arguments; }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier)

static void fail_each_allocation(croplet_status (*attempt)(void), long at_least) {
  for (long failing = 1;; failing++) {
    countdown = failing;
    croplet_status status = attempt();
    bool none_failed = countdown > 0;
    countdown = 0;
    if (none_failed) {
      cr_assert(status == CROPLET_OK && failing > at_least, "after %ld allocations: %s", failing, message);
      return;
    }
    if (status != CROPLET_OUT_OF_MEMORY || !message[0])
      cr_assert_fail("allocation %ld: %s, \"%s\"", failing, croplet_status_name(status), message);
  }
}

static wire serialized;
static const croplet_function_signature *function;
static croplet_tf_tensor file, resized;

static croplet_status register_it(void) {
  return croplet_register_function(registry, serialized.bytes, serialized.size, &function, message);
}

static croplet_status call_it(void) { return try_call(function, &file, 1, &resized); }

static croplet_status read_it(void) {
  croplet_lrn_attrs attrs = croplet_lrn_defaults();
  return croplet_read_caffe_lrn(serialized.bytes, serialized.size, &attrs, NULL, message);
}

Test(function_allocation, registration_and_calls_fail_cleanly) {
  serialized = fixture("fn_d.pb");
  file = fixture_jpeg();
  fail_each_allocation(register_it, 100);
  fail_each_allocation(call_it, 10);
  expect_same(resized, must_call(function, &file, 1));
}

Test(function_allocation, reading_a_caffe_message_fails_cleanly) {
  serialized = fixture("lrn_alexnet.pb");
  fail_each_allocation(read_it, 1);
}
