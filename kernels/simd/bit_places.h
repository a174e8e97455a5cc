#ifndef CROPLET_SIMD_BIT_PLACES_H
#define CROPLET_SIMD_BIT_PLACES_H

#include <stdint.h>

// For each byte, the positions of its set bits in rising order, four bits each: the shuffle that closes up a vector.
extern const uint32_t croplet_set_bit_places[256];

#endif
