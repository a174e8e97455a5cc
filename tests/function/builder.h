// Writes FunctionDefs straight in protobuf's wire format, so that tests and fuzzers can make ill-formed ones too.
// Every function that takes a `wire` frees it.
#ifndef CROPLET_TESTS_FUNCTION_BUILDER_H
#define CROPLET_TESTS_FUNCTION_BUILDER_H

#include <croplet/function.h>

// Encoded fields.
typedef struct {
  uint8_t *bytes;  // for free()
  size_t size;
} wire;

#define NOTHING ((wire){0})
#define JOIN(...) join((wire[]){__VA_ARGS__}, sizeof((wire[]){__VA_ARGS__}) / sizeof(wire))
wire join(const wire *parts, size_t count);

wire raw(const void *bytes, size_t size);
wire varint_field(int number, int64_t value);
wire message_field(int number, wire content);
wire text_field(int number, const char *text);

// `parameters` joins argument() and result(); `body` joins node(), constant() and returns().
wire function_def(const char *name, wire parameters, wire body);
wire argument(const char *name, int32_t type);
wire result(const char *name, int32_t type);
wire returns(const char *name, const char *value);

// `inputs` are separated by spaces.
wire node(const char *name, const char *op, const char *inputs, wire attrs);
wire attr(const char *name, wire value);
wire int_attr(const char *name, int64_t value);
wire float_attr(const char *name, float value);
wire bool_attr(const char *name, bool value);
wire type_attr(const char *name, int32_t value);
wire string_attr(const char *name, const char *value);
wire list_attr(const char *name, int64_t only_item);

// A Const whose TensorProto has the type and shape of `shaped`, and then `fields`.
wire constant_with(const char *name, croplet_tf_tensor shaped, wire fields);
wire constant(const char *name, croplet_tf_tensor tensor);

// The function "f", whose arguments have the types of `inputs`, and whose one result is the output of the node "n".
wire single_op(const char *op, wire attrs, const croplet_tf_tensor *inputs, size_t count, int32_t result_type);

#endif
