// Element types, and conversion between them.
#ifndef CROPLET_FUNCTION_TYPES_H
#define CROPLET_FUNCTION_TYPES_H

#include <croplet/tensor.h>

#include "loops.h"
#include "message.h"

// A set of types has one bit for each.
#define TYPE(name) (UINT32_C(1) << CROPLET_TF_##name)
#define FLOAT_TYPES (TYPE(FLOAT16) | TYPE(FLOAT32) | TYPE(FLOAT64))
#define INDEX_TYPES (TYPE(INT32) | TYPE(INT64))
#define NUMBER_TYPES (FLOAT_TYPES | INDEX_TYPES | TYPE(INT8) | TYPE(INT16) | TYPE(UINT8) | TYPE(UINT16))
#define ARRAY_TYPES (NUMBER_TYPES | TYPE(BOOL))
#define ALL_TYPES (ARRAY_TYPES | TYPE(STRING))

// Work that needs temporary elements goes through the stack, a block at a time.
enum { BLOCK_ELEMENTS = 1024 };
typedef struct {
  _Alignas(64) unsigned char bytes[BLOCK_ELEMENTS * sizeof(double)];
} croplet_fn_block_buffer;

typedef struct {
  const char *name;
  size_t size;  // 0 if croplet does not handle the type
  croplet_fn_wide_type wide;
} croplet_fn_type;

// For any number that a message or a caller may give.
const croplet_fn_type *croplet_fn_type_of(int32_t type);

// Refuses a type that is not a croplet_tf_type.
croplet_status croplet_fn_check_type(int32_t type, char *message);

// The build for the context's instruction set.
const croplet_fn_loops *croplet_fn_loops_for(const croplet_context *ctx);

// TensorFlow's Cast, between any two of ARRAY_TYPES.
void croplet_fn_convert(const croplet_context *ctx, void *to, int32_t to_type, const void *from, int32_t from_type,
                        size_t count);

// Checks the rank and shape of a tensor of one of ARRAY_TYPES, and sets its size_bytes. Even in an empty tensor that
// passes, no product of extents overflows.
croplet_status croplet_fn_measure(croplet_tf_tensor *tensor, char *message);

static inline croplet_shape_text croplet_fn_shape_text(const croplet_tf_tensor *tensor) {
  return croplet_describe_shape(tensor->shape, (size_t)tensor->rank);
}

// Element `i` of a tensor of one of INDEX_TYPES.
static inline int64_t croplet_fn_index_at(const croplet_tf_tensor *tensor, size_t i) {
  return tensor->type == CROPLET_TF_INT32 ? ((const int32_t *)tensor->data)[i] : ((const int64_t *)tensor->data)[i];
}

static inline size_t croplet_fn_element_count(const croplet_tf_tensor *tensor) {
  return tensor->size_bytes / croplet_tf_type_size(tensor->type);
}

#endif
