#include "support/fixtures.h"

TestSuite(tile, .init = set_up, .fini = tear_down);

static croplet_tile_attrs along(int32_t axis, int32_t tiles) {
  return croplet_tile_with_axis(croplet_tile_with_tiles(croplet_tile_defaults(), tiles), axis);
}

static void expect_fixture(const char *name, croplet_tile_attrs attrs) {
  cli_array x = load_fixture("tile_in"), y = load_fixture(name);
  croplet_tile_input input = {x.data, x.size_bytes, sizeof(float), x.shape, x.rank};
  int64_t shape[3];
  size_t bytes = 0;
  REQUIRE_OK(croplet_tile_output_shape(ctx, &input, &attrs, shape, &bytes));
  cr_assert_arr_eq(shape, y.shape, sizeof shape);
  cr_assert_eq(bytes, y.size_bytes);
  guarded output = guard(bytes, true);
  REQUIRE_OK(croplet_tile(ctx, &input, &attrs, output.bytes, bytes));
  cr_expect_arr_eq(output.bytes, y.data, bytes, "%s", name);
  unguard(output);
  free(x.data), free(y.data);
}

Test(tile, matches_caffe) {
  expect_fixture("tile_default_axis_out", croplet_tile_with_tiles(croplet_tile_defaults(), 2));
  expect_fixture("tile_axis0_out", along(0, 3));
  expect_fixture("tile_axis_neg1_out", along(-1, 2));
}

typedef struct {
  size_t element_size, rank;
  int64_t shape[CROPLET_TILE_MAX_RANK], multiples[CROPLET_TILE_MAX_RANK];
} tiling;

static size_t source_of(const tiling *t, size_t element) {
  size_t source = 0;
  for (size_t axis = t->rank, stride = 1; axis-- > 0; stride *= t->shape[axis]) {
    source += element % t->shape[axis] * stride;
    element /= t->shape[axis] * t->multiples[axis];
  }
  return source;
}

static void check(const tiling *t, long seed) {
  croplet_tile_input input = {.size = t->element_size, .element_size = t->element_size, t->shape, t->rank};
  size_t bytes = t->element_size;
  for (size_t i = 0; i < t->rank; i++) input.size *= t->shape[i], bytes *= t->shape[i] * t->multiples[i];
  guarded from = guard(input.size, seed % 4), to = guard(bytes, seed % 4);
  for (size_t i = 0; i < input.size; i++) from.bytes[i] = (uint8_t)below(256);
  input.data = from.bytes;
  uint8_t *wanted = malloc(bytes + 1);
  for (size_t i = 0; i < bytes / t->element_size; i++)
    memcpy(wanted + i * t->element_size, from.bytes + source_of(t, i) * t->element_size, t->element_size);
  FOR_EACH_ISA(ctx) {
    memset(to.bytes, 0xA5, bytes);
    REQUIRE_OK(croplet_tile_multiples(ctx, &input, t->multiples, t->rank, to.bytes, bytes));
    REQUIRE(!memcmp(to.bytes, wanted, bytes), "seed %ld differs on %s", seed, croplet_context_isa(ctx));
  }
  free(wanted);
  unguard(from), unguard(to);
}

Test(tile, repeats_any_shape_and_element_size) {
  static const size_t element_sizes[] = {1, 1, 1, 2, 3, 4, 4, 8, 16, 24};
  static const int64_t extents[] = {1, 3, 6, 40}, multiples[] = {1, 1, 3, 5, 70};
  for (long seed = 0; seed < 3000; seed++) {
    srand48(seed);
    tiling t = {.element_size = ONE_OF(element_sizes), .rank = below(6)};
    int64_t room = 20000;
    for (size_t i = t.rank; i-- > 0;) {
      t.shape[i] = 1 + below((int64_t)fmin(ONE_OF(extents), room));
      room /= t.shape[i];
      t.multiples[i] = 1 + below((int64_t)fmin(ONE_OF(multiples), room));
      room /= t.multiples[i];
    }
    if (t.rank && seed % 50 == 0) (seed % 100 ? t.shape : t.multiples)[below((int64_t)t.rank)] = 0;
    check(&t, seed);
  }
}

Test(tile, cuts_large_outputs_on_every_kind_of_axis) {
  static const tiling large[] = {
      {4, 1, {600001}, {1}},
      {4, 1, {70001}, {9}},
      {3, 1, {1}, {800001}},
      {1, 2, {750001, 1}, {1, 3}},
      {4, 3, {3, 40001, 2}, {2, 1, 2}},
      {8, 2, {3, 5}, {2, 10001}},
      {4, 3, {50, 60, 3}, {7, 9, 1}},
      {8, 3, {2, 3, 20001}, {2, 2, 1}},
      {1001, 3, {40, 30, 3}, {2, 1, 3}},
      {1001, 1, {300}, {60}},
  };
  REQUIRE_OK(croplet_context_set_pool(ctx, NULL, NULL, 2));
  for (size_t i = 0; i < CROPLET_COUNT(large); i++) check(&large[i], (long)i);
}

