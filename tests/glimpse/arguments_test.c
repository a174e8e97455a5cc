// Each bad argument gets its status and a message with the numbers, and nothing is written.
#include "glimpse/scene.h"

static scene good, s;
static croplet_glimpse_attrs attrs;

static void reset(void) {
  s = good;
  attrs = croplet_glimpse_defaults();
}

static void start(void) {
  set_up();
  good = make_scene((scene_shape){2, 5, 6, 3, 4, 4, .dtype = CROPLET_FLOAT32});
  memset(good.output.pixels, UNWRITTEN, good.output.capacity);
  reset();
}

static void finish(void) {
  free_scene(&good);
  tear_down();
}

TestSuite(glimpse_arguments, .init = start, .fini = finish);

static croplet_status call(void) { return croplet_extract_glimpse(ctx, &s.input, &s.request, &attrs, &s.output); }

static void expect_refused(const char *words) {
  expect_invalid(call(), words);
  cr_expect_eq(good.glimpses.bytes[0], UNWRITTEN);
  reset();
}

static void expect_shape_refused(const char *words) {
  size_t bytes;
  expect_invalid(croplet_glimpse_output_size(ctx, &s.input, &s.request, &bytes), words);
  expect_refused(words);
}

Test(glimpse_arguments, shapes) {
  s.request.width = -1;
  expect_shape_refused("must not be negative, but is 4 by -1");
  s.input.height = -5;
  expect_shape_refused("the input's shape [2, -5, 6, 3] has a negative extent");
  s.request.count = 3;
  expect_shape_refused("there are 3 offsets for a batch of 2 images");
  s.request.height = s.request.width = INT32_MAX;
  expect_shape_refused("the output's shape [2, 2147483647, 2147483647, 3] is too large");
  s.request.height = s.request.width = INT64_C(1) << 32;
  expect_shape_refused("is too large");
  s.input.width = INT64_MAX;
  expect_shape_refused("the input's shape [2, 5, 9223372036854775807, 3] is too large");
  s.input.dtype = CROPLET_INT8;
  expect_shape_refused("dtype must be 0 (float32), 1 (uint8), 2 (float16) or 3 (bfloat16), not 4");
}

Test(glimpse_arguments, buffers) {
  s.input.size--;
  expect_refused("the input has 719 bytes, but needs 720");
  s.output.capacity--;
  expect_refused("the output has 383 bytes, but needs 384");
  s.output.row_stride = 44;
  expect_refused("the output's row_stride is 44, but must be at least 48");
  s.input.row_stride = 73;
  expect_refused("the input's row_stride is 73, but must be at least 72 and a multiple of 4");
  s.output.row_stride = 52;
  expect_refused("the output has 384 bytes, but needs 412");
  s.input.row_stride = SIZE_MAX / 8 * 4;
  expect_refused("the input is too large: 10 rows");
  s.input.pixels = good.images.bytes - 1;
  expect_refused("the input is not aligned to 4 bytes");
  s.output.pixels = good.images.bytes + 300;
  expect_refused("the output's 384 bytes overlap the input's 720");
}

Test(glimpse_arguments, strides) {
  static const struct {
    int64_t strides[4];
    const char *words;
  } cases[] = {
      {{360, 72, 12, 2}, "the input's strides are [360, 72, 12, 2], but must be multiples of 4 bytes"},
      {{364, 72, 12, 4}, "the input has 720 bytes, but needs 724"},
      {{-364, 72, -12, 4}, "the input has 720 bytes, but needs 724"},
      {{360, INT64_C(1) << 62, 12, 4},
       "the input is too large: its strides [360, 4611686018427387904, 12, 4] overflow"},
      {{INT64_MIN, 72, 12, 4}, "overflow"},
      {{-(INT64_C(1) << 62), 72, 12, 4}, "reach below the start of memory"},
  };
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    s.input.row_stride = 0;
    s.input.strides = cases[i].strides;
    expect_refused(cases[i].words);
  }
  s.input.strides = cases[0].strides;
  expect_refused("the input has both strides and a row_stride of 72");
  s.input.row_stride = 0;
  s.input.strides = (const int64_t[]){-360, 72, 12, 4};
  s.input.pixels = good.images.bytes + 360;
  s.output.pixels = good.images.bytes - 380;
  expect_refused("the output's 384 bytes overlap the input's 720");
  attrs.layout = CROPLET_NCHW;
  s.output.row_stride = 12;
  expect_refused("the output's row_stride is 12, but must be at least 16");
}

