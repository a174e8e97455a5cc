#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/jpeg_files.h"

jpeg_file read_whole_file(const char *path) {
  jpeg_file file = {0};
  FILE *stream = fopen(path, "rb");
  if (!stream) return file;
  fseek(stream, 0, SEEK_END);
  size_t size = (size_t)ftell(stream);
  rewind(stream);
  file.bytes = malloc(size + 1);
  file.size = fread(file.bytes, 1, size, stream);
  fclose(stream);
  return file;
}

size_t find_marker(jpeg_file file, int code, size_t from) {
  for (; from + 1 < file.size; from++)
    if (file.bytes[from] == 0xFF && file.bytes[from + 1] == code) return from;
  return file.size;
}

size_t find_scan_data(jpeg_file file) {
  for (size_t at = 2;;) {
    int code = file.bytes[at + 1];
    at += 2 + (size_t)(file.bytes[at + 2] << 8 | file.bytes[at + 3]);
    if (code == 0xDA) return at;
  }
}

jpeg_file splice(jpeg_file file, size_t at, size_t removed, const void *inserted, size_t inserted_size) {
  size_t size = file.size - removed + inserted_size;
  uint8_t *bytes = malloc(size + 1);
  memcpy(bytes, file.bytes, at);
  memcpy(bytes + at, inserted, inserted_size);
  memcpy(bytes + at + inserted_size, file.bytes + at + removed, file.size - at - removed);
  return (jpeg_file){bytes, size};
}
