// Plain loops, written so that the compiler vectorises them. CMake compiles this file once for each name in loops.h.
#include "loops.h"

#include <croplet/half.h>
#include <math.h>

#if defined(__F16C__)
#include <immintrin.h>
#endif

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
CONVERTER(low_8_bits, int32_t, uint8_t, x)
CONVERTER(low_16_bits, int32_t, uint16_t, x)

static void widen_float16(void *restrict to, const void *restrict from, size_t count) {
  const uint16_t *halves = from;
  float *floats = to;
  size_t i = 0;
#if defined(__F16C__)
  for (; i + 8 <= count; i += 8)
    _mm256_storeu_ps(floats + i, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(halves + i))));
#endif
  for (; i < count; i++) floats[i] = croplet_float_from_half(halves[i]);
}

static void narrow_float16(void *restrict to, const void *restrict from, size_t count) {
  const float *floats = from;
  uint16_t *halves = to;
  size_t i = 0;
#if defined(__F16C__)
  for (; i + 8 <= count; i += 8)
    _mm_storeu_si128((__m128i *)(halves + i), _mm256_cvtps_ph(_mm256_loadu_ps(floats + i), _MM_FROUND_TO_NEAREST_INT));
#endif
  for (; i < count; i++) halves[i] = croplet_half_from_float(floats[i]);
}

// A float that is out of an integer type's range becomes the nearer end of it, and a NaN becomes the least value. C
// leaves both undefined, so only floats in range are converted.

#if defined(__AVX2__)
// Eight floats or doubles as integers that are yet to be saturated. The CPU gives the least int32 for a NaN and for an
// overflow on either side, so large values are brought down first. The minimum lets a NaN through.
static inline __m256i eight_integers(const void *from, size_t i, size_t from_size) {
  if (from_size == sizeof(float))
    return _mm256_cvttps_epi32(_mm256_min_ps(_mm256_set1_ps(UINT16_MAX), _mm256_loadu_ps((const float *)from + i)));
  __m256d most = _mm256_set1_pd(UINT16_MAX);
  return _mm256_setr_m128i(_mm256_cvttpd_epi32(_mm256_min_pd(most, _mm256_loadu_pd((const double *)from + i))),
                           _mm256_cvttpd_epi32(_mm256_min_pd(most, _mm256_loadu_pd((const double *)from + i + 4))));
}

// Saturates to 8 or 16 bits with the CPU's packing, which compilers do not find. Returns how many elements it did.
static inline size_t pack_vectors(void *to, size_t to_size, bool is_signed, const void *from, size_t from_size,
                                  size_t count) {
  size_t i = 0;
  for (; to_size <= 2 && i + 16 <= count; i += 16) {
    __m256i a = eight_integers(from, i, from_size), b = eight_integers(from, i + 8, from_size);
    __m256i words = to_size == 2 && !is_signed ? _mm256_packus_epi32(a, b) : _mm256_packs_epi32(a, b);
    words = _mm256_permute4x64_epi64(words, _MM_SHUFFLE(3, 1, 2, 0));  // packing interleaves the halves of a and b
    __m128i low = _mm256_castsi256_si128(words), high = _mm256_extracti128_si256(words, 1);
    if (to_size == 2)
      _mm256_storeu_si256((__m256i *)((uint16_t *)to + i), words);
    else
      _mm_storeu_si128((__m128i *)((uint8_t *)to + i),
                       is_signed ? _mm_packs_epi16(low, high) : _mm_packus_epi16(low, high));
  }
  return i;
}
#else
#define pack_vectors(...) 0
#endif

// GCC uses the CPU's minimum and maximum only for bounds that it does not know, so `volatile` hides them from it.
#define SATURATOR(name, from_type, to_type, least, most)                                       \
  static void name(void *restrict to, const void *restrict from, size_t count) {               \
    static const volatile from_type bounds[] = {least, most};                                  \
    from_type low = bounds[0], high = bounds[1];                                               \
    size_t i = pack_vectors(to, sizeof(to_type), (least) < 0, from, sizeof(from_type), count); \
    for (; i < count; i++) {                                                                   \
      from_type x = ((const from_type *)from)[i];                                              \
      x = x > low ? x : low;                                                                   \
      ((to_type *)to)[i] = (to_type)(int32_t)(x < high ? x : high);                            \
    }                                                                                          \
  }

