// Runs a program's steps, freeing or reusing each tensor as soon as its last reader is done.
#include "call.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"
#include "types.h"

typedef struct croplet_fn_value {
  croplet_tf_tensor tensor;
  struct croplet_fn_value *owner;  // the value whose memory holds the elements; NULL for arguments and constants
  // In an owner:
  void *memory;
  size_t pending_reads;  // of all the values that share the memory
} value;

static value *input_value(const croplet_fn_call *call, size_t index) {
  return &call->values[call->step->inputs[index]];
}

const croplet_tf_tensor *croplet_fn_input(const croplet_fn_call *call, size_t index) {
  return &input_value(call, index)->tensor;
}

croplet_status croplet_fn_acquire(croplet_fn_call *call, size_t bytes, void **memory) {
  uint64_t limit = croplet_context_limits(call->ctx).max_memory_bytes;
  if (bytes > limit - call->held_bytes)
    return FAIL(call->message, CROPLET_OVER_LIMIT,
                "the function's tensors need %" PRIu64 " bytes at once; max_memory_bytes is %" PRIu64,
                call->held_bytes + bytes, limit);
  *memory = malloc(bytes ? bytes : 1);
  if (!*memory) return FAIL(call->message, CROPLET_OUT_OF_MEMORY, "could not allocate %zu bytes", bytes);
  call->held_bytes += bytes;
  return CROPLET_OK;
}

void croplet_fn_give_back(croplet_fn_call *call, size_t bytes, void *memory) {
  call->held_bytes -= bytes;
  free(memory);
}

static void set_shape(croplet_tf_tensor *tensor, const croplet_tf_tensor *shaped) {
  tensor->rank = shaped->rank;
  for (int axis = 0; axis < CROPLET_TF_MAX_RANK; axis++)
    tensor->shape[axis] = axis < shaped->rank ? shaped->shape[axis] : 0;
}

static croplet_status measure_output(croplet_fn_call *call, const croplet_tf_tensor *shaped) {
  call->output->tensor.type = call->step->type;
  set_shape(&call->output->tensor, shaped);
  return croplet_fn_measure(&call->output->tensor, call->message);
}

static croplet_status allocate_output(croplet_fn_call *call, void **data) {
  value *output = call->output;
  CROPLET_TRY(croplet_fn_acquire(call, output->tensor.size_bytes, &output->memory));
  output->owner = output;
  output->tensor.data = *data = output->memory;
  return CROPLET_OK;
}

croplet_status croplet_fn_new_output(croplet_fn_call *call, const croplet_tf_tensor *shaped, void **data) {
  CROPLET_TRY(measure_output(call, shaped));
  return allocate_output(call, data);
}

croplet_status croplet_fn_output_in_place(croplet_fn_call *call, const croplet_tf_tensor *shaped, void **data) {
  CROPLET_TRY(measure_output(call, shaped));
  value *output = call->output;
  for (size_t i = 0; i < call->step->input_count; i++) {
    const value *input = input_value(call, i);
    if (input->owner && input->owner->pending_reads == 1 && input->tensor.type == output->tensor.type &&
        input->tensor.size_bytes == output->tensor.size_bytes) {
      output->owner = input->owner;
      output->tensor.data = *data = input->owner->memory;
      return CROPLET_OK;
    }
  }
  return allocate_output(call, data);
}

void croplet_fn_reshape_input(croplet_fn_call *call, const croplet_tf_tensor *shaped) {
  const value *input = input_value(call, 0);
  call->output->tensor = input->tensor;
  call->output->owner = input->owner;
  set_shape(&call->output->tensor, shaped);
}

void croplet_fn_borrow_output(croplet_fn_call *call, const croplet_tf_tensor *tensor) {
  call->output->tensor = *tensor;
}

croplet_status croplet_fn_expect_rank(croplet_fn_call *call, size_t index, const char *name, int rank) {
  const croplet_tf_tensor *input = croplet_fn_input(call, index);
  if (input->rank == rank) return CROPLET_OK;
  return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "%s must have rank %d, not shape %s", name, rank,
              croplet_fn_shape_text(input).text);
}

croplet_status croplet_fn_expect_vector(croplet_fn_call *call, size_t index, const char *name, int64_t length) {
  const croplet_tf_tensor *input = croplet_fn_input(call, index);
  if (input->rank == 1 && input->shape[0] == length) return CROPLET_OK;
  return FAIL(call->message, CROPLET_INVALID_ARGUMENT, "%s must have shape [%" PRId64 "], not %s", name, length,
              croplet_fn_shape_text(input).text);
}

