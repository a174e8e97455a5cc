// A placement gives its window of the whole resize, padded, mirrored, cut into tiles and spread out as it asks.
#include <stdlib.h>
#include <string.h>

#include "resize/targets.h"
#include "support/guard.h"
#include "support/isas.h"

static croplet_context *ctx;

static void set_up(void) {
  setenv("CROPLET_CPUS", "8", 1);
  ctx = croplet_context_create(1);
}

static void tear_down(void) { croplet_context_destroy(ctx); }

TestSuite(placement, .init = set_up, .fini = tear_down);

static void require_ok(croplet_status status) {
  if (status != CROPLET_OK) cr_assert_fail("%s", croplet_error_message(ctx));
}

// The resize of a window of interleaved pixels, by the plain call, to NHWC.
static uint8_t *resize_whole(croplet_resize_input image, const croplet_placement *placement,
                             croplet_resize_attrs attrs) {
  const croplet_window window = placement->window;
  const size_t pixel_bytes = image.channels * croplet_dtype_size(image.dtype), row_bytes = window.width * pixel_bytes;
  uint8_t *crop = malloc(window.height * row_bytes);
  for (size_t y = 0; y < (size_t)window.height; y++)
    memcpy(crop + y * row_bytes, (const uint8_t *)image.data + ((window.y + y) * image.width + window.x) * pixel_bytes,
           row_bytes);
  attrs.layout = attrs.input_layout = CROPLET_NHWC;
  croplet_resize_output output = {.height = placement->resized_height, .width = placement->resized_width};
  require_ok(croplet_resize_output_size(ctx, 1, output.height, output.width, image.channels, &attrs, &output.capacity));
  output.data = malloc(output.capacity);
  croplet_resize_input input = {
      crop, 1, window.height, window.width, image.channels, image.dtype, window.height * row_bytes};
  require_ok(croplet_resize(ctx, input, &attrs, output));
  free(crop);
  return output.data;
}

// The padding is a pixel like any other, so a resize that keeps its size normalises it.
static uint8_t *encode_padding(int32_t channels, croplet_resize_attrs attrs) {
  uint8_t pixel[MOST_CHANNELS];
  for (int32_t c = 0; c < channels; c++) pixel[c] = (uint8_t)attrs.pad_value[c % 3];
  attrs = croplet_resize_with_method(croplet_resize_with_match(attrs, CROPLET_MATCH_PILLOW), CROPLET_BILINEAR);
  if (attrs.pad_normalized)
    attrs = croplet_resize_with_stddev(croplet_resize_with_mean(croplet_resize_with_scale(attrs, 1), 0, 0, 0), 1, 1, 1);
  return resize_whole((croplet_resize_input){pixel, 1, 1, 1, channels, CROPLET_UINT8, 0},
                      &(croplet_placement){{0, 0, 1, 1}, 1, 1, .flip = 0}, attrs);
}

typedef struct {
  size_t y, x, channel, frame;
} sample;

// Counts in elements, straight from the header's description.
static size_t place_in_tiles(const croplet_placement *placement, size_t channels, bool planar, sample at) {
  const croplet_tiling tiling = placement->tiling;
  const size_t height = tiling.height, width = tiling.width, group = tiling.group, frames = tiling.frames;
  const size_t row = at.y / height, column = at.x / width, squares_across = placement->written.width / width / group;
  const size_t tile = ((row / group * squares_across + column / group) * group + row % group) * group + column % group;
  const size_t pixel = at.y % height * width + at.x % width, area = height * width;
  return tile * frames * area * channels +
         (planar ? (at.channel * frames + at.frame) * area + pixel : (at.frame * area + pixel) * channels + at.channel);
}

static uint8_t *expected_memory(croplet_resize_input image, const croplet_target *target,
                                const croplet_resize_attrs *attrs) {
  const croplet_placement *placement = &target->placement;
  const croplet_window written = placement->written;
  const size_t channels = image.channels, element = croplet_dtype_size(attrs->dtype);
  const bool planar = attrs->layout == CROPLET_NCHW, tiled = placement->tiling.height;
  const size_t row_stride = target->row_stride ? target->row_stride : written.width * (planar ? 1 : channels) * element;
  const size_t plane_stride = target->plane_stride ? target->plane_stride : written.height * row_stride;
  uint8_t *whole = resize_whole(image, placement, *attrs), *padding = encode_padding(image.channels, *attrs);
  uint8_t *memory = memset(malloc(target->capacity), UNTOUCHED, target->capacity);
  for (sample at = {0}; at.y < (size_t)written.height; at.y++)
    for (at.x = 0; at.x < (size_t)written.width; at.x++) {
      const size_t y = written.y + at.y, x = written.x + (placement->flip ? written.width - 1 - at.x : at.x);
      const bool inside = y < (size_t)placement->resized_height && x < (size_t)placement->resized_width;
      const uint8_t *pixel = inside ? whole + (y * placement->resized_width + x) * channels * element : padding;
      for (at.channel = 0; at.channel < channels; at.channel++)
        for (at.frame = 0; at.frame < (size_t)(tiled ? placement->tiling.frames : 1); at.frame++) {
          const size_t in_row =
              planar ? at.channel * plane_stride + at.x * element : (at.x * channels + at.channel) * element;
          memcpy(
              memory + (tiled ? place_in_tiles(placement, channels, planar, at) * element : at.y * row_stride + in_row),
              pixel + at.channel * element, element);
        }
    }
  free(whole);
  free(padding);
  return memory;
}

