#include "array/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "array/file.h"

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, VERSION_END = MAGIC_SIZE + 2, HEADER_ALIGNMENT = 64 };

static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

// The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
typedef struct {
  const uint8_t *at, *end;
} cursor;

typedef struct {
  bool swapped, fortran_order;
} storage;

// Skips spaces, and then `token` if it is next.
static bool take(cursor *text, const char *token) {
  while (text->at < text->end && isspace(*text->at)) text->at++;
  size_t length = strlen(token);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0) return false;
  text->at += length;
  return true;
}

static bool take_string(cursor *text, char *value, size_t room) {
  if (!take(text, "'") && !take(text, "\"")) return false;
  const uint8_t *close = memchr(text->at, text->at[-1], (size_t)(text->end - text->at));
  if (!close || (size_t)(close - text->at) >= room) return false;
  memcpy(value, text->at, (size_t)(close - text->at));
  value[close - text->at] = 0;
  text->at = close + 1;
  return true;
}

static bool take_extent(cursor *text, int64_t *extent) {
  const uint8_t *start = text->at;
  for (*extent = 0; text->at < text->end && isdigit(*text->at); text->at++)
    if (__builtin_mul_overflow(*extent, 10, extent) || __builtin_add_overflow(*extent, *text->at - '0', extent))
      return false;
  if (text->at == start) return false;
  take(text, "L");  // Python 2
  return true;
}

static bool take_shape(cursor *text, cli_array *array, cli_error *error) {
  bool more = take(text, "(");
  if (!more) return CLI_FAIL(error, "the .npy header's shape is not a tuple");
  for (array->rank = 0; !take(text, ")"); more = take(text, ",")) {
    if (array->rank == CLI_MAX_RANK) return CLI_FAIL(error, "the array has more than %d axes", CLI_MAX_RANK);
    if (!more || !take_extent(text, &array->shape[array->rank++]))
      return CLI_FAIL(error, "the .npy header's shape is malformed");
  }
  return true;
}

static bool take_type(cursor *text, cli_array *array, storage *stored, cli_error *error) {
  char descr[32] = "";
  if (!take_string(text, descr, sizeof descr)) return CLI_FAIL(error, "arrays of records are not supported");
  const char *code = descr + (*descr && strchr("<>|=", *descr));
  stored->swapped = (*descr == '<' || *descr == '>') && *descr != native_order;
  for (cli_type type = 0; type < CLI_TYPE_COUNT; type++) {
    if (strcmp(code, (char[]){cli_types[type].kind, (char)('0' + cli_types[type].size), 0}) != 0) continue;
    array->type = type;
    return true;
  }
  return CLI_FAIL(error, "the element type '%s' is not supported; booleans, integers and floats are", descr);
}

static bool take_order(cursor *text, storage *stored, cli_error *error) {
  stored->fortran_order = take(text, "True");
  return stored->fortran_order || take(text, "False") || CLI_FAIL(error, "fortran_order is neither True nor False");
}

static bool parse_header(cursor text, cli_array *array, storage *stored, cli_error *error) {
  bool has_type = false, has_order = false, has_shape = false;
  if (!take(&text, "{")) return CLI_FAIL(error, "the .npy header is not a dictionary");
  for (bool more = true, ok; !take(&text, "}"); more = take(&text, ",")) {
    char key[32];
    if (!more || !take_string(&text, key, sizeof key) || !take(&text, ":"))
      return CLI_FAIL(error, "the .npy header is malformed");
    if (!strcmp(key, "descr"))
      ok = has_type = take_type(&text, array, stored, error);
    else if (!strcmp(key, "fortran_order"))
      ok = has_order = take_order(&text, stored, error);
    else if (!strcmp(key, "shape"))
      ok = has_shape = take_shape(&text, array, error);
    else
      ok = CLI_FAIL(error, "the .npy header has the unknown key '%s'", key);
    if (!ok) return false;
  }
  return (has_type && has_order && has_shape) || CLI_FAIL(error, "the .npy header lacks descr, fortran_order or shape");
}

