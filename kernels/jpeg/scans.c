#include "jpeg/scans.h"

#include <inttypes.h>

croplet_fault croplet_go_to_next_scan(croplet_context *ctx, croplet_jpeg_header *header, croplet_marker end) {
  if (end.code == CROPLET_NO_MARKER) return CROPLET_FAULT_CUT;
  croplet_status status = croplet_read_next_scan(ctx, end.after - 2, header);
  if (status == CROPLET_OK && header->scan.data) status = croplet_check_scan_tables(ctx, header);
  return status == CROPLET_OK          ? CROPLET_NO_FAULT
         : status == CROPLET_TRUNCATED ? CROPLET_FAULT_CUT
                                       : CROPLET_FAULT_BAD_SEGMENT;
}

croplet_status croplet_survey_scans(croplet_context *ctx, const croplet_jpeg_header *header,
                                    croplet_scan_survey *survey) {
  croplet_jpeg_header at = *header;
  int ac_intervals[CROPLET_MAX_COMPONENTS] = {-1, -1, -1, -1};
  survey->intervals_change = false;
  for (uint64_t count = 1; count <= ctx->limits.max_scans; count++) {
    int *interval = &ac_intervals[at.scan.parts[0].component];
    if (at.scan.first_k) {
      survey->intervals_change |= *interval >= 0 && *interval != at.scan.restart_interval;
      *interval = at.scan.restart_interval;
    }
    croplet_intervals intervals = croplet_start_intervals(&at, ctx->isa, (croplet_rect){{0, 0}, {0, 0}});
    if (croplet_go_to_next_scan(ctx, &at, croplet_find_scan_end(&intervals)) || !at.scan.data) return CROPLET_OK;
  }
  return croplet_fail(ctx, CROPLET_OVER_LIMIT, "the file has more scans than max_scans, which is %" PRIu64,
                      ctx->limits.max_scans);
}

croplet_rect croplet_mcus_to_decode(const croplet_scan_survey *survey, const croplet_plan *plan,
                                    const croplet_scan *scan) {
  croplet_rect mcus = croplet_needed_mcus(plan, scan);
  // A refinement can read an interval only if the earlier scans were decoded for all its blocks. With intervals of
  // different lengths, the simple way to be sure of that is to decode everything down to the window's last row.
  if (scan->first_k && survey->intervals_change) return (croplet_rect){{0, mcus.rows.end}, {0, scan->mcu_columns}};
  return mcus;
}

// How far the scans so far have brought each component.
typedef struct {
  int8_t missing_bits[CROPLET_MAX_COMPONENTS][64];  // of each coefficient; -1 before its first scan
  bool scanned[CROPLET_MAX_COMPONENTS];
} progress;

static bool is_complete(const progress *self, int component) {
  static const int8_t none[64];
  return !memcmp(self->missing_bits[component], none, sizeof none);
}

// A component keeps the quantisation table that stood at its first scan.
static void note_scan(progress *self, const croplet_jpeg_header *header, croplet_scan_tour *tour) {
  const croplet_scan *scan = &header->scan;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    int c = part->component;
    if (!self->scanned[c]) croplet_read_quantizers(header, c, tour->quantizers[c]);
    self->scanned[c] = true;
    for (int k = scan->first_k; k <= scan->last_k; k++) {
      tour->is_irregular |= self->missing_bits[c][k] != (scan->high_bit ? scan->high_bit : -1);
      self->missing_bits[c][k] = (int8_t)scan->low_bit;
    }
  }
}

// `ending` is the fault, if any, that came instead of the end marker.
static void spoil_incomplete_planes(const progress *self, croplet_fault ending, croplet_scan_tour *tour) {
  for (int c = 0; c < tour->plan->plane_count; c++) {
    if (is_complete(self, c)) continue;
    croplet_fault fault = ending             ? ending
                          : self->scanned[c] ? croplet_first_fault(&tour->faults)
                                             : CROPLET_FAULT_MISSING_SCAN;
    if (fault) croplet_spoil_plane(&tour->faults, tour->plan, c, 0, fault);
    tour->is_irregular = true;
  }
}

croplet_status croplet_tour_scans(croplet_context *ctx, const croplet_jpeg_header *first, croplet_scan_tour *tour) {
  croplet_jpeg_header header = *first;
  progress done = {.scanned = {false}};
  memset(done.missing_bits, -1, sizeof done.missing_bits);
  croplet_fault ending = CROPLET_NO_FAULT;
  for (uint64_t count = 0; !ending && header.scan.data; count++) {
    if (count == ctx->limits.max_scans) {  // the file has changed since the survey
      ending = CROPLET_FAULT_BAD_SEGMENT;
      break;
    }
    croplet_rect mcus = croplet_mcus_to_decode(&tour->survey, tour->plan, &header.scan);
    croplet_intervals intervals = croplet_start_intervals(&header, ctx->isa, mcus);
    note_scan(&done, &header, tour);
    if (croplet_first_fault(&tour->faults))
      croplet_spoil_scan(&tour->faults, tour->plan, &header.scan, 0, croplet_first_fault(&tour->faults));
    else if (croplet_area(mcus))
      CROPLET_TRY(tour->decode(ctx, tour, &intervals));
    ending = croplet_go_to_next_scan(ctx, &header, croplet_find_scan_end(&intervals));
  }
  spoil_incomplete_planes(&done, ending, tour);
  return CROPLET_OK;
}

void croplet_finish_tour(const croplet_scan_tour *tour, croplet_coefficients *coefficients, croplet_faults *faults) {
  *faults = tour->faults;
  for (int c = 0; c < tour->plan->plane_count; c++)
    memcpy(coefficients->components[c].quantizers, tour->quantizers[c], sizeof tour->quantizers[c]);
}
