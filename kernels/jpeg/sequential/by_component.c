#include "jpeg/sequential/by_component.h"

#include "jpeg/libjpeg/libjpeg.h"
#include "jpeg/scans.h"
#include "jpeg/sequential/sequential.h"

typedef struct {
  croplet_coefficients *coefficients;
  croplet_jpeg_header *codes;
  size_t bytes_kept;
} located_scans;

// A later scan may replace this one's codes, so each component gets a slot of its own for them.
static void keep_codes(croplet_jpeg_header *codes, const croplet_jpeg_header *header, int plane_count) {
  for (const croplet_scan_part *part = header->scan.parts; part < header->scan.parts + header->scan.part_count;
       part++) {
    int c = part->component;
    if (c >= plane_count) continue;
    codes->dc_tables[c] = header->dc_tables[part->dc_slot];
    codes->ac_tables[c] = header->ac_tables[part->ac_slot];
    bool is_listed = false;
    for (int p = 0; p < codes->scan.part_count; p++) is_listed |= codes->scan.parts[p].component == c;
    if (!is_listed) codes->scan.parts[codes->scan.part_count++] = (croplet_scan_part){c, 1, 1, c, c};
  }
}

static croplet_status locate_scan(croplet_context *ctx, croplet_scan_tour *tour, croplet_intervals *intervals) {
  located_scans *self = tour->method;
  keep_codes(self->codes, intervals->header, tour->plan->plane_count);
  croplet_window_index index;
  CROPLET_TRY(croplet_start_window_index(&index, ctx, intervals->header, tour->plan, self->coefficients));
  index.bytes_kept = self->bytes_kept;
  CROPLET_TRY(
      croplet_locate_scan(&index, intervals, croplet_find_scan_end(intervals).after, tour->plan, &tour->faults));
  self->bytes_kept = index.bytes_kept;
  return CROPLET_OK;
}

croplet_status croplet_look_up_component_tables(croplet_context *ctx, croplet_coefficients *coefficients) {
  const croplet_scan *scan = &coefficients->codes->scan;
  if (!scan->part_count) return CROPLET_OK;
  const croplet_scan_tables *tables = croplet_get_scan_tables(ctx, coefficients->codes);
  if (!tables) return ctx->status;
  for (int p = 0; p < scan->part_count; p++)
    coefficients->components[scan->parts[p].component].tables = tables->part_pairs[p];
  return CROPLET_OK;
}

croplet_status croplet_locate_by_component(croplet_context *ctx, const croplet_jpeg_header *header,
                                           const croplet_plan *plan, croplet_coefficients *coefficients,
                                           croplet_faults *faults) {
  located_scans self = {.coefficients = coefficients};
  croplet_scan_tour tour = {.plan = plan, .decode = locate_scan, .method = &self};
  CROPLET_TRY(croplet_survey_scans(ctx, header, &tour.survey));
  self.codes = croplet_allocate_window_index(ctx, &header->frame, plan, coefficients, sizeof *self.codes);
  if (!self.codes) return ctx->status;
  *self.codes = (croplet_jpeg_header){.end = header->end, .scan.data = header->scan.data};
  coefficients->codes = self.codes;
  CROPLET_TRY(croplet_tour_scans(ctx, header, &tour));
  croplet_finish_tour(&tour, coefficients, faults);
  // T.81 gives a component one sequential scan. libjpeg-turbo decodes a second one over the first's coefficients, and
  // located blocks cannot be combined like that, so it does such a file itself.
  bool has_exact_rows = !croplet_first_fault(faults) || croplet_count_exact_rows(faults, plan);
  if (tour.is_irregular && has_exact_rows)
    return croplet_make_best_effort(ctx, header, plan, coefficients, &(croplet_faults){0});
  return croplet_look_up_component_tables(ctx, coefficients);
}