static croplet_resize_input draw_image(uint64_t *state, const croplet_resize_attrs *attrs, int32_t least_side) {
  static const int32_t channel_counts[] = {3, 3, 3, 1, 2, MOST_CHANNELS};
  croplet_resize_input image = {.count = 1, .height = least_side + draw_side(state)};
  image.width = least_side + draw_side(state);
  image.channels = RANDOM_CHOICE(state, channel_counts);
  image.dtype =
      attrs->match == CROPLET_MATCH_TENSORFLOW && random_between(state, 0, 1) ? CROPLET_FLOAT32 : CROPLET_UINT8;
  const size_t samples = (size_t)image.height * image.width * image.channels;
  uint8_t *bytes = malloc(image.size = samples * croplet_dtype_size(image.dtype));
  fill_with_noise(bytes, samples);
  for (size_t i = samples; image.dtype == CROPLET_FLOAT32 && i--;) memcpy(bytes + 4 * i, &(float){bytes[i]}, 4);
  image.data = bytes;
  return image;
}

static void copy_in_layout(croplet_resize_input image, croplet_layout layout, uint8_t *to) {
  const size_t element = croplet_dtype_size(image.dtype), channels = image.channels,
               area = (size_t)image.height * image.width;
  for (size_t i = 0; i < area * channels; i++)
    memcpy(to + (layout == CROPLET_NCHW ? i % channels * area + i / channels : i) * element,
           (const uint8_t *)image.data + i * element, element);
}

static void check_example(uint64_t seed, int32_t least_side, int threads) {
  uint64_t state = seed;
  croplet_resize_attrs attrs = draw_attrs(&state);
  const croplet_resize_input image = draw_image(&state, &attrs, least_side);
  if (image.channels != 3) attrs = with_equal_channels(attrs);
  attrs.input_layout = random_between(&state, 0, 1);
  const guarded source = guard(image.size, seed % 2);
  copy_in_layout(image, attrs.input_layout, source.bytes);
  croplet_resize_input input = image;
  input.data = source.bytes;

  const size_t count = random_between(&state, 1, MOST_TARGETS);
  croplet_target targets[MOST_TARGETS];
  guarded outputs[MOST_TARGETS];
  uint8_t *expected[MOST_TARGETS];
  require_ok(croplet_context_set_pool(ctx, NULL, NULL, 1));
  for (size_t i = 0; i < count; i++) {
    targets[i] = draw_target(&state, (croplet_jpeg_info){image.height, image.width, .channels = image.channels},
                             least_side, &attrs);
    outputs[i] = guard(targets[i].capacity, seed % 3);
    targets[i].data = outputs[i].bytes;
    expected[i] = expected_memory(image, &targets[i], &attrs);
  }
  require_ok(croplet_context_set_pool(ctx, NULL, NULL, threads));
  FOR_EACH_ISA(ctx) {
    for (size_t i = 0; i < count; i++) memset(targets[i].data, UNTOUCHED, targets[i].capacity);
    require_ok(croplet_place(ctx, input, targets, count, &attrs));
    for (size_t i = 0; i < count; i++)
      if (memcmp(targets[i].data, expected[i], targets[i].capacity) != 0)
        cr_assert_fail("seed %d, target %zu, %s", (int)seed, i, croplet_context_isa(ctx));
  }
  for (size_t i = 0; i < count; i++) unguard(outputs[i]), free(expected[i]);
  unguard(source);
  free((void *)image.data);
}

Test(placement, is_a_window_of_the_whole_resize) {
  for (uint64_t seed = 0; seed < 1500; seed++) check_example(seed, 0, 1);
}

Test(placement, is_the_same_on_several_threads) {
  for (uint64_t seed = 0; seed < 40; seed++) check_example(seed, 300, 3);
}

