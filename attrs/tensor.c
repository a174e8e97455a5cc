#include "attrs/tensor.h"

#include "attrs/attrs.h"

static const char *const dtype_names[] = {"float32", "uint8", "float16"};
static const char *const layout_names[] = {"NHWC", "NCHW"};

croplet_status croplet_check_dtype(croplet_context *ctx, int32_t dtype) {
  if ((size_t)dtype < CROPLET_COUNT(dtype_names)) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "dtype must be 0, 1 or 2, not %d", dtype);
}

croplet_status croplet_check_layout(croplet_context *ctx, int32_t layout) {
  if ((size_t)layout < CROPLET_COUNT(layout_names)) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "layout must be 0 or 1, not %d", layout);
}

croplet_status croplet_parse_dtype(croplet_context *ctx, const char *name, croplet_dtype *dtype) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!dtype) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "dtype is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "dtype", name, dtype_names, CROPLET_COUNT(dtype_names), &index));
  *dtype = (croplet_dtype)index;
  return CROPLET_OK;
}

croplet_status croplet_parse_layout(croplet_context *ctx, const char *name, croplet_layout *layout) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!layout) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "layout is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "layout", name, layout_names, CROPLET_COUNT(layout_names), &index));
  *layout = (croplet_layout)index;
  return CROPLET_OK;
}
