// The vector lanes' tables. Their builder is inline, so the check of them is compiled for AVX-512.
#ifndef CROPLET_TESTS_STAGES_STEP_TABLES_H
#define CROPLET_TESTS_STAGES_STEP_TABLES_H

#include "stages/scans.h"

// A tier covers the top of the code space, and all that lies below looks up its entry 0.
static inline int index_in_tier(int bits, int entries, int shift) {
  return CROPLET_MAX(entries - 1 - ((UINT16_MAX - bits) >> shift), 0);
}

void check_step_tables(const test_scan *scan);

#endif
