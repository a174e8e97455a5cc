// The time and memory that an input may take. The library promises time that is linear in a file's bytes plus its
// blocks times its scans, and that a file of over 2^20 blocks has a bit for each.
#ifndef CROPLET_FUZZ_JPEG_BUDGET_H
#define CROPLET_FUZZ_JPEG_BUDGET_H

#include "input.h"

// From here to fuzz_end_budget, the process aborts if it takes more than `decodes` decodes of the whole file may.
void fuzz_start_budget(const fuzz_input *input, int decodes);
void fuzz_end_budget(void);

#endif
