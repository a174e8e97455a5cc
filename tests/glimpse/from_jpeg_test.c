// Glimpses of a JPEG file equal those of its decoded image, whichever way they are decoded.
#include "glimpse/scene.h"
#include "support/jpeg_files.h"

TestSuite(glimpse_from_jpeg, .init = set_up, .fini = tear_down);

// A batch that repeats the decoded image.
static scene scene_of(const croplet_glimpse_jpeg *jpeg, int64_t count, int64_t height, int64_t width, size_t gap) {
  croplet_jpeg_info info;
  REQUIRE_OK(croplet_read_jpeg_info(ctx, jpeg->bytes, jpeg->size, jpeg->attrs, &info));
  scene s = make_scene(
      (scene_shape){count, info.height, info.width, info.channels, height, width, CROPLET_UINT8, .output_gap = gap});
  croplet_image image = {.pixels = s.images.bytes, .capacity = s.input.size / count};
  REQUIRE_OK(croplet_decode_and_crop_jpeg(ctx, jpeg->bytes, jpeg->size, CROPLET_WHOLE_IMAGE, jpeg->attrs, &image));
  for (int64_t i = 1; i < count; i++) memcpy(s.images.bytes + i * image.capacity, image.pixels, image.capacity);
  return s;
}

static void expect_same(scene *s, const croplet_glimpse_jpeg *jpeg, croplet_glimpse_attrs attrs, bool v2, long seed) {
  memset(s->output.pixels, UNWRITTEN, s->output.capacity);
  REQUIRE_OK(
      (v2 ? croplet_extract_glimpse_v2 : croplet_extract_glimpse)(ctx, &s->input, &s->request, &attrs, &s->output));
  void *wanted = copy_glimpses(s);
  memset(s->output.pixels, UNWRITTEN, s->output.capacity);
  REQUIRE_OK((v2 ? croplet_extract_glimpse_v2_from_jpeg : croplet_extract_glimpse_from_jpeg)(ctx, jpeg, &s->request,
                                                                                             &attrs, &s->output));
  REQUIRE(!memcmp(s->output.pixels, wanted, s->output.capacity), "seed %ld differs", seed);
  free(wanted);
}

Test(glimpse_from_jpeg, equal_decoding_and_then_extracting) {
  static const int32_t ratios[] = {1, 1, 1, 2, 8}, counts[] = {1, 2, 4, 30}, sides[] = {8, 40, 200};
  REQUIRE_OK(croplet_context_set_pool(ctx, NULL, NULL, 2));
  for (long seed = 1; seed <= 300; seed++) {
    srand48(seed);
    jpeg_recipe recipe = random_recipe(&(uint64_t){seed}, 300);
    recipe.orientation = (int)below(9);
    jpeg_file file = encode_jpeg(recipe);
    croplet_jpeg_attrs decoding = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), ONE_OF(ratios));
    decoding.channels = below(4) == 0;
    decoding.apply_orientation = (int32_t)below(2);
    croplet_glimpse_jpeg jpeg = {file.bytes, file.size, .attrs = &decoding};
    int64_t count = ONE_OF(counts), side = ONE_OF(sides), height = 1 + below(side), width = 1 + below(side);
    scene s = scene_of(&jpeg, count, height, width, seed % 3);
    for (int64_t i = 0; i < 2 * count; i++) s.offsets[i] = below(30) ? between(-1.1, 1.1) : NAN;
    croplet_glimpse_attrs attrs = croplet_glimpse_with_seed(croplet_glimpse_defaults(), seed);
    attrs.noise = below(2) ? CROPLET_NOISE_ZERO : (int32_t)below(3);
    expect_same(&s, &jpeg, attrs, seed % 2, seed);

    croplet_opened_jpeg *opened;
    REQUIRE_OK(croplet_open_jpeg(ctx, file.bytes, file.size, &opened));
    jpeg = (croplet_glimpse_jpeg){.opened = opened, .attrs = &decoding};
    expect_same(&s, &jpeg, attrs, seed % 2, seed);
    int32_t channels = 0;
    size_t bytes = 0;
    REQUIRE_OK(croplet_glimpse_from_jpeg_output_size(ctx, &jpeg, &s.request, &channels, &bytes));
    REQUIRE(channels == s.input.channels && bytes == (size_t)(count * height * width * channels),
            "seed %ld: wrong size", seed);
    croplet_close_jpeg(opened);
    free_scene(&s);
    free(file.bytes);
  }
}

