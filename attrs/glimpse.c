#include "attrs/glimpse.h"

#include "attrs/attrs.h"

static const croplet_glimpse_attrs defaults = {
    .struct_size = sizeof defaults, .centered = true, .normalized = true, .uniform_noise = true};

static const char *const noise_names[] = {"", "uniform", "gaussian", "zero"};

void croplet_glimpse_attrs_init(croplet_glimpse_attrs *attrs, size_t size) {
  croplet_init_attrs(attrs, size, &defaults, sizeof defaults);
}

croplet_status croplet_load_glimpse_attrs(croplet_context *ctx, const croplet_glimpse_attrs *given,
                                          croplet_glimpse_attrs *attrs) {
  CROPLET_TRY(croplet_overlay_attrs(ctx, "glimpse", given, &defaults, sizeof defaults, attrs));
  CROPLET_TRY(croplet_check_flag(ctx, "centered", attrs->centered));
  CROPLET_TRY(croplet_check_flag(ctx, "normalized", attrs->normalized));
  CROPLET_TRY(croplet_check_flag(ctx, "uniform_noise", attrs->uniform_noise));
  if ((size_t)attrs->noise >= CROPLET_COUNT(noise_names))
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "noise must be 0, 1, 2 or 3, not %d", attrs->noise);
  if (attrs->noise == CROPLET_NOISE_UNSET)
    attrs->noise = attrs->uniform_noise ? CROPLET_NOISE_UNIFORM : CROPLET_NOISE_GAUSSIAN;
  return CROPLET_OK;
}

croplet_status croplet_check_glimpse_attrs(croplet_context *ctx, const croplet_glimpse_attrs *attrs) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  croplet_glimpse_attrs loaded;
  return croplet_load_glimpse_attrs(ctx, attrs, &loaded);
}

croplet_status croplet_parse_noise(croplet_context *ctx, const char *name, croplet_noise *noise) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  croplet_begin_call(ctx);
  if (!noise) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "noise is null");
  int index;
  CROPLET_TRY(croplet_parse_choice(ctx, "noise", name, noise_names, CROPLET_COUNT(noise_names), &index));
  *noise = (croplet_noise)index;
  return CROPLET_OK;
}
