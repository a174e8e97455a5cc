// Programs by context id and name. They never change or leave, so a call holds the lock only to find one.
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

struct croplet_registry {
  pthread_rwlock_t lock;
  croplet_fn_program **programs;  // sorted by context id, then name
  size_t count, capacity;
};

croplet_registry *croplet_registry_create(void) {
  croplet_registry *registry = calloc(1, sizeof *registry);
  if (registry && pthread_rwlock_init(&registry->lock, NULL) == 0) return registry;
  free(registry);
  return NULL;
}

void croplet_registry_destroy(croplet_registry *registry) {
  if (!registry) return;
  for (size_t i = 0; i < registry->count; i++) croplet_fn_destroy_program(registry->programs[i]);
  pthread_rwlock_destroy(&registry->lock);
  free(registry->programs);
  free(registry);
}

// The program with this key, or else NULL, with *place where it would go.
static croplet_fn_program *search(const croplet_registry *registry, uint64_t context_id, const char *name,
                                  size_t *place) {
  size_t low = 0, high = registry->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const croplet_function_signature *there = &registry->programs[middle]->signature;
    int order = context_id == there->context_id ? strcmp(name, there->name) : context_id < there->context_id ? -1 : 1;
    if (!order) return registry->programs[middle];
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  *place = low;
  return NULL;
}

static const croplet_fn_program *find(croplet_registry *registry, uint64_t context_id, const char *name) {
  size_t place;
  pthread_rwlock_rdlock(&registry->lock);
  const croplet_fn_program *program = search(registry, context_id, name, &place);
  pthread_rwlock_unlock(&registry->lock);
  return program;
}

// On success *kept is the registry's program of that name: `program`, or an equal one that was there already.
static croplet_status insert(croplet_registry *registry, croplet_fn_program *program, const croplet_fn_program **kept,
                             char *message) {
  const croplet_function_signature *signature = &program->signature;
  size_t place = 0;
  *kept = search(registry, signature->context_id, signature->name, &place);
  if (*kept && croplet_fn_same_program(*kept, program)) return CROPLET_OK;
  if (*kept)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "context %" PRIu64 " already has a different function \"%.128s\"",
                signature->context_id, signature->name);

  const size_t entry_size = sizeof(croplet_fn_program *);
  if (registry->count == registry->capacity) {
    size_t capacity = 2 * registry->capacity + 8;
    croplet_fn_program **grown = realloc(registry->programs, capacity * entry_size);
    if (!grown) return FAIL(message, CROPLET_OUT_OF_MEMORY, "could not make room for %zu functions", capacity);
    registry->programs = grown;
    registry->capacity = capacity;
  }
  memmove(&registry->programs[place + 1], &registry->programs[place], (registry->count++ - place) * entry_size);
  *kept = registry->programs[place] = program;
  return CROPLET_OK;
}

static croplet_status compile_definition(croplet_fn_arena *arena, const char *expected, uint64_t context_id,
                                         const void *bytes, size_t size, croplet_fn_program **program, char *message) {
  void *definition;
  CROPLET_TRY(
      croplet_fn_parse(arena, &croplet__tf__function_def__descriptor, expected, bytes, size, &definition, message));
  return croplet_fn_compile(definition, context_id, arena, program, message);
}

// Field 1 is a fixed64 in a request and a message in a FunctionDef, so neither parses as the other.
static croplet_status compile_either(croplet_fn_arena *arena, const void *bytes, size_t size,
                                     croplet_fn_program **program, char *message) {
  const char *expected = "RegisterFunctionRequest or FunctionDef";
  void *parsed;
  croplet_status status = croplet_fn_parse(arena, &croplet__tf__register_function_request__descriptor, expected, bytes,
                                           size, &parsed, message);
  if (status == CROPLET_CORRUPT) {
    message[0] = '\0';
    croplet_fn_release_arena(arena);
    return compile_definition(arena, expected, 0, bytes, size, program, message);
  }
  CROPLET_TRY(status);
  const Croplet__Tf__RegisterFunctionRequest *request = parsed;
  if (!request->function_def)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "the message of %zu bytes holds no function", size);
  return croplet_fn_compile(request->function_def, request->context_id, arena, program, message);
}