// Makes the scene's output ready for retinas in the attrs' layout. Its images stay interleaved, as a view.
static void expect_retinas(scene *s, int64_t strides[4], const croplet_glimpse_attrs *attrs) {
  int64_t pixel = s->input.channels, row = s->input.width * pixel, image = s->input.height * row;
  const int64_t views[][4] = {[CROPLET_NHWC] = {image, row, pixel, 1}, [CROPLET_NCHW] = {image, 1, row, pixel}};
  memcpy(strides, views[attrs->layout], sizeof *views);
  s->input.strides = strides;
  s->input.row_stride = 0;
  croplet_glimpse_shape shape;
  REQUIRE_OK(croplet_glimpse_output_shape(ctx, &s->input, &s->request, attrs, &shape));
  unguard(s->glimpses);
  s->glimpses = guard(shape.bytes, true);
  s->output = (croplet_glimpse_output){.pixels = s->glimpses.bytes, .capacity = shape.bytes};
}

Test(glimpse_from_jpeg, retinas_in_either_layout_equal_those_of_the_decoded_image) {
  static const int32_t counts[] = {1, 2, 4, 30};
  REQUIRE_OK(croplet_context_set_pool(ctx, NULL, NULL, 2));
  for (long seed = 1; seed <= 150; seed++) {
    srand48(seed);
    jpeg_file file = encode_jpeg(random_recipe(&(uint64_t){seed}, 300));
    croplet_glimpse_jpeg jpeg = {.bytes = file.bytes, .size = file.size};
    int64_t count = ONE_OF(counts), height = 1 + below(24), width = 1 + below(24), strides[4];
    scene s = scene_of(&jpeg, count, height, width, 0);
    for (int64_t i = 0; i < 2 * count; i++) s.offsets[i] = below(30) ? between(-1.1, 1.1) : NAN;
    croplet_glimpse_attrs attrs = croplet_glimpse_with_seed(croplet_glimpse_defaults(), seed);
    attrs.noise = below(2) ? CROPLET_NOISE_ZERO : (int32_t)below(3);
    attrs.centered = (int32_t)below(2);
    attrs.layout = (int32_t)below(2);
    attrs.scales = (int32_t)below(5);
    expect_retinas(&s, strides, &attrs);
    expect_same(&s, &jpeg, attrs, seed % 2, seed);
    croplet_glimpse_shape shape;
    REQUIRE_OK(croplet_glimpse_from_jpeg_output_shape(ctx, &jpeg, &s.request, &attrs, &shape));
    REQUIRE(shape.bytes == s.output.capacity, "seed %ld: wrong size", seed);
    free_scene(&s);
    free(file.bytes);
  }
}

Test(glimpse_from_jpeg, a_retina_has_the_exact_rows_of_its_worst_scale) {
  enum { SIDE = 16, SCALES = 3 };
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 200, .width = 120, .content = CONTENT_NOISE});
  croplet_jpeg_attrs decoding = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  int32_t exact_rows;
  croplet_glimpse_jpeg jpeg = {file.bytes, file.size, .attrs = &decoding, .exact_rows = &exact_rows};
  croplet_glimpse_attrs attrs = croplet_glimpse_with_scales(corner_attrs(CROPLET_NOISE_ZERO, 0), SCALES);
  scene s = scene_of(&jpeg, 1, SIDE, SIDE, 0);
  int64_t strides[4];
  expect_retinas(&s, strides, &attrs);
  jpeg.size = file.size / 2;
  croplet_image image = {.pixels = s.images.bytes, .capacity = s.input.size};
  REQUIRE_OK(croplet_decode_and_crop_jpeg(ctx, jpeg.bytes, jpeg.size, CROPLET_WHOLE_IMAGE, &decoding, &image));
  // The fields start 0, 8 and 24 rows above the offset, and a row of theirs is 1, 2 and 4 of the image's.
  static const int32_t rows_above_cut[] = {40, 20, 4, 0}, wanted[] = {16, 11, 4, 0};
  for (size_t i = 0; i < CROPLET_COUNT(wanted); i++) {
    s.offsets[0] = (float)(image.exact_rows - rows_above_cut[i]);
    s.offsets[1] = 80;
    REQUIRE_OK(croplet_extract_glimpse_v2_from_jpeg(ctx, &jpeg, &s.request, &attrs, &s.output));
    cr_expect_eq(exact_rows, wanted[i], "%d rows, not %d", exact_rows, wanted[i]);
  }
  free_scene(&s);
  free(file.bytes);
}

