// The method for progressive and other multi-scan Huffman files. Each scan is decoded only as far as the window's last
// MCU, and only the window's coefficients are kept.
#ifndef CROPLET_JPEG_SCANS_H
#define CROPLET_JPEG_SCANS_H

#include "jpeg/coefficients.h"
#include "jpeg/parse/unstuff.h"

croplet_method_fn croplet_decode_scans;

typedef struct {
  bool intervals_change;  // between the AC scans of some component
} croplet_scan_survey;

// Walks the markers of a multi-scan file, and refuses one of more than max_scans.
croplet_status croplet_survey_scans(croplet_context *ctx, const croplet_jpeg_header *header,
                                    croplet_scan_survey *survey);

// The MCUs that the window needs of a scan, and those that later scans need in order to reach them.
croplet_rect croplet_mcus_to_decode(const croplet_scan_survey *survey, const croplet_plan *plan,
                                    const croplet_scan *scan);

// Moves `header` on from the marker that ended its scan to the next scan, whose data is NULL if the end marker comes
// first. A bad segment there need not fail the call, which is why this returns a fault.
croplet_fault croplet_go_to_next_scan(croplet_context *ctx, croplet_jpeg_header *header, croplet_marker end);

#endif
