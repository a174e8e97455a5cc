#include <croplet/caffe.h>
#include <string.h>

#include "arena.h"
#include "caffe.pb-c.h"

// Every field of both messages takes four bytes, in the parsed message and in the attrs, so one routine serves all.
enum { FIELD_BYTES = 4, MAX_FIELDS = 6 };

typedef struct {
  const char *name;
  const ProtobufCMessageDescriptor *type;
  size_t attrs_size;
  size_t attrs_offsets[MAX_FIELDS];  // in the order of the fields' numbers
  uint32_t enum_sizes[MAX_FIELDS];   // how many values the field lists; 0 if it is no enum
  croplet_status (*check)(croplet_context *ctx, const void *attrs);
} layer;

typedef union {
  uint32_t struct_size;
  croplet_tile_attrs tile;
  croplet_lrn_attrs lrn;
} any_attrs;

static croplet_status check_tile(croplet_context *ctx, const void *attrs) {
  return croplet_check_tile_attrs(ctx, attrs);
}

static croplet_status check_lrn(croplet_context *ctx, const void *attrs) { return croplet_check_lrn_attrs(ctx, attrs); }

static const layer tile = {
    .name = "caffe.TileParameter",
    .type = &croplet__caffe__tile_parameter__descriptor,
    .attrs_size = sizeof(croplet_tile_attrs),
    .attrs_offsets = {offsetof(croplet_tile_attrs, axis), offsetof(croplet_tile_attrs, tiles)},
    .check = check_tile,
};

static const layer lrn = {
    .name = "caffe.LRNParameter",
    .type = &croplet__caffe__lrn_parameter__descriptor,
    .attrs_size = sizeof(croplet_lrn_attrs),
    .attrs_offsets = {offsetof(croplet_lrn_attrs, local_size), offsetof(croplet_lrn_attrs, alpha),
                      offsetof(croplet_lrn_attrs, beta), offsetof(croplet_lrn_attrs, norm_region),
                      offsetof(croplet_lrn_attrs, k), offsetof(croplet_lrn_attrs, engine)},
    .enum_sizes = {[3] = CROPLET_WITHIN_CHANNEL + 1, [5] = CROPLET_ENGINE_CUDNN + 1},
    .check = check_lrn,
};

static croplet_status check_values(const layer *kind, const void *attrs, char *message) {
  croplet_context *ctx = croplet_context_create(1);
  if (!ctx) return FAIL(message, CROPLET_OUT_OF_MEMORY, "could not allocate a context");
  croplet_status status = kind->check(ctx, attrs);
  if (status != CROPLET_OK) croplet_fn_say(message, "%s: %s", kind->name, croplet_error_message(ctx));
  croplet_context_destroy(ctx);
  return status;
}

static croplet_status copy_attrs(const layer *kind, const void *given, any_attrs *copy, char *message) {
  if (!given) return FAIL(message, CROPLET_INVALID_ARGUMENT, "attrs is null");
  memcpy(&copy->struct_size, given, sizeof copy->struct_size);
  if (copy->struct_size != kind->attrs_size)
    return FAIL(message, CROPLET_INVALID_ARGUMENT,
                "attrs.struct_size is %u, but this library's is %zu; start from the op's defaults", copy->struct_size,
                kind->attrs_size);
  memcpy(copy, given, kind->attrs_size);
  return CROPLET_OK;
}

static croplet_caffe_fields unpack_fields(const layer *kind, const char *parsed, const char *defaults, char *attrs) {
  croplet_caffe_fields found = 0;
  for (unsigned i = 0; i < kind->type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &kind->type->fields[i];
    uint32_t bits;
    memcpy(&bits, parsed + field->offset, FIELD_BYTES);
    // In proto2, and so in Caffe, a number that an enum does not list leaves the field unset.
    bool present = *(const protobuf_c_boolean *)(parsed + field->quantifier_offset) &&
                   (!kind->enum_sizes[i] || bits < kind->enum_sizes[i]);
    size_t offset = kind->attrs_offsets[i];
    memcpy(attrs + offset, present ? parsed + field->offset : defaults + offset, FIELD_BYTES);
    found |= (croplet_caffe_fields)present << field->id;
  }
  return found;
}

