// Const: a TensorProto, expanded once at registration.
#include <string.h>

#include "ops.h"
#include "types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensor_content is copied as it lies");

typedef Croplet__Tf__TensorProto tensor_proto;

static croplet_status read_shape(const Croplet__Tf__TensorShapeProto *shape, croplet_tf_tensor *tensor, char *message) {
  if (!shape) return CROPLET_OK;
  if (shape->unknown_rank) return FAIL(message, CROPLET_INVALID_ARGUMENT, "the constant's rank is unknown");
  if (shape->n_dim > CROPLET_TF_MAX_RANK)
    return FAIL(message, CROPLET_OVER_LIMIT, "the constant has rank %zu; the limit is %d", shape->n_dim,
                CROPLET_TF_MAX_RANK);
  tensor->rank = (int32_t)shape->n_dim;
  for (int axis = 0; axis < tensor->rank; axis++) tensor->shape[axis] = shape->dim[axis]->size;
  return CROPLET_OK;
}

static croplet_status read_string(croplet_fn_node *node, const tensor_proto *proto, croplet_tf_tensor *tensor) {
  if (tensor->rank || proto->n_string_val > 1 || proto->tensor_content.len)
    return FAIL(node->message, CROPLET_UNSUPPORTED, "a string constant must be a scalar in string_val");
  ProtobufCBinaryData text = proto->n_string_val ? proto->string_val[0] : (ProtobufCBinaryData){0};
  void *data = croplet_fn_take(node->permanent, text.len, 1);
  if (!data) return croplet_fn_arena_failure(node->permanent, node->message);
  if (text.len) memcpy(data, text.data, text.len);
  *tensor = croplet_tf_string(data, text.len);
  return CROPLET_OK;
}

typedef struct {
  const void *values;
  size_t count;
  int32_t type;
} value_list;

static value_list listed_values(const tensor_proto *proto) {
  switch (proto->dtype) {
    case CROPLET_TF_FLOAT32:
      return (value_list){proto->float_val, proto->n_float_val, CROPLET_TF_FLOAT32};
    case CROPLET_TF_FLOAT64:
      return (value_list){proto->double_val, proto->n_double_val, CROPLET_TF_FLOAT64};
    case CROPLET_TF_INT64:
      return (value_list){proto->int64_val, proto->n_int64_val, CROPLET_TF_INT64};
    case CROPLET_TF_BOOL:
      return (value_list){proto->bool_val, proto->n_bool_val, CROPLET_TF_INT32};
    case CROPLET_TF_FLOAT16:
      return (value_list){proto->half_val, proto->n_half_val, CROPLET_TF_INT32};
    default:
      return (value_list){proto->int_val, proto->n_int_val, CROPLET_TF_INT32};
  }
}

// A short list goes on with its last value, and an empty one leaves the zeros that `data` starts with.
static void expand_list(const croplet_fn_node *node, value_list list, const croplet_tf_tensor *tensor, char *data) {
  if (!list.count) return;
  int32_t type = tensor->type == CROPLET_TF_FLOAT16 ? CROPLET_TF_UINT16 : tensor->type;  // half_val holds the bits
  croplet_fn_convert(node->ctx, data, type, list.values, list.type, list.count);
  size_t element_size = croplet_tf_type_size(type), last = (list.count - 1) * element_size;
  for (size_t filled = element_size, wanted = tensor->size_bytes - last; filled < wanted; filled *= 2)
    memcpy(data + last + filled, data + last, filled < wanted - filled ? filled : wanted - filled);
}

static croplet_status read_elements(croplet_fn_node *node, const tensor_proto *proto, croplet_tf_tensor *tensor) {
  CROPLET_TRY(croplet_fn_measure(tensor, node->message));
  ProtobufCBinaryData content = proto->tensor_content;
  value_list list = listed_values(proto);
  if (content.len && content.len != tensor->size_bytes)
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "shape %s takes %zu bytes, but tensor_content has %zu",
                croplet_fn_shape_text(tensor).text, tensor->size_bytes, content.len);
  if (list.count > croplet_fn_element_count(tensor))
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "%zu values are too many for shape %s", list.count,
                croplet_fn_shape_text(tensor).text);

  char *data = croplet_fn_take(node->permanent, tensor->size_bytes, 1);
  if (!data) {
    croplet_status status = croplet_fn_arena_failure(node->permanent, node->message);
    return FAIL(node->message, status, "with shape %s, %s", croplet_fn_shape_text(tensor).text, node->message);
  }
  tensor->data = data;
  if (!content.len)
    expand_list(node, list, tensor, data);
  else  // the conversion from bytes makes each bool 0 or 1
    croplet_fn_convert(node->ctx, data, tensor->type == CROPLET_TF_BOOL ? CROPLET_TF_BOOL : CROPLET_TF_UINT8,
                       content.data, CROPLET_TF_UINT8, content.len);
  return CROPLET_OK;
}

croplet_status croplet_fn_prepare_const(croplet_fn_node *node, croplet_fn_step *step) {
  const tensor_proto *proto = croplet_fn_tensor_attr(node, "value");
  CROPLET_TRY(node->status);
  if (!proto) return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "attribute value is missing");
  step->type = croplet_fn_type_attr(node, "dtype", proto->dtype);
  CROPLET_TRY(node->status);
  CROPLET_TRY(croplet_fn_check_type(step->type, node->message));
  if (proto->dtype != step->type)
    return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "dtype is %s, but the value is %s",
                croplet_tf_type_name(step->type), croplet_fn_type_of(proto->dtype)->name);

  croplet_tf_tensor *tensor = croplet_fn_take(node->permanent, 1, sizeof *tensor);
  if (!tensor) return croplet_fn_arena_failure(node->permanent, node->message);
  step->constant = tensor;
  tensor->type = step->type;
  CROPLET_TRY(read_shape(proto->tensor_shape, tensor, node->message));
  return tensor->type == CROPLET_TF_STRING ? read_string(node, proto, tensor) : read_elements(node, proto, tensor);
}

croplet_status croplet_fn_const(croplet_fn_call *call) {
  croplet_fn_borrow_output(call, call->step->constant);
  return CROPLET_OK;
}
