// Whatever the .npy reader accepts must survive being written and read again, and conversion to another type.
#include <stdlib.h>
#include <string.h>

#include "array/npy.h"

static void check_round_trip(const cli_array *array) {
  char *bytes;
  size_t size;
  FILE *stream = open_memstream(&bytes, &size);
  if (!stream) abort();
  cli_write_npy_header(stream, array);
  fwrite(array->data, 1, array->size_bytes, stream);
  fclose(stream);
  cli_array again;
  cli_error error;
  if (!cli_parse_npy((const uint8_t *)bytes, size, &again, &error) || again.type != array->type ||
      again.rank != array->rank || memcmp(again.shape, array->shape, array->rank * sizeof *again.shape) != 0 ||
      memcmp(again.data, array->data, array->size_bytes) != 0)
    abort();
  free(again.data);
  free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  cli_array array;
  cli_error error = {""};
  if (!cli_parse_npy(bytes, size, &array, &error)) {
    if (array.data || !*error.text) abort();
    return 0;
  }
  if (array.size_bytes > size) abort();
  check_round_trip(&array);
  if (cli_convert_array(&array, bytes[size - 1] % CLI_TYPE_COUNT, &error)) check_round_trip(&array);
  free(array.data);
  return 0;
}
