// A node's attributes. The runtime answers alike for one that is absent and one of another type, so each is asked for
// under every type: a value of the wrong type must not silently give the default.
#include <string.h>

#include "ops.h"

enum { MAX_NUMBERS = 2 * MAX_GRIDS };

typedef struct {
  enum { ABSENT, INTEGERS, FLOATS, STRING } type;
  size_t count;  // of numbers, which are read only if there is room for all; of characters, with the terminator
  int64_t integers[MAX_NUMBERS];
  float floats[MAX_NUMBERS];
  char text[64];
} attribute;

static bool found(OrtStatus *status) {
  if (status) ort.ReleaseStatus(status);
  return !status;
}

static attribute find_attribute(const OrtKernelInfo *info, const char *name) {
  attribute value = {.count = 1};
  size_t length = 0;
  if (found(ort.KernelInfoGetAttribute_int64(info, name, value.integers))) {
    value.type = INTEGERS;
  } else if (found(ort.KernelInfoGetAttribute_float(info, name, value.floats))) {
    value.type = FLOATS;
  } else if (found(ort.KernelInfoGetAttribute_string(info, name, NULL, &length))) {
    value.type = STRING;
    value.count = length;
    found(ort.KernelInfoGetAttribute_string(info, name, value.text, &(size_t){sizeof value.text}));
  } else if (found(ort.KernelInfoGetAttributeArray_int64(info, name, NULL, &length)) && length) {
    value.type = INTEGERS;
    value.count = length;
    found(ort.KernelInfoGetAttributeArray_int64(info, name, value.integers, &(size_t){MAX_NUMBERS}));
  } else if (found(ort.KernelInfoGetAttributeArray_float(info, name, NULL, &length))) {
    value.type = FLOATS;
    value.count = length;
    found(ort.KernelInfoGetAttributeArray_float(info, name, value.floats, &(size_t){MAX_NUMBERS}));
  }
  return value;
}

static bool refuse(const char *name, const char *expected, adapter_error *error) {
  return adapter_fail(error, CROPLET_INVALID_ARGUMENT, "the attribute %s must be %s", name, expected);
}

// One number stands for all `count`.
static bool store_floats(const attribute *value, const char *name, size_t count, float *floats, adapter_error *error) {
  if (value->type == STRING || (value->count != 1 && value->count != count))
    return refuse(name, count == 1 ? "a number" : "one number or three", error);
  for (size_t i = 0; i < count; i++)
    floats[i] = value->type == FLOATS ? value->floats[i % value->count] : (float)value->integers[i % value->count];
  return true;
}

static bool store_field(const attribute *value, const croplet_attr *attr, void *stored, adapter_error *error) {
  if (attr->type == CROPLET_ATTR_FLOAT || attr->type == CROPLET_ATTR_FLOAT3)
    return store_floats(value, attr->name, attr->type == CROPLET_ATTR_FLOAT ? 1 : 3, stored, error);
  if (attr->type == CROPLET_ATTR_CHOICE) {
    if (value->type != STRING || strlen(value->text) + 1 != value->count)
      return refuse(attr->name, "a short string", error);
    return adapter_parse_choice(attr, value->text, stored, error);
  }
  if (value->type != INTEGERS || value->count != 1) return refuse(attr->name, "an integer", error);
  if (attr->type != CROPLET_ATTR_UINT64) return adapter_narrow(value->integers[0], attr->name, stored, error);
  *(uint64_t *)stored = (uint64_t)value->integers[0];
  return value->integers[0] >= 0 || refuse(attr->name, "0 or more", error);
}

bool read_attrs(const OrtKernelInfo *info, const croplet_attr_table *table, void *attrs, adapter_error *error) {
  for (const croplet_attr *attr = table->rows; attr < table->rows + table->count; attr++) {
    attribute value = find_attribute(info, attr->name);
    if (value.type != ABSENT && !store_field(&value, attr, croplet_attr_field(attr, attrs), error)) return false;
  }
  return (error->status = croplet_check_attrs(table, attrs, error->message)) == CROPLET_OK;
}

bool read_optional_float(const OrtKernelInfo *info, const char *name, bool *present, float *number,
                         adapter_error *error) {
  attribute value = find_attribute(info, name);
  *present = value.type != ABSENT;
  return !*present || store_floats(&value, name, 1, number, error);
}

bool read_pairs(const OrtKernelInfo *info, const char *name, size_t most, int32_t *values, size_t *count,
                adapter_error *error) {
  attribute value = find_attribute(info, name);
  *count = value.type == ABSENT ? 0 : value.count / 2;
  if (value.type == ABSENT) return true;
  if (value.type != INTEGERS || value.count % 2 || *count > most) {
    if (most == 1) return refuse(name, "a list of two integers", error);
    return adapter_fail(error, CROPLET_INVALID_ARGUMENT,
                        "the attribute %s must be a flat list of 1 to %zu pairs of integers", name, most);
  }
  for (size_t i = 0; i < value.count; i++) {
    if (value.integers[i] <= 0) return refuse(name, "positive", error);
    if (!adapter_narrow(value.integers[i], name, &values[i], error)) return false;
  }
  return true;
}
