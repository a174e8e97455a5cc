// Compiled without fast math. Succeeds if the library that it loads has none either.
#include <croplet/croplet.h>
#include <err.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

int main(void) {
  volatile float smallest_normal = FLT_MIN;
  if (smallest_normal / 2 == 0) errx(EXIT_FAILURE, "loading croplet made the process flush tiny floats to zero");

  croplet_context *ctx = croplet_context_create(1);
  croplet_jpeg_attrs attrs = croplet_jpeg_with_acceptable_fraction(croplet_jpeg_defaults(), NAN);
  if (croplet_check_jpeg_attrs(ctx, &attrs) != CROPLET_INVALID_ARGUMENT) errx(EXIT_FAILURE, "NaN passed as a fraction");
  croplet_context_destroy(ctx);
  return EXIT_SUCCESS;
}