Test(glimpse_from_jpeg, scattered_glimpses_share_one_reading_of_the_file) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 600, .width = 800});
  croplet_glimpse_jpeg jpeg = {.bytes = file.bytes, .size = file.size};
  scene s = scene_of(&jpeg, 8, 32, 32, 0);
  for (int i = 0; i < 16; i++) s.offsets[i] = (float)(i * 37);
  expect_same(&s, &jpeg, corner_attrs(CROPLET_NOISE_UNIFORM, 1), true, 0);
  cr_expect_eq(croplet_last_method(ctx), CROPLET_METHOD_OPENED);
  free_scene(&s);
  free(file.bytes);
}

Test(glimpse_from_jpeg, a_cut_counts_only_where_it_is_needed) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 400, .width = 200, .content = CONTENT_NOISE});
  croplet_glimpse_jpeg jpeg = {.bytes = file.bytes, .size = file.size};
  for (int count = 1; count <= 25; count *= 5) {
    jpeg.size = file.size;
    scene s = scene_of(&jpeg, count, 40, 40, 0);
    jpeg.size = file.size / 2;
    for (int i = 0; i < 2 * count; i++) s.offsets[i] = between(0, 120);
    croplet_glimpse_attrs attrs = corner_attrs(CROPLET_NOISE_UNIFORM, 1);
    expect_same(&s, &jpeg, attrs, true, count);
    s.offsets[1] = -5;
    expect_refusal(croplet_extract_glimpse_v2_from_jpeg(ctx, &jpeg, &s.request, &attrs, &s.output), CROPLET_TRUNCATED,
                   "of the window's 400 rows");
    attrs.noise = CROPLET_NOISE_ZERO;
    expect_same(&s, &jpeg, attrs, true, count);

    // Half of the rows around all the glimpses are there, but none of this one's.
    s.offsets[0] = 220;
    croplet_jpeg_attrs decoding = croplet_jpeg_with_acceptable_fraction(croplet_jpeg_defaults(), 0.25F);
    jpeg.attrs = &decoding;
    expect_refusal(croplet_extract_glimpse_v2_from_jpeg(ctx, &jpeg, &s.request, &attrs, &s.output), CROPLET_TRUNCATED,
                   "leaves 0 of the window's 40 rows");
    jpeg.attrs = NULL;
    free_scene(&s);
  }
  free(file.bytes);
}

// Of the part of a glimpse of this side that lies in the image; the whole side if that part is exact.
static int32_t exact_rows_of_crop(const croplet_glimpse_jpeg *jpeg, const scene *s, int32_t y, int32_t x,
                                  int32_t side) {
  int32_t top = CROPLET_MAX(y, 0), left = CROPLET_MAX(x, 0);
  croplet_window window = {top, left, CROPLET_MIN(y + side, (int32_t)s->input.height) - top,
                           CROPLET_MIN(x + side, (int32_t)s->input.width) - left};
  if (window.height <= 0 || window.width <= 0) return side;
  croplet_image image = {.pixels = s->images.bytes, .capacity = s->input.size};
  REQUIRE_OK(croplet_decode_and_crop_jpeg(ctx, jpeg->bytes, jpeg->size, window, jpeg->attrs, &image));
  return image.exact_rows == window.height ? side : top - y + image.exact_rows;
}