// `context_id` is NULL if the bytes may be a request.
static croplet_status add(croplet_registry *registry, const uint64_t *context_id, const void *bytes, size_t size,
                          const croplet_function_signature **signature, char *message) {
  if (signature) *signature = NULL;
  if (!registry) return FAIL(message, CROPLET_INVALID_ARGUMENT, "registry is null");
  croplet_fn_arena arena = croplet_fn_parsing_arena(size);
  croplet_fn_program *program = NULL;
  croplet_status status = context_id
                              ? compile_definition(&arena, "FunctionDef", *context_id, bytes, size, &program, message)
                              : compile_either(&arena, bytes, size, &program, message);
  croplet_fn_release_arena(&arena);
  CROPLET_TRY(status);

  const croplet_fn_program *kept;
  pthread_rwlock_wrlock(&registry->lock);
  status = insert(registry, program, &kept, message);
  pthread_rwlock_unlock(&registry->lock);
  if (status == CROPLET_OK && signature) *signature = &kept->signature;
  if (kept != program) croplet_fn_destroy_program(program);
  return status;
}

croplet_status croplet_register_function(croplet_registry *registry, const void *bytes, size_t size,
                                         const croplet_function_signature **signature,
                                         char message[CROPLET_MESSAGE_SIZE]) {
  return add(registry, NULL, bytes, size, signature, BEGIN_MESSAGE(message));
}

croplet_status croplet_register_function_def(croplet_registry *registry, uint64_t context_id, const void *bytes,
                                             size_t size, const croplet_function_signature **signature,
                                             char message[CROPLET_MESSAGE_SIZE]) {
  return add(registry, &context_id, bytes, size, signature, BEGIN_MESSAGE(message));
}

const croplet_function_signature *croplet_find_function(croplet_registry *registry, uint64_t context_id,
                                                        const char *name) {
  const croplet_fn_program *program = registry && name ? find(registry, context_id, name) : NULL;
  return program ? &program->signature : NULL;
}

static croplet_status call(croplet_context *ctx, croplet_registry *registry, uint64_t context_id, const char *name,
                           const croplet_tf_tensor *arguments, size_t argument_count, croplet_tf_tensor *results,
                           size_t result_count, char *message) {
  const char *null = !ctx                           ? "ctx"
                     : !registry                    ? "registry"
                     : !name                        ? "name"
                     : !arguments && argument_count ? "arguments"
                     : !results                     ? "results"
                                                    : NULL;
  if (null) return FAIL(message, CROPLET_INVALID_ARGUMENT, "%s is null", null);

  const croplet_fn_program *program = find(registry, context_id, name);
  if (!program)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "context %" PRIu64 " has no function \"%.128s\"", context_id, name);
  const croplet_function_signature *signature = &program->signature;
  if (argument_count != signature->argument_count)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "%.128s takes %zu arguments, not %zu", name,
                signature->argument_count, argument_count);
  if (result_count != signature->result_count)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "%.128s gives %zu results, not %zu", name, signature->result_count,
                result_count);
  return croplet_fn_run(ctx, program, arguments, results, message);
}

croplet_status croplet_call_function(croplet_context *ctx, croplet_registry *registry, uint64_t context_id,
                                     const char *name, const croplet_tf_tensor *arguments, size_t argument_count,
                                     croplet_tf_tensor *results, size_t result_count,
                                     char message[CROPLET_MESSAGE_SIZE]) {
  croplet_status status =
      call(ctx, registry, context_id, name, arguments, argument_count, results, result_count, BEGIN_MESSAGE(message));
  for (size_t i = 0; status != CROPLET_OK && results && i < result_count; i++) results[i] = (croplet_tf_tensor){0};
  return status;
}
