// A file that has been read once, for many crops.
#ifndef CROPLET_JPEG_OPENED_H
#define CROPLET_JPEG_OPENED_H

#include "jpeg/sequential/block_map.h"

struct croplet_opened_jpeg {
  croplet_jpeg_header header;
  size_t memory_bytes;

  // A faulty file keeps nothing, and each crop decodes it afresh.
  enum { CROPLET_KEEPS_NOTHING, CROPLET_KEEPS_MAP, CROPLET_KEEPS_COEFFICIENTS } keeps;
  union {
    croplet_block_map map;
    croplet_coefficients coefficients;
  };
  void *memory;  // for the arrays of either
  void *bits;    // for coefficients that are only located
};

// The bodies of croplet_open_jpeg and croplet_crop_opened_jpeg, after their checks.
croplet_status croplet_open(croplet_context *ctx, const croplet_jpeg_header *header, croplet_opened_jpeg **opened);
croplet_status croplet_crop_opened(croplet_context *ctx, const croplet_opened_jpeg *opened, croplet_window window,
                                   const croplet_jpeg_attrs *attrs, croplet_image *image);

// Gives the plan's blocks from what the file keeps, which must be something.
croplet_status croplet_recall_blocks(croplet_context *ctx, const croplet_opened_jpeg *opened, const croplet_plan *plan,
                                     croplet_coefficients *coefficients);

#endif