static bool find_header(const uint8_t *bytes, size_t size, cursor *header, cli_error *error) {
  if (size >= 2 && !memcmp(bytes, "PK", 2))
    return CLI_FAIL(error, "this is a zip or .npz archive; save the one array with numpy.save");
  if (!cli_is_npy(bytes, size)) return CLI_FAIL(error, "this is not a .npy file");
  int version = size > MAGIC_SIZE ? bytes[MAGIC_SIZE] : 1;
  if (version < 1 || version > 3) return CLI_FAIL(error, "version %d of the .npy format is not supported", version);
  size_t start = VERSION_END + (version == 1 ? 2 : 4), length = 0;
  for (size_t i = start; size >= start && i > VERSION_END; i--) length = length << 8 | bytes[i - 1];
  if (size < start || length > size - start) return CLI_FAIL(error, "the file ends in its header, at byte %zu", size);
  *header = (cursor){bytes + start, bytes + start + length};
  return true;
}

// In Fortran order the first axis runs fastest.
static void transpose(const uint8_t *source, cli_array *array) {
  size_t item = cli_types[array->type].size, strides[CLI_MAX_RANK] = {0}, offset = 0;
  int64_t position[CLI_MAX_RANK] = {0};
  for (int axis = 0; axis < array->rank; axis++)
    strides[axis] = axis ? strides[axis - 1] * array->shape[axis - 1] : item;
  for (size_t done = 0; done < array->size_bytes; done += item) {
    memcpy((uint8_t *)array->data + done, source + offset, item);
    for (int axis = array->rank - 1; axis >= 0; axis--) {
      offset += strides[axis];
      if (++position[axis] < array->shape[axis]) break;
      offset -= strides[axis] * array->shape[axis];
      position[axis] = 0;
    }
  }
}

static void swap_bytes(cli_array *array) {
  size_t item = cli_types[array->type].size;
  uint8_t *bytes = array->data;
  for (size_t done = 0; done < array->size_bytes; done += item) {
    for (size_t low = done, high = done + item - 1; low < high; low++, high--) {
      uint8_t byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

bool cli_is_npy(const uint8_t *bytes, size_t size) { return size >= MAGIC_SIZE && !memcmp(bytes, magic, MAGIC_SIZE); }

bool cli_parse_npy(const uint8_t *bytes, size_t size, cli_array *array, cli_error *error) {
  *array = (cli_array){0};
  cursor header;
  storage stored = {0};
  if (!find_header(bytes, size, &header, error) || !parse_header(header, array, &stored, error) ||
      !cli_measure_array(array, error))
    return false;
  size_t available = (size_t)(bytes + size - header.end);
  if (available < array->size_bytes)
    return CLI_FAIL(error, "the file is cut: %s %s needs %zu bytes, and %zu follow the header",
                    cli_types[array->type].name, cli_describe_shape(array).text, array->size_bytes, available);
  if (!cli_allocate_array(array, error)) return false;
  if (stored.fortran_order)
    transpose(header.end, array);
  else
    memcpy(array->data, header.end, array->size_bytes);
  if (stored.swapped) swap_bytes(array);
  return true;
}

bool cli_load_npy(const char *path, uint64_t limit, cli_array *array, cli_error *error) {
  *array = (cli_array){0};
  cli_file file;
  bool ok = cli_read_file(path, limit, &file, error) && cli_parse_npy(file.bytes, file.size, array, error);
  free(file.bytes);
  return ok;
}

void cli_write_npy_header(FILE *stream, const cli_array *array) {
  const cli_type_info *type = &cli_types[array->type];
  char text[sizeof(croplet_shape_text) + 64];
  int length = snprintf(text, sizeof text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                        type->size == 1 ? '|' : native_order, type->kind, type->size, cli_describe_shape(array).text);
  length += HEADER_ALIGNMENT - (VERSION_END + 2 + length) % HEADER_ALIGNMENT;
  fprintf(stream, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 255, length >> 8, length - 1, text);
}
