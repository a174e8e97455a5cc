// Reading a NodeDef's attributes at registration.
#ifndef CROPLET_FUNCTION_NODE_H
#define CROPLET_FUNCTION_NODE_H

#include "program.h"

typedef struct {
  const Croplet__Tf__NodeDef *definition;
  croplet_context *ctx;         // for the kernels' own checks
  croplet_fn_arena *scratch;    // lasts until registration ends
  croplet_fn_arena *permanent;  // lasts as long as the program
  croplet_status status;        // of the first attribute that could not be read; later failures keep its message
  char *message;
} croplet_fn_node;

// An attribute that is absent, or of the wrong kind, gives `fallback`; the wrong kind also sets node->status.
int64_t croplet_fn_int_attr(croplet_fn_node *node, const char *name, int64_t fallback);
float croplet_fn_float_attr(croplet_fn_node *node, const char *name, float fallback);
bool croplet_fn_bool_attr(croplet_fn_node *node, const char *name, bool fallback);
int32_t croplet_fn_type_attr(croplet_fn_node *node, const char *name, int32_t fallback);
int32_t croplet_fn_int32_attr(croplet_fn_node *node, const char *name, int32_t fallback);

// The same, with NULL as the fallback.
const Croplet__Tf__ListValue *croplet_fn_list_attr(croplet_fn_node *node, const char *name);
const Croplet__Tf__TensorProto *croplet_fn_tensor_attr(croplet_fn_node *node, const char *name);

// Lays the node's attributes over `attrs`, which is the table's struct, and checks the result.
croplet_status croplet_fn_read_attrs(croplet_fn_node *node, const croplet_attr_table *table, void *attrs);

bool croplet_fn_text_is(ProtobufCBinaryData text, const char *string);

// Copies text from a message as a C string. It must be short, printable ASCII, so that it is safe to show.
croplet_status croplet_fn_copy_text(croplet_fn_arena *arena, ProtobufCBinaryData text, const char *what, char **copy,
                                    char *message);

#endif
