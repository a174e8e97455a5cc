#include "types.h"

#include <math.h>
#include <string.h>

typedef union {
  float value;
  uint32_t bits;
} float_bits;

static inline float float_from(uint32_t bits) { return (float_bits){.bits = bits}.value; }
static inline uint32_t bits_of(float value) { return (float_bits){.value = value}.bits; }

// Without a branch, so that loops over it vectorise.
static inline uint32_t choose(bool condition, uint32_t yes, uint32_t no) {
  return no ^ ((yes ^ no) & -(uint32_t)condition);
}

// A float16 has 13 fewer bits of fraction than a float32, and an exponent biased by 15 instead of 127.
enum { EXTRA_FRACTION_BITS = 13, EXTRA_BIAS = (127 - 15) << 23, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static inline float from_half(uint16_t half) {
  int32_t magnitude = half & 0x7fff;
  uint32_t bits = ((uint32_t)magnitude << EXTRA_FRACTION_BITS) + EXTRA_BIAS;
  bits = choose(magnitude >= HALF_INFINITY, bits + EXTRA_BIAS, bits);
  bits = choose(magnitude < 0x400, bits_of((float)magnitude * 0x1p-24f), bits);
  return float_from(bits | (uint32_t)(half & 0x8000) << 16);
}

// Rounds to nearest, ties to even.
static inline uint16_t to_half(float value) {
  float magnitude = fabsf(value);
  uint32_t bits = bits_of(magnitude);
  uint32_t half = (bits - EXTRA_BIAS + 0xfff + (bits >> EXTRA_FRACTION_BITS & 1)) >> EXTRA_FRACTION_BITS;
  // Floats near 0.5 are 2^-24 apart, as subnormal halves are, so the addition does the rounding.
  half = choose(magnitude < 0x1p-14f, bits_of(magnitude + 0.5f) - bits_of(0.5f), half);
  half = choose(magnitude >= 0x1p16f, HALF_INFINITY, half);
  half = choose(isnan(value), HALF_NAN, half);
  return (uint16_t)(half | (bits_of(value) >> 16 & 0x8000));
}

// Defines a croplet_fn_converter from an expression in x.
#define CONVERTER(name, from_type, to_type, expression)                          \
  static void name(void *restrict to, const void *restrict from, size_t count) { \
    for (size_t i = 0; i < count; i++) {                                         \
      from_type x = ((const from_type *)from)[i];                                \
      ((to_type *)to)[i] = (to_type)(expression);                                \
    }                                                                            \
  }

CONVERTER(widen_uint8, uint8_t, int32_t, x)
CONVERTER(widen_int8, int8_t, int32_t, x)
CONVERTER(widen_uint16, uint16_t, int32_t, x)
CONVERTER(widen_int16, int16_t, int32_t, x)
CONVERTER(widen_bool, uint8_t, int32_t, x != 0)
CONVERTER(widen_float16, uint16_t, float, from_half(x))
CONVERTER(low_8_bits, int32_t, uint8_t, x)
CONVERTER(low_16_bits, int32_t, uint16_t, x)
CONVERTER(narrow_float16, float, uint16_t, to_half(x))

// C leaves a NaN or an out-of-range float undefined as an integer. Here it is the least one, as in TensorFlow on x86.
CONVERTER(float32_to_int32, float, int32_t, float_from(choose(fabsf(x) < 0x1p31f, bits_of(x), bits_of(-0x1p31f))))
CONVERTER(float32_to_int64, float, int64_t, fabsf(x) < 0x1p63f ? x : -0x1p63f)
CONVERTER(float64_to_int32, double, int32_t, fabs(x) < 0x1p31 ? x : -0x1p31)
CONVERTER(float64_to_int64, double, int64_t, fabs(x) < 0x1p63 ? x : -0x1p63)
CONVERTER(float32_to_float64, float, double, x)
CONVERTER(float64_to_float32, double, float, x)
CONVERTER(int32_to_float32, int32_t, float, x)
CONVERTER(int32_to_float64, int32_t, double, x)
CONVERTER(int32_to_int64, int32_t, int64_t, x)
CONVERTER(int64_to_float32, int64_t, float, x)
CONVERTER(int64_to_float64, int64_t, double, x)
CONVERTER(int64_to_int32, int64_t, int32_t, x)
CONVERTER(float32_to_bool, float, uint8_t, x != 0)
CONVERTER(float64_to_bool, double, uint8_t, x != 0)
CONVERTER(int32_to_bool, int32_t, uint8_t, x != 0)
CONVERTER(int64_to_bool, int64_t, uint8_t, x != 0)

// By source, then destination.
static croplet_fn_converter *const between_wide_types[WIDE_COUNT][WIDE_COUNT] = {
    {NULL, float32_to_float64, float32_to_int32, float32_to_int64},
    {float64_to_float32, NULL, float64_to_int32, float64_to_int64},
    {int32_to_float32, int32_to_float64, NULL, int32_to_int64},
    {int64_to_float32, int64_to_float64, int64_to_int32, NULL},
};

static croplet_fn_converter *const to_bool[WIDE_COUNT] = {float32_to_bool, float64_to_bool, int32_to_bool,
                                                          int64_to_bool};

static const croplet_fn_type types[] = {
    [CROPLET_TF_FLOAT32] = {"float32", 4, WIDE_FLOAT32, NULL, NULL},
    [CROPLET_TF_FLOAT64] = {"float64", 8, WIDE_FLOAT64, NULL, NULL},
    [CROPLET_TF_INT32] = {"int32", 4, WIDE_INT32, NULL, NULL},
    [CROPLET_TF_INT64] = {"int64", 8, WIDE_INT64, NULL, NULL},
    [CROPLET_TF_FLOAT16] = {"float16", 2, WIDE_FLOAT32, widen_float16, narrow_float16},
    [CROPLET_TF_UINT8] = {"uint8", 1, WIDE_INT32, widen_uint8, low_8_bits},
    [CROPLET_TF_INT8] = {"int8", 1, WIDE_INT32, widen_int8, low_8_bits},
    [CROPLET_TF_UINT16] = {"uint16", 2, WIDE_INT32, widen_uint16, low_16_bits},
    [CROPLET_TF_INT16] = {"int16", 2, WIDE_INT32, widen_int16, low_16_bits},
    [CROPLET_TF_BOOL] = {"bool", 1, WIDE_INT32, widen_bool, NULL},
    [CROPLET_TF_STRING] = {.name = "string", .size = 1},
    // Known only so that a refusal can name them.
    [0] = {.name = "unset"},
    [8] = {.name = "complex64"},
    [14] = {.name = "bfloat16"},
    [18] = {.name = "complex128"},
    [20] = {.name = "resource"},
    [21] = {.name = "variant"},
    [22] = {.name = "uint32"},
    [23] = {.name = "uint64"},
};

const croplet_fn_type *croplet_fn_type_of(int32_t type) {
  static const croplet_fn_type unknown = {.name = "unknown"};
  return (size_t)type < sizeof types / sizeof *types && types[type].name ? &types[type] : &unknown;
}

size_t croplet_tf_type_size(int32_t type) { return croplet_fn_type_of(type)->size; }

const char *croplet_tf_type_name(int32_t type) { return croplet_tf_type_size(type) ? types[type].name : NULL; }

croplet_status croplet_fn_check_type(int32_t type, char *message) {
  if (croplet_tf_type_size(type)) return CROPLET_OK;
  return FAIL(message, CROPLET_UNSUPPORTED, "type %d (%s) is not supported", type, croplet_fn_type_of(type)->name);
}

void croplet_fn_convert(void *to, int32_t to_type, const void *from, int32_t from_type, size_t count) {
  const croplet_fn_type *source = &types[from_type], *target = &types[to_type];
  if (to_type == from_type) {
    if (count) memcpy(to, from, count * source->size);
    return;
  }
  croplet_fn_converter *middle =
      to_type == CROPLET_TF_BOOL ? to_bool[source->wide] : between_wide_types[source->wide][target->wide];
  croplet_fn_converter *stages[] = {source->widen, middle, target->narrow};
  int last = target->narrow ? 2 : middle ? 1 : 0;

  croplet_fn_block_buffer between[2];
  for (size_t done = 0; done < count; done += BLOCK_ELEMENTS) {
    size_t block = count - done < BLOCK_ELEMENTS ? count - done : BLOCK_ELEMENTS;
    const void *input = (const char *)from + done * source->size;
    for (int stage = 0; stage <= last; stage++) {
      if (!stages[stage]) continue;
      void *output = stage == last ? (char *)to + done * target->size : (void *)&between[stage];
      stages[stage](output, input, block);
      input = output;
    }
  }
}

croplet_status croplet_fn_measure(croplet_tf_tensor *tensor, char *message) {
  if (tensor->rank < 0 || tensor->rank > CROPLET_TF_MAX_RANK)
    return FAIL(message, CROPLET_INVALID_ARGUMENT, "the rank must be from 0 to %d, not %d", CROPLET_TF_MAX_RANK,
                tensor->rank);
  ptrdiff_t bytes = (ptrdiff_t)croplet_tf_type_size(tensor->type);
  bool empty = false;
  for (int axis = 0; axis < tensor->rank; axis++) {
    int64_t extent = tensor->shape[axis];
    if (extent < 0)
      return FAIL(message, CROPLET_INVALID_ARGUMENT, "shape %s has a negative extent",
                  croplet_fn_shape_text(tensor).text);
    if (extent && (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > PTRDIFF_MAX / 4))
      return FAIL(message, CROPLET_OVER_LIMIT, "shape %s is too large to address", croplet_fn_shape_text(tensor).text);
    empty |= !extent;
  }
  tensor->size_bytes = empty ? 0 : (size_t)bytes;
  return CROPLET_OK;
}