Test(glimpse_from_jpeg, exact_rows_are_a_crops_and_equal_the_intact_files) {
  enum { SIDE = 40, MOST = 25 };
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 200, .width = 120, .content = CONTENT_NOISE});
  croplet_jpeg_attrs decoding = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  int partly_exact = 0;
  for (long seed = 1; seed <= 60; seed++) {
    srand48(seed);
    int32_t exact_rows[MOST], count = seed % 3 ? 1 + (int32_t)below(4) : MOST;
    croplet_glimpse_jpeg jpeg = {file.bytes, file.size, .attrs = &decoding, .exact_rows = exact_rows};
    scene s = scene_of(&jpeg, count, SIDE, SIDE, 0);
    for (int i = 0; i < 2 * count; i++) s.offsets[i] = (float)(below(i % 2 ? 140 : 260) - 45);
    croplet_glimpse_attrs attrs = corner_attrs(seed % 2 ? CROPLET_NOISE_ZERO : CROPLET_NOISE_GAUSSIAN, 1);
    expect_same(&s, &jpeg, attrs, true, seed);
    for (int i = 0; i < count; i++) REQUIRE(exact_rows[i] == SIDE, "seed %ld: %d rows", seed, exact_rows[i]);
    uint8_t *intact = copy_glimpses(&s);

    jpeg.size = file.size / 2;
    REQUIRE_OK(croplet_extract_glimpse_v2_from_jpeg(ctx, &jpeg, &s.request, &attrs, &s.output));
    for (int i = 0; i < count; i++) {
      int32_t y = (int32_t)s.offsets[2 * i], x = (int32_t)s.offsets[2 * i + 1];
      bool padded = y < 0 || x < 0 || y + SIDE > s.input.height || x + SIDE > s.input.width;
      int32_t wanted = padded && attrs.noise != CROPLET_NOISE_ZERO ? 0 : exact_rows_of_crop(&jpeg, &s, y, x, SIDE);
      REQUIRE(exact_rows[i] == wanted, "seed %ld, glimpse %d: %d rows, not %d", seed, i, exact_rows[i], wanted);
      size_t start = i * s.output.row_stride * SIDE;
      REQUIRE(!memcmp(s.glimpses.bytes + start, intact + start, wanted * s.output.row_stride), "seed %ld", seed);
      partly_exact += wanted > 0 && wanted < SIDE;
    }
    free(intact);
    free_scene(&s);
  }
  cr_expect_gt(partly_exact, 0);
  free(file.bytes);
}

Test(glimpse_from_jpeg, refuses_bad_arguments) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 16, .width = 16});
  croplet_glimpse_jpeg jpeg = {.bytes = file.bytes, .size = file.size}, text = {.bytes = "not an image", .size = 12};
  uint8_t pixels[47];
  croplet_glimpse_request request = {4, 4, (float[]){0, 0}, 1, 0};
  croplet_glimpse_output output = {.pixels = pixels, .capacity = sizeof pixels};
  expect_invalid(croplet_extract_glimpse_from_jpeg(ctx, &jpeg, &request, NULL, &output),
                 "the output has 47 bytes, but needs 48");
  expect_invalid(croplet_extract_glimpse_from_jpeg(ctx, NULL, &request, NULL, &output), "jpeg is null");
  expect_invalid(croplet_extract_glimpse_from_jpeg(ctx, &jpeg, NULL, NULL, &output), "request is null");
  cr_expect_eq(croplet_extract_glimpse_from_jpeg(ctx, &text, &request, NULL, &output), CROPLET_NOT_JPEG);
  request.count = 0;
  cr_expect_eq(croplet_extract_glimpse_from_jpeg(ctx, &jpeg, &request, NULL, &output), CROPLET_OK);
  request = (croplet_glimpse_request){INT32_MAX, INT32_MAX, NULL, 1, 0};
  expect_invalid(croplet_glimpse_from_jpeg_output_size(ctx, &jpeg, &request, &(int32_t){0}, &(size_t){0}),
                 "is too large");
  free(file.bytes);
}
