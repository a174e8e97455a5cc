// Element types, layouts and sizes of tensors. A *packed* tensor has no gaps between its elements or its rows.
#ifndef CROPLET_TENSOR_H
#define CROPLET_TENSOR_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_dtype {
  CROPLET_FLOAT32 = 0,
  CROPLET_UINT8 = 1,
  CROPLET_FLOAT16 = 2,
  CROPLET_BFLOAT16 = 3,
  CROPLET_INT8 = 4
} croplet_dtype;

typedef enum croplet_layout { CROPLET_NHWC = 0, CROPLET_NCHW = 1 } croplet_layout;

// The bytes of one element, or 0 for an unknown type.
CROPLET_API size_t croplet_dtype_size(croplet_dtype dtype);

// Sets *bytes to the size of a packed tensor, and returns NULL. If an extent is negative, or the size would pass
// PTRDIFF_MAX, it returns the reason instead. That is worded to follow the shape: "has a negative extent".
CROPLET_API const char *croplet_shape_bytes(const int64_t *shape, size_t rank, size_t element_size, size_t *bytes);

typedef struct croplet_shape_text {
  char text[CROPLET_MESSAGE_SIZE / 2];
} croplet_shape_text;

// Writes a shape as text for a message, such as "[8, 224, 224, 3]". One that does not fit ends in ", ...]".
CROPLET_API croplet_shape_text croplet_describe_shape(const int64_t *shape, size_t rank);

// Reads "float32", "uint8", "float16", "bfloat16" or "int8". `ctx` only receives the message, and may be NULL.
CROPLET_API croplet_status croplet_parse_dtype(croplet_context *ctx, const char *name, croplet_dtype *dtype);

// Reads "NHWC" or "NCHW", in the same way.
CROPLET_API croplet_status croplet_parse_layout(croplet_context *ctx, const char *name, croplet_layout *layout);

#ifdef __cplusplus
}
#endif

#endif
