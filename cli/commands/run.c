#include <croplet/function.h>
#include <stdlib.h>
#include <string.h>

#include "array/file.h"
#include "commands/commands.h"
#include "io/destination.h"
#include "io/protection.h"

static const char description[] =
    "Runs a serialized FunctionDef or RegisterFunctionRequest without TensorFlow. A string argument names the file "
    "whose bytes it holds. Any other is a .npy file, or is typed: 3, or 5,9,24,32, or [[0.1,-0.2]]. Put -- before "
    "arguments that start with a minus sign. Without -o the results are printed.\v"
    "Example:\n"
    "  croplet run function.pb photo.jpg 5,9,24,32 offsets.npy -o result.npy";

_Static_assert(CLI_MAX_RANK == CROPLET_TF_MAX_RANK, "shapes are copied whole");

enum { PRINTED_VALUES = 64 };

typedef struct {
  const cli_session *session;
  const char *path;
  cli_destination destination;
  croplet_registry *registry;
  const croplet_function_signature *signature;
  croplet_tf_tensor *arguments, *results;
} function_run;

static bool read_whole(const cli_session *session, const char *path, cli_file *file, cli_error *error) {
  cli_protect_input(path);
  return cli_read_file(path, session->limits.max_memory_bytes, file, error);
}

static bool register_function(function_run *self, cli_error *error) {
  cli_file file;
  bool ok =
      read_whole(self->session, self->path, &file, error) &&
      croplet_register_function(self->registry, file.bytes, file.size, &self->signature, error->text) == CROPLET_OK;
  free(file.bytes);
  return ok;
}

static void check_argument_count(const croplet_function_signature *signature, size_t given) {
  if (given == signature->argument_count) return;
  char *list = cli_print("%s", "");
  for (size_t i = 0; i < signature->argument_count && strlen(list) < sizeof(cli_error); i++) {
    const croplet_function_parameter *argument = &signature->arguments[i];
    char *longer = cli_print("%s%s%s: %s", list, i ? ", " : "", argument->name, croplet_tf_type_name(argument->type));
    free(list);
    list = longer;
  }
  cli_misuse("%s takes %zu arguments, not %zu: (%s)", signature->name, signature->argument_count, given, list);
}

static bool read_argument(const cli_session *session, const char *text, int32_t type, croplet_tf_tensor *tensor,
                          cli_error *error) {
  if (type == CROPLET_TF_STRING) {
    cli_file file;
    if (!read_whole(session, text, &file, error)) return false;
    *tensor = croplet_tf_string(file.bytes, file.size);
    return true;
  }
  cli_array array;
  if (!cli_read_array(session, text, cli_type_named(croplet_tf_type_name(type)), &array, error)) return false;
  *tensor = (croplet_tf_tensor){.type = type, .rank = array.rank, .data = array.data, .size_bytes = array.size_bytes};
  memcpy(tensor->shape, array.shape, sizeof array.shape);
  return true;
}

static bool read_arguments(function_run *self, cli_error *error) {
  for (size_t i = 0; i < self->signature->argument_count; i++) {
    const croplet_function_parameter *parameter = &self->signature->arguments[i];
    const char *text = self->session->operands[1 + i];
    cli_error reason;
    if (!read_argument(self->session, text, parameter->type, &self->arguments[i], &reason))
      return CLI_FAIL(error, "argument %.100s, %.300s: %.500s", parameter->name, text, reason.text);
  }
  return true;
}

// A string becomes its bytes.
static cli_array as_array(const croplet_tf_tensor *tensor) {
  cli_array array = {CLI_UINT8, 1, {(int64_t)tensor->size_bytes}, (void *)tensor->data, tensor->size_bytes};
  if (tensor->type == CROPLET_TF_STRING) return array;
  array.type = cli_type_named(croplet_tf_type_name(tensor->type));
  array.rank = tensor->rank;
  memcpy(array.shape, tensor->shape, sizeof array.shape);
  return array;
}

static void print_result(const char *name, const cli_array *array) {
  printf("%s: %s %s", name, cli_types[array->type].name, cli_describe_shape(array).text);
  int digits = array->type == CLI_FLOAT64 ? 17 : cli_types[array->type].kind == 'f' ? 9 : 19;
  size_t count = cli_element_count(array);
  for (size_t i = 0; i < count && i < PRINTED_VALUES; i++) printf(" %.*Lg", digits, cli_element(array, i));
  puts(count > PRINTED_VALUES ? " ..." : "");
}

static bool deliver_results(const function_run *self, cli_error *error) {
  bool ok = true;
  for (size_t i = 0, count = self->signature->result_count; ok && i < count; i++) {
    cli_array array = as_array(&self->results[i]);
    // The results' own names come from the file, and are no safe paths.
    char *name = cli_numbered_name("result", i, count);
    if (self->destination.path)
      ok = cli_save(&self->destination, name, &array, 1, error);
    else
      print_result(self->signature->results[i].name, &array);
    free(name);
  }
  return ok;
}

static bool call_function(function_run *self, cli_error *error) {
  const croplet_function_signature *signature = self->signature;
  check_argument_count(signature, self->session->operand_count - 1);
  if (self->destination.path) cli_settle_destination(&self->destination, signature->result_count > 1, false);
  self->arguments = cli_must(calloc(signature->argument_count + signature->result_count + 1, sizeof *self->arguments));
  self->results = self->arguments + signature->argument_count;
  bool ok = read_arguments(self, error) &&
            croplet_call_function(self->session->ctx, self->registry, signature->context_id, signature->name,
                                  self->arguments, signature->argument_count, self->results, signature->result_count,
                                  error->text) == CROPLET_OK &&
            deliver_results(self, error);
  for (size_t i = 0; i < signature->argument_count; i++) free((void *)self->arguments[i].data);
  for (size_t i = 0; i < signature->result_count; i++) croplet_free_result(&self->results[i]);
  free(self->arguments);
  return ok;
}

int cli_run(cli_session *session, int argc, char **argv) {
  function_run self = {.session = session, .destination.usual_format = CLI_NPY};
  cli_start(session, argc, argv,
            &(cli_syntax){"FUNCTION.pb [ARGUMENT...]", description, {cli_destination_flags(&self.destination)}});
  self.path = session->operands[0];
  self.registry = cli_must(croplet_registry_create());
  cli_error error;
  bool ok = register_function(&self, &error) && call_function(&self, &error);
  if (!ok) cli_report(self.path, error.text);
  croplet_registry_destroy(self.registry);
  return ok ? EXIT_SUCCESS : CLI_FAILED;
}
