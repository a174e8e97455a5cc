#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *complaint) {
  if (condition) return;
  fprintf(stderr, "%s\n", complaint);
  abort();
}

bool succeeded(croplet_status status, const char *message) {
  require((status == CROPLET_OK) == !message[0], "the status and the message disagree");
  for (; *message; message++) require(*message >= ' ' && *message <= '~', "the message is not printable");
  return status == CROPLET_OK;
}

croplet_tf_tensor sample_jpeg(void) {
  static uint8_t bytes[4096];
  static size_t size;
  if (!size) {
    FILE *file = fopen(SAMPLE_JPEG, "rb");
    require(file, "cannot open " SAMPLE_JPEG);
    size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
  }
  return croplet_tf_string(bytes, size);
}

static void check_result(const croplet_tf_tensor *result, int32_t type) {
  size_t bytes = type == CROPLET_TF_STRING ? result->size_bytes : croplet_tf_type_size(type);
  for (int axis = 0; axis < result->rank; axis++) bytes *= result->shape[axis];
  require(result->type == type && result->size_bytes == bytes, "a result's type, shape and size disagree");
  memset((void *)result->data, 0, bytes);  // ASan tells if that memory is not the caller's
}

static void call(croplet_context *ctx, croplet_registry *registry, const croplet_function_signature *function,
                 const croplet_tf_tensor *arguments) {
  croplet_context_set_limits(ctx,
                             (croplet_limits){.max_pixels = 1 << 16, .max_scans = 16, .max_memory_bytes = 1 << 20});
  croplet_tf_tensor *results = calloc(function->result_count, sizeof *results);
  char message[CROPLET_MESSAGE_SIZE];
  croplet_status status = croplet_call_function(ctx, registry, function->context_id, function->name, arguments,
                                                function->argument_count, results, function->result_count, message);
  if (succeeded(status, message))
    for (size_t i = 0; i < function->result_count; i++) {
      check_result(&results[i], function->results[i].type);
      croplet_free_result(&results[i]);
    }
  free(results);
}

void call_and_check(croplet_registry *registry, const croplet_function_signature *function,
                    const croplet_tf_tensor *arguments) {
  static croplet_context *portable, *best;
  if (!best) {
    portable = croplet_context_create(1);
    best = croplet_context_create(1);
    croplet_context_set_isa(portable, "portable");
  }
  call(portable, registry, function, arguments);
  call(best, registry, function, arguments);
}
