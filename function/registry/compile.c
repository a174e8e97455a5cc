// From a FunctionDef to a program: names become numbers, nodes are put in order, and each is checked.
#include <stdlib.h>
#include <string.h>

#include "ops.h"
#include "types.h"

enum {
  MAX_NODES = 16384,
  MAX_PARAMETERS = 1024,  // arguments, and results
  MAX_PROGRAM_BYTES = 128 << 20
};

// An argument or a node.
typedef struct symbol {
  const char *name;
  const Croplet__Tf__NodeDef *node;  // NULL for an argument
  const croplet_fn_op *op;
  struct symbol **dependencies;  // one for each of the node's inputs
  uint32_t input_count;          // how many of them carry data
  // While the nodes are put in order:
  enum { UNSEEN, WAITING, PLACED } state;
  size_t visited_count;
  struct symbol *waiter;
  uint32_t value;
} symbol;

typedef struct {
  const Croplet__Tf__FunctionDef *definition;
  croplet_fn_program *program;
  croplet_fn_arena *scratch;
  croplet_context *ctx;
  symbol *symbols;  // sorted by name
  size_t symbol_count;
  int32_t *value_types;
  char *message;
} compiler;

// Sets `pointer` to a zeroed array in the arena, or returns the failure.
#define TAKE(c, arena, pointer, count)                                         \
  do {                                                                         \
    (pointer) = croplet_fn_take(arena, count, sizeof(__typeof__(*(pointer)))); \
    if (!(pointer)) return croplet_fn_arena_failure(arena, (c)->message);      \
  } while (0)

static croplet_status check_count(compiler *c, size_t count, int limit, const char *what) {
  if (count <= (size_t)limit) return CROPLET_OK;
  return FAIL(c->message, CROPLET_OVER_LIMIT, "the function has %zu %s; the limit is %d", count, what, limit);
}

static croplet_status keep_name(compiler *c, ProtobufCBinaryData text, const char *what, const char **name) {
  if (!text.len) return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "%s is missing", what);
  char *copy;
  CROPLET_TRY(croplet_fn_copy_text(&c->program->arena, text, what, &copy, c->message));
  *name = copy;
  return CROPLET_OK;
}

static croplet_status blame(compiler *c, const symbol *node, croplet_status status) {
  if (status != CROPLET_OK) croplet_fn_blame_node(c->message, c->ctx, node->name, node->op->name);
  return status;
}

static croplet_status declare_node(compiler *c, const Croplet__Tf__NodeDef *node, symbol *declared) {
  declared->node = node;
  CROPLET_TRY(keep_name(c, node->name, "a node's name", &declared->name));
  char *op;
  CROPLET_TRY(croplet_fn_copy_text(c->scratch, node->op, "an op's name", &op, c->message));
  declared->op = croplet_fn_find_op(op);
  if (declared->op) return CROPLET_OK;
  croplet_fn_say(
      c->message, "croplet does not run this op%s",
      strstr(op, "PartitionedCall") ? ", which calls another tf.function; call its Python function instead" : "");
  croplet_fn_blame_node(c->message, c->ctx, declared->name, op);
  return CROPLET_UNSUPPORTED;
}

static croplet_status read_parameters(compiler *c, Croplet__Tf__ArgDef *const *definitions, size_t count,
                                      const char *kind, const croplet_function_parameter **kept) {
  croplet_function_parameter *parameters;
  TAKE(c, &c->program->arena, parameters, count);
  for (size_t i = 0; i < count; i++) {
    parameters[i].type = definitions[i]->type;
    croplet_status status = keep_name(c, definitions[i]->name, "the name", &parameters[i].name);
    if (status == CROPLET_OK) status = croplet_fn_check_type(parameters[i].type, c->message);
    if (status != CROPLET_OK) return FAIL(c->message, status, "%s %zu: %s", kind, i + 1, c->message);
  }
  *kept = parameters;
  return CROPLET_OK;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const symbol *)a)->name, ((const symbol *)b)->name);
}

