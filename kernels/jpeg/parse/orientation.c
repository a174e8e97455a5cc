#include "jpeg/parse/orientation.h"

enum { ABSENT = 0, UPRIGHT = 1, LAST_ORIENTATION = 8 };

// The zero that ends each string is part of the prefix.
static const char exif_prefix[] = "Exif\0", xmp_prefix[] = "http://ns.adobe.com/xap/1.0/";

// False, with `text` unchanged, if it starts otherwise.
CROPLET_INLINE bool drop_prefix(croplet_bytes *text, const char *prefix, size_t size) {
  if (text->size < size || memcmp(text->bytes, prefix, size) != 0) return false;
  *text = (croplet_bytes){text->bytes + size, text->size - size};
  return true;
}

void croplet_add_metadata(croplet_metadata *metadata, croplet_bytes body) {
  if (drop_prefix(&body, xmp_prefix, sizeof xmp_prefix)) {
    metadata->xmp = body;
  } else if (drop_prefix(&body, exif_prefix, sizeof exif_prefix) && body.size &&
             metadata->exif_count < CROPLET_MAX_EXIF_SEGMENTS) {
    // Some programs add the prefix to data that already has it.
    if (!metadata->exif_count) drop_prefix(&body, exif_prefix, sizeof exif_prefix);
    metadata->exif[metadata->exif_count++] = body;
  }
}

static int valid_or_upright(double value) {
  return value >= UPRIGHT && value <= LAST_ORIENTATION && value == (int)value ? (int)value : UPRIGHT;
}

// EXIF data is a TIFF file, whose first directory lists tags with their types and values.

enum { TIFF_HEADER_BYTES = 8, ENTRY_BYTES = 12, INLINE_VALUE_BYTES = 4, ORIENTATION_TAG = 0x0112 };

typedef enum { NOT_A_NUMBER, INTEGER, RATIO, SIGNED_RATIO, REAL } value_kind;

// By the type's number in TIFF. An entry whose type has no size here is passed over.
static const struct {
  uint8_t size;
  value_kind kind;
} value_types[] = {
    [1] = {1, NOT_A_NUMBER},   // BYTE, which Pillow takes for a string
    [2] = {1, NOT_A_NUMBER},   // ASCII
    [3] = {2, INTEGER},        // SHORT
    [4] = {4, INTEGER},        // LONG
    [5] = {8, RATIO},          // RATIONAL
    [6] = {1, INTEGER},        // SBYTE
    [7] = {1, NOT_A_NUMBER},   // UNDEFINED
    [8] = {2, INTEGER},        // SSHORT
    [9] = {4, INTEGER},        // SLONG
    [10] = {8, SIGNED_RATIO},  // SRATIONAL
    [11] = {4, REAL},          // FLOAT
    [12] = {8, REAL},          // DOUBLE
    [13] = {4, INTEGER},       // IFD
    [16] = {8, INTEGER},       // LONG8
};

typedef struct {
  const croplet_bytes *segments;  // which hold it one after another
  uint64_t size;
  bool big_endian;
} tiff;

// False if the data ends too soon.
CROPLET_INLINE bool copy_bytes(const tiff *file, uint64_t offset, uint8_t *to, size_t size) {
  if (offset + size > file->size) return false;
  const croplet_bytes *segment = file->segments;
  if (offset + size <= segment->size) {
    croplet_copy_input(to, segment->bytes + offset, size);
    return true;
  }
  for (size_t i = 0; i < size; i++, offset++) {
    for (; offset >= segment->size; segment++) offset -= segment->size;
    croplet_copy_input(to + i, segment->bytes + offset, 1);
  }
  return true;
}

CROPLET_INLINE uint64_t read_number(const tiff *file, const uint8_t *bytes, int size) {
  uint64_t number = 0;
  for (int i = 0; i < size; i++) number = number << 8 | bytes[file->big_endian ? i : size - 1 - i];
  return number;
}

static double divide(double numerator, double denominator) { return denominator ? numerator / denominator : 0; }

