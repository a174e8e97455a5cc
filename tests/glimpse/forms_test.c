// Layouts, strides, 16-bit floats, several glimpses of each image and retinas. Each is compared with plain glimpses of
// packed NHWC images, one at a time, which the other tests check. Every buffer touches a guard page.
#include <croplet/half.h>

#include "glimpse/scene.h"

TestSuite(glimpse_forms, .init = set_up, .fini = tear_down);

static float read_value(const uint8_t *at, croplet_dtype dtype) {
  if (dtype == CROPLET_FLOAT32) return *(const float *)at;
  if (dtype == CROPLET_UINT8) return *at;
  return (dtype == CROPLET_FLOAT16 ? croplet_float_from_half : croplet_float_from_bfloat16)(*(const uint16_t *)at);
}

static void write_value(uint8_t *at, croplet_dtype dtype, float value) {
  if (dtype == CROPLET_FLOAT32)
    *(float *)at = value;
  else if (dtype == CROPLET_UINT8)
    *at = (uint8_t)rintf(value);
  else
    *(uint16_t *)at = (dtype == CROPLET_FLOAT16 ? croplet_half_from_float : croplet_bfloat16_from_float)(value);
}

static float rounded_to(croplet_dtype dtype, float value) {
  float room;
  write_value((uint8_t *)&room, dtype, value);
  return read_value((const uint8_t *)&room, dtype);
}

enum { BATCH, ROW, COLUMN, CHANNEL, MOST_OFFSETS = 9 };

typedef struct {
  long seed;
  bool v2;
  croplet_glimpse_attrs attrs;
  croplet_glimpse_input input;
  croplet_glimpse_request request;
  croplet_glimpse_output output;
  int64_t steps[4], strides[4];  // in the order of the enum above, and in the layout's
  float offsets[2 * MOST_OFFSETS];
  guarded images, glimpses;
} form;

static int64_t scales_of(const form *f) { return CROPLET_MAX(f->attrs.scales, 1); }

// Lays the axes out in `order`, the last of which is innermost. An irregular view has gaps, and axes that run backwards
// or stand still.
static void lay_out(form *f, const int order[4], bool irregular) {
  const int64_t extents[] = {f->input.batch, f->input.height, f->input.width, f->input.channels};
  int64_t size = (int64_t)croplet_dtype_size(f->input.dtype), step = size, span = size, first = 0;
  for (int i = 3; i >= 0; i--) {
    int axis = order[i];
    if (irregular && !below(4)) step += size * (1 + below(3));
    f->steps[axis] = !irregular || below(5) ? step : below(3) ? -step : 0;
    span += (extents[axis] - 1) * llabs(f->steps[axis]);
    first -= (extents[axis] - 1) * CROPLET_MIN(f->steps[axis], 0);
    step *= extents[axis];
  }
  f->images = guard(span, below(4));
  for (int64_t i = 0; i < span; i += size) write_value(f->images.bytes + i, f->input.dtype, between(20, 200));
  f->input.pixels = f->images.bytes + first;
  f->input.size = span;
}

static void choose_view(form *f) {
  static const int orders[][4] = {{BATCH, ROW, COLUMN, CHANNEL}, {BATCH, CHANNEL, ROW, COLUMN}};
  int order[4], kind = (int)below(5);
  memcpy(order, orders[kind ? below(2) : f->attrs.layout], sizeof order);
  for (int i = 3; kind == 4 && i > 0; i--) {
    int other = (int)below(i + 1), axis = order[i];
    order[i] = order[other];
    order[other] = axis;
  }
  lay_out(f, order, kind > 2);
  for (int i = 0; i < 4; i++) f->strides[i] = f->steps[orders[f->attrs.layout][i]];
  f->input.strides = kind ? f->strides : NULL;
}