SATURATOR(float32_to_uint8, float, uint8_t, 0, UINT8_MAX)
SATURATOR(float32_to_int8, float, int8_t, INT8_MIN, INT8_MAX)
SATURATOR(float32_to_uint16, float, uint16_t, 0, UINT16_MAX)
SATURATOR(float32_to_int16, float, int16_t, INT16_MIN, INT16_MAX)
SATURATOR(float64_to_uint8, double, uint8_t, 0, UINT8_MAX)
SATURATOR(float64_to_int8, double, int8_t, INT8_MIN, INT8_MAX)
SATURATOR(float64_to_uint16, double, uint16_t, 0, UINT16_MAX)
SATURATOR(float64_to_int16, double, int16_t, INT16_MIN, INT16_MAX)
SATURATOR(float64_to_int32, double, int32_t, INT32_MIN, INT32_MAX)

// Here the float cannot hold the greatest integer, which is the least one with every bit flipped.
CONVERTER(float32_to_int32, float, int32_t,
          (int32_t)croplet_float_from_bits(croplet_choose_bits(fabsf(x) < 0x1p31f, croplet_bits_from_float(x),
                                                               croplet_bits_from_float(-0x1p31f))) ^
              -(x >= 0x1p31f))
CONVERTER(float32_to_int64, float, int64_t,
          __builtin_expect(fabsf(x) < 0x1p63f, 1) ? (int64_t)x
          : x > 0                                 ? INT64_MAX
                                                  : INT64_MIN)
CONVERTER(float64_to_int64, double, int64_t,
          __builtin_expect(fabs(x) < 0x1p63, 1) ? (int64_t)x
          : x > 0                               ? INT64_MAX
                                                : INT64_MIN)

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

// Defines an operation's loop for each wide type. Integers wrap if they are given as unsigned.
#define LOOPS(name, for_floats, int32_type, int64_type, for_integers) \
  LOOP(name##_float32, float, for_floats)                             \
  LOOP(name##_float64, double, for_floats)                            \
  LOOP(name##_int32, int32_type, for_integers)                        \
  LOOP(name##_int64, int64_type, for_integers)
#define ALL_OF(name) \
  { name##_float32, name##_float64, name##_int32, name##_int64 }

LOOPS(add, x + y, uint32_t, uint64_t, x + y)
LOOPS(subtract, x - y, uint32_t, uint64_t, x - y)
LOOPS(multiply, (x * y), uint32_t, uint64_t, (x * y))
LOOPS(minimum, ((x <= y) | (isnan(x) != 0)) ? x : y, int32_t, int64_t, x < y ? x : y)
LOOPS(floor_divide, _Generic(x, float : floorf, double : floor)(x / y), int32_t, int64_t, floor_divide(x, y))
LOOP(floor_divide_float16, float, floorf(croplet_float_from_half(croplet_half_from_float(x / y))))
LOOP(divide_float32, float, x / y)
LOOP(divide_float64, double, x / y)

const croplet_fn_loops CROPLET_FN_THESE_LOOPS = {
    .widen = {[CROPLET_TF_FLOAT16] = widen_float16,
              [CROPLET_TF_UINT8] = widen_uint8,
              [CROPLET_TF_INT8] = widen_int8,
              [CROPLET_TF_UINT16] = widen_uint16,
              [CROPLET_TF_INT16] = widen_int16,
              [CROPLET_TF_BOOL] = widen_bool},
    .narrow = {[CROPLET_TF_FLOAT16] = narrow_float16,
               [CROPLET_TF_UINT8] = low_8_bits,
               [CROPLET_TF_INT8] = low_8_bits,
               [CROPLET_TF_UINT16] = low_16_bits,
               [CROPLET_TF_INT16] = low_16_bits},
    .between = {{NULL, float32_to_float64, float32_to_int32, float32_to_int64},
                {float64_to_float32, NULL, float64_to_int32, float64_to_int64},
                {int32_to_float32, int32_to_float64, NULL, int32_to_int64},
                {int64_to_float32, int64_to_float64, int64_to_int32, NULL}},
    .to_narrow_integer = {[CROPLET_TF_UINT8] = {float32_to_uint8, float64_to_uint8},
                          [CROPLET_TF_INT8] = {float32_to_int8, float64_to_int8},
                          [CROPLET_TF_UINT16] = {float32_to_uint16, float64_to_uint16},
                          [CROPLET_TF_INT16] = {float32_to_int16, float64_to_int16}},
    .to_bool = {float32_to_bool, float64_to_bool, int32_to_bool, int64_to_bool},
    .binary = {[ADD] = ALL_OF(add),
               [SUBTRACT] = ALL_OF(subtract),
               [MULTIPLY] = ALL_OF(multiply),
               [MINIMUM] = ALL_OF(minimum),
               [FLOOR_DIVIDE] = ALL_OF(floor_divide),
               [FLOOR_DIVIDE_FLOAT16] = {floor_divide_float16},
               [DIVIDE] = {divide_float32, divide_float64}},
};
