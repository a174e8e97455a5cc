// Cast, and the elementwise ops of two operands.
#include <math.h>
#include <string.h>

#include "broadcast.h"
#include "ops.h"

croplet_status croplet_fn_prepare_cast(croplet_fn_node *node, croplet_fn_step *step) {
  int32_t source = step->type;
  bool truncates = croplet_fn_bool_attr(node, "Truncate", false);
  step->type = croplet_fn_type_attr(node, "DstT", 0);
  TRY(node->status);
  if (!step->type) return FAIL(node->message, CROPLET_INVALID_ARGUMENT, "attribute DstT is missing");
  TRY(croplet_fn_check_type(step->type, node->message));
  if (step->type == CROPLET_TF_STRING) return FAIL(node->message, CROPLET_UNSUPPORTED, "nothing casts to a string");
  bool loses_fraction_bits = FLOAT_TYPES >> source & FLOAT_TYPES >> step->type & 1 &&
                             croplet_tf_type_size(step->type) < croplet_tf_type_size(source);
  if (truncates && loses_fraction_bits)
    return FAIL(node->message, CROPLET_UNSUPPORTED, "Truncate is not supported from %s to %s",
                croplet_tf_type_name(source), croplet_tf_type_name(step->type));
  return CROPLET_OK;
}

croplet_status croplet_fn_cast(croplet_fn_call *call) {
  const croplet_tf_tensor *input = croplet_fn_input(call, 0);
  if (input->type == call->step->type) return croplet_fn_identity(call);
  void *output;
  TRY(croplet_fn_new_output(call, input, &output));
  croplet_fn_convert(output, call->step->type, input->data, input->type, croplet_fn_element_count(input));
  return CROPLET_OK;
}

// Dividing the least integer by -1 would trap. Like every overflow here, it wraps instead.
static inline int64_t floor_divide(int64_t x, int64_t y) {
  if (y == -1) return (int64_t)(0 - (uint64_t)x);
  return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

// Defines a croplet_fn_binary_loop from an expression in x and y.
#define LOOP(name, type, expression)                                        \
  static void name(void *z, const void *xs, const void *ys, size_t count) { \
    _Pragma("omp simd") for (size_t i = 0; i < count; i++) {                \
      type x = ((const type *)xs)[i], y = ((const type *)ys)[i];            \
      ((type *)z)[i] = (type)(expression);                                  \
    }                                                                       \
  }

// Defines the loops of an op for each wide type, and their table.
#define LOOPS(name, for_floats, int32_type, int64_type, for_integers) \
  LOOP(name##_float32, float, for_floats)                             \
  LOOP(name##_float64, double, for_floats)                            \
  LOOP(name##_int32, int32_type, for_integers)                        \
  LOOP(name##_int64, int64_type, for_integers)                        \
  static croplet_fn_binary_loop *const name[WIDE_COUNT] = {name##_float32, name##_float64, name##_int32, name##_int64}

LOOPS(sums, x + y, uint32_t, uint64_t, x + y);
LOOPS(differences, x - y, uint32_t, uint64_t, x - y);
LOOPS(products, (x * y), uint32_t, uint64_t, (x * y));
LOOPS(minima, (x <= y) | (isnan(x) != 0) ? x : y, int32_t, int64_t, x < y ? x : y);
LOOPS(floored_quotients, floor(x / y), int32_t, int64_t, floor_divide(x, y));
LOOP(quotients_float32, float, x / y)
LOOP(quotients_float64, double, x / y)
static croplet_fn_binary_loop *const quotients[WIDE_COUNT] = {quotients_float32, quotients_float64};

static croplet_status apply(croplet_fn_call *call, croplet_fn_binary_loop *const loops[WIDE_COUNT]) {
  const croplet_tf_tensor *x = croplet_fn_input(call, 0), *y = croplet_fn_input(call, 1);
  croplet_tf_tensor shaped;
  TRY(croplet_fn_broadcast_shape(x, y, &shaped, call->message));
  void *z;
  TRY(croplet_fn_output_in_place(call, &shaped, &z));
  if (x->size_bytes && y->size_bytes) croplet_fn_broadcast(loops[croplet_fn_type_of(x->type)->wide], x, y, &shaped, z);
  return CROPLET_OK;
}

croplet_status croplet_fn_add(croplet_fn_call *call) { return apply(call, sums); }
croplet_status croplet_fn_sub(croplet_fn_call *call) { return apply(call, differences); }
croplet_status croplet_fn_mul(croplet_fn_call *call) { return apply(call, products); }
croplet_status croplet_fn_real_div(croplet_fn_call *call) { return apply(call, quotients); }
croplet_status croplet_fn_minimum(croplet_fn_call *call) { return apply(call, minima); }

static croplet_status check_integer_divisors(const croplet_tf_tensor *divisors, char *message) {
  static const int64_t zero = 0;
  size_t size = croplet_tf_type_size(divisors->type);
  for (size_t offset = 0; offset < divisors->size_bytes; offset += size)
    if (memcmp((const char *)divisors->data + offset, &zero, size) == 0)
      return FAIL(message, CROPLET_INVALID_ARGUMENT, "integer division by zero, at element %zu of the divisor",
                  offset / size);
  return CROPLET_OK;
}

// TensorFlow rounds a float16 quotient to float16 before it takes the floor.
static void floored_quotients_float16(void *z, const void *x, const void *y, size_t count) {
  uint16_t halves[BLOCK_ELEMENTS];
  float *rounded = z;
  quotients_float32(z, x, y, count);
  croplet_fn_convert(halves, CROPLET_TF_FLOAT16, z, CROPLET_TF_FLOAT32, count);
  croplet_fn_convert(z, CROPLET_TF_FLOAT32, halves, CROPLET_TF_FLOAT16, count);
  for (size_t i = 0; i < count; i++) rounded[i] = floorf(rounded[i]);
}

croplet_status croplet_fn_floor_div(croplet_fn_call *call) {
  static croplet_fn_binary_loop *const for_float16[WIDE_COUNT] = {[WIDE_FLOAT32] = floored_quotients_float16};
  int32_t type = call->step->type;
  if (!(FLOAT_TYPES >> type & 1) && croplet_fn_input(call, 0)->size_bytes)
    TRY(check_integer_divisors(croplet_fn_input(call, 1), call->message));
  return apply(call, type == CROPLET_TF_FLOAT16 ? for_float16 : floored_quotients);
}
