#ifndef CROPLET_ATTRS_TENSOR_H
#define CROPLET_ATTRS_TENSOR_H

#include <croplet/tensor.h>

croplet_status croplet_check_dtype(croplet_context *ctx, int32_t dtype);
croplet_status croplet_check_layout(croplet_context *ctx, int32_t layout);

#endif
