#include <croplet/caffe.h>
#include <string.h>

#include "arena.h"
#include "caffe.pb-c.h"

// Every field of both messages takes four bytes, in the parsed message and in the attrs, and has the name of a row of
// the op's table. So one routine serves all.
enum { FIELD_BYTES = 4 };

typedef struct {
  const char *name;
  const ProtobufCMessageDescriptor *type;
  const croplet_attr_table *(*table)(void);
} layer;

typedef union {
  uint32_t struct_size;
  croplet_tile_attrs tile;
  croplet_lrn_attrs lrn;
} any_attrs;

static const layer tile = {"caffe.TileParameter", &croplet__caffe__tile_parameter__descriptor, croplet_tile_table};
static const layer lrn = {"caffe.LRNParameter", &croplet__caffe__lrn_parameter__descriptor, croplet_lrn_table};

static croplet_status check_values(const layer *kind, const void *attrs, char *message) {
  croplet_status status = croplet_check_attrs(kind->table(), attrs, message);
  return status == CROPLET_OK ? status : FAIL(message, status, "%s: %s", kind->name, message);
}

static croplet_status copy_attrs(const layer *kind, const void *given, any_attrs *copy, char *message) {
  if (!given) return FAIL(message, CROPLET_INVALID_ARGUMENT, "attrs is null");
  memcpy(&copy->struct_size, given, sizeof copy->struct_size);
  if (copy->struct_size != kind->table()->size)
    return FAIL(message, CROPLET_INVALID_ARGUMENT,
                "attrs.struct_size is %u, but this library's is %zu; start from the op's defaults", copy->struct_size,
                kind->table()->size);
  memcpy(copy, given, kind->table()->size);
  return CROPLET_OK;
}

static croplet_caffe_fields unpack_fields(const layer *kind, const char *parsed, void *attrs) {
  any_attrs defaults;
  croplet_default_attrs(kind->table(), &defaults);
  croplet_caffe_fields found = 0;
  for (unsigned i = 0; i < kind->type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &kind->type->fields[i];
    const croplet_attr *attr = croplet_find_attr(kind->table(), field->name);
    uint32_t bits;
    memcpy(&bits, parsed + field->offset, FIELD_BYTES);
    // In proto2, and so in Caffe, a number that an enum does not list leaves the field unset.
    bool present =
        *(const protobuf_c_boolean *)(parsed + field->quantifier_offset) && (!attr->choices || bits <= attr->most);
    memcpy(croplet_attr_field(attr, attrs), present ? (const void *)&bits : croplet_attr_field(attr, &defaults),
           FIELD_BYTES);
    found |= (croplet_caffe_fields)present << field->id;
  }
  return found;
}

static croplet_status read_layer(const layer *kind, const void *bytes, size_t size, void *attrs,
                                 croplet_caffe_fields *fields, char *message) {
  any_attrs updated;
  CROPLET_TRY(copy_attrs(kind, attrs, &updated, message));
  croplet_fn_arena arena = croplet_fn_parsing_arena(size);
  void *parsed;
  croplet_status status = croplet_fn_parse(&arena, kind->type, kind->name, bytes, size, &parsed, message);
  croplet_caffe_fields found = status == CROPLET_OK ? unpack_fields(kind, parsed, &updated) : 0;
  croplet_fn_release_arena(&arena);
  CROPLET_TRY(status);
  CROPLET_TRY(check_values(kind, &updated, message));
  memcpy(attrs, &updated, kind->table()->size);
  if (fields) *fields = found;
  return CROPLET_OK;
}

// `empty` is a freshly initialised message of the layer's type.
static croplet_status write_layer(const layer *kind, const void *attrs, croplet_caffe_fields fields, void *empty,
                                  uint8_t *bytes, size_t *size, char *message) {
  if (!bytes || !size) return FAIL(message, CROPLET_INVALID_ARGUMENT, "%s is null", bytes ? "size" : "bytes");
  any_attrs values, defaults;
  croplet_default_attrs(kind->table(), &defaults);
  CROPLET_TRY(copy_attrs(kind, attrs, &values, message));
  CROPLET_TRY(check_values(kind, &values, message));
  for (unsigned i = 0; i < kind->type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &kind->type->fields[i];
    const croplet_attr *attr = croplet_find_attr(kind->table(), field->name);
    const void *value = croplet_attr_field(attr, &values);
    bool is_default = memcmp(value, croplet_attr_field(attr, &defaults), FIELD_BYTES) == 0;
    memcpy((char *)empty + field->offset, value, FIELD_BYTES);
    *(protobuf_c_boolean *)((char *)empty + field->quantifier_offset) = !is_default || (fields >> field->id & 1);
  }
  *size = protobuf_c_message_pack(empty, bytes);
  return CROPLET_OK;
}

croplet_status croplet_read_caffe_tile(const void *bytes, size_t size, croplet_tile_attrs *attrs,
                                       croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]) {
  return read_layer(&tile, bytes, size, attrs, fields, BEGIN_MESSAGE(message));
}

croplet_status croplet_write_caffe_tile(const croplet_tile_attrs *attrs, croplet_caffe_fields fields,
                                        uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                        char message[CROPLET_MESSAGE_SIZE]) {
  Croplet__Caffe__TileParameter empty = CROPLET__CAFFE__TILE_PARAMETER__INIT;
  return write_layer(&tile, attrs, fields, &empty, bytes, size, BEGIN_MESSAGE(message));
}

croplet_status croplet_read_caffe_lrn(const void *bytes, size_t size, croplet_lrn_attrs *attrs,
                                      croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]) {
  return read_layer(&lrn, bytes, size, attrs, fields, BEGIN_MESSAGE(message));
}

croplet_status croplet_write_caffe_lrn(const croplet_lrn_attrs *attrs, croplet_caffe_fields fields,
                                       uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                       char message[CROPLET_MESSAGE_SIZE]) {
  croplet_lrn_attrs defaults = croplet_lrn_defaults();
  Croplet__Caffe__LrnParameter empty = CROPLET__CAFFE__LRN_PARAMETER__INIT;
  return write_layer(&lrn, attrs ? attrs : &defaults, fields, &empty, bytes, size, BEGIN_MESSAGE(message));
}
