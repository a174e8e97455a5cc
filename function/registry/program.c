#include "program.h"

#include <string.h>

void croplet_fn_destroy_program(croplet_fn_program *program) {
  if (!program) return;
  croplet_fn_arena arena = program->arena;
  croplet_fn_release_arena(&arena);
}

static bool same_bytes(const void *a, const void *b, size_t size) { return !size || memcmp(a, b, size) == 0; }

static bool same_parameters(const croplet_function_parameter *a, const croplet_function_parameter *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (a[i].type != b[i].type || strcmp(a[i].name, b[i].name) != 0) return false;
  return true;
}

static bool same_constant(const croplet_tf_tensor *a, const croplet_tf_tensor *b) {
  return a->rank == b->rank && same_bytes(a->shape, b->shape, sizeof a->shape) && a->size_bytes == b->size_bytes &&
         same_bytes(a->data, b->data, a->size_bytes);
}

static bool same_step(const croplet_fn_step *a, const croplet_fn_step *b) {
  return a->op == b->op && a->type == b->type && a->input_count == b->input_count &&
         a->dependency_count == b->dependency_count &&
         same_bytes(a->inputs, b->inputs, a->dependency_count * sizeof *a->inputs) &&
         same_bytes(&a->attrs, &b->attrs, sizeof a->attrs) && (!a->constant || same_constant(a->constant, b->constant));
}

bool croplet_fn_same_program(const croplet_fn_program *a, const croplet_fn_program *b) {
  const croplet_function_signature *first = &a->signature, *second = &b->signature;
  bool same = first->argument_count == second->argument_count && first->result_count == second->result_count &&
              a->step_count == b->step_count &&
              same_parameters(first->arguments, second->arguments, first->argument_count) &&
              same_parameters(first->results, second->results, first->result_count) &&
              same_bytes(a->result_values, b->result_values, first->result_count * sizeof *a->result_values);
  for (size_t i = 0; same && i < a->step_count; i++) same = same_step(&a->steps[i], &b->steps[i]);
  return same;
}

void croplet_fn_blame_node(char *message, const croplet_context *ctx, const char *node, const char *op) {
  croplet_fn_say(message, "node \"%.64s\" (%.48s): %s", node, op, message[0] ? message : croplet_error_message(ctx));
}
