// Single ops on values worked out by hand, and broadcasting against a plain loop. The Python tests compare many more
// cases with TensorFlow itself.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "function/support.h"
#include "support/isas.h"

FUNCTION_SUITE(function_ops);

static void expect_op(croplet_tf_tensor expected, const char *op, wire attrs, const croplet_tf_tensor *inputs,
                      size_t count) {
  const croplet_function_signature *f = must_register(single_op(op, attrs, inputs, count, expected.type));
  FOR_EACH_ISA(ctx) expect_same(must_call(f, inputs, count), expected);
}

static void expect_cast(croplet_tf_tensor from, croplet_tf_tensor expected) {
  expect_op(expected, "Cast", type_attr("DstT", expected.type), &from, 1);
}

static void expect_op_failure(croplet_status expected, const char *words, const char *op, wire attrs,
                              const croplet_tf_tensor *inputs, size_t count) {
  croplet_tf_tensor y;
  const croplet_function_signature *f = must_register(single_op(op, attrs, inputs, count, inputs[0].type));
  expect_failure(try_call(f, inputs, count, &y), expected, words);
}

#define EXPECT_INVALID(...) expect_op_failure(CROPLET_INVALID_ARGUMENT, __VA_ARGS__)

Test(function_ops, integers_wrap_and_divide_downwards) {
  expect_op(INTS(INT32_MIN), "AddV2", NOTHING, TENSORS(INTS(INT32_MAX), INTS(1)));
  expect_op(VECTOR(UINT8, uint8_t, 254), "Sub", NOTHING, TENSORS(VECTOR(UINT8, uint8_t, 1), VECTOR(UINT8, uint8_t, 3)));
  expect_op(INTS(3, -4, -4, 3, -2, INT32_MIN), "FloorDiv", NOTHING,
            TENSORS(INTS(7, -7, 7, -7, -4, INT32_MIN), INTS(2, 2, -2, -2, 2, -1)));
  croplet_tf_tensor least = VECTOR(INT64, int64_t, INT64_MIN);
  expect_op(least, "FloorDiv", NOTHING, TENSORS(least, VECTOR(INT64, int64_t, -1)));
  EXPECT_INVALID("division by zero, at element 1", "FloorDiv", NOTHING, TENSORS(INTS(1), INTS(256, 0)));
}

Test(function_ops, floats_follow_ieee) {
  expect_op(FLOATS(NAN, NAN, -1), "Minimum", NOTHING, TENSORS(FLOATS(NAN, 1, 2), FLOATS(1, NAN, -1)));
  expect_op(FLOATS(3 / 255.f, INFINITY), "RealDiv", NOTHING, TENSORS(FLOATS(3, 1), FLOATS(255, 0)));
  expect_op(FLOATS(3, -4), "FloorDiv", NOTHING, TENSORS(FLOATS(7, -7), SCALAR(FLOATS(2))));
}

Test(function_ops, casts_truncate_round_and_define_overflow) {
  expect_cast(FLOATS(1.9f, -1.9f, NAN, 3e9f), INTS(1, -1, INT32_MIN, INT32_MAX));
  expect_cast(FLOATS(0, 0.5f, NAN), VECTOR(BOOL, uint8_t, 0, 1, 1));
  expect_cast(VECTOR(INT8, int8_t, -3), VECTOR(INT64, int64_t, -3));
  expect_cast(VECTOR(INT64, int64_t, 257, -1), VECTOR(UINT8, uint8_t, 1, 255));
  expect_cast(FLOATS(1, 1 + 0x1p-11f, 1 + 0x3p-11f, 65519, 65520, -0x1p-24f, 0x1p-25f, NAN),
              VECTOR(FLOAT16, uint16_t, 0x3c00, 0x3c00, 0x3c02, 0x7bff, 0x7c00, 0x8001, 0, 0x7e00));
  expect_cast(VECTOR(FLOAT16, uint16_t, 0xc000, 0x0001, 0x7c00), FLOATS(-2, 0x1p-24f, INFINITY));
}

typedef struct {
  int32_t type;
  int64_t least, most;
} integer_range;

static int64_t saturated(double x, integer_range range) {
  if (isnan(x) || x <= (double)range.least) return range.least;
  return x >= (double)range.most ? range.most : (int64_t)x;
}