// A negative integer comes out large, and is no orientation either way.
static double read_value(const tiff *file, const uint8_t *bytes, size_t type) {
  int size = value_types[type].size;
  uint64_t bits = read_number(file, bytes, size);
  switch (value_types[type].kind) {
    case INTEGER:
      return (double)bits;
    case RATIO:
      return divide((double)read_number(file, bytes, 4), (double)read_number(file, bytes + 4, 4));
    case SIGNED_RATIO:
      return divide((int32_t)read_number(file, bytes, 4), (int32_t)read_number(file, bytes + 4, 4));
    case REAL: {
      float narrow;
      double wide;
      memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
      memcpy(&wide, &bits, sizeof wide);
      return size == sizeof narrow ? narrow : wide;
    }
    default:
      return 0;
  }
}

static int search_directory(const tiff *file, uint64_t at) {
  uint8_t count[2], entry[ENTRY_BYTES];
  if (!copy_bytes(file, at, count, sizeof count)) return ABSENT;
  at += sizeof count;
  uint64_t outside_bytes = 0;  // of the values so far that are too large for their entries
  for (uint64_t left = read_number(file, count, 2); left && copy_bytes(file, at, entry, sizeof entry);
       left--, at += sizeof entry) {
    size_t type = (size_t)read_number(file, entry + 2, 2);
    if (type >= CROPLET_COUNT(value_types)) continue;
    uint64_t size = value_types[type].size * read_number(file, entry + 4, 4);
    uint64_t place = at + ENTRY_BYTES - INLINE_VALUE_BYTES;
    if (size > INLINE_VALUE_BYTES) {
      // Pillow passes over values that add up to more than there is, but gives up at one that lies past the end.
      if ((outside_bytes += size) > file->size) continue;
      place = read_number(file, entry + 8, 4);
      if (place + size > file->size) return ABSENT;
    }
    uint8_t first_value[8] = {0};
    if (size && read_number(file, entry, 2) == ORIENTATION_TAG &&
        copy_bytes(file, place, first_value, value_types[type].size))
      return valid_or_upright(read_value(file, first_value, type));
  }
  return ABSENT;
}

static int read_exif_orientation(const croplet_metadata *metadata) {
  static const char *const signatures[] = {"II*\0", "MM\0*", "II\0*", "MM*\0", "MM\0+"};
  tiff file = {.segments = metadata->exif};
  for (int i = 0; i < metadata->exif_count; i++) file.size += metadata->exif[i].size;
  if (!file.size) return ABSENT;
  uint8_t header[TIFF_HEADER_BYTES];
  if (!copy_bytes(&file, 0, header, sizeof header)) return UPRIGHT;
  file.big_endian = header[0] == 'M';
  for (size_t i = 0; i < CROPLET_COUNT(signatures); i++)
    if (!memcmp(header, signatures[i], 4)) return search_directory(&file, read_number(&file, header + 4, 4));
  return UPRIGHT;  // after unreadable EXIF data, Pillow does not turn to XMP
}

// The first digit that follows tiff:Orientation=" or tiff:Orientation> in the text.
static int read_xmp_orientation(croplet_bytes xmp) {
  static const char name[] = "tiff:Orientation";
  enum { CAPITAL = 5 };  // the place in the name of its rarest letter, which is the one to search for
  for (size_t at = CAPITAL; at < xmp.size; at++) {
    const uint8_t *found = memchr(xmp.bytes + at, name[CAPITAL], xmp.size - at);
    if (!found) break;
    at = (size_t)(found - xmp.bytes);
    croplet_bytes rest = {found - CAPITAL, xmp.size - at + CAPITAL};
    if (!drop_prefix(&rest, name, sizeof name - 1)) continue;
    if (!(drop_prefix(&rest, "=\"", 2) || drop_prefix(&rest, ">", 1)) || !rest.size) continue;
    uint8_t digit;
    croplet_copy_input(&digit, rest.bytes, 1);
    if (digit >= '0' && digit <= '9') return valid_or_upright(digit - '0');
  }
  return UPRIGHT;
}

int croplet_read_orientation(const croplet_metadata *metadata) {
  int orientation = read_exif_orientation(metadata);
  return orientation == ABSENT ? read_xmp_orientation(metadata->xmp) : orientation;
}