static void choose_form(form *f, long seed) {
  static const int64_t channels[] = {1, 1, 2, 3, 3, 3, 3, 4, 5, 9, 17, 35}, sides[] = {3, 30, 90},
                       sizes[] = {2, 9, 9, 70};
  srand48(seed);
  *f = (form){.seed = seed, .v2 = below(2), .attrs = corner_attrs(1 + below(3), seed)};
  f->attrs.layout = (int32_t)below(2);
  f->input.batch = 1 + below(3);
  f->input.height = 1 + below(ONE_OF(sides));
  f->input.width = 1 + below(ONE_OF(sides));
  f->input.channels = ONE_OF(channels);
  f->input.dtype = (int32_t)below(4);
  choose_view(f);

  croplet_glimpse_request *request = &f->request;
  request->height = 1 + below(ONE_OF(sizes));
  request->width = 1 + below(ONE_OF(sizes));
  request->per_image = below(4);
  request->count = f->input.batch * CROPLET_MAX(request->per_image, 1);
  request->offsets = f->offsets;
  int64_t area = request->height * request->width * f->input.channels;
  f->attrs.scales = below(2) ? 0 : 1 + (int32_t)below(area < 4 ? CROPLET_MAX_SCALES : area < 300 ? 4 : 2);
  for (size_t i = 0; i < 2 * request->count; i++)
    f->offsets[i] = (float)(below((i % 2 ? f->input.width : f->input.height) + 8) - 4) + (f->v2 ? 0 : 0.25F);

  int64_t planes = f->attrs.layout == CROPLET_NCHW ? f->input.channels : 1;
  size_t size = croplet_dtype_size(f->input.dtype), row_bytes = request->width * f->input.channels / planes * size;
  f->output.row_stride = row_bytes + below(2) * below(5) * size;
  f->output.capacity =
      span_of((int64_t)request->count * scales_of(f) * planes * request->height, row_bytes, f->output.row_stride);
  f->glimpses = guard(f->output.capacity, below(4));
  f->output.pixels = f->glimpses.bytes;
}

// One scale's fields, as plain glimpses of a packed batch that has an image for each offset. 16-bit floats are widened.
static scene take_fields(const form *f, int64_t scale) {
  const croplet_glimpse_input *in = &f->input;
  int64_t count = (int64_t)f->request.count, height = f->request.height << scale, width = f->request.width << scale;
  croplet_dtype dtype = in->dtype == CROPLET_UINT8 ? CROPLET_UINT8 : CROPLET_FLOAT32;
  scene s = make_scene((scene_shape){count, in->height, in->width, in->channels, height, width, .dtype = dtype});
  for (int64_t row = 0; row < count * in->height; row++) {
    int64_t image = row / in->height / (count / in->batch);
    const uint8_t *from = (const uint8_t *)in->pixels + image * f->steps[BATCH] + row % in->height * f->steps[ROW];
    for (int64_t i = 0; i < in->width * in->channels; i++)
      set_image(
          &s, row, i,
          read_value(from + i / in->channels * f->steps[COLUMN] + i % in->channels * f->steps[CHANNEL], in->dtype));
  }
  for (int64_t i = 0; i < 2 * count; i++) {
    int64_t margin = (i % 2 ? width - f->request.width : height - f->request.height) / 2;
    s.offsets[i] = f->offsets[i] - (f->v2 ? (float)margin : 0);
  }
  croplet_glimpse_attrs attrs = corner_attrs(f->attrs.noise, f->attrs.seed);
  REQUIRE_OK(
      (f->v2 ? croplet_extract_glimpse_v2 : croplet_extract_glimpse)(ctx, &s.input, &s.request, &attrs, &s.output));
  return s;
}

// `row` counts through all the glimpses.
static float mean_of_square(const form *f, const scene *fields, int64_t side, int64_t row, int64_t x, int64_t channel) {
  double sum = 0;
  for (int64_t i = 0; i < side * side; i++)
    sum += rounded_to(f->input.dtype,
                      glimpse_at(fields, row * side + i / side, (x * side + i % side) * f->input.channels + channel));
  return (float)(sum / (double)(side * side));
}

// Checks a scale in a copy of the output, and marks its elements there as unwritten.
static void check_scale(const form *f, uint8_t *output, int64_t scale) {
  int64_t height = f->request.height, width = f->request.width, channels = f->input.channels;
  croplet_dtype dtype = f->input.dtype;
  size_t size = croplet_dtype_size(dtype), stride = f->output.row_stride;
  scene fields = take_fields(f, scale);
  // The library's sums are floats, so a mean may be a little off before it is rounded to the type.
  float slack = scale && dtype != CROPLET_UINT8 ? 2e-6F : 0;
  for (int64_t row = 0; row < (int64_t)f->request.count * height; row++) {
    int64_t glimpse = row / height * scales_of(f) + scale, y = row % height;
    for (int64_t i = 0; i < width * channels; i++) {
      int64_t x = i / channels, channel = i % channels;
      uint8_t *at =
          output + (f->attrs.layout == CROPLET_NCHW ? ((glimpse * channels + channel) * height + y) * stride + x * size
                                                    : (glimpse * height + y) * stride + i * size);
      float got = read_value(at, dtype), wanted = mean_of_square(f, &fields, INT64_C(1) << scale, row, x, channel);
      REQUIRE(got >= rounded_to(dtype, wanted * (1 - slack)) && got <= rounded_to(dtype, wanted * (1 + slack)),
              "seed %ld: scale %d has %g, not %g", f->seed, (int)scale, got, wanted);
      memset(at, UNWRITTEN, size);
    }
  }
  free_scene(&fields);
}

