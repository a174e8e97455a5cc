// Where noise gets its keys.
#include <errno.h>
#include <sys/random.h>
#include <unistd.h>  // where musl declares getentropy

#include "glimpse/glimpse.h"

// The system's entropy, unlike a counter, is not repeated by the forked workers of a data loader.
croplet_status croplet_draw_seed(croplet_context *ctx, uint64_t *seed) {
  if (*seed || getentropy(seed, sizeof *seed) == 0) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_UNSUPPORTED, "the system gives no entropy for fresh noise (errno %d); set a seed",
                      errno);
}

// SplitMix64's output function.
static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

uint64_t croplet_noise_key(uint64_t seed, uint64_t stream) { return mix(mix(seed) + stream * 0x9E3779B97F4A7C15); }
