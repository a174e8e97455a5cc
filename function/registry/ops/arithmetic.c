// Cast, and the elementwise ops of two operands.
#include <string.h>

#include "broadcast.h"
#include "ops.h"

croplet_status croplet_fn_prepare_cast(croplet_fn_node *node, croplet_fn_step *step) {
  int32_t source = step->type;
  bool truncates = croplet_fn_bool_attr(node, "Truncate", false);
  step->type = croplet_fn_type_attr(node, "DstT", 0);
  CROPLET_TRY(node->status);
  if (!step->type) return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "attribute DstT is missing");
  CROPLET_TRY(croplet_fn_check_type(step->type, node->message));
  if (step->type == CROPLET_TF_STRING) return FAIL(node->message, CROPLET_UNSUPPORTED, "nothing casts to a string");
  bool loses_fraction_bits = FLOAT_TYPES >> source & FLOAT_TYPES >> step->type & 1 &&
                             croplet_tf_type_size(step->type) < croplet_tf_type_size(source);
  if (truncates && loses_fraction_bits)
    return FAIL(node->message, CROPLET_UNSUPPORTED, "Truncate is not supported from %s to %s",
                croplet_tf_type_name(source), croplet_tf_type_name(step->type));
  return CROPLET_OK;
}

croplet_status croplet_fn_cast(croplet_fn_call *call) {
  const croplet_tf_tensor *input = croplet_fn_input(call, 0);
  if (input->type == call->step->type) return croplet_fn_identity(call);
  void *output;
  CROPLET_TRY(croplet_fn_new_output(call, input, &output));
  croplet_fn_convert(call->ctx, output, call->step->type, input->data, input->type, croplet_fn_element_count(input));
  return CROPLET_OK;
}

static croplet_status apply(croplet_fn_call *call, croplet_fn_operation operation) {
  const croplet_tf_tensor *x = croplet_fn_input(call, 0), *y = croplet_fn_input(call, 1);
  croplet_tf_tensor shaped;
  CROPLET_TRY(croplet_fn_broadcast_shape(x, y, &shaped, call->message));
  void *z;
  CROPLET_TRY(croplet_fn_output_in_place(call, &shaped, &z));
  if (x->size_bytes && y->size_bytes)
    croplet_fn_broadcast(croplet_fn_loops_for(call->ctx), operation, x, y, &shaped, z);
  return CROPLET_OK;
}

croplet_status croplet_fn_add(croplet_fn_call *call) { return apply(call, ADD); }
croplet_status croplet_fn_sub(croplet_fn_call *call) { return apply(call, SUBTRACT); }
croplet_status croplet_fn_mul(croplet_fn_call *call) { return apply(call, MULTIPLY); }
croplet_status croplet_fn_real_div(croplet_fn_call *call) { return apply(call, DIVIDE); }
croplet_status croplet_fn_minimum(croplet_fn_call *call) { return apply(call, MINIMUM); }

static croplet_status check_integer_divisors(const croplet_tf_tensor *divisors, char *message) {
  static const int64_t zero = 0;
  size_t size = croplet_tf_type_size(divisors->type), count = croplet_fn_element_count(divisors);
  for (size_t i = 0; i < count; i++)
    if (memcmp((const char *)divisors->data + i * size, &zero, size) == 0)
      return FAIL(message, CROPLET_INVALID_ARGUMENT, "integer division by zero, at element %zu of the divisor", i);
  return CROPLET_OK;
}

croplet_status croplet_fn_floor_div(croplet_fn_call *call) {
  int32_t type = call->step->type;
  if (!(FLOAT_TYPES >> type & 1) && croplet_fn_input(call, 0)->size_bytes)
    CROPLET_TRY(check_integer_divisors(croplet_fn_input(call, 1), call->message));
  return apply(call, type == CROPLET_TF_FLOAT16 ? FLOOR_DIVIDE_FLOAT16 : FLOOR_DIVIDE);
}
