// Any bytes as a function, which is called if it registers, and as each of Caffe's messages.
#include <croplet/caffe.h>
#include <stdlib.h>
#include <string.h>

#include "run.h"

// The fixtures' own arguments, where the type allows.
static croplet_tf_tensor plausible_argument(int32_t type) {
  static const int32_t window[] = {5, 9, 24, 32};
  static const int64_t zeros[2];
  if (type == CROPLET_TF_STRING) return sample_jpeg();
  if (type == CROPLET_TF_INT32) return (croplet_tf_tensor){type, 1, {4}, window, sizeof window};
  return (croplet_tf_tensor){type, 2, {1, 2}, zeros, 2 * croplet_tf_type_size(type)};
}

static void try_function(const uint8_t *bytes, size_t size) {
  croplet_registry *registry = croplet_registry_create();
  const croplet_function_signature *function, *again;
  char message[CROPLET_MESSAGE_SIZE];
  if (succeeded(croplet_register_function(registry, bytes, size, &function, message), message)) {
    if (croplet_register_function(registry, bytes, size, &again, NULL) != CROPLET_OK || again != function) abort();
    croplet_tf_tensor *arguments = calloc(function->argument_count + 1, sizeof *arguments);
    for (size_t i = 0; i < function->argument_count; i++)
      arguments[i] = plausible_argument(function->arguments[i].type);
    call_and_check(registry, function, arguments);
    free(arguments);
  }
  croplet_registry_destroy(registry);
}

// Whatever reads must write, and read back the same.
#define TRY_CAFFE(layer, bytes, size)                                                                        \
  do {                                                                                                       \
    croplet_##layer##_attrs first = croplet_##layer##_defaults(), second = first;                            \
    croplet_caffe_fields first_fields, second_fields;                                                        \
    char message[CROPLET_MESSAGE_SIZE];                                                                      \
    uint8_t written[CROPLET_CAFFE_MESSAGE_BYTES];                                                            \
    size_t written_size;                                                                                     \
    if (!succeeded(croplet_read_caffe_##layer(bytes, size, &first, &first_fields, message), message)) break; \
    if (croplet_write_caffe_##layer(&first, first_fields, written, &written_size, NULL) != CROPLET_OK ||     \
        croplet_read_caffe_##layer(written, written_size, &second, &second_fields, NULL) != CROPLET_OK ||    \
        first_fields != second_fields || !same_bytes(&first, &second, sizeof first))                         \
      abort();                                                                                               \
  } while (0)

static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  try_function(bytes, size);
  TRY_CAFFE(tile, bytes, size);
  TRY_CAFFE(lrn, bytes, size);
  return 0;
}
