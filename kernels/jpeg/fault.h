// Cuts and damage in the data that a window depends on, and the rows that they leave exact.
#ifndef CROPLET_JPEG_FAULT_H
#define CROPLET_JPEG_FAULT_H

#include "jpeg/plan.h"

typedef enum {
  CROPLET_NO_FAULT,
  CROPLET_FAULT_CUT,  // the rest are damage
  CROPLET_FAULT_BAD_CODE,
  CROPLET_FAULT_EARLY_MARKER,
  CROPLET_FAULT_RESTART,
  CROPLET_FAULT_SURPLUS,
  CROPLET_FAULT_BAD_SEGMENT,
  CROPLET_FAULT_MISSING_SCAN,
} croplet_fault;

// All zeros means none.
typedef struct {
  bool cut;
  croplet_fault damage;                      // the first
  int spoiled_rows[CROPLET_MAX_COMPONENTS];  // how many of each plane's block rows, counted from its last
} croplet_faults;

CROPLET_INLINE croplet_fault croplet_first_fault(const croplet_faults *faults) {
  return faults->damage ? faults->damage : faults->cut ? CROPLET_FAULT_CUT : CROPLET_NO_FAULT;
}

// What it means for a scan's data to stop short, at this marker.
CROPLET_INLINE croplet_fault croplet_fault_of_stop(int marker) {
  if (marker == CROPLET_NO_MARKER) return CROPLET_FAULT_CUT;
  return croplet_is_restart(marker) ? CROPLET_FAULT_RESTART : CROPLET_FAULT_EARLY_MARKER;
}

// Records a fault that spoils a plane from `block_row` down. It counts only if the window needs such a row.
void croplet_spoil_plane(croplet_faults *faults, const croplet_plan *plan, int component, int block_row,
                         croplet_fault fault);

// The same for a fault that spoils a scan from MCU number `mcu` on.
void croplet_spoil_scan(croplet_faults *faults, const croplet_plan *plan, const croplet_scan *scan, int mcu,
                        croplet_fault fault);

// The leading rows of the output, after any turning, that no fault touches.
int croplet_count_exact_rows(const croplet_faults *faults, const croplet_plan *plan);

// For any fault but a cut.
const char *croplet_describe_damage(croplet_fault damage);

#endif