static croplet_status declare_symbols(compiler *c) {
  const Croplet__Tf__FunctionDef *definition = c->definition;
  const Croplet__Tf__OpDef *header = definition->signature;
  croplet_function_signature *signature = &c->program->signature;
  signature->argument_count = header->n_input_arg;
  signature->result_count = header->n_output_arg;
  c->symbol_count = header->n_input_arg + definition->n_node_def;
  TAKE(c, c->scratch, c->symbols, c->symbol_count);
  TAKE(c, c->scratch, c->value_types, c->symbol_count);

  // Nodes come first, since an unknown op explains a refusal better than the odd argument that goes with it.
  for (size_t i = 0; i < definition->n_node_def; i++)
    CROPLET_TRY(declare_node(c, definition->node_def[i], &c->symbols[header->n_input_arg + i]));
  CROPLET_TRY(read_parameters(c, header->input_arg, header->n_input_arg, "argument", &signature->arguments));
  CROPLET_TRY(read_parameters(c, header->output_arg, header->n_output_arg, "result", &signature->results));
  for (uint32_t i = 0; i < header->n_input_arg; i++) {
    c->symbols[i] = (symbol){.name = signature->arguments[i].name, .state = PLACED, .value = i};
    c->value_types[i] = signature->arguments[i].type;
  }

  qsort(c->symbols, c->symbol_count, sizeof *c->symbols, by_name);
  for (size_t i = 1; i < c->symbol_count; i++)
    if (by_name(&c->symbols[i - 1], &c->symbols[i]) == 0)
      return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "the name \"%.64s\" is used twice", c->symbols[i].name);
  return CROPLET_OK;
}

// What may follow a name: ":0" or nothing for an argument, and ":output:0" or ":output" for a node.
static bool names_output(const symbol *source, const char *suffix) {
  if (source->node) {
    size_t length = strlen(source->op->output_name);
    if (suffix[0] != ':' || strncmp(suffix + 1, source->op->output_name, length) != 0) return false;
    suffix += 1 + length;
  }
  return !suffix[0] || strcmp(suffix, ":0") == 0;
}

static bool is_control_input(ProtobufCBinaryData reference) { return reference.len && reference.data[0] == '^'; }

static croplet_status resolve(compiler *c, ProtobufCBinaryData reference, symbol **source) {
  char *text;
  CROPLET_TRY(croplet_fn_copy_text(c->scratch, reference, "an input's name", &text, c->message));
  bool control = is_control_input(reference);
  char *suffix = text + (control ? reference.len : strcspn(text, ":")), separator = *suffix;
  *suffix = '\0';
  *source = bsearch(&(symbol){.name = text + control}, c->symbols, c->symbol_count, sizeof(symbol), by_name);
  *suffix = separator;
  if (!*source) return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "\"%.64s\" names no argument or node", text);
  if (control || names_output(*source, suffix)) return CROPLET_OK;
  const croplet_fn_op *op = (*source)->op;
  return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "\"%.64s\" should be \"%.64s%s%s:0\"", text, (*source)->name,
              op ? ":" : "", op ? op->output_name : "");
}

static croplet_status resolve_inputs(compiler *c, symbol *node) {
  TAKE(c, c->scratch, node->dependencies, node->node->n_input);
  for (size_t i = 0; i < node->node->n_input; i++) {
    CROPLET_TRY(resolve(c, node->node->input[i], &node->dependencies[i]));
    if (is_control_input(node->node->input[i])) continue;
    if (node->input_count++ != i)
      return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "input %zu comes after a control input", i + 1);
  }
  return CROPLET_OK;
}

static croplet_status append_step(compiler *c, symbol *node) {
  croplet_fn_program *program = c->program;
  uint32_t *inputs;
  TAKE(c, &program->arena, inputs, node->node->n_input);
  for (size_t i = 0; i < node->node->n_input; i++) inputs[i] = node->dependencies[i]->value;
  node->value = (uint32_t)(program->signature.argument_count + program->step_count);

  // Field by field, so that all the bytes of the attrs stay zero.
  croplet_fn_step *step = &program->steps[program->step_count++];
  step->op = node->op;
  step->name = node->name;
  step->inputs = inputs;
  step->input_count = node->input_count;
  step->dependency_count = (uint32_t)node->node->n_input;
  croplet_fn_node reader = {node->node, c->ctx, c->scratch, &program->arena, CROPLET_OK, c->message};
  CROPLET_TRY(croplet_fn_prepare_step(&reader, c->value_types, step));
  c->value_types[node->value] = step->type;
  return CROPLET_OK;
}

// Appends `wanted` after all that it depends on: a depth-first search, with the chain of waiters as its stack.
static croplet_status place(compiler *c, symbol *wanted) {
  for (symbol *node = wanted; node && node->state != PLACED;) {
    if (node->state == UNSEEN) CROPLET_TRY(blame(c, node, resolve_inputs(c, node)));
    node->state = WAITING;
    if (node->visited_count == node->node->n_input) {
      CROPLET_TRY(blame(c, node, append_step(c, node)));
      node->state = PLACED;
      node = node->waiter;
      continue;
    }
    symbol *next = node->dependencies[node->visited_count++];
    if (next->state == WAITING)
      return blame(c, node, FAIL(c->message, CROPLET_INVALID_ARGUMENT, "it is in a cycle with \"%.64s\"", next->name));
    if (next->state == UNSEEN) {
      next->waiter = node;
      node = next;
    }
  }
  return CROPLET_OK;
}

