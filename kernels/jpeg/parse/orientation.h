// Which way up a picture is, from its EXIF or XMP data, read as Pillow reads them.
#ifndef CROPLET_JPEG_ORIENTATION_H
#define CROPLET_JPEG_ORIENTATION_H

#include "jpeg/parse/header.h"

// EXIF data may go on through several segments. These many hold a megabyte, and later ones are ignored.
enum { CROPLET_MAX_EXIF_SEGMENTS = 16 };

// The metadata before the first scan, without the prefixes that name it. Empty when `xmp.size` and `exif_count` are 0.
typedef struct croplet_metadata {
  croplet_bytes xmp;
  int exif_count;
  croplet_bytes exif[CROPLET_MAX_EXIF_SEGMENTS];
} croplet_metadata;

// Takes the body of any APP1 segment.
void croplet_add_metadata(croplet_metadata *metadata, croplet_bytes body);

// From 1 to 8, and 1 if the metadata has no valid orientation.
int croplet_read_orientation(const croplet_metadata *metadata);

// What an orientation does to the stored image to make it upright.
typedef struct {
  bool mirror_rows, mirror_columns;  // first it reverses the order of the stored rows, or of the columns
  bool transpose;                    // and then it swaps the axes
  bool reverses_y, reverses_x;       // the same two mirrorings, named by the upright image's axes
} croplet_turn;

CROPLET_INLINE croplet_turn croplet_turn_for(int orientation) {
  bool rows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  bool columns = orientation == 2 || orientation == 3 || orientation >= 7, transpose = orientation >= 5;
  return (croplet_turn){rows, columns, transpose, transpose ? columns : rows, transpose ? rows : columns};
}

#endif
