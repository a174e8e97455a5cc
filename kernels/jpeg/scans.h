// A *tour* goes through the scans of a file that has several, for the methods that decode them.
#ifndef CROPLET_JPEG_SCANS_H
#define CROPLET_JPEG_SCANS_H

#include "jpeg/coefficients.h"
#include "jpeg/parse/intervals.h"

typedef struct {
  bool intervals_change;  // the AC scans of some component have restart intervals of different lengths
} croplet_scan_survey;

// Goes over the markers of a multi-scan file, and refuses one of more than max_scans.
croplet_status croplet_survey_scans(croplet_context *ctx, const croplet_jpeg_header *header,
                                    croplet_scan_survey *survey);

// The MCUs that the window needs of a scan, and those that later scans need in order to reach them.
croplet_rect croplet_mcus_to_decode(const croplet_scan_survey *survey, const croplet_plan *plan,
                                    const croplet_scan *scan);

// Moves `header` on from the marker that ended its scan to the next scan, whose data is NULL if the end marker comes
// first. A bad segment there need not fail the call, which is why this returns a fault.
croplet_fault croplet_go_to_next_scan(croplet_context *ctx, croplet_jpeg_header *header, croplet_marker end);

typedef struct croplet_scan_tour {
  const croplet_plan *plan;
  croplet_scan_survey survey;

  // Called for each scan that the plan needs, until a fault is met. It decodes the intervals, whose header is at that
  // scan, and adds their faults to the tour's.
  croplet_status (*decode)(croplet_context *ctx, struct croplet_scan_tour *tour, croplet_intervals *intervals);
  void *method;  // whatever else `decode` needs

  // Results, which start as zeros:
  croplet_faults faults;
  uint16_t quantizers[CROPLET_MAX_COMPONENTS][64];
  bool is_irregular;  // scans are left out, or one does not take up where the last left off
} croplet_scan_tour;

// `first` is at the first scan. A component that the scans leave incomplete is a fault, unless it has had a scan and
// the file reaches its end marker with no other fault.
croplet_status croplet_tour_scans(croplet_context *ctx, const croplet_jpeg_header *first, croplet_scan_tour *tour);

// Hands a tour's results on, as a method must.
void croplet_finish_tour(const croplet_scan_tour *tour, croplet_coefficients *coefficients, croplet_faults *faults);

#endif
