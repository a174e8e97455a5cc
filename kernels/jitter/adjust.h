#ifndef CROPLET_JITTER_ADJUST_H
#define CROPLET_JITTER_ADJUST_H

#include <croplet/jitter.h>

#include "core/isa.h"

// Each of the three planes has `pixels` samples, and there is at least one.
typedef void croplet_adjust_fn(uint8_t *planes, size_t pixels, croplet_adjustment adjustment);
CROPLET_PER_ISA(croplet_adjust_fn, croplet_adjust);

#endif
