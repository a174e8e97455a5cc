#include "function/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VARINT = 0, LENGTH_DELIMITED = 2, FIXED32 = 5 };

static void append(wire *to, const void *bytes, size_t size) {
  if (!size) return;
  to->bytes = realloc(to->bytes, to->size + size);
  if (!to->bytes) abort();
  memcpy(to->bytes + to->size, bytes, size);
  to->size += size;
}

wire raw(const void *bytes, size_t size) {
  wire copy = {0};
  append(&copy, bytes, size);
  return copy;
}

wire join(const wire *parts, size_t count) {
  wire all = parts[0];
  for (size_t i = 1; i < count; i++) {
    append(&all, parts[i].bytes, parts[i].size);
    free(parts[i].bytes);
  }
  return all;
}

static wire varint(uint64_t value) {
  uint8_t bytes[10];
  size_t size = 0;
  for (; value > 127; value >>= 7) bytes[size++] = (uint8_t)(value | 128);
  bytes[size++] = (uint8_t)value;
  return raw(bytes, size);
}

static wire tag(int number, int kind) { return varint(number << 3 | kind); }

wire varint_field(int number, int64_t value) { return JOIN(tag(number, VARINT), varint(value)); }

wire message_field(int number, wire content) {
  return JOIN(tag(number, LENGTH_DELIMITED), varint(content.size), content);
}

wire text_field(int number, const char *text) { return message_field(number, raw(text, strlen(text))); }

wire function_def(const char *name, wire parameters, wire body) {
  return JOIN(message_field(1, JOIN(text_field(1, name), parameters)), body);
}

static wire parameter(int number, const char *name, int32_t type) {
  return message_field(number, JOIN(text_field(1, name), varint_field(3, type)));
}

wire argument(const char *name, int32_t type) { return parameter(2, name, type); }

wire result(const char *name, int32_t type) { return parameter(3, name, type); }

wire returns(const char *name, const char *value) {
  return message_field(4, JOIN(text_field(1, name), text_field(2, value)));
}

wire node(const char *name, const char *op, const char *inputs, wire attrs) {
  wire fields = JOIN(text_field(1, name), text_field(2, op));
  for (size_t length; (length = strcspn(inputs, " ")) > 0; inputs += length + (inputs[length] == ' '))
    fields = JOIN(fields, message_field(3, raw(inputs, length)));
  return message_field(3, JOIN(fields, attrs));
}

wire attr(const char *name, wire value) { return message_field(5, JOIN(text_field(1, name), message_field(2, value))); }

wire int_attr(const char *name, int64_t value) { return attr(name, varint_field(3, value)); }

wire float_attr(const char *name, float value) { return attr(name, JOIN(tag(4, FIXED32), raw(&value, sizeof value))); }

wire bool_attr(const char *name, bool value) { return attr(name, varint_field(5, value)); }

wire type_attr(const char *name, int32_t value) { return attr(name, varint_field(6, value)); }

wire string_attr(const char *name, const char *value) { return attr(name, text_field(2, value)); }

wire list_attr(const char *name, int64_t only_item) { return attr(name, message_field(1, varint_field(3, only_item))); }

wire constant_with(const char *name, croplet_tf_tensor shaped, wire fields) {
  wire shape = {0};
  for (int axis = 0; axis < shaped.rank; axis++)
    shape = JOIN(shape, message_field(2, varint_field(1, shaped.shape[axis])));
  wire tensor = JOIN(varint_field(1, shaped.type), message_field(2, shape), fields);
  return node(name, "Const", "", attr("value", message_field(8, tensor)));
}

wire constant(const char *name, croplet_tf_tensor tensor) {
  int field = tensor.type == CROPLET_TF_STRING ? 8 : 4;
  return constant_with(name, tensor, message_field(field, raw(tensor.data, tensor.size_bytes)));
}

static const char *output_name(const char *op) {
  if (strstr("AddV2 Sub Mul RealDiv FloorDiv Minimum", op)) return "z";
  if (strstr(op, "Glimpse")) return "glimpse";
  if (strcmp(op, "Cast") == 0) return "y";
  if (strcmp(op, "DecodeAndCropJpeg") == 0) return "image";
  if (strcmp(op, "ExtractJpegShape") == 0) return "image_shape";
  return strcmp(op, "ResizeBilinear") == 0 ? "resized_images" : "output";
}

wire single_op(const char *op, wire attrs, const croplet_tf_tensor *inputs, size_t count, int32_t result_type) {
  char names[64] = "", output[32];
  wire parameters = result("y", result_type);
  for (size_t i = 0; i < count; i++) {
    char *name = &names[2 * i];
    name[0] = (char)('a' + i);
    parameters = JOIN(parameters, argument(name, inputs[i].type));
    name[1] = ' ';
  }
  snprintf(output, sizeof output, "n:%s:0", output_name(op));
  return function_def("f", parameters, JOIN(node("n", op, names, attrs), returns("y", output)));
}
