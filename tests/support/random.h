// Seeded random numbers that are the same on every platform.
#ifndef CROPLET_TESTS_RANDOM_H
#define CROPLET_TESTS_RANDOM_H

#include <stdint.h>

// From `low` to `high`, both included.
static inline int random_between(uint64_t *state, int low, int high) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return low + (int)((*state >> 32) * (uint64_t)(high - low + 1) >> 32);
}

#define RANDOM_CHOICE(state, array) ((array)[random_between(state, 0, (int)(sizeof(array) / sizeof *(array)) - 1)])

#endif