Test(glimpse_arguments, several_glimpses_and_scales) {
  s.request.per_image = 3;
  expect_shape_refused("there are 2 offsets, but 3 for each of 2 images are needed");
  s.request.per_image = SIZE_MAX / 2 + 2;  // twice this wraps round to the count
  expect_shape_refused("there are 2 offsets, but");
  attrs.scales = 2;
  expect_refused("the output has 384 bytes, but needs 768");
  attrs.scales = CROPLET_MAX_SCALES + 1;
  expect_refused("scales must be from 0 to 8, not 9");
  attrs.scales = CROPLET_MAX_SCALES;
  s.request.height = s.request.width = 1 << 26;
  expect_refused("a retina of 8 scales from 67108864 by 67108864 is too large");

  croplet_glimpse_shape shape;
  attrs = croplet_glimpse_with_scales(croplet_glimpse_with_layout(attrs, CROPLET_NCHW), CROPLET_MAX_SCALES);
  s.request = (croplet_glimpse_request){.height = 4, .width = 7, .count = 10, .per_image = 5};
  REQUIRE_OK(croplet_glimpse_output_shape(ctx, &s.input, &s.request, &attrs, &shape));
  cr_expect_str_eq(croplet_describe_shape(shape.extents, shape.rank).text, "[2, 5, 8, 3, 4, 7]");
  cr_expect_eq(shape.bytes, sizeof(float[2][5][8][3][4][7]));
  s.request.height = s.request.width = 1000;
  expect_refusal(croplet_glimpse_output_shape(ctx, &s.input, &s.request, &attrs, &shape), CROPLET_OVER_LIMIT,
                 "the retina's last scale is 128000 high and 128000 wide");
}

Test(glimpse_arguments, null_pointers) {
  s.input.pixels = NULL;
  expect_refused("the input is null");
  s.output.pixels = NULL;
  expect_refused("the output is null");
  s.request.offsets = NULL;
  expect_refused("offsets is null");
  expect_invalid(croplet_extract_glimpse(ctx, NULL, &s.request, NULL, &s.output), "input is null");
  expect_invalid(croplet_extract_glimpse(ctx, &s.input, NULL, NULL, &s.output), "request is null");
  expect_invalid(croplet_extract_glimpse_v2(ctx, &s.input, &s.request, NULL, NULL), "output is null");
  expect_invalid(croplet_glimpse_output_size(ctx, &s.input, &s.request, NULL), "bytes is null");
  cr_expect_eq(croplet_extract_glimpse(NULL, &s.input, &s.request, NULL, &s.output), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(call(), CROPLET_OK);
  cr_expect_str_empty(croplet_error_message(ctx));
}

Test(glimpse_arguments, attrs) {
  cr_expect(attrs.centered && attrs.normalized && attrs.uniform_noise && !attrs.noise && !attrs.seed);
  attrs.noise = 4;
  expect_invalid(croplet_check_glimpse_attrs(ctx, &attrs), "noise must be 0, 1, 2 or 3, not 4");
  expect_refused("not 4");
  attrs.normalized = -1;
  expect_refused("normalized must be 0 or 1, not -1");
  attrs = (croplet_glimpse_attrs){0};
  expect_refused("start from croplet_glimpse_defaults()");
  croplet_noise noise;
  expect_invalid(croplet_parse_noise(ctx, "Zero", &noise), "\"gaussian\" or \"zero\", not \"Zero\"");
}

Test(glimpse_arguments, empty_outputs_need_no_buffers_however_large_the_other_extents) {
  s.input.pixels = s.output.pixels = NULL;
  s.input.channels = 0;
  s.request.height = s.request.width = INT64_MAX;
  size_t bytes = 1;
  cr_expect_eq(croplet_glimpse_output_size(ctx, &s.input, &s.request, &bytes), CROPLET_OK);
  cr_expect_eq(bytes, 0);
  cr_expect_eq(call(), CROPLET_OK);
}

Test(glimpse_arguments, limits) {
  s.request.height = s.request.width = 100000;
  size_t bytes;
  expect_refusal(croplet_glimpse_output_size(ctx, &s.input, &s.request, &bytes), CROPLET_OVER_LIMIT,
                 "the glimpse is 100000 high and 100000 wide, 10000000000 pixels; max_pixels is");
  reset();
  croplet_limits limits = croplet_context_limits(ctx);
  limits.max_memory_bytes = 100;
  REQUIRE_OK(croplet_context_set_limits(ctx, limits));
  cr_expect_eq(call(), CROPLET_OK);
  s.offsets[0] = 1;
  expect_refusal(call(), CROPLET_OVER_LIMIT, "max_memory_bytes is 100");
}
