// Each op's attributes as a table, for bindings and tools that take attributes by name. A program that sets attributes
// in its own source needs only the op's header.
//
//   const croplet_attr *attr = croplet_find_attr(croplet_jpeg_table(), "dct_method");
//   croplet_parse_choice(attr, "INTEGER_ACCURATE", croplet_attr_field(attr, &attrs), message);
//
// Nothing here needs a context. A `message` may be NULL; otherwise it receives the reason for a failure.
#ifndef CROPLET_ATTRS_H
#define CROPLET_ATTRS_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum croplet_attr_type {
  CROPLET_ATTR_FLAG,    // an int32_t that is 0 or 1
  CROPLET_ATTR_CHOICE,  // an int32_t whose values have names
  CROPLET_ATTR_INT32,
  CROPLET_ATTR_UINT64,
  CROPLET_ATTR_FLOAT,
  CROPLET_ATTR_FLOAT3  // three floats, one for each channel
} croplet_attr_type;

// One row of a table.
typedef struct croplet_attr {
  const char *name;  // the field's name in the struct, and the attribute's name in every other interface
  size_t offset;     // of the field in the struct
  croplet_attr_type type;
  double initial;              // the default
  double least, most;          // the range, with both ends
  const char *range;           // the range as a message puts it after "must be"; if NULL, it lists the values
  const int32_t *only;         // if not NULL, only these integers are allowed. They rise, and the last is `most`
  const char *const *choices;  // for a choice, the name of each value from 0 to `most`. The name "" means unset
  const char *help;            // what the attribute does. It omits the default, the choices and a final full stop
} croplet_attr;

typedef struct croplet_attr_table {
  const char *name;  // "jpeg" for croplet_jpeg_attrs, and so on
  size_t size;       // of the struct
  size_t count;
  const croplet_attr *rows;  // in the order of the fields
  // Copies `given` (NULL for the defaults) into the separate struct `loaded`, as every call that takes attrs does. It
  // refuses a value outside its row's range, and values that do not go together.
  croplet_status (*load)(const void *given, void *loaded, char message[CROPLET_MESSAGE_SIZE]);
} croplet_attr_table;

CROPLET_API const croplet_attr_table *croplet_jpeg_table(void);
CROPLET_API const croplet_attr_table *croplet_glimpse_table(void);
CROPLET_API const croplet_attr_table *croplet_resize_table(void);
CROPLET_API const croplet_attr_table *croplet_random_window_table(void);
CROPLET_API const croplet_attr_table *croplet_tile_table(void);
CROPLET_API const croplet_attr_table *croplet_lrn_table(void);
CROPLET_API const croplet_attr_table *croplet_limits_table(void);  // describes croplet_limits

// For walking all the tables above: returns table number `index`, or NULL once `index` is past the last.
CROPLET_API const croplet_attr_table *croplet_attr_table_at(size_t index);

// Returns the row with this name, or NULL if the table has none.
CROPLET_API const croplet_attr *croplet_find_attr(const croplet_attr_table *table, const char *name);

// The address of this attribute's field in the struct at `attrs`.
static inline void *croplet_attr_field(const croplet_attr *attr, void *attrs) { return (char *)attrs + attr->offset; }

// Writes the defaults into `attrs`, which has table->size bytes.
CROPLET_API void croplet_default_attrs(const croplet_attr_table *table, void *attrs);

// Checks `attrs` as table->load does, without keeping the copy.
CROPLET_API croplet_status croplet_check_attrs(const croplet_attr_table *table, const void *attrs,
                                               char message[CROPLET_MESSAGE_SIZE]);

// Sets *value to the number of the choice that has this name. After a failure *value is unchanged, and the message
// lists the names.
CROPLET_API croplet_status croplet_parse_choice(const croplet_attr *attr, const char *name, int32_t *value,
                                                char message[CROPLET_MESSAGE_SIZE]);

// Defines a setter, which takes attrs and a value and returns a changed copy:
//
//   attrs = croplet_jpeg_with_ratio(attrs, 2);
//
// A call whose result is discarded does nothing, so the compiler warns of it.
#define CROPLET_SETTER_RESULT(attrs_type) static inline __attribute__((warn_unused_result)) attrs_type
#define CROPLET_SETTER(name, attrs_type, value_type, field)                    \
  CROPLET_SETTER_RESULT(attrs_type) name(attrs_type attrs, value_type value) { \
    attrs.field = value;                                                       \
    return attrs;                                                              \
  }

// The same for a field that has a value for each of three channels.
#define CROPLET_CHANNELS_SETTER(name, attrs_type, field)                                             \
  CROPLET_SETTER_RESULT(attrs_type) name(attrs_type attrs, float first, float second, float third) { \
    attrs.field[0] = first;                                                                          \
    attrs.field[1] = second;                                                                         \
    attrs.field[2] = third;                                                                          \
    return attrs;                                                                                    \
  }

#ifdef __cplusplus
}
#endif

#endif