Test(placement, a_batch_goes_into_a_larger_canvas) {
  const uint8_t images[2][1][2][3] = {{{{1, 2, 3}, {4, 5, 6}}}, {{{7, 8, 9}, {10, 11, 12}}}};
  uint8_t canvas[2][4][3][4] = {0}, expected[2][4][3][4] = {0};
  for (int i = 0; i < 2; i++)
    for (int c = 0; c < 3; c++) {
      memset(&expected[i][c][1][1], 99, 2);
      for (int x = 0; x < 2; x++) expected[i][c][0][1 + x] = images[i][0][x][c];
    }
  croplet_resize_attrs attrs = croplet_resize_with_fit(croplet_resize_defaults(), CROPLET_FIT_LETTERBOX);
  attrs = croplet_resize_with_dtype(croplet_resize_with_pad_value(attrs, 99, 99, 99), CROPLET_UINT8);
  attrs.layout = CROPLET_NCHW;
  require_ok(croplet_resize(ctx, (croplet_resize_input){images, 2, 1, 2, 3, CROPLET_UINT8, sizeof images}, &attrs,
                            (croplet_resize_output){&canvas[0][0][0][1], sizeof canvas - 1, 2, 2, 4, 12, 48}));
  cr_assert_arr_eq(canvas, expected, sizeof canvas);
}

// Only the written pixels may cost time or memory.
Test(placement, takes_a_little_of_an_enormous_resize) {
  const uint8_t pixels[2] = {50, 150};
  uint8_t result[3];
  require_ok(croplet_context_set_limits(ctx, (croplet_limits){1000, 1, 100000}));
  croplet_resize_attrs attrs = croplet_resize_with_match(croplet_resize_defaults(), CROPLET_MATCH_PYTORCH);
  attrs = croplet_resize_with_dtype(croplet_resize_with_method(attrs, CROPLET_LANCZOS), CROPLET_UINT8);
  const croplet_target target = {
      {CROPLET_WHOLE_IMAGE, 1 << 29, 1 << 29, .written = {5, 1 << 28, 1, 3}}, result, .capacity = 3};
  require_ok(croplet_place(ctx, (croplet_resize_input){pixels, 1, 1, 2, 1, CROPLET_UINT8, 2}, &target, 1, &attrs));
  cr_assert_arr_eq(result, ((uint8_t[]){100, 100, 100}), 3);
}

Test(placement, bad_targets_are_refused) {
  static _Alignas(float) uint8_t pixels[8 * 8 * 3];
  static float result[8 * 8 * 3];
  const croplet_window all = CROPLET_WHOLE_IMAGE;
  const struct {
    croplet_placement placement;
    size_t row_stride;
    const char *words;
  } cases[] = {{{{1, 0, 8, 8}, 8, 8, .written = all}, 0, "ends at row 9"},
               {{all, 0, 8, .written = all}, 0, "must be positive, not 0, 8"},
               {{all, 8, INT32_MAX, .written = all}, 0, "the most for either"},
               {{all, 8, 8, .written = {0, 0, 8, -1}}, 0, "must be positive"},
               {{all, 8, 8, .written = {INT32_MAX, 0, 8, 8}}, 0, "starts at row 2147483647"},
               {{all, 8, 8, .written = {0, 0, 8, 9}}, 0, "has 768 bytes, but needs 864"},
               {{all, 8, 8, .written = {0, 0, 1 << 15, 1 << 15}}, 0, "max_pixels"},
               {{all, 8, 8, all, .flip = 2}, 0, "flip must be 0 or 1"},
               {{all, 8, 8, all, .tiling = {3, 4, 1, 1}}, 0, "do not fill"},
               {{all, 8, 8, all, .tiling = {4, 4, 4, 1}}, 0, "do not fill"},
               {{all, 8, 8, all, .tiling = {0, 0, 2, 1}}, 0, "must be positive"},
               {{all, 8, 8, all, .tiling = {4, 4, 1, INT32_MAX}}, 0, "max_pixels"},
               {{all, 8, 8, all, .tiling = {4, 4, 1, 1}}, 96, "strides must be 0"},
               {{all, 8, 8, .written = all}, 92, "row_stride is 92, but must be at least 96"},
               {{all, 8, 8, .written = all}, 98, "a multiple of 4"},
               {{all, 8, 8, .written = all}, SIZE_MAX - 3, "overflows"}};
  const croplet_resize_input input = {pixels, 1, 8, 8, 3, CROPLET_UINT8, sizeof pixels};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    const croplet_target target = {cases[i].placement, result, sizeof result, cases[i].row_stride, 0};
    cr_expect_neq(croplet_place(ctx, input, &target, 1, NULL), CROPLET_OK);
    cr_expect(strstr(croplet_error_message(ctx), cases[i].words), "%zu: %s", i, croplet_error_message(ctx));
  }
  const croplet_target over_input = {{all, 2, 2, .written = all}, pixels, .capacity = sizeof pixels};
  cr_expect_eq(croplet_place(ctx, input, &over_input, 1, NULL), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(croplet_place(ctx, input, NULL, 1, NULL), CROPLET_INVALID_ARGUMENT);
}