static croplet_status find_result(compiler *c, const char *name, symbol **source) {
  for (size_t i = c->definition->n_ret; i--;) {
    const Croplet__Tf__RetEntry *entry = c->definition->ret[i];
    if (croplet_fn_text_is(entry->key, name) && !is_control_input(entry->value))
      return resolve(c, entry->value, source);
  }
  return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "ret gives it no value");
}

static croplet_status place_result(compiler *c, size_t index) {
  const croplet_function_parameter *result = &c->program->signature.results[index];
  symbol *source;
  croplet_status status = find_result(c, result->name, &source);
  if (status != CROPLET_OK) return FAIL(c->message, status, "result \"%.64s\": %s", result->name, c->message);
  CROPLET_TRY(place(c, source));
  c->program->result_values[index] = source->value;
  if (c->value_types[source->value] == result->type) return CROPLET_OK;
  return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "result \"%.64s\" is declared %s, but is %s", result->name,
              croplet_tf_type_name(result->type), croplet_tf_type_name(c->value_types[source->value]));
}

static void count_uses(croplet_fn_program *program, const uint32_t *values, size_t count) {
  size_t first_step = program->signature.argument_count;
  for (size_t i = 0; i < count; i++)
    if (values[i] >= first_step) program->steps[values[i] - first_step].uses++;
}

static croplet_status order_steps(compiler *c) {
  croplet_fn_program *program = c->program;
  TAKE(c, &program->arena, program->steps, c->definition->n_node_def);
  TAKE(c, &program->arena, program->result_values, program->signature.result_count);
  for (size_t i = 0; i < program->signature.result_count; i++) CROPLET_TRY(place_result(c, i));

  // Nodes that no result needs are checked like the others, but never run.
  size_t needed_count = program->step_count;
  for (size_t i = 0; i < c->symbol_count; i++) CROPLET_TRY(place(c, &c->symbols[i]));
  program->step_count = needed_count;

  count_uses(program, program->result_values, program->signature.result_count);
  for (size_t i = 0; i < needed_count; i++)
    count_uses(program, program->steps[i].inputs, program->steps[i].dependency_count);
  return CROPLET_OK;
}

static croplet_status compile(compiler *c) {
  const Croplet__Tf__OpDef *header = c->definition->signature;
  if (!header) return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "the function has no signature");
  const char **name = &c->program->signature.name;
  CROPLET_TRY(keep_name(c, header->name, "the function's name", name));
  if (croplet_fn_find_op(*name))
    return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "the function's name, %s, is that of an op", *name);
  CROPLET_TRY(check_count(c, c->definition->n_node_def, MAX_NODES, "nodes"));
  CROPLET_TRY(check_count(c, header->n_input_arg, MAX_PARAMETERS, "arguments"));
  CROPLET_TRY(check_count(c, header->n_output_arg, MAX_PARAMETERS, "results"));
  CROPLET_TRY(check_count(c, c->definition->n_ret, MAX_PARAMETERS, "entries in ret"));
  CROPLET_TRY(declare_symbols(c));
  if (!header->n_output_arg) return FAIL(c->message, CROPLET_INVALID_ARGUMENT, "the function has no results");
  return order_steps(c);
}

croplet_status croplet_fn_compile(const Croplet__Tf__FunctionDef *definition, uint64_t context_id,
                                  croplet_fn_arena *scratch, croplet_fn_program **program, char *message) {
  compiler c = {.definition = definition, .scratch = scratch, .message = message};
  croplet_fn_arena arena = {.budget_bytes = MAX_PROGRAM_BYTES, .contents = "the function's nodes and constants"};
  TAKE(&c, &arena, c.program, 1);
  c.program->arena = arena;
  c.program->signature.context_id = context_id;
  c.ctx = croplet_context_create(1);
  croplet_status status = c.ctx ? compile(&c) : FAIL(message, CROPLET_OUT_OF_MEMORY, "could not allocate a context");
  croplet_context_destroy(c.ctx);
  if (status == CROPLET_OK)
    *program = c.program;
  else
    croplet_fn_destroy_program(c.program);
  return status;
}
