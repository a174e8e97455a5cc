// How the elements of a packed tensor are stored.
#ifndef CROPLET_TENSOR_H
#define CROPLET_TENSOR_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_dtype { CROPLET_FLOAT32 = 0, CROPLET_UINT8 = 1, CROPLET_FLOAT16 = 2 } croplet_dtype;

typedef enum croplet_layout { CROPLET_NHWC = 0, CROPLET_NCHW = 1 } croplet_layout;

// In bytes; 0 for an unknown type.
CROPLET_API size_t croplet_dtype_size(croplet_dtype dtype);

// Reads "float32", "uint8" or "float16".
CROPLET_API croplet_status croplet_parse_dtype(croplet_context *ctx, const char *name, croplet_dtype *dtype);

// Reads "NHWC" or "NCHW".
CROPLET_API croplet_status croplet_parse_layout(croplet_context *ctx, const char *name, croplet_layout *layout);

#ifdef __cplusplus
}
#endif

#endif
