// The orientation tag, which a picture takes over from its photo. It has EXIF's values, 1 to 8.
#ifndef CROPLET_CLI_ORIENTATION_H
#define CROPLET_CLI_ORIENTATION_H

#include <croplet/jpeg.h>

// The orientation tag that shows a photo's result upright. It is 1, for none, if the pixels have been turned already.
static inline int32_t cli_carried_orientation(const croplet_jpeg_info *photo, const croplet_jpeg_attrs *attrs) {
  return attrs->apply_orientation ? 1 : photo->orientation;
}

// The tag for the same pixels once they are mirrored left to right, so that a viewer shows the upright picture
// mirrored. Tags 5 to 8 exchange rows and columns. Left alone, they would show the mirrored pixels upside down.
static inline int32_t cli_mirrored_orientation(int32_t orientation) {
  static const int32_t mirrored[] = {[1] = 1, [2] = 2, [3] = 3, [4] = 4, [5] = 7, [6] = 8, [7] = 5, [8] = 6};
  return mirrored[orientation];
}

typedef struct {
  uint8_t header[8], tag_count[2], tag[12], next_directory[4];
} cli_exif;

// EXIF data, which has the form of a TIFF file, with this one tag.
static inline cli_exif cli_orientation_exif(int32_t orientation) {
  return (cli_exif){.header = {'M', 'M', 0, 42, 0, 0, 0, 8},  // big-endian, with its directory at byte 8
                    .tag_count = {0, 1},
                    .tag = {0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, (uint8_t)orientation}};  // Orientation: one SHORT
}

#endif