static void run_form(const form *f) {
  memset(f->output.pixels, UNWRITTEN, f->output.capacity);
  REQUIRE_OK((f->v2 ? croplet_extract_glimpse_v2 : croplet_extract_glimpse)(ctx, &f->input, &f->request, &f->attrs,
                                                                            &f->output));
}

Test(glimpse_forms, equal_plain_glimpses_averaged_and_are_alike_on_every_instruction_set) {
  for (long seed = 1; seed <= 1200; seed++) {
    form f;
    choose_form(&f, seed);
    run_form(&f);
    size_t bytes = f.output.capacity;
    uint8_t *first = memcpy(malloc(bytes + 1), f.output.pixels, bytes);
    FOR_EACH_ISA(ctx) {
      run_form(&f);
      REQUIRE(!memcmp(first, f.output.pixels, bytes), "seed %ld differs on %s", seed, croplet_context_isa(ctx));
    }
    for (int64_t scale = 0; scale < scales_of(&f); scale++) check_scale(&f, first, scale);
    for (size_t i = 0; i < bytes; i++)
      REQUIRE(first[i] == UNWRITTEN, "seed %ld: a byte between rows was written", seed);
    free(first);
    unguard(f.images);
    unguard(f.glimpses);
  }
}

Test(glimpse_forms, a_view_is_read_only_under_its_fields) {
  // Of an NCHW batch of 10000 rows, which shows one plane three times, only the first eight rows can be read.
  scene s = make_scene((scene_shape){1, 8, 8, 1, 3 * 2 * 4, 4, .dtype = CROPLET_UINT8});
  memset(s.images.bytes, 7, s.input.size);
  uint8_t *glimpses = malloc(s.output.capacity + 1);  // far from the memory that the input claims
  s.output.pixels = glimpses;
  s.input.size *= s.input.height = 10000;
  s.input.channels = 3;
  s.input.row_stride = 0;
  s.input.strides = (const int64_t[]){0, 0, 8, 1};
  s.request.height = 4;
  s.offsets[0] = s.offsets[1] = 2;
  croplet_glimpse_attrs attrs = corner_attrs(CROPLET_NOISE_GAUSSIAN, 0);
  attrs = croplet_glimpse_with_scales(croplet_glimpse_with_layout(attrs, CROPLET_NCHW), 2);
  run_scene(&s, attrs);
  for (size_t i = 0; i < s.output.capacity; i++) cr_assert_eq(glimpses[i], 7);
  free(glimpses);
  free_scene(&s);
}

Test(glimpse_forms, several_retinas_share_their_images_statistics_and_are_the_same_on_any_threads) {
  enum { IMAGES = 5, PER_IMAGE = 7, SCALES = 3, SIDE = 24 };
  scene images = make_scene((scene_shape){IMAGES, 100, 120, 3, 1, 1, .dtype = CROPLET_FLOAT32});
  scene s = make_scene((scene_shape){IMAGES * PER_IMAGE * SCALES, 1, 1, 3, SIDE, SIDE, .dtype = CROPLET_FLOAT32});
  fill_images(&images, 20, 200);
  s.input = images.input;
  s.request.count = IMAGES * PER_IMAGE;
  s.request.per_image = PER_IMAGE;
  for (size_t i = 0; i < 2 * s.request.count; i++) s.offsets[i] = between(-10, 100);
  croplet_glimpse_attrs attrs = croplet_glimpse_with_scales(corner_attrs(CROPLET_NOISE_GAUSSIAN, 3), SCALES);
  run_scene(&s, attrs);
  cr_expect_eq(ctx->op_record, IMAGES, "each image is measured once, not %u times in all", ctx->op_record);
  void *alone = copy_glimpses(&s);
  size_t jobs = 0;
  REQUIRE_OK(croplet_context_set_pool(ctx, count_jobs, &jobs, 3));
  run_scene(&s, attrs);
  cr_expect_eq(jobs, 3);
  cr_expect_arr_eq(s.output.pixels, alone, s.output.capacity);
  free(alone);
  free_scene(&s);
  free_scene(&images);
}
