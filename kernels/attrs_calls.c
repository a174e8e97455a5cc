// The public calls on attrs that leave the reason for a failure in a context. The tables in attrs/ do the work.
#include <croplet/croplet.h>
#include <inttypes.h>

#include "core/context.h"

static croplet_status check(croplet_context *ctx, const croplet_attr_table *table, const void *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  return ctx->status = croplet_check_attrs(table, attrs, ctx->message);
}

#define CHECKER(name, pointer, table) \
  croplet_status name(croplet_context *ctx, pointer attrs) { return check(ctx, table, attrs); }

CHECKER(croplet_check_jpeg_attrs, const croplet_jpeg_attrs *, croplet_jpeg_table())
CHECKER(croplet_check_glimpse_attrs, const croplet_glimpse_attrs *, croplet_glimpse_table())
CHECKER(croplet_check_resize_attrs, const croplet_resize_attrs *, croplet_resize_table())
CHECKER(croplet_check_tile_attrs, const croplet_tile_attrs *, croplet_tile_table())
CHECKER(croplet_check_lrn_attrs, const croplet_lrn_attrs *, croplet_lrn_table())

static croplet_status parse(croplet_context *ctx, const croplet_attr *attr, const char *text, int32_t *value) {
  if (!ctx) return croplet_parse_choice(attr, text, value, NULL);
  croplet_begin_call(ctx);
  return ctx->status = croplet_parse_choice(attr, text, value, ctx->message);
}

#define PARSER(function, pointer, table, row)                                            \
  croplet_status function(croplet_context *ctx, const char *name, pointer value) {       \
    _Static_assert(sizeof *value == sizeof(int32_t), "an enum is stored as an int32_t"); \
    return parse(ctx, croplet_find_attr(table, row), name, (int32_t *)value);            \
  }

PARSER(croplet_parse_dct_method, croplet_dct_method *, croplet_jpeg_table(), "dct_method")
PARSER(croplet_parse_noise, croplet_noise *, croplet_glimpse_table(), "noise")
PARSER(croplet_parse_dtype, croplet_dtype *, croplet_resize_table(), "dtype")
PARSER(croplet_parse_layout, croplet_layout *, croplet_resize_table(), "layout")
PARSER(croplet_parse_norm_region, croplet_norm_region *, croplet_lrn_table(), "norm_region")
PARSER(croplet_parse_lrn_engine, croplet_lrn_engine *, croplet_lrn_table(), "engine")

croplet_status croplet_lrn_attrs_from_tensorflow(croplet_context *ctx, int64_t depth_radius, float bias, float alpha,
                                                 float beta, croplet_lrn_attrs *attrs) {
  CROPLET_TRY(croplet_begin_call(ctx));
  CROPLET_REFUSE_NULL(ctx, attrs);
  if (depth_radius < 0 || depth_radius > INT32_MAX / 2)
    return CROPLET_REFUSE(ctx, "depth_radius must be from 0 to %d, not %" PRId64, INT32_MAX / 2, depth_radius);
  attrs->local_size = 2 * (int32_t)depth_radius + 1;
  attrs->alpha = (float)((double)alpha * attrs->local_size);
  attrs->beta = beta;
  attrs->k = bias;
  attrs->norm_region = CROPLET_ACROSS_CHANNELS;
  attrs->layout = CROPLET_NHWC;
  return croplet_check_lrn_attrs(ctx, attrs);
}
