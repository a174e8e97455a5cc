// The attrs structs described by name, so that each adapter reads them all with one loop.
#ifndef CROPLET_ENGINES_FIELDS_H
#define CROPLET_ENGINES_FIELDS_H

#include <croplet/context.h>

typedef enum {
  FIELD_FLAG,  // an int32_t
  FIELD_INT32,
  FIELD_UINT64,
  FIELD_FLOAT,
  FIELD_FLOAT3,  // one for each channel
  FIELD_CHOICE   // an int32_t that engines spell as a string
} adapter_field_kind;

// Tables of these end with a NULL name.
typedef struct {
  const char *name;
  size_t offset;
  adapter_field_kind kind;
  croplet_status (*parse)(croplet_context *ctx, const char *text, int32_t *value);  // for FIELD_CHOICE
} adapter_field;

extern const adapter_field adapter_limits_fields[], adapter_jpeg_fields[], adapter_glimpse_fields[],
    adapter_resize_fields[], adapter_random_window_fields[], adapter_tile_fields[], adapter_lrn_fields[];

static inline void *adapter_field_in(void *attrs, const adapter_field *field) { return (char *)attrs + field->offset; }

#endif
