#include "attrs/resize.h"

#include <math.h>

#include "attrs/attrs.h"
#include "attrs/tensor.h"

static const croplet_resize_attrs defaults = {
    .struct_size = sizeof defaults, .half_pixel_centers = true, .scale = 1, .stddev = {1, 1, 1}};

static const croplet_random_window_attrs window_defaults = {.struct_size = sizeof window_defaults,
                                                            .min_area = 0.08F,
                                                            .max_area = 1,
                                                            .min_aspect = 0.75F,
                                                            .max_aspect = 4.0F / 3};

void croplet_resize_attrs_init(croplet_resize_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &defaults, sizeof defaults);
}

void croplet_random_window_attrs_init(croplet_random_window_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &window_defaults, sizeof window_defaults);
}

bool croplet_normalises(const croplet_resize_attrs *attrs) {
  for (int c = 0; c < 3; c++)
    if (attrs->mean[c] != 0 || attrs->stddev[c] != attrs->scale) return true;
  return false;
}

static croplet_status check_normalisation(croplet_context *ctx, const croplet_resize_attrs *attrs) {
  for (int c = 0; c < 3; c++) {
    float mean = attrs->mean[c], stddev = attrs->stddev[c];
    if (!(stddev > 0 && isfinite(stddev)))
      return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "stddev[%d] must be positive and finite, not %g", c,
                          (double)stddev);
    if (!isfinite(attrs->scale / stddev) || !isfinite(mean / stddev))
      return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                          "scale %g and mean[%d] %g must be finite when divided by stddev[%d] %g", (double)attrs->scale,
                          c, (double)mean, c, (double)stddev);
  }
  if (attrs->dtype == CROPLET_UINT8 && croplet_normalises(attrs))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "scale, mean and stddev need dtype float32 or float16, not uint8");
  return CROPLET_OK;
}

croplet_status croplet_load_resize_attrs(croplet_context *ctx, const croplet_resize_attrs *given,
                                         croplet_resize_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "resize", given, &defaults, sizeof defaults, attrs));
  CROPLET_TRY(croplet_check_flag(ctx, "antialias", attrs->antialias));
  CROPLET_TRY(croplet_check_flag(ctx, "half_pixel_centers", attrs->half_pixel_centers));
  CROPLET_TRY(croplet_check_flag(ctx, "align_corners", attrs->align_corners));
  CROPLET_TRY(croplet_check_flag(ctx, "auto_ratio", attrs->auto_ratio));
  if (attrs->align_corners && attrs->half_pixel_centers)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "align_corners needs half_pixel_centers to be off");
  if (attrs->antialias && !attrs->half_pixel_centers)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "antialias needs half_pixel_centers to be on");
  CROPLET_TRY(croplet_check_layout(ctx, attrs->layout));
  CROPLET_TRY(croplet_check_dtype(ctx, attrs->dtype));
  return check_normalisation(ctx, attrs);
}

croplet_status croplet_check_resize_attrs(croplet_context *ctx, const croplet_resize_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  return croplet_load_resize_attrs(ctx, attrs, &(croplet_resize_attrs){0});
}

croplet_status croplet_load_random_window_attrs(croplet_context *ctx, const croplet_random_window_attrs *given,
                                                croplet_random_window_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "random_window", given, &window_defaults, sizeof window_defaults, attrs));
  if (!(attrs->min_area > 0 && attrs->min_area <= attrs->max_area && attrs->max_area <= 1))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the areas must obey 0 < min_area <= max_area <= 1, but are %g and %g", (double)attrs->min_area,
                        (double)attrs->max_area);
  if (!(attrs->min_aspect > 0 && attrs->min_aspect <= attrs->max_aspect && isfinite(attrs->max_aspect)))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "the aspects must be finite and obey 0 < min_aspect <= max_aspect, but are %g and %g",
                        (double)attrs->min_aspect, (double)attrs->max_aspect);
  return CROPLET_OK;
}
