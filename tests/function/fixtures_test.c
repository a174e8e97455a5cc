// Functions that TensorFlow traced, against what TensorFlow computed.
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "function/support.h"
#include "support/isas.h"

FUNCTION_SUITE(function_fixtures);

static const uint64_t fixture_context = 0x0123456789abcdef;

static const croplet_function_signature *register_fixture(const char *name) {
  wire request = fixture(name);
  const croplet_function_signature *signature;
  cr_assert_eq(croplet_register_function(registry, request.bytes, request.size, &signature, message), CROPLET_OK, "%s",
               message);
  return signature;
}

// A request is a tag and 8 bytes of id, then a tag, 2 bytes of length and the FunctionDef.
static wire bare_definition(const char *name) {
  wire request = fixture(name);
  return (wire){request.bytes + 12, request.size - 12};
}

static croplet_tf_tensor run_fixture(const char *name, const char *offsets) {
  const croplet_function_signature *function = register_fixture(name);
  croplet_tf_tensor arguments[] = {fixture_jpeg(), fixture_array("crop_window.npy"), fixture_array(offsets)};
  return must_call(function, arguments, function->argument_count);
}

// TensorFlow's crop lacks the chroma to the right of its last column, and croplet's is a slice of the whole image. So
// the last column of this result is worked out here from the whole image.
static croplet_tf_tensor expected_of_d(void) {
  enum { HEIGHT = 40, WIDTH = 56, TOP = 3, LEFT = 11, CROP = 35, SIDE = 16 };
  const float mean[] = {123.68f, 116.78f, 103.94f};
  croplet_tf_tensor expected = fixture_array("fn_d_out.npy");
  const uint8_t(*image)[WIDTH][3] =
      must_call(register_fixture("fn_a.pb"), TENSORS(fixture_jpeg(), INTS(0, 0, HEIGHT, WIDTH))).data;
  float(*pixels)[SIDE][3] = (void *)expected.data;
  for (int row = 0; row < SIDE; row++) {
    double y = TOP + (row + 0.5) * CROP / SIDE - 0.5, x = LEFT + (SIDE - 0.5) * CROP / SIDE - 0.5;
    for (int c = 0; c < 3; c++) {
      double sum = -mean[c];
      for (int i = (int)y; i < y + 1; i++)
        for (int j = (int)x; j < x + 1; j++) sum += (1 - fabs(y - i)) * (1 - fabs(x - j)) * image[i][j][c];
      pixels[row][SIDE - 1][c] = (float)sum;
    }
  }
  return expected;
}

Test(function_fixtures, give_tensorflows_results_on_every_instruction_set) {
  FOR_EACH_ISA(ctx) {
    expect_same(run_fixture("fn_a.pb", "offsets.npy"), fixture_array("fn_a_out.npy"));
    expect_same(run_fixture("fn_b.pb", "offsets.npy"), fixture_array("fn_b_out.npy"));
    expect_same(run_fixture("fn_b.pb", "offsets_edge.npy"), fixture_array("fn_b_edge_out.npy"));
    expect_same(run_fixture("fn_b_v1.pb", "offsets.npy"), fixture_array("fn_b_v1_out.npy"));
    expect_close(run_fixture("fn_c.pb", "offsets.npy"), fixture_array("fn_c_out.npy"), 0, 1e-5);
    expect_close(run_fixture("fn_c.pb", "offsets_edge.npy"), fixture_array("fn_c_edge_out.npy"), 0, 1e-5);
    expect_close(run_fixture("fn_c_reordered.pb", "offsets.npy"), fixture_array("fn_c_out.npy"), 0, 1e-5);
    expect_close(run_fixture("fn_d.pb", "offsets.npy"), expected_of_d(), 1e-3, 0);
  }
}

Test(function_fixtures, registration_tells_the_signature) {
  const croplet_function_signature *b = register_fixture("fn_b.pb");
  cr_expect_str_eq(b->name, "__inference_b_28");
  cr_expect_eq(b->context_id, fixture_context);
  cr_assert(b->argument_count == 3 && b->result_count == 1);
  cr_expect(b->arguments[0].type == CROPLET_TF_STRING && b->arguments[1].type == CROPLET_TF_INT32 &&
            b->arguments[2].type == CROPLET_TF_FLOAT32 && b->results[0].type == CROPLET_TF_FLOAT32);
  cr_expect_str_eq(b->arguments[2].name, "offsets");
  cr_expect_str_eq(b->results[0].name, "identity");
  cr_expect_eq(croplet_find_function(registry, fixture_context, b->name), b);
  cr_expect_null(croplet_find_function(registry, 0, b->name));
  cr_expect_null(croplet_find_function(registry, fixture_context, "other"));
  cr_expect_eq(register_fixture("fn_b.pb"), b);
}