Test(tile, takes_the_highest_rank) {
  tiling t = {.element_size = 1, .rank = CROPLET_TILE_MAX_RANK};
  for (size_t i = 0; i < t.rank; i++) t.shape[i] = t.multiples[i] = i % 10 ? 1 : 2;
  check(&t, 1);
}

Test(tile, takes_threads_only_for_large_jobs) {
  size_t jobs = 0;
  REQUIRE_OK(croplet_context_set_pool(ctx, count_jobs, &jobs, 2));
  check(&(tiling){64, 1, {100}, {50}}, 1);
  cr_expect_eq(jobs, 0);
  check(&(tiling){64, 1, {100}, {1000}}, 1);
  cr_expect_gt(jobs, 0);
}

Test(tile, keeps_caffes_axis_numbers_in_nhwc) {
  const int64_t nhwc[] = {2, 3, 4, 5}, wanted[][4] = {{4, 3, 4, 5}, {2, 3, 4, 10}, {2, 6, 4, 5}, {2, 3, 8, 5}};
  for (int axis = -4; axis < 4; axis++) {
    croplet_tile_attrs attrs = croplet_tile_with_layout(along(axis, 2), CROPLET_NHWC);
    int64_t shape[4];
    size_t bytes;
    REQUIRE_OK(
        croplet_tile_output_shape(ctx, &(croplet_tile_input){.element_size = 1, nhwc, 4}, &attrs, shape, &bytes));
    cr_expect_arr_eq(shape, wanted[(axis + 4) % 4], sizeof shape);
  }
}

static uint8_t x[24], y[48];
static const croplet_tile_input good = {x, sizeof x, 4, (const int64_t[]){2, 3}, 2};

static croplet_status tile(croplet_tile_input input, croplet_tile_attrs attrs) {
  return croplet_tile(ctx, &input, &attrs, y, sizeof y);
}

static croplet_status tile_by(int64_t first, int64_t second) {
  return croplet_tile_multiples(ctx, &good, (int64_t[]){first, second}, 2, y, sizeof y);
}

Test(tile, refuses_bad_attrs_and_multiples) {
  expect_invalid(croplet_check_tile_attrs(ctx, NULL), "tiles must be set to 1 or more, not 0");
  expect_invalid(tile(good, along(0, -1)), "not -1");
  expect_invalid(tile(good, along(2, 2)), "an input of rank 2 has no axis 2");
  expect_invalid(tile(good, along(-3, 2)), "has no axis -3");
  expect_invalid(tile(good, croplet_tile_with_layout(along(1, 2), CROPLET_NHWC)), "must have rank 4, not 2");
  expect_invalid(tile(good, croplet_tile_with_layout(along(1, 2), (croplet_layout)2)), "layout must be 0 or 1, not 2");
  expect_invalid(tile_by(1, -2), "multiples[1] must be 0 or more, not -2");
  expect_invalid(tile_by(INT64_MAX, 1), "axis 0 is too large: 2 times 9223372036854775807 overflows");
  expect_invalid(tile_by(INT32_MAX, INT32_MAX), "the output's shape [4294967294, 6442450941] is too large");
  expect_invalid(croplet_tile_multiples(ctx, &good, (int64_t[]){1}, 1, y, sizeof y),
                 "1 multiples for an input of rank 2");
  expect_invalid(croplet_tile_multiples(ctx, &good, NULL, 2, y, sizeof y), "multiples is null");
}

Test(tile, refuses_bad_tensors) {
  croplet_tile_attrs attrs = along(1, 2);
  expect_invalid(tile(good, along(1, 3)), "the output has 48 bytes, but needs 72");
  expect_invalid(tile((croplet_tile_input){x, 23, 4, good.shape, 2}, attrs), "the input has 23 bytes, but needs 24");
  expect_invalid(tile((croplet_tile_input){NULL, 24, 4, good.shape, 2}, attrs), "the input is null");
  expect_invalid(tile((croplet_tile_input){y + 24, 24, 4, good.shape, 2}, attrs), "overlap");
  expect_invalid(tile((croplet_tile_input){x, 24, 0, good.shape, 2}, attrs), "element_size must be 1 or more");
  expect_invalid(tile((croplet_tile_input){x, 24, 4, NULL, 2}, attrs), "the input's shape is null");
  expect_invalid(tile((croplet_tile_input){x, 24, 4, good.shape, 65}, attrs), "at most 64, not 65");
  expect_invalid(tile((croplet_tile_input){x, 24, 4, (int64_t[]){2, -3}, 2}, attrs), "[2, -3] has a negative extent");
  expect_invalid(croplet_tile(ctx, NULL, &attrs, y, sizeof y), "input is null");
  expect_invalid(croplet_tile_output_shape(ctx, &good, &attrs, NULL, &(size_t){0}), "shape is null");
  cr_expect_eq(croplet_tile(NULL, &good, &attrs, y, sizeof y), CROPLET_INVALID_ARGUMENT);
  cr_expect_eq(tile(good, attrs), CROPLET_OK);
}
