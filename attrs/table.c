#include "table.h"

#include <stdarg.h>
#include <stdio.h>

const croplet_attr_table *croplet_attr_table_at(size_t index) {
  static const croplet_attr_table *(*const tables[])(void) = {
      croplet_jpeg_table, croplet_glimpse_table, croplet_resize_table, croplet_random_window_table,
      croplet_tile_table, croplet_lrn_table,     croplet_limits_table};
  return index < sizeof tables / sizeof *tables ? tables[index]() : NULL;
}

const croplet_attr *croplet_find_attr(const croplet_attr_table *table, const char *name) {
  if (!table || !name) return NULL;
  // Python looks up every keyword of every call, and the first letter spares most of the comparisons.
  for (const croplet_attr *attr = table->rows; attr < table->rows + table->count; attr++)
    if (attr->name[0] == name[0] && strcmp(attr->name, name) == 0) return attr;
  return NULL;
}

void croplet_default_attrs(const croplet_attr_table *table, void *attrs) {
  if (table && attrs) write_defaults(table, attrs);
}

croplet_status croplet_check_attrs(const croplet_attr_table *table, const void *attrs,
                                   char message[CROPLET_MESSAGE_SIZE]) {
  if (!table) return croplet_refuse_attrs(message, "table is null");
  _Alignas(uint64_t) char loaded[MAX_ATTRS_SIZE];
  return table->load(attrs, loaded, message);
}

croplet_status croplet_refuse_attrs(char *message, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (message) vsnprintf(message, CROPLET_MESSAGE_SIZE, format, arguments);
  va_end(arguments);
  return CROPLET_INVALID_ARGUMENT;
}

typedef struct {
  char text[CROPLET_MESSAGE_SIZE / 2];
} value_list;

// The values of an integer as "0, 1 or 3", or the names of a choice in the same way.
static value_list list_values(const croplet_attr *attr, bool by_name) {
  value_list list = {""};
  for (int32_t value = (int32_t)attr->least; value <= attr->most; value++) {
    size_t used = strlen(list.text);
    const char *separator = !used ? "" : value < attr->most ? ", " : " or ";
    if (by_name)
      snprintf(list.text + used, sizeof list.text - used, "%s\"%s\"", separator, attr->choices[value]);
    else if (allows_integer(attr, value))
      snprintf(list.text + used, sizeof list.text - used, "%s%d", separator, value);
  }
  return list;
}

croplet_status croplet_refuse_value(char *message, const croplet_attr *attr, int element, double value) {
  if (attr->type == CROPLET_ATTR_FLOAT3)
    return croplet_refuse_attrs(message, "%s[%d] must be %s, not %g", attr->name, element, attr->range, value);
  return croplet_refuse_attrs(message, is_float(attr) ? "%s must be %s, not %g" : "%s must be %s, not %.0f", attr->name,
                              attr->range ? attr->range : list_values(attr, false).text, value);
}

croplet_status croplet_parse_choice(const croplet_attr *attr, const char *name, int32_t *value,
                                    char message[CROPLET_MESSAGE_SIZE]) {
  if (!attr || !attr->choices) return croplet_refuse_attrs(message, "the attribute is not a choice");
  if (!name || !value) return croplet_refuse_attrs(message, "%s is null", attr->name);
  for (int32_t choice = 0; choice <= attr->most; choice++) {
    if (strcmp(name, attr->choices[choice]) != 0) continue;
    *value = choice;
    return CROPLET_OK;
  }
  return croplet_refuse_attrs(message, "%s must be %s, not \"%.32s\"", attr->name, list_values(attr, true).text, name);
}
