#include "attrs/jpeg.h"

#include "attrs/attrs.h"

static const croplet_jpeg_attrs defaults = {
    .struct_size = sizeof defaults, .ratio = 1, .fancy_upscaling = true, .acceptable_fraction = 1};

static const char *const dct_names[] = {"", "INTEGER_FAST", "INTEGER_ACCURATE"};

void croplet_jpeg_attrs_init(croplet_jpeg_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &defaults, sizeof defaults);
}

croplet_status croplet_load_jpeg_attrs(croplet_context *ctx, const croplet_jpeg_attrs *given,
                                       croplet_jpeg_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "jpeg", given, &defaults, sizeof defaults, attrs));
  if (attrs->channels != 0 && attrs->channels != 1 && attrs->channels != 3)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "channels must be 0, 1 or 3, not %d", attrs->channels);
  if (attrs->ratio != 1 && attrs->ratio != 2 && attrs->ratio != 4 && attrs->ratio != 8)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "ratio must be 1, 2, 4 or 8, not %d", attrs->ratio);
  if (!(attrs->acceptable_fraction >= 0 && attrs->acceptable_fraction <= 1))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "acceptable_fraction must be from 0 to 1, not %g",
                        (double)attrs->acceptable_fraction);
  if ((size_t)attrs->dct_method >= CROPLET_COUNT(dct_names))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "dct_method must be 0, 1 or 2, not %d", attrs->dct_method);
  CROPLET_TRY(croplet_check_flag(ctx, "fancy_upscaling", attrs->fancy_upscaling));
  CROPLET_TRY(croplet_check_flag(ctx, "try_recover_truncated", attrs->try_recover_truncated));
  CROPLET_TRY(croplet_check_flag(ctx, "tolerate_damage", attrs->tolerate_damage));
  CROPLET_TRY(croplet_check_flag(ctx, "bgr", attrs->bgr));
  return croplet_check_flag(ctx, "apply_orientation", attrs->apply_orientation);
}

croplet_status croplet_check_jpeg_attrs(croplet_context *ctx, const croplet_jpeg_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  croplet_jpeg_attrs loaded;
  return croplet_load_jpeg_attrs(ctx, attrs, &loaded);
}

croplet_status croplet_parse_dct_method(croplet_context *ctx, const char *name, croplet_dct_method *method) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!method) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "method is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "dct_method", name, dct_names, CROPLET_COUNT(dct_names), &index));
  *method = (croplet_dct_method)index;
  return CROPLET_OK;
}

const char *croplet_color_space_name(croplet_color_space space) {
  static const char *const names[] = {"unknown", "grey", "RGB", "YCbCr", "CMYK", "YCCK"};
  return names[(size_t)space < CROPLET_COUNT(names) ? space : 0];
}
