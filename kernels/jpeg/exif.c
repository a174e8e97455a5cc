#include "jpeg/header.h"

enum { ORIENTATION_TAG = 0x0112, TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_SIGNED_SHORT = 8, ENTRY_BYTES = 12 };

static uint32_t read_number(const uint8_t *bytes, int size, bool big_endian) {
  uint32_t number = 0;
  for (int i = 0; i < size; i++) number = number << 8 | bytes[big_endian ? i : size - 1 - i];
  return number;
}

int croplet_read_exif_orientation(const uint8_t *tiff, size_t size) {
  if (size < 8) return 1;
  bool big_endian = !memcmp(tiff, "MM", 2);
  if (!big_endian && memcmp(tiff, "II", 2) != 0) return 1;
  size_t directory = read_number(tiff + 4, 4, big_endian);
  if (directory > size - 2) return 1;

  size_t claimed = read_number(tiff + directory, 2, big_endian), present = (size - directory - 2) / ENTRY_BYTES;
  for (size_t i = 0; i < CROPLET_MIN(claimed, present); i++) {
    const uint8_t *entry = tiff + directory + 2 + i * ENTRY_BYTES;
    if (read_number(entry, 2, big_endian) != ORIENTATION_TAG) continue;
    uint32_t type = read_number(entry + 2, 2, big_endian);
    int value_bytes = type == TYPE_SHORT || type == TYPE_SIGNED_SHORT ? 2 : type == TYPE_LONG ? 4 : 0;
    uint32_t value = read_number(entry + 8, value_bytes, big_endian);
    return value >= 1 && value <= 8 ? (int)value : 1;
  }
  return 1;
}
