#include "array/array.h"

#include <croplet/half.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const cli_type_info cli_types[] = {
    [CLI_BOOL] = {"bool", 'b', 1},        [CLI_INT8] = {"int8", 'i', 1},       [CLI_INT16] = {"int16", 'i', 2},
    [CLI_INT32] = {"int32", 'i', 4},      [CLI_INT64] = {"int64", 'i', 8},     [CLI_UINT8] = {"uint8", 'u', 1},
    [CLI_UINT16] = {"uint16", 'u', 2},    [CLI_UINT32] = {"uint32", 'u', 4},   [CLI_UINT64] = {"uint64", 'u', 8},
    [CLI_FLOAT16] = {"float16", 'f', 2},  [CLI_FLOAT32] = {"float32", 'f', 4}, [CLI_FLOAT64] = {"float64", 'f', 8},
    [CLI_BFLOAT16] = {"bfloat16", 'V', 2}};

// The types that C has.
#define NATIVE_TYPES(X)    \
  X(CLI_BOOL, uint8_t);    \
  X(CLI_INT8, int8_t);     \
  X(CLI_INT16, int16_t);   \
  X(CLI_INT32, int32_t);   \
  X(CLI_INT64, int64_t);   \
  X(CLI_UINT8, uint8_t);   \
  X(CLI_UINT16, uint16_t); \
  X(CLI_UINT32, uint32_t); \
  X(CLI_UINT64, uint64_t); \
  X(CLI_FLOAT32, float);   \
  X(CLI_FLOAT64, double)

cli_type cli_type_named(const char *name) {
  cli_type type = 0;
  while (type < CLI_TYPE_COUNT && strcmp(cli_types[type].name, name) != 0) type++;
  return type;
}

bool cli_measure_array(cli_array *array, cli_error *error) {
  // The shape must also fit with ones for its zeros, so that an empty array's other extents are bounded too.
  int64_t filled[CLI_MAX_RANK];
  for (int axis = 0; axis < array->rank; axis++) filled[axis] = array->shape[axis] ? array->shape[axis] : 1;
  size_t rank = (size_t)array->rank, size = cli_types[array->type].size, bound;
  const char *fault = croplet_shape_bytes(filled, rank, size, &bound);
  if (fault) return CLI_FAIL(error, "an array of shape %s %s", cli_describe_shape(array).text, fault);
  return !croplet_shape_bytes(array->shape, rank, size, &array->size_bytes);
}

bool cli_allocate_array(cli_array *array, cli_error *error) {
  array->data = NULL;
  if (!cli_measure_array(array, error)) return false;
  array->data = malloc(array->size_bytes ? array->size_bytes : 1);
  return array->data || CLI_FAIL(error, "no memory for an array of %zu bytes", array->size_bytes);
}

size_t cli_element_count(const cli_array *array) { return array->size_bytes / cli_types[array->type].size; }

long double cli_element(const cli_array *array, size_t index) {
#define LOAD(name, type) \
  if (kind == (name)) return ((const type *)array->data)[index]
  cli_type kind = array->type;
  NATIVE_TYPES(LOAD);
  uint16_t bits = ((const uint16_t *)array->data)[index];
  return kind == CLI_FLOAT16 ? croplet_float_from_half(bits) : croplet_float_from_bfloat16(bits);
}

static bool holds(cli_type type, long double value) {
  char kind = cli_types[type].kind;
  if (kind == 'f') return true;
  long double end = ldexpl(1, kind == 'b' ? 1 : 8 * (int)cli_types[type].size - (kind == 'i'));
  return value == truncl(value) && value < end && value >= (kind == 'i' ? -end : 0);
}

bool cli_set_element(cli_array *array, size_t index, long double value, cli_error *error) {
  cli_type kind = array->type;
  if (kind == CLI_FLOAT16 || kind == CLI_BFLOAT16)
    return CLI_FAIL(error, "%s values must come from a %s .npy file", cli_types[kind].name, cli_types[kind].name);
  if (!holds(kind, value)) return CLI_FAIL(error, "%s cannot hold %.19Lg", cli_types[kind].name, value);
#define STORE(name, type) \
  if (kind == (name)) ((type *)array->data)[index] = (type)value
  NATIVE_TYPES(STORE);
  return true;
}

bool cli_convert_array(cli_array *array, cli_type type, cli_error *error) {
  if (array->type == type) return true;
  cli_array converted = *array;
  converted.type = type;
  bool ok = cli_allocate_array(&converted, error);
  for (size_t i = 0, count = cli_element_count(array); ok && i < count; i++)
    ok = cli_set_element(&converted, i, cli_element(array, i), error);
  free(ok ? array->data : converted.data);
  if (ok) *array = converted;
  return ok;
}

croplet_shape_text cli_describe_shape(const cli_array *array) {
  croplet_shape_text listed = croplet_describe_shape(array->shape, (size_t)array->rank), tuple;
  int extents_length = (int)strlen(listed.text) - 2;
  snprintf(tuple.text, sizeof tuple.text, "(%.*s%s)", extents_length, listed.text + 1, array->rank == 1 ? "," : "");
  return tuple;
}