// The values come round at every place in a vector, in the elements after the last vector, and in a second block.
static void expect_saturation(int32_t from_type, const void *elements, const double *values, size_t value_count) {
  enum { COUNT = 1024 + 47 };
  static const integer_range ranges[] = {
      {CROPLET_TF_UINT8, 0, UINT8_MAX},         {CROPLET_TF_INT8, INT8_MIN, INT8_MAX},
      {CROPLET_TF_UINT16, 0, UINT16_MAX},       {CROPLET_TF_INT16, INT16_MIN, INT16_MAX},
      {CROPLET_TF_INT32, INT32_MIN, INT32_MAX}, {CROPLET_TF_INT64, INT64_MIN, INT64_MAX}};
  for (size_t r = 0; r < sizeof ranges / sizeof *ranges; r++) {
    size_t from_size = croplet_tf_type_size(from_type), to_size = croplet_tf_type_size(ranges[r].type);
    char *from = keep(malloc(COUNT * from_size)), *to = keep(malloc(COUNT * to_size));
    for (size_t first = 0; first < value_count; first++) {
      for (size_t i = 0; i < COUNT; i++) {
        size_t chosen = (first + i) % value_count;
        memcpy(from + i * from_size, (const char *)elements + chosen * from_size, from_size);
        memcpy(to + i * to_size, &(int64_t){saturated(values[chosen], ranges[r])}, to_size);
      }
      expect_cast((croplet_tf_tensor){from_type, 1, {COUNT}, from, COUNT * from_size},
                  (croplet_tf_tensor){ranges[r].type, 1, {COUNT}, to, COUNT * to_size});
    }
  }
}

Test(function_ops, floats_saturate_in_every_integer_type) {
  expect_cast(FLOATS(254.9f, 256, 306, -0.9f, -3, INFINITY, NAN), VECTOR(UINT8, uint8_t, 254, 255, 255, 0, 0, 255, 0));

  double values[] = {NAN,    -NAN,    INFINITY, -INFINITY,       0.9,    -1.9,    127.9, 128,          -129,
                     255.9,  256,     32767.9,  32768,           -32769, 65535.9, 65536, 0x1p31 - 128, 0x1p31 - 1.5,
                     0x1p31, -0x1p31, -3e9,     0x1p63 - 0x1p39, 0x1p63, -0x1p63, -1e30};
  enum { COUNT = sizeof values / sizeof *values };
  expect_saturation(CROPLET_TF_FLOAT64, values, values, COUNT);
  float floats[COUNT];
  for (size_t i = 0; i < COUNT; i++) values[i] = floats[i] = (float)values[i];
  expect_saturation(CROPLET_TF_FLOAT32, floats, values, COUNT);
  expect_saturation(CROPLET_TF_FLOAT16, (uint16_t[]){0x7e00, 0x7c00, 0xfc00, 0x7bff, 0xfbff, 0x5c00, 0xbe00},
                    (double[]){NAN, INFINITY, -INFINITY, 65504, -65504, 256, -1.5}, 7);
}

Test(function_ops, shapes_change) {
  croplet_tf_tensor x = SHAPED(INTS(1, 2), 1, 2, 1);
  expect_op(SHAPED(x, 1, 2, 1, 1), "ExpandDims", NOTHING, TENSORS(x, SCALAR(INTS(-1))));
  expect_op(SHAPED(x, 2), "Squeeze", NOTHING, &x, 1);
  expect_op(SHAPED(x, 1, 2), "Squeeze", list_attr("squeeze_dims", -1), &x, 1);
  expect_op(SHAPED(INTS(1, 3, 2, 4), 2, 2), "Pack", int_attr("axis", -1), TENSORS(INTS(1, 2), INTS(3, 4)));
  expect_op(SHAPED(INTS(1, 1, 2, 2), 1, 2, 2), "Tile", NOTHING, TENSORS(x, INTS(1, 1, 2)));

  EXPECT_INVALID("from -4 to 3", "ExpandDims", NOTHING, TENSORS(x, INTS(4)));
  EXPECT_INVALID("no axis 1 of extent 1", "Squeeze", list_attr("squeeze_dims", 1), &x, 1);
  EXPECT_INVALID("no axis -4", "Squeeze", list_attr("squeeze_dims", -4), &x, 1);
  EXPECT_INVALID("input 2 has [1]", "Pack", NOTHING, TENSORS(x, INTS(1)));
  EXPECT_INVALID("shape [3], not [1]", "Tile", NOTHING, TENSORS(x, INTS(2)));
  EXPECT_INVALID("[2] and [3] do not broadcast", "Mul", NOTHING, TENSORS(INTS(1, 2), INTS(1, 2, 3)));
  expect_op_failure(CROPLET_OVER_LIMIT, "rank 9", "Pack", NOTHING, TENSORS(SHAPED(x, 2, 1, 1, 1, 1, 1, 1, 1)));
}

