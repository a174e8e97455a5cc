#include "message.h"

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
