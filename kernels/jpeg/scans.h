// The source for progressive and other multi-scan Huffman files. Each scan is decoded only as far as the window's last
// MCU, and only the window's coefficients are kept.
#ifndef CROPLET_JPEG_SCANS_H
#define CROPLET_JPEG_SCANS_H

#include "jpeg/coefficients.h"

croplet_source_fn croplet_decode_scans;

typedef struct {
  bool intervals_change;  // between the AC scans of some component
} croplet_scan_survey;

// Walks the markers of a multi-scan file, and refuses one of more than max_scans.
croplet_status croplet_survey_scans(croplet_context *ctx, const croplet_jpeg_header *header,
                                    croplet_scan_survey *survey);

#endif