static croplet_status read_layer(const layer *kind, const void *defaults, const void *bytes, size_t size, void *attrs,
                                 croplet_caffe_fields *fields, char *message) {
  any_attrs updated;
  CROPLET_TRY(copy_attrs(kind, attrs, &updated, message));
  croplet_fn_arena arena = croplet_fn_parsing_arena(size);
  void *parsed;
  croplet_status status = croplet_fn_parse(&arena, kind->type, kind->name, bytes, size, &parsed, message);
  croplet_caffe_fields found = status == CROPLET_OK ? unpack_fields(kind, parsed, defaults, (char *)&updated) : 0;
  croplet_fn_release_arena(&arena);
  CROPLET_TRY(status);
  CROPLET_TRY(check_values(kind, &updated, message));
  memcpy(attrs, &updated, kind->attrs_size);
  if (fields) *fields = found;
  return CROPLET_OK;
}

// `empty` is a freshly initialised message of the layer's type.
static croplet_status write_layer(const layer *kind, const void *defaults, const void *attrs,
                                  croplet_caffe_fields fields, void *empty, uint8_t *bytes, size_t *size,
                                  char *message) {
  if (!bytes || !size) return FAIL(message, CROPLET_INVALID_ARGUMENT, "%s is null", bytes ? "size" : "bytes");
  any_attrs values;
  CROPLET_TRY(copy_attrs(kind, attrs, &values, message));
  CROPLET_TRY(check_values(kind, &values, message));
  for (unsigned i = 0; i < kind->type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &kind->type->fields[i];
    const char *value = (const char *)&values + kind->attrs_offsets[i];
    bool is_default = memcmp(value, (const char *)defaults + kind->attrs_offsets[i], FIELD_BYTES) == 0;
    memcpy((char *)empty + field->offset, value, FIELD_BYTES);
    *(protobuf_c_boolean *)((char *)empty + field->quantifier_offset) = !is_default || (fields >> field->id & 1);
  }
  *size = protobuf_c_message_pack(empty, bytes);
  return CROPLET_OK;
}

croplet_status croplet_read_caffe_tile(const void *bytes, size_t size, croplet_tile_attrs *attrs,
                                       croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]) {
  croplet_tile_attrs defaults = croplet_tile_defaults();
  return read_layer(&tile, &defaults, bytes, size, attrs, fields, BEGIN_MESSAGE(message));
}

croplet_status croplet_write_caffe_tile(const croplet_tile_attrs *attrs, croplet_caffe_fields fields,
                                        uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                        char message[CROPLET_MESSAGE_SIZE]) {
  croplet_tile_attrs defaults = croplet_tile_defaults();
  Croplet__Caffe__TileParameter empty = CROPLET__CAFFE__TILE_PARAMETER__INIT;
  return write_layer(&tile, &defaults, attrs, fields, &empty, bytes, size, BEGIN_MESSAGE(message));
}

croplet_status croplet_read_caffe_lrn(const void *bytes, size_t size, croplet_lrn_attrs *attrs,
                                      croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]) {
  croplet_lrn_attrs defaults = croplet_lrn_defaults();
  return read_layer(&lrn, &defaults, bytes, size, attrs, fields, BEGIN_MESSAGE(message));
}

croplet_status croplet_write_caffe_lrn(const croplet_lrn_attrs *attrs, croplet_caffe_fields fields,
                                       uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                       char message[CROPLET_MESSAGE_SIZE]) {
  croplet_lrn_attrs defaults = croplet_lrn_defaults();
  Croplet__Caffe__LrnParameter empty = CROPLET__CAFFE__LRN_PARAMETER__INIT;
  return write_layer(&lrn, &defaults, attrs ? attrs : &defaults, fields, &empty, bytes, size, BEGIN_MESSAGE(message));
}
