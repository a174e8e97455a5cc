#include "jpeg/fault.h"

void croplet_spoil_plane(croplet_faults *faults, const croplet_plan *plan, int component, int block_row,
                         croplet_fault fault) {
  if (component >= plan->plane_count) return;
  int spoiled = plan->planes[component].blocks.rows.end - block_row;
  if (spoiled <= 0) return;
  faults->spoiled_rows[component] = CROPLET_MAX(faults->spoiled_rows[component], spoiled);
  if (fault == CROPLET_FAULT_CUT)
    faults->cut = true;
  else if (!faults->damage)
    faults->damage = fault;
}

void croplet_spoil_scan(croplet_faults *faults, const croplet_plan *plan, const croplet_scan *scan, int mcu,
                        croplet_fault fault) {
  int row = mcu / scan->mcu_columns, column = mcu % scan->mcu_columns;
  for (const croplet_scan_part *part = scan->parts; part < scan->parts + scan->part_count; part++) {
    // If the fault lies to the right of the window, the window's part of that row is sound.
    bool after_window = column * part->h >= plan->planes[part->component].blocks.columns.end;
    croplet_spoil_plane(faults, plan, part->component, (row + after_window) * part->v, fault);
  }
}

int croplet_count_exact_rows(const croplet_faults *faults, const croplet_plan *plan) {
  croplet_range rows = plan->window.rows;
  for (int c = 0; c < plan->plane_count; c++) {
    if (!faults->spoiled_rows[c]) continue;
    const croplet_plane *plane = &plan->planes[c];
    int sound_pixels = croplet_rows_above_block_row(plane, plane->blocks.rows.end - faults->spoiled_rows[c]);
    rows.end = CROPLET_MAX(rows.first, CROPLET_MIN(rows.end, sound_pixels));
  }
  croplet_turn turn = croplet_turn_for(plan->orientation);
  if (rows.end == plan->window.rows.end) return croplet_length(turn.transpose ? plan->window.columns : rows);
  // The spoiled rows are the last stored ones. Turning puts them first, or makes them a part of every row.
  return turn.transpose || turn.mirror_rows ? 0 : croplet_length(rows);
}

const char *croplet_describe_damage(croplet_fault damage) {
  static const char *const descriptions[] = {
      [CROPLET_FAULT_BAD_CODE] = "a code is in no table",
      [CROPLET_FAULT_EARLY_MARKER] = "a marker ends a scan early",
      [CROPLET_FAULT_RESTART] = "a restart marker is missing, early or out of order",
      [CROPLET_FAULT_SURPLUS] = "there are surplus MCUs, as when a piece of the file is repeated",
      [CROPLET_FAULT_MISSING_SCAN] = "the end marker comes before every component has had a scan",
      [CROPLET_FAULT_BAD_SEGMENT] = "a segment between scans is invalid"};
  return descriptions[damage];
}
