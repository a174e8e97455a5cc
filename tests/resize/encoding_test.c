// Every level gets the bits that each library's formula gives it, in every type.
#include <criterion/criterion.h>
#include <croplet/croplet.h>
#include <croplet/half.h>
#include <math.h>

#include "support/isas.h"

enum { SAMPLES = 256 * 3 };

static croplet_resize_attrs as_clip(croplet_scaling scaling, croplet_dtype dtype) {
  croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), CROPLET_MATCH_PYTORCH);
  attrs = croplet_resize_with_mean(croplet_resize_with_scale(attrs, 1.0F / 255), 0.48145466F, 0.4578275F, 0.40821073F);
  attrs = croplet_resize_with_stddev(attrs, 0.26862954F, 0.26130258F, 0.27577711F);
  return croplet_resize_with_dtype(croplet_resize_with_scaling(attrs, scaling), dtype);
}

static float by_formula(const croplet_resize_attrs *attrs, int sample) {
  const int pixel = sample / 3;
  const float level = (float)pixel, mean = attrs->mean[sample % 3], stddev = attrs->stddev[sample % 3];
  if (attrs->scaling == CROPLET_SCALING_FOLD) return (level - mean * 255) / (stddev * 255);
  return ((attrs->scaling == CROPLET_SCALING_DIVIDE ? level / 255 : level * attrs->scale) - mean) / stddev;
}

static void expect_levels_become(const croplet_resize_attrs *attrs, const void *expected) {
  uint8_t levels[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) levels[i] = (uint8_t)(i / 3);
  croplet_context *ctx = croplet_context_create(1);
  FOR_EACH_ISA(ctx) {
    float result[SAMPLES];
    cr_assert_eq(croplet_resize(ctx, (croplet_resize_input){levels, 1, 1, 256, 3, CROPLET_UINT8, SAMPLES}, attrs,
                                (croplet_resize_output){result, sizeof result, .height = 1, .width = 256}),
                 CROPLET_OK);
    cr_expect_arr_eq(result, expected, SAMPLES * croplet_dtype_size(attrs->dtype), "%s", croplet_context_isa(ctx));
  }
  croplet_context_destroy(ctx);
}

Test(encoding, each_scaling_has_its_own_bits) {
  uint32_t expected[3][SAMPLES];
  for (croplet_scaling scaling = CROPLET_SCALING_DIVIDE; scaling <= CROPLET_SCALING_FOLD; scaling++) {
    const croplet_resize_attrs attrs = as_clip(scaling, CROPLET_FLOAT32);
    for (int i = 0; i < SAMPLES; i++) expected[scaling][i] = croplet_bits_from_float(by_formula(&attrs, i));
    expect_levels_become(&attrs, expected[scaling]);
  }
  for (int i = 0; i < 3; i++) cr_expect_arr_neq(expected[i], expected[(i + 1) % 3], sizeof *expected);
}

Test(encoding, bfloat16_rounds_to_nearest_even) {
  const croplet_resize_attrs attrs = as_clip(CROPLET_SCALING_FOLD, CROPLET_BFLOAT16);
  uint16_t expected[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) expected[i] = croplet_bfloat16_from_float(by_formula(&attrs, i));
  expect_levels_become(&attrs, expected);
  // Whole numbers above 256 lie halfway between two values when they are odd.
  cr_expect_eq(croplet_float_from_bfloat16(croplet_bfloat16_from_float(257)), 256);
  cr_expect_eq(croplet_float_from_bfloat16(croplet_bfloat16_from_float(259)), 260);
  cr_expect(isnan(croplet_float_from_bfloat16(croplet_bfloat16_from_float(croplet_float_from_bits(0x7F800001)))));
  croplet_resize_attrs shifted = croplet_resize_with_stddev(croplet_resize_with_mean(attrs, -256, -256, -256), 1, 1, 1);
  shifted.scale = 1;
  for (int i = 0; i < SAMPLES; i++) expected[i] = (uint16_t)(0x4380 + i / 3 / 2 + (i / 3 % 4 == 3));
  expect_levels_become(&shifted, expected);
}

// As ONNX's QuantizeLinear does. Half of the levels are ties, and the highest are clamped.
Test(encoding, int8_rounds_to_even_before_it_adds_the_zero_point) {
  croplet_resize_attrs attrs = croplet_resize_with_dtype(croplet_resize_defaults(), CROPLET_INT8);
  attrs = croplet_resize_with_int8_zero_point(croplet_resize_with_int8_scale(attrs, 2), 7);
  attrs = croplet_resize_with_mean(attrs, 0, 300, 1e9F);
  int8_t expected[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    const int level = i / 3;
    expected[i] = (int8_t)fmin(fmax(rint((level - (double)attrs.mean[i % 3]) / 2) + 7, -128), 127);
  }
  for (attrs.match = CROPLET_MATCH_TENSORFLOW; attrs.match <= CROPLET_MATCH_PILLOW; attrs.match++)
    expect_levels_become(&attrs, expected);
}
