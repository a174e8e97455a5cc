// Which bytes a call writes, on every instruction set, stride and thread count.
#include "glimpse/scene.h"

TestSuite(glimpse, .init = set_up, .fini = tear_down);

static const croplet_noise noises[] = {CROPLET_NOISE_ZERO, CROPLET_NOISE_UNIFORM, CROPLET_NOISE_GAUSSIAN};

static scene_shape random_shape(void) {
  static const int64_t channels[] = {1, 1, 1, 2, 3, 3, 3, 4, 5, 7, 16, 17, 64, 67}, sides[] = {3, 12, 40};
  scene_shape shape = {1 + below(3),
                       1 + below(ONE_OF(sides)),
                       1 + below(ONE_OF(sides)),
                       ONE_OF(channels),
                       1 + below(ONE_OF(sides)),
                       1 + below(ONE_OF(sides)),
                       .dtype = below(2) ? CROPLET_UINT8 : CROPLET_FLOAT32};
  shape.guard_start = below(4) == 0;
  return shape;
}

// The same seed gives the same pixels and offsets, whatever the gaps between rows.
static scene random_scene(scene_shape shape, long seed) {
  srand48(seed);
  scene s = make_scene(shape);
  fill_images(&s, 20, 200);
  for (int64_t i = 0; i < shape.batch; i++) {
    s.offsets[2 * i] = (float)(below(shape.height + shape.glimpse_height + 1) - shape.glimpse_height);
    s.offsets[2 * i + 1] = (float)(below(shape.width + shape.glimpse_width + 1) - shape.glimpse_width);
  }
  return s;
}

static void check_row(const scene *s, int64_t image, int64_t y, bool zeros, long seed) {
  int64_t channels = s->input.channels, length = s->request.width * channels, row = image * s->request.height + y;
  int64_t from_y = (int64_t)s->offsets[2 * image] + y, left = (int64_t)s->offsets[2 * image + 1] * channels;
  for (int64_t i = 0; i < length; i++) {
    float value = glimpse_at(s, row, i);
    if (from_y >= 0 && from_y < s->input.height && left + i >= 0 && left + i < s->input.width * channels)
      REQUIRE(value == image_at(s, image * s->input.height + from_y, left + i), "seed %ld: a pixel differs", seed);
    else
      REQUIRE(zeros ? value == 0 : value >= 20 && value <= 200, "seed %ld: the padding has %g", seed, value);
  }
  size_t stride = s->output.row_stride, end = CROPLET_MIN((row + 1) * stride, s->output.capacity);
  for (size_t i = row * stride + length * croplet_dtype_size(s->input.dtype); i < end; i++)
    REQUIRE(s->glimpses.bytes[i] == UNWRITTEN, "seed %ld: a byte between rows was written", seed);
}

static void check_scene(const scene *s, const scene *first, bool zeros, long seed) {
  size_t row_bytes = first->output.row_stride;
  for (int64_t row = 0; row < s->input.batch * s->request.height; row++) {
    check_row(s, row / s->request.height, row % s->request.height, zeros, seed);
    REQUIRE(!memcmp(s->glimpses.bytes + row * s->output.row_stride, first->glimpses.bytes + row * row_bytes, row_bytes),
            "seed %ld: the noise differs on %s", seed, croplet_context_isa(ctx));
  }
}

Test(glimpse, copies_the_overlap_and_pads_alike_on_every_instruction_set_and_stride) {
  for (long seed = 1; seed <= 900; seed++) {
    srand48(seed);
    scene_shape shape = random_shape(), strided = shape;
    strided.input_gap = below(2) * below(20);
    strided.output_gap = below(2) * below(20);
    croplet_glimpse_attrs attrs = corner_attrs(noises[seed % 3], seed);
    scene first = random_scene(shape, seed), s = random_scene(strided, seed);
    FOR_EACH_ISA(ctx) {
      if (ctx->isa == CROPLET_ISA_PORTABLE) run_scene(&first, attrs);
      run_scene(&s, attrs);
      check_scene(&s, &first, attrs.noise == CROPLET_NOISE_ZERO, seed);
    }
    free_scene(&first);
    free_scene(&s);
  }
}

Test(glimpse, copies_rows_of_every_length) {
  for (int64_t width = 1; width < 5000; width += 1 + width / 64) {
    scene s = make_scene((scene_shape){1, 3, width + 5, 1, 2, width, .dtype = CROPLET_UINT8});
    fill_images(&s, 20, 200);
    s.offsets[0] = 1;
    s.offsets[1] = 5;
    FOR_EACH_ISA(ctx) {
      run_scene(&s, corner_attrs(CROPLET_NOISE_ZERO, 0));
      check_scene(&s, &s, true, width);
    }
    free_scene(&s);
  }
}

Test(glimpse, copies_an_output_larger_than_the_cache) {
  scene s = make_scene((scene_shape){2, 700, 1100, 3, 699, 1001, CROPLET_FLOAT32, .output_gap = 1});
  fill_images(&s, 20, 200);
  s.offsets[2] = 1;
  s.offsets[3] = 99;
  run_scene(&s, corner_attrs(CROPLET_NOISE_ZERO, 0));
  for (int row = 0; row < 2 * 699; row++) check_row(&s, row / 699, row % 699, true, 0);
  free_scene(&s);
}

