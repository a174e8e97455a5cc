// SplitMix64: a counter that goes up in odd steps, and a function that scrambles it.
#ifndef CROPLET_CORE_RANDOM_H
#define CROPLET_CORE_RANDOM_H

#include "core/common.h"

// Number `index` of the sequence that starts from `state`.
CROPLET_INLINE uint64_t croplet_splitmix(uint64_t state, uint64_t index) {
  uint64_t x = state + index * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

#endif
