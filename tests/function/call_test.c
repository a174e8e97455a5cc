// Arguments, results and memory.
#include <stdio.h>

#include "function/support.h"

FUNCTION_SUITE(function_call);

static const croplet_function_signature *register_identity(void) {
  return must_register(single_op("Identity", NOTHING, TENSORS(FLOATS(0)), CROPLET_TF_FLOAT32));
}

static void expect_bad_argument(croplet_tf_tensor x, const char *words) {
  croplet_tf_tensor y;
  expect_failure(try_call(register_identity(), &x, 1, &y), CROPLET_INVALID_ARGUMENT, words);
}

Test(function_call, refuses_bad_arguments) {
  croplet_tf_tensor x = FLOATS(1, 2);
  expect_bad_argument(INTS(1), "argument 1 (a): the type must be float32, not int32");
  expect_bad_argument((croplet_tf_tensor){.type = 99}, "not unknown");
  expect_bad_argument(SHAPED(x, 3), "shape [3] takes 12 bytes, but size_bytes is 8");
  expect_bad_argument(SHAPED(x, -1, -2), "negative");
  expect_bad_argument((croplet_tf_tensor){CROPLET_TF_FLOAT32, 9, {0}, x.data, 4}, "from 0 to 8, not 9");
  expect_bad_argument((croplet_tf_tensor){CROPLET_TF_FLOAT32, 0, {0}, NULL, 4}, "data is null");
  expect_bad_argument((croplet_tf_tensor){CROPLET_TF_FLOAT32, 0, {0}, (const char *)x.data + 1, 4}, "not aligned");
}

Test(function_call, refuses_bad_counts_names_and_pointers) {
  uint64_t id = register_identity()->context_id;
  croplet_tf_tensor x = FLOATS(1), y[2];
  const croplet_status invalid = CROPLET_INVALID_ARGUMENT;
  expect_failure(croplet_call_function(ctx, registry, id, "f", &x, 0, y, 1, message), invalid, "1 arguments, not 0");
  expect_failure(croplet_call_function(ctx, registry, id, "f", &x, 1, y, 2, message), invalid, "1 results, not 2");
  expect_failure(croplet_call_function(ctx, registry, 77, "f", &x, 1, y, 1, message), invalid,
                 "context 77 has no function \"f\"");
  expect_failure(croplet_call_function(NULL, registry, id, "f", &x, 1, y, 1, message), invalid, "ctx is null");
  expect_failure(croplet_call_function(ctx, NULL, id, "f", &x, 1, y, 1, message), invalid, "registry is null");
  expect_failure(croplet_call_function(ctx, registry, id, NULL, &x, 1, y, 1, message), invalid, "name is null");
  expect_failure(croplet_call_function(ctx, registry, id, "f", NULL, 1, y, 1, message), invalid, "arguments is null");
  expect_failure(croplet_call_function(ctx, registry, id, "f", &x, 1, NULL, 1, message), invalid, "results is null");
}

Test(function_call, a_result_may_replace_its_argument) {
  uint64_t id = register_identity()->context_id;
  croplet_tf_tensor x = FLOATS(1, 2);
  cr_assert_eq(croplet_call_function(ctx, registry, id, "f", &x, 1, &x, 1, message), CROPLET_OK, "%s", message);
  expect_same(x, FLOATS(1, 2));
  croplet_free_result(&x);
}

Test(function_call, results_share_nothing_and_reuse_spoils_no_other_reader) {
  wire parameters = argument("x", CROPLET_TF_FLOAT32);
  wire body = JOIN(node("twice", "AddV2", "x x", NOTHING), node("alias", "Identity", "twice:z:0", NOTHING),
                   node("square", "Mul", "alias:output:0 x", NOTHING), constant("c", FLOATS(9)));
  const char *names[] = {"a", "b", "c", "d", "e"};
  const char *values[] = {"square:z:0", "twice:z:0", "alias:output:0", "x", "c:output:0"};
  for (int i = 0; i < 5; i++) {
    parameters = JOIN(parameters, result(names[i], CROPLET_TF_FLOAT32));
    body = JOIN(body, returns(names[i], values[i]));
  }
  const croplet_function_signature *f = must_register(function_def("f", parameters, body));
  croplet_tf_tensor x = FLOATS(3), results[5];
  const float expected[] = {18, 6, 6, 3, 9};
  for (int round = 0; round < 2; round++) {
    cr_assert_eq(try_call(f, &x, 1, results), CROPLET_OK, "%s", message);
    for (int i = 0; i < 5; i++) {
      expect_same(results[i], FLOATS(expected[i]));
      *(float *)results[i].data = -1;
    }
  }
}

Test(function_call, only_live_tensors_count_against_the_memory_limit) {
  wire body = JOIN(node("n0", "Tile", "x multiples", NOTHING), returns("y", "n50:output:0"));
  for (int i = 1; i <= 50; i++) {
    char name[16], inputs[64];
    snprintf(name, sizeof name, "n%d", i);
    snprintf(inputs, sizeof inputs, "n%d:output:0 one:output:0", i - 1);
    body = JOIN(body, node(name, "Tile", inputs, NOTHING));
  }
  wire parameters =
      JOIN(argument("x", CROPLET_TF_FLOAT32), argument("multiples", CROPLET_TF_INT32), result("y", CROPLET_TF_FLOAT32));
  const croplet_function_signature *f =
      must_register(function_def("f", parameters, JOIN(body, constant("one", INTS(1)))));
  croplet_tf_tensor y;
  expect_failure(try_call(f, TENSORS(FLOATS(1), INTS(INT32_MAX)), &y), CROPLET_OVER_LIMIT,
                 "node \"n0\" (Tile): the function's tensors need 8589934588 bytes");

  croplet_limits limits = croplet_context_limits(ctx);
  limits.max_memory_bytes = 8000;
  cr_assert_eq(croplet_context_set_limits(ctx, limits), CROPLET_OK);
  cr_expect_eq(must_call(f, TENSORS(FLOATS(1), INTS(1000))).size_bytes, 4000);
  expect_failure(try_call(f, TENSORS(FLOATS(1), INTS(1001)), &y), CROPLET_OVER_LIMIT,
                 "8008 bytes at once; max_memory_bytes is 8000");
}