Test(function_fixtures, a_bare_definition_goes_to_context_0_or_a_chosen_one) {
  wire bare = bare_definition("fn_a.pb");
  const croplet_function_signature *first, *second;
  cr_assert_eq(croplet_register_function(registry, bare.bytes, bare.size, &first, NULL), CROPLET_OK);
  cr_assert_eq(croplet_register_function_def(registry, 7, bare.bytes, bare.size, &second, NULL), CROPLET_OK);
  cr_expect(first->context_id == 0 && second->context_id == 7);
  expect_same(must_call(second, TENSORS(fixture_jpeg(), INTS(5, 9, 24, 32))), fixture_array("fn_a_out.npy"));

  // proto3 leaves out an id of 0.
  wire request = message_field(2, raw(bare.bytes, bare.size));
  cr_assert_eq(croplet_register_function(registry, keep(request.bytes), request.size, &second, NULL), CROPLET_OK);
  cr_expect_eq(second, first);
}

Test(function_fixtures, a_nested_call_is_refused_by_op_and_node) {
  wire request = fixture("fn_nested.pb");
  const croplet_function_signature *signature = register_fixture("fn_a.pb");
  expect_failure(croplet_register_function(registry, request.bytes, request.size, &signature, message),
                 CROPLET_UNSUPPORTED, "node \"PartitionedCall\" (PartitionedCall)");
  cr_expect_null(signature);
}

Test(function_fixtures, every_cut_of_a_request_is_refused) {
  wire request = fixture("fn_d.pb");
  size_t accepted = 0;
  for (size_t size = 0; size < request.size; size++)
    accepted += croplet_register_function(registry, request.bytes, size, NULL, message) == CROPLET_OK || !message[0];
  cr_expect_eq(accepted, 0);
}

Test(function_fixtures, a_kernels_failure_keeps_its_status_and_names_the_node) {
  const croplet_function_signature *a = register_fixture("fn_a.pb");
  croplet_tf_tensor file = fixture_jpeg(), cut = croplet_tf_string(file.data, file.size_bytes - 300), image;
  expect_failure(try_call(a, TENSORS(file, INTS(30, 0, 20, 8)), &image), CROPLET_BAD_WINDOW,
                 "node \"DecodeAndCropJpeg\" (DecodeAndCropJpeg): ");
  expect_failure(try_call(a, TENSORS(file, INTS(INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN)), &image),
                 CROPLET_BAD_WINDOW, "-2147483648");
  expect_failure(try_call(a, TENSORS(file, INTS(0, 0, 8)), &image), CROPLET_INVALID_ARGUMENT, "shape [4], not [3]");
  expect_failure(try_call(a, TENSORS(cut, INTS(0, 0, 40, 56)), &image), CROPLET_TRUNCATED, "DecodeAndCropJpeg");
  expect_failure(try_call(a, TENSORS(croplet_tf_string("GIF89a..", 8), INTS(0, 0, 1, 1)), &image), CROPLET_NOT_JPEG,
                 "GIF");
  expect_same(must_call(a, TENSORS(file, INTS(5, 9, 24, 32))), fixture_array("fn_a_out.npy"));
}

typedef struct {
  wire definition;
  croplet_tf_tensor arguments[3], expected;
  atomic_int correct_calls;
} race;

enum { THREADS = 4, CONTEXTS = 25, SMALL_STACK_BYTES = 256 << 10 };

static void *register_and_call(void *shared) {
  race *r = shared;
  croplet_context *own = croplet_context_create(1);
  for (uint64_t id = CONTEXTS; id--;) {
    const croplet_function_signature *function;
    croplet_tf_tensor glimpse;
    if (croplet_register_function_def(registry, id, r->definition.bytes, r->definition.size, &function, NULL) ||
        croplet_call_function(own, registry, id, function->name, r->arguments, 3, &glimpse, 1, NULL))
      break;
    r->correct_calls += memcmp(glimpse.data, r->expected.data, r->expected.size_bytes) == 0;
    croplet_free_result(&glimpse);
  }
  croplet_context_destroy(own);
  return NULL;
}

Test(function_fixtures, threads_with_small_stacks_register_and_call_at_once) {
  race r = {bare_definition("fn_b.pb"),
            {fixture_jpeg(), fixture_array("crop_window.npy"), fixture_array("offsets.npy")},
            fixture_array("fn_b_out.npy"),
            0};
  pthread_attr_t small;
  cr_assert(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, SMALL_STACK_BYTES) == 0);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) cr_assert_eq(pthread_create(&threads[i], &small, register_and_call, &r), 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  pthread_attr_destroy(&small);
  cr_expect_eq(r.correct_calls, THREADS * CONTEXTS);
}
