// A node's attributes. The runtime answers alike for one that is absent and one of another type, so each is asked for
// under every type: a value of the wrong type must not silently give the default.
#include <string.h>

#include "ops.h"

enum { MAX_NUMBERS = 3 };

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

static bool store_field(croplet_context *ctx, const attribute *value, const adapter_field *field, void *stored,
                        adapter_error *error) {
  if (field->kind == FIELD_FLOAT || field->kind == FIELD_FLOAT3)
    return store_floats(value, field->name, field->kind == FIELD_FLOAT ? 1 : 3, stored, error);
  if (field->kind == FIELD_CHOICE) {
    if (value->type != STRING || strlen(value->text) + 1 != value->count)
      return refuse(field->name, "a short string", error);
    return adapter_check(ctx, field->parse(ctx, value->text, stored), error);
  }
  if (value->type != INTEGERS || value->count != 1) return refuse(field->name, "an integer", error);
  if (field->kind != FIELD_UINT64) return adapter_narrow(value->integers[0], field->name, stored, error);
  *(uint64_t *)stored = (uint64_t)value->integers[0];
  return value->integers[0] >= 0 || refuse(field->name, "0 or more", error);
}

bool read_fields(croplet_context *ctx, const OrtKernelInfo *info, const adapter_field *fields, void *attrs,
                 adapter_error *error) {
  for (const adapter_field *field = fields; field->name; field++) {
    attribute value = find_attribute(info, field->name);
    if (value.type != ABSENT && !store_field(ctx, &value, field, adapter_field_in(attrs, field), error)) return false;
  }
  return true;
}

bool has_attribute(const OrtKernelInfo *info, const char *name) { return find_attribute(info, name).type != ABSENT; }

bool read_integer_pair(const OrtKernelInfo *info, const char *name, int64_t values[2], adapter_error *error) {
  attribute value = find_attribute(info, name);
  memcpy(values, value.integers, 2 * sizeof *values);
  return (value.type == INTEGERS && value.count == 2) || refuse(name, "a list of two integers", error);
}
