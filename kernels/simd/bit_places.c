#include "simd/bit_places.h"

#define PLACE(byte, bit) (((byte) >> (bit)&1U) * (bit) << 4 * __builtin_popcount((byte) & ((1 << (bit)) - 1)))
#define PLACES(b) (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | PLACE(b, 7))
#define PLACES4(b) PLACES(b), PLACES((b) + 1), PLACES((b) + 2), PLACES((b) + 3)
#define PLACES16(b) PLACES4(b), PLACES4((b) + 4), PLACES4((b) + 8), PLACES4((b) + 12)
#define PLACES64(b) PLACES16(b), PLACES16((b) + 16), PLACES16((b) + 32), PLACES16((b) + 48)

const uint32_t croplet_set_bit_places[256] = {PLACES64(0), PLACES64(64), PLACES64(128), PLACES64(192)};
