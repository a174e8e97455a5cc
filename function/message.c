#include "message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void croplet_fn_say(char *message, const char *format, ...) {
  char text[CROPLET_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
}

char *croplet_fn_begin_message(char *given, char *spare) {
  char *message = given ? given : spare;
  message[0] = '\0';
  return message;
}

void croplet_fn_blame_node(char *message, const croplet_context *ctx, const char *node, const char *op) {
  croplet_fn_say(message, "node \"%.64s\" (%.48s): %s", node, op, message[0] ? message : croplet_error_message(ctx));
}

croplet_fn_text croplet_fn_shape_text(const croplet_tf_tensor *tensor) {
  croplet_fn_text shape = {"["};
  for (int axis = 0; axis < tensor->rank; axis++) {
    size_t used = strlen(shape.text);
    snprintf(shape.text + used, sizeof shape.text - used, "%s%" PRId64, axis ? ", " : "", tensor->shape[axis]);
  }
  size_t used = strlen(shape.text);
  snprintf(shape.text + used, sizeof shape.text - used, "]");
  return shape;
}
