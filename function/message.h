// How failures are reported. Inside this library a `message` is never NULL and has CROPLET_MESSAGE_SIZE bytes.
#ifndef CROPLET_FUNCTION_MESSAGE_H
#define CROPLET_FUNCTION_MESSAGE_H

#include <croplet/context.h>

// Writes the message, and has the value `status`.
#define FAIL(message, status, ...) (croplet_fn_say(message, __VA_ARGS__), (croplet_status)(status))

// The arguments may point into `message`.
__attribute__((format(printf, 2, 3), cold)) void croplet_fn_say(char *message, const char *format, ...);

// What a public call writes to: the caller's buffer, or else one that lasts to the end of the block. It starts empty.
#define BEGIN_MESSAGE(given) croplet_fn_begin_message(given, (char[CROPLET_MESSAGE_SIZE]){0})
char *croplet_fn_begin_message(char *given, char *spare);

#endif
