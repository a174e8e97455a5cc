#include "function/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/file.h"
#include "array/npy.h"

croplet_context *ctx;
croplet_registry *registry;
char message[CROPLET_MESSAGE_SIZE];

static void *kept[1 << 14];
static size_t kept_count;

void set_up(void) {
  ctx = croplet_context_create(1);
  registry = croplet_registry_create();
  cr_assert(ctx && registry);
}

void tear_down(void) {
  while (kept_count) free(kept[--kept_count]);
  croplet_registry_destroy(registry);
  croplet_context_destroy(ctx);
}

void *keep(void *memory) {
  cr_assert(memory && kept_count < sizeof kept / sizeof *kept);
  return kept[kept_count++] = memory;
}

wire fixture(const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/data/fixtures/%s", CROPLET_SOURCE_DIR, name);
  cli_file file;
  cli_error error;
  cr_assert(cli_read_file(path, UINT32_MAX, &file, &error), "cannot read %s", path);
  return (wire){keep(file.bytes), file.size};
}

croplet_tf_tensor fixture_array(const char *name) {
  wire file = fixture(name);
  cli_array array;
  cli_error error;
  cr_assert(cli_parse_npy(file.bytes, file.size, &array, &error), "cannot parse %s", name);
  int32_t type = array.type == CLI_UINT8   ? CROPLET_TF_UINT8
                 : array.type == CLI_INT32 ? CROPLET_TF_INT32
                                           : CROPLET_TF_FLOAT32;
  cr_assert_str_eq(croplet_tf_type_name(type), cli_types[array.type].name);
  return reshaped((croplet_tf_tensor){.type = type, .data = keep(array.data), .size_bytes = array.size_bytes},
                  array.shape, array.rank);
}

croplet_tf_tensor fixture_jpeg(void) {
  wire file = fixture("image.jpg");
  return croplet_tf_string(file.bytes, file.size);
}

croplet_tf_tensor reshaped(croplet_tf_tensor tensor, const int64_t *shape, size_t rank) {
  tensor.rank = (int32_t)rank;
  for (size_t axis = 0; axis < CROPLET_TF_MAX_RANK; axis++) tensor.shape[axis] = axis < rank ? shape[axis] : 0;
  return tensor;
}

croplet_status try_register(wire definition, const croplet_function_signature **signature) {
  static uint64_t context_id;
  croplet_status status =
      croplet_register_function_def(registry, ++context_id, definition.bytes, definition.size, signature, message);
  free(definition.bytes);
  return status;
}

const croplet_function_signature *must_register(wire definition) {
  const croplet_function_signature *signature;
  cr_assert_eq(try_register(definition, &signature), CROPLET_OK, "%s", message);
  return signature;
}

croplet_status try_call(const croplet_function_signature *function, const croplet_tf_tensor *arguments, size_t count,
                        croplet_tf_tensor *results) {
  croplet_status status = croplet_call_function(ctx, registry, function->context_id, function->name, arguments, count,
                                                results, function->result_count, message);
  for (size_t i = 0; i < function->result_count; i++) {
    if (status == CROPLET_OK)
      keep((void *)results[i].data);
    else
      cr_assert_null(results[i].data);
  }
  return status;
}

croplet_tf_tensor must_call(const croplet_function_signature *function, const croplet_tf_tensor *arguments,
                            size_t count) {
  croplet_tf_tensor only;
  cr_assert_eq(function->result_count, 1);
  cr_assert_eq(try_call(function, arguments, count, &only), CROPLET_OK, "%s", message);
  cr_assert_str_empty(message);
  return only;
}

void expect_failure(croplet_status status, croplet_status expected, const char *words) {
  cr_expect(status == expected && strstr(message, words), "wanted %s with \"%s\"; got %s with \"%s\"",
            croplet_status_name(expected), words, croplet_status_name(status), message);
}

static void assert_same_form(croplet_tf_tensor actual, croplet_tf_tensor expected) {
  cr_assert_eq(actual.type, expected.type);
  cr_assert_eq(actual.rank, expected.rank, "rank %d, not %d", actual.rank, expected.rank);
  cr_assert_arr_eq(actual.shape, expected.shape, actual.rank * sizeof *actual.shape);
  cr_assert_eq(actual.size_bytes, expected.size_bytes);
}

void expect_same(croplet_tf_tensor actual, croplet_tf_tensor expected) {
  assert_same_form(actual, expected);
  size_t same = 0;
  while (same < actual.size_bytes && ((const char *)actual.data)[same] == ((const char *)expected.data)[same]) same++;
  cr_expect_eq(same, actual.size_bytes, "%s element %zu differs", croplet_tf_type_name(actual.type),
               same / croplet_tf_type_size(actual.type));
}

void expect_close(croplet_tf_tensor actual, croplet_tf_tensor expected, double absolute, double relative) {
  assert_same_form(actual, expected);
  const float *got = actual.data, *wanted = expected.data;
  for (size_t i = 0; i < actual.size_bytes / sizeof *got; i++)
    if (!(fabsf(got[i] - wanted[i]) <= absolute + relative * fabsf(wanted[i])))
      cr_assert_fail("element %zu is %.9g, not %.9g", i, got[i], wanted[i]);
}
