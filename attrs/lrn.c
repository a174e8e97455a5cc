#include "attrs/lrn.h"

#include <inttypes.h>
#include <math.h>

#include "attrs/attrs.h"
#include "attrs/tensor.h"

static const croplet_lrn_attrs defaults = {
    .struct_size = sizeof defaults, .local_size = 5, .alpha = 1, .beta = 0.75F, .k = 1, .layout = CROPLET_NCHW};

static const char *const region_names[] = {"ACROSS_CHANNELS", "WITHIN_CHANNEL"};
static const char *const engine_names[] = {"DEFAULT", "CAFFE", "CUDNN"};

void croplet_lrn_attrs_init(croplet_lrn_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &defaults, sizeof defaults);
}

croplet_status croplet_load_lrn_attrs(croplet_context *ctx, const croplet_lrn_attrs *given, croplet_lrn_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "lrn", given, &defaults, sizeof defaults, attrs));
  if (attrs->local_size < 1 || attrs->local_size % 2 == 0)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "local_size must be positive and odd, not %d",
                        attrs->local_size);
  if (!isfinite(attrs->alpha) || !isfinite(attrs->beta) || !isfinite(attrs->k))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "alpha, beta and k must be finite, not %g, %g and %g",
                        (double)attrs->alpha, (double)attrs->beta, (double)attrs->k);
  if ((size_t)attrs->norm_region >= CROPLET_COUNT(region_names))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "norm_region must be 0 or 1, not %d", attrs->norm_region);
  if ((size_t)attrs->engine >= CROPLET_COUNT(engine_names))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "engine must be 0, 1 or 2, not %d", attrs->engine);
  return croplet_check_layout(ctx, attrs->layout);
}

croplet_status croplet_check_lrn_attrs(croplet_context *ctx, const croplet_lrn_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  croplet_lrn_attrs loaded;
  return croplet_load_lrn_attrs(ctx, attrs, &loaded);
}

croplet_status croplet_lrn_attrs_from_tensorflow(croplet_context *ctx, int64_t depth_radius, float bias, float alpha,
                                                 float beta, croplet_lrn_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!attrs) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "attrs is null");
  if (depth_radius < 0 || depth_radius > INT32_MAX / 2)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "depth_radius must be from 0 to %d, not %" PRId64, INT32_MAX / 2,
                        depth_radius);
  attrs->local_size = 2 * (int32_t)depth_radius + 1;
  attrs->alpha = (float)((double)alpha * attrs->local_size);
  attrs->beta = beta;
  attrs->k = bias;
  attrs->norm_region = CROPLET_ACROSS_CHANNELS;
  attrs->layout = CROPLET_NHWC;
  return croplet_check_lrn_attrs(ctx, attrs);
}

croplet_status croplet_parse_norm_region(croplet_context *ctx, const char *name, croplet_norm_region *region) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!region) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "region is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "norm_region", name, region_names, CROPLET_COUNT(region_names), &index));
  *region = (croplet_norm_region)index;
  return CROPLET_OK;
}

croplet_status croplet_parse_lrn_engine(croplet_context *ctx, const char *name, croplet_lrn_engine *engine) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!engine) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "engine is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "engine", name, engine_names, CROPLET_COUNT(engine_names), &index));
  *engine = (croplet_lrn_engine)index;
  return CROPLET_OK;
}
