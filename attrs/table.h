// How a table is written, and how its rows become defaults and checks.
//
// To add an attribute:
//   1. Add a field at the end of the op's struct. Its default must give the behaviour that the op had without it.
//   2. Add its setters, in the op's header and in croplet.hpp.
//   3. Add a row at the end of the op's table. Python, the command and the adapters read it from there.
//   4. Put any rule that ties it to other attributes in the table's `load`.
//   5. Run engines/python/tests/attrs_stub.py, which writes the stub that Python's type checkers read.
#ifndef CROPLET_ATTRS_TABLE_H
#define CROPLET_ATTRS_TABLE_H

#include <croplet/attrs.h>
#include <float.h>
#include <string.h>

// A row is {FIELD(...), its type and range, .initial = its default unless that is 0, .help = "..."}.
#define FIELD(attrs_type, field) .name = #field, .offset = offsetof(attrs_type, field)

#define LAST_INDEX(type, ...) ((double)sizeof((type[]){__VA_ARGS__}) / sizeof(type) - 1)
#define RANGE(kind, low, high, words) .type = CROPLET_ATTR_##kind, .least = (low), .most = (high), .range = (words)
#define FLAG RANGE(FLAG, 0, 1, NULL)
#define FINITE(kind) RANGE(kind, -FLT_MAX, FLT_MAX, "finite")
#define POSITIVE(kind) RANGE(kind, FLT_TRUE_MIN, FLT_MAX, "positive and finite")
#define ONLY(...) \
  .only = (const int32_t[]) { __VA_ARGS__ }
#define CHOICES(...) \
  RANGE(CHOICE, 0, LAST_INDEX(char *, __VA_ARGS__), NULL), .choices = (const char *const[]) { __VA_ARGS__ }
#define LAYOUTS CHOICES("NHWC", "NCHW")

// Room for any op's attrs struct, which DEFINE_TABLE checks.
enum { MAX_ATTRS_SIZE = 256 };

// Defines `table`, and the public function that returns it, from the file's `rows` and the `load` that follows.
#define DEFINE_TABLE(function, name, attrs_type)                                                              \
  _Static_assert(sizeof(attrs_type) <= MAX_ATTRS_SIZE, "croplet_check_attrs has room for the struct");        \
  static croplet_status load(const void *given, void *loaded, char *message);                                 \
  static const croplet_attr_table table = {name, sizeof(attrs_type), sizeof rows / sizeof *rows, rows, load}; \
  const croplet_attr_table *function(void) { return &table; }

// These write the message and return CROPLET_INVALID_ARGUMENT. `element` is the channel of a FLOAT3.
__attribute__((format(printf, 2, 3), cold)) croplet_status croplet_refuse_attrs(char *message, const char *format, ...);
__attribute__((cold)) croplet_status croplet_refuse_value(char *message, const croplet_attr *attr, int element,
                                                          double value);

// The functions below are inlined into each op's file, where the rows are constants. The compiler unrolls their loops
// and leaves only the stores and comparisons, which matters to a glimpse that takes tens of nanoseconds.
#define FOLDED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 64")

FOLDED int element_count(const croplet_attr *attr) { return attr->type == CROPLET_ATTR_FLOAT3 ? 3 : 1; }

FOLDED bool is_float(const croplet_attr *attr) {
  return attr->type == CROPLET_ATTR_FLOAT || attr->type == CROPLET_ATTR_FLOAT3;
}

// Every struct but croplet_limits starts with its own size, which is no row.
FOLDED bool has_struct_size(const croplet_attr_table *table) { return table->rows[0].offset > 0; }

FOLDED void write_defaults(const croplet_attr_table *table, void *attrs) {
  memset(attrs, 0, table->size);
  if (has_struct_size(table)) *(uint32_t *)attrs = (uint32_t)table->size;
  UNROLLED for (size_t i = 0; i < table->count; i++) {
    const croplet_attr *attr = &table->rows[i];
    void *field = croplet_attr_field(attr, attrs);
    if (is_float(attr))
      for (int c = 0; c < element_count(attr); c++) ((float *)field)[c] = (float)attr->initial;
    else if (attr->type == CROPLET_ATTR_UINT64)
      *(uint64_t *)field = (uint64_t)attr->initial;
    else
      *(int32_t *)field = (int32_t)attr->initial;
  }
}

// The body of each croplet_<op>_attrs_init. `size` is that of the caller's struct, which may be from another version.
FOLDED void init_attrs(const croplet_attr_table *table, void *attrs, size_t size) {
  if (!attrs || size < sizeof(uint32_t)) return;
  _Alignas(uint64_t) char defaults[MAX_ATTRS_SIZE];
  write_defaults(table, defaults);
  memset(attrs, 0, size);
  memcpy(attrs, defaults, size < table->size ? size : table->size);
  *(uint32_t *)attrs = (uint32_t)size;
}

FOLDED bool allows_integer(const croplet_attr *attr, int32_t value) {
  if (value < (int32_t)attr->least || value > (int32_t)attr->most) return false;
  const int32_t *allowed = attr->only;
  while (allowed && *allowed < value) allowed++;
  return !allowed || *allowed == value;
}

FOLDED croplet_status check_row(const croplet_attr *attr, void *attrs, char *message) {
  const void *field = croplet_attr_field(attr, attrs);
  if (!is_float(attr) && attr->type != CROPLET_ATTR_UINT64) {
    int32_t value = *(const int32_t *)field;
    return allows_integer(attr, value) ? CROPLET_OK : croplet_refuse_value(message, attr, 0, value);
  }
  for (int c = 0; c < element_count(attr); c++) {
    double value = is_float(attr) ? ((const float *)field)[c] : (double)*(const uint64_t *)field;
    // The test is negated so that a NaN, which compares false with everything, fails it.
    if (!(value >= attr->least && value <= attr->most)) return croplet_refuse_value(message, attr, c, value);
  }
  return CROPLET_OK;
}

// The start of each table's `load`. It lays the caller's bytes over the defaults, so that a program that was built with
// a shorter struct keeps working, and then checks each row.
FOLDED croplet_status load_rows(const croplet_attr_table *table, const void *given, void *loaded, char *message) {
  write_defaults(table, loaded);
  if (given) {
    size_t size = has_struct_size(table) ? *(const uint32_t *)given : table->size;
    if (!size || size % sizeof(uint32_t) || size > table->size)
      return croplet_refuse_attrs(
          message, "attrs.struct_size is %zu, but this library's is %zu; start from croplet_%s_defaults()", size,
          table->size, table->name);
    memcpy(loaded, given, size);
    if (has_struct_size(table)) *(uint32_t *)loaded = (uint32_t)table->size;
  }
  UNROLLED for (size_t i = 0; i < table->count; i++) CROPLET_TRY(check_row(&table->rows[i], loaded, message));
  return CROPLET_OK;
}

#endif