static croplet_status check_argument(const croplet_tf_tensor *argument, int32_t type, char *message) {
  if (argument->type != type)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "the type must be %s, not %s", croplet_tf_type_name(type),
                croplet_fn_type_of(argument->type)->name);
  if (!argument->data && argument->size_bytes)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "data is null, but size_bytes is %zu", argument->size_bytes);
  if (type == CROPLET_TF_STRING)
    return argument->rank == 0
               ? CROPLET_OK
               : FAIL(message, CROPLET_INVALID_ARGUMENT, "a string must have rank 0, not %d", argument->rank);
  croplet_tf_tensor measured = *argument;
  CROPLET_TRY(croplet_fn_measure(&measured, message));
  if (argument->size_bytes != measured.size_bytes)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "shape %s takes %zu bytes, but size_bytes is %zu",
                croplet_fn_shape_text(argument).text, measured.size_bytes, argument->size_bytes);
  if (argument->size_bytes && (uintptr_t)argument->data % croplet_tf_type_size(type))
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "data is not aligned to %zu bytes", croplet_tf_type_size(type));
  return CROPLET_OK;
}

static croplet_status bind_arguments(croplet_fn_call *call, const croplet_function_signature *signature,
                                     const croplet_tf_tensor *arguments) {
  for (size_t i = 0; i < signature->argument_count; i++) {
    const croplet_function_parameter *parameter = &signature->arguments[i];
    croplet_status status = check_argument(&arguments[i], parameter->type, call->message);
    if (status != CROPLET_OK)
      return FAIL(call->message, status, "argument %zu (%.64s): %s", i + 1, parameter->name, call->message);
    call->values[i].tensor = arguments[i];
  }
  return CROPLET_OK;
}

static void finish_read(croplet_fn_call *call, const value *read) {
  value *owner = read->owner;
  if (!owner || --owner->pending_reads) return;
  croplet_fn_give_back(call, owner->tensor.size_bytes, owner->memory);
  owner->memory = NULL;
}

static croplet_status run_steps(croplet_fn_call *call, const croplet_fn_program *program) {
  for (size_t i = 0; i < program->step_count; i++) {
    const croplet_fn_step *step = call->step = &program->steps[i];
    call->output = &call->values[program->signature.argument_count + i];
    croplet_status status = step->op->run(call);
    if (status != CROPLET_OK) {
      croplet_fn_blame_node(call->message, call->ctx, step->name, step->op->name);
      return status;
    }
    if (call->output->owner) call->output->owner->pending_reads += step->uses;
    for (size_t input = 0; input < step->dependency_count; input++) finish_read(call, input_value(call, input));
  }
  return CROPLET_OK;
}

// The last reader of a tensor takes its memory; any other result is a copy.
static croplet_status hand_over(croplet_fn_call *call, const value *source, croplet_tf_tensor *result) {
  value *owner = source->owner;
  void *memory = NULL;
  if (owner && !--owner->pending_reads) {
    memory = owner->memory;
    owner->memory = NULL;
  } else {
    CROPLET_TRY(croplet_fn_acquire(call, source->tensor.size_bytes, &memory));
    if (source->tensor.size_bytes) memcpy(memory, source->tensor.data, source->tensor.size_bytes);
  }
  *result = source->tensor;
  result->data = memory;
  return CROPLET_OK;
}

static croplet_status hand_over_all(croplet_fn_call *call, const croplet_fn_program *program,
                                    croplet_tf_tensor *results) {
  for (size_t i = 0; i < program->signature.result_count; i++) {
    croplet_status status = hand_over(call, &call->values[program->result_values[i]], &results[i]);
    if (status == CROPLET_OK) continue;
    while (i--) croplet_free_result(&results[i]);
    return status;
  }
  return CROPLET_OK;
}

croplet_status croplet_fn_run(croplet_context *ctx, const croplet_fn_program *program,
                              const croplet_tf_tensor *arguments, croplet_tf_tensor *results, char *message) {
  const croplet_function_signature *signature = &program->signature;
  size_t value_count = signature->argument_count + program->step_count;
  value *values = calloc(value_count, sizeof *values);
  if (!values) return FAIL(message, CROPLET_OUT_OF_MEMORY, "could not allocate %zu tensors", value_count);

  croplet_fn_call call = {.ctx = ctx, .message = message, .values = values};
  croplet_status status = bind_arguments(&call, signature, arguments);
  if (status == CROPLET_OK) status = run_steps(&call, program);
  if (status == CROPLET_OK) status = hand_over_all(&call, program, results);
  for (size_t i = 0; i < value_count; i++) free(values[i].memory);
  free(values);
  return status;
}

void croplet_free_result(croplet_tf_tensor *result) {
  if (!result) return;
  free((void *)result->data);
  *result = (croplet_tf_tensor){0};
}