static croplet_glimpse_item item_of(const scene *s, int64_t image) {
  croplet_glimpse_item item = {.input = s->input, .request = s->request, .output = s->output};
  size_t skipped_input = image * s->input.height * s->input.row_stride,
         skipped_output = image * s->request.height * s->output.row_stride;
  item.input.pixels = s->images.bytes + skipped_input;
  item.input.size -= skipped_input;
  item.output.pixels = s->glimpses.bytes + skipped_output;
  item.output.capacity -= skipped_output;
  item.request.offsets += 2 * image;
  item.request.count = item.input.batch = 1;
  return item;
}

Test(glimpse, gives_the_same_noise_on_any_threads_and_as_a_batch_of_items) {
  enum { BATCH = 37 };
  scene s = random_scene((scene_shape){BATCH, 100, 120, 3, 90, 80, .dtype = CROPLET_FLOAT32}, 1);
  croplet_glimpse_item items[BATCH];
  for (int i = 0; i < BATCH; i++) items[i] = item_of(&s, i);
  for (size_t noise = 0; noise < CROPLET_COUNT(noises); noise++) {
    croplet_glimpse_attrs attrs = corner_attrs(noises[noise], 7);
    void *alone = NULL;
    for (int threads = 1; threads <= 3; threads++) {
      REQUIRE_OK(croplet_context_set_pool(ctx, NULL, NULL, threads));
      run_scene(&s, attrs);
      if (!alone) alone = copy_glimpses(&s);
      cr_assert_arr_eq(s.output.pixels, alone, s.output.capacity);
      memset(s.output.pixels, UNWRITTEN, s.output.capacity);
      REQUIRE_OK(croplet_extract_glimpse_v2_batch(ctx, items, BATCH, &attrs));
      cr_assert_arr_eq(s.output.pixels, alone, s.output.capacity);
    }
    free(alone);
  }
  free_scene(&s);
}

Test(glimpse, takes_threads_only_for_large_jobs) {
  for (int64_t side = 28; side <= 280; side *= 10) {
    size_t jobs = 0;
    REQUIRE_OK(croplet_context_set_pool(ctx, count_jobs, &jobs, 2));
    scene s = make_scene((scene_shape){32, side, side, 1, side, side, .dtype = CROPLET_FLOAT32});
    run_scene(&s, corner_attrs(CROPLET_NOISE_UNIFORM, 0));
    croplet_glimpse_item items[32];
    for (int i = 0; i < 32; i++) items[i] = item_of(&s, i);
    REQUIRE_OK(croplet_extract_glimpse_batch(ctx, items, 32, NULL));
    cr_expect_eq(jobs, side == 28 ? 0 : 4);
    free_scene(&s);
  }
}

Test(glimpse, reads_only_the_overlap_unless_noise_shows) {
  // Every row but the first is out of bounds.
  scene s = make_scene((scene_shape){1, 1, 64, 3, 1, 8, .dtype = CROPLET_FLOAT32});
  s.input.size *= s.input.height = 3;
  for (size_t noise = 0; noise < CROPLET_COUNT(noises); noise++) {
    s.offsets[1] = noises[noise] == CROPLET_NOISE_ZERO ? 60 : 56;
    set_image(&s, 0, 3 * (int64_t)s.offsets[1], 5);
    run_scene(&s, corner_attrs(noises[noise], 0));
    cr_expect_eq(glimpse_at(&s, 0, 0), 5);
  }
  free_scene(&s);
}

Test(glimpse, a_bad_item_spoils_no_other) {
  scene s = random_scene((scene_shape){3, 9, 9, 3, 4, 4, .dtype = CROPLET_UINT8}, 2);
  croplet_glimpse_item items[] = {item_of(&s, 0), item_of(&s, 1), item_of(&s, 2)};
  croplet_glimpse_attrs attrs = corner_attrs(CROPLET_NOISE_ZERO, 0);
  items[1].output.capacity = 47;
  expect_invalid(croplet_extract_glimpse_v2_batch(ctx, items, 3, &attrs),
                 "item 1: the output has 47 bytes, but needs 48");
  for (int i = 0; i < 3; i++) {
    cr_expect_eq(items[i].status, i == 1 ? CROPLET_INVALID_ARGUMENT : CROPLET_OK);
    cr_expect_str_eq(items[i].message, i == 1 ? "the output has 47 bytes, but needs 48" : "");
    for (int y = 0; y < 4 && i != 1; y++) check_row(&s, i, y, true, 2);
  }
  attrs.centered = 2;
  expect_invalid(croplet_extract_glimpse_batch(ctx, items, 3, &attrs), "centered must be 0 or 1, not 2");
  cr_expect_eq(items[2].status, CROPLET_INVALID_ARGUMENT);
  expect_invalid(croplet_extract_glimpse_batch(ctx, NULL, 3, NULL), "items is null");
  cr_expect_eq(croplet_extract_glimpse_batch(ctx, NULL, 0, NULL), CROPLET_OK);
  free_scene(&s);
}
