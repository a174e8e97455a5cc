#include "node.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 1024 };

typedef Croplet__Tf__AttrValue attr_value;

bool croplet_fn_text_is(ProtobufCBinaryData text, const char *string) {
  return text.len == strlen(string) && (!text.len || memcmp(text.data, string, text.len) == 0);
}

croplet_status croplet_fn_copy_text(croplet_fn_arena *arena, ProtobufCBinaryData text, const char *what, char **copy,
                                    char *message) {
  if (text.len > MAX_TEXT_BYTES)
    return FAIL(message, CROPLET_OVER_LIMIT, "%s has %zu bytes; the limit is %d", what, text.len, MAX_TEXT_BYTES);
  *copy = croplet_fn_take(arena, text.len + 1, 1);
  if (!*copy) return croplet_fn_arena_failure(arena, message);
  for (size_t i = 0; i < text.len; i++) {
    if (text.data[i] < ' ' || text.data[i] > '~')
      return FAIL(message, CROPLET_INVALID_ARGUMENT, "%s is not printable ASCII: byte %zu is 0x%02x", what, i,
                  text.data[i]);
    (*copy)[i] = (char)text.data[i];
  }
  return CROPLET_OK;
}

// As in any protobuf map, the last entry with a key is the one that counts.
static const attr_value *find(const croplet_fn_node *node, const char *name) {
  static const attr_value no_value = CROPLET__TF__ATTR_VALUE__INIT;
  if (node->status != CROPLET_OK) return NULL;
  for (size_t i = node->definition->n_attr; i--;) {
    const Croplet__Tf__AttrEntry *entry = node->definition->attr[i];
    if (croplet_fn_text_is(entry->key, name)) return entry->value ? entry->value : &no_value;
  }
  return NULL;
}

static bool expect(croplet_fn_node *node, bool holds, const char *name, const char *kind) {
  if (!holds) node->status = FAIL(node->message, CROPLET_INVALID_ARGUMENT, "attribute %s must be %s", name, kind);
  return holds;
}

int64_t croplet_fn_int_attr(croplet_fn_node *node, const char *name, int64_t fallback) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->has_i, name, "an integer") ? value->i : fallback;
}

int32_t croplet_fn_int32_attr(croplet_fn_node *node, const char *name, int32_t fallback) {
  int64_t value = croplet_fn_int_attr(node, name, fallback);
  if (value >= INT32_MIN && value <= INT32_MAX) return (int32_t)value;
  node->status =
      FAIL(node->message, CROPLET_INVALID_ARGUMENT, "attribute %s is %" PRId64 ", which overflows int32", name, value);
  return fallback;
}

float croplet_fn_float_attr(croplet_fn_node *node, const char *name, float fallback) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->has_f, name, "a float") ? value->f : fallback;
}

bool croplet_fn_bool_attr(croplet_fn_node *node, const char *name, bool fallback) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->has_b, name, "a bool") ? value->b : fallback;
}

int32_t croplet_fn_type_attr(croplet_fn_node *node, const char *name, int32_t fallback) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->has_type, name, "a type") ? value->type : fallback;
}

const Croplet__Tf__ListValue *croplet_fn_list_attr(croplet_fn_node *node, const char *name) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->list, name, "a list") ? value->list : NULL;
}

const Croplet__Tf__TensorProto *croplet_fn_tensor_attr(croplet_fn_node *node, const char *name) {
  const attr_value *value = find(node, name);
  return value && expect(node, value->tensor, name, "a tensor") ? value->tensor : NULL;
}

static void read_choice(croplet_fn_node *node, const croplet_attr *attr, const attr_value *value, int32_t *field) {
  if (!expect(node, value->has_s, attr->name, "a string")) return;
  char *name = NULL;
  node->status = croplet_fn_copy_text(node->scratch, value->s, attr->name, &name, node->message);
  if (node->status == CROPLET_OK) node->status = croplet_parse_choice(attr, name, field, node->message);
}

static void read_attr(croplet_fn_node *node, const croplet_attr *attr, const attr_value *value, void *field) {
  switch (attr->type) {
    case CROPLET_ATTR_FLAG:
      *(int32_t *)field = croplet_fn_bool_attr(node, attr->name, false);
      break;
    case CROPLET_ATTR_CHOICE:
      read_choice(node, attr, value, field);
      break;
    case CROPLET_ATTR_INT32:
      *(int32_t *)field = croplet_fn_int32_attr(node, attr->name, 0);
      break;
    case CROPLET_ATTR_UINT64:
      if (expect(node, value->has_i && value->i >= 0, attr->name, "an integer, 0 or more"))
        *(uint64_t *)field = (uint64_t)value->i;
      break;
    case CROPLET_ATTR_FLOAT:
      *(float *)field = croplet_fn_float_attr(node, attr->name, 0);
      break;
    case CROPLET_ATTR_FLOAT3:
      if (expect(node, value->list && value->list->n_f == 3, attr->name, "a list of three floats"))
        memcpy(field, value->list->f, 3 * sizeof(float));
  }
}

croplet_status croplet_fn_read_attrs(croplet_fn_node *node, const croplet_attr_table *table, void *attrs) {
  for (const croplet_attr *attr = table->rows; attr < table->rows + table->count; attr++) {
    const attr_value *value = find(node, attr->name);
    if (value) read_attr(node, attr, value, croplet_attr_field(attr, attrs));
  }
  CROPLET_TRY(node->status);
  return croplet_check_attrs(table, attrs, node->message);
}