Test(function_ops, slices_follow_python) {
  croplet_tf_tensor x = SHAPED(INTS(1, 2, 3, 4, 5, 6), 2, 3), zeros = INTS(0, 0), ones = INTS(1, 1);
  const char *op = "StridedSlice";
  expect_op(SHAPED(INTS(3, 2, 1, 6, 5, 4), 2, 3), op,
            JOIN(int_attr("ellipsis_mask", 1), int_attr("begin_mask", 2), int_attr("end_mask", 2)),
            TENSORS(x, zeros, zeros, INTS(1, -1)));
  expect_op(INTS(4, 6), op, int_attr("shrink_axis_mask", 1), TENSORS(x, INTS(-1, 0), INTS(0, 99), INTS(1, 2)));
  expect_op(SHAPED(x, 1, 2, 3), op, int_attr("new_axis_mask", 1), TENSORS(x, INTS(0), INTS(0), INTS(1)));
  croplet_tf_tensor least = VECTOR(INT64, int64_t, INT64_MIN), most = VECTOR(INT64, int64_t, INT64_MAX);
  expect_op(SHAPED(INTS(4, 5, 6), 1, 3), op, NOTHING, TENSORS(x, most, least, least));

  EXPECT_INVALID("index 2 is outside axis 0", op, int_attr("shrink_axis_mask", 1), TENSORS(x, INTS(2, 0), ones, ones));
  EXPECT_INVALID("strides[0] is 0", op, NOTHING, TENSORS(x, zeros, ones, zeros));
  EXPECT_INVALID("2 indices are too many", op, NOTHING, TENSORS(INTS(1), zeros, ones, ones));
}

// Element i holds i * step, wrapped to the type.
static croplet_tf_tensor ramp(int32_t type, const int64_t *shape, int rank, uint32_t step) {
  size_t count = 1, size = croplet_tf_type_size(type);
  for (int axis = 0; axis < rank; axis++) count *= shape[axis];
  void *data = keep(malloc(count * size + 1));
  for (size_t i = 0; i < count; i++) {
    if (size == 1)
      ((uint8_t *)data)[i] = (uint8_t)(i * step);
    else
      ((uint32_t *)data)[i] = (uint32_t)(i * step);
  }
  return reshaped((croplet_tf_tensor){.type = type, .data = data, .size_bytes = count * size}, shape, rank);
}

// The index in `operand` of what meets element `i` of `whole`.
static uint32_t source_index(const croplet_tf_tensor *operand, const croplet_tf_tensor *whole, size_t i) {
  size_t index = 0, stride = 1;
  for (int back = 1; back <= operand->rank; back++) {
    size_t extent = operand->shape[operand->rank - back], whole_extent = whole->shape[whole->rank - back];
    index += (extent == 1 ? 0 : i % whole_extent) * stride;
    i /= whole_extent;
    stride *= extent;
  }
  return (uint32_t)index;
}

static void expect_broadcast_difference(int32_t type, const int64_t shape[3], int x_axes, int y_axes) {
  int64_t x_shape[3], y_shape[3], z_shape[3];
  for (int axis = 0; axis < 3; axis++) {
    x_shape[axis] = x_axes >> axis & 1 ? shape[axis] : 1;
    y_shape[axis] = y_axes >> axis & 1 ? shape[axis] : 1;
    z_shape[axis] = (x_axes | y_axes) >> axis & 1 ? shape[axis] : 1;
  }
  int dropped = y_axes ? __builtin_ctz(y_axes) : 3;
  croplet_tf_tensor x = ramp(type, x_shape, 3, 100003), y = ramp(type, y_shape + dropped, 3 - dropped, 7);
  croplet_tf_tensor z = ramp(type, z_shape, 3, 0);
  for (size_t i = 0; i < z.size_bytes / croplet_tf_type_size(type); i++) {
    uint32_t difference = source_index(&x, &z, i) * 100003 - source_index(&y, &z, i) * 7;
    if (type == CROPLET_TF_UINT8)
      ((uint8_t *)z.data)[i] = (uint8_t)difference;
    else
      ((uint32_t *)z.data)[i] = difference;
  }
  expect_op(z, "Sub", NOTHING, TENSORS(x, y));
}

Test(function_ops, every_pattern_of_broadcasting_across_block_ends) {
  const int64_t shapes[][3] = {{2, 3, 4}, {3, 700, 3}, {2, 3, 1500}, {90, 5, 7}, {2, 2, 1024}, {2, 0, 3}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
    for (int axes = 0; axes < 64; axes++) {
      expect_broadcast_difference(CROPLET_TF_INT32, shapes[i], axes / 8, axes % 8);
      expect_broadcast_difference(CROPLET_TF_UINT8, shapes[i], axes / 8, axes % 8);
    }
}
