// Where noise gets its keys.
#include <errno.h>
#include <sys/random.h>
#include <unistd.h>  // where musl declares getentropy

#include "core/random.h"
#include "glimpse/glimpse.h"

// The system's entropy, unlike a counter, is not repeated by the forked workers of a data loader.
croplet_status croplet_draw_seed(croplet_context *ctx, uint64_t *seed) {
  if (*seed || getentropy(seed, sizeof *seed) == 0) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_UNSUPPORTED, "the system gives no entropy for fresh noise (errno %d); set a seed",
                      errno);
}

uint64_t croplet_noise_key(uint64_t seed, uint64_t stream) {
  return croplet_splitmix(croplet_splitmix(seed, 0), stream);
}
