// All use of libjpeg-turbo. Its longjmp never leaves library.c.
#ifndef CROPLET_JPEG_LIBRARY_H
#define CROPLET_JPEG_LIBRARY_H

#include "jpeg/coefficients.h"

// Entropy-decodes arithmetic-coded files, and makes the best effort on cut and damaged ones: every block that the plan
// needs is then filled. It may place a fault a little early: in a progressive scan, at the start of its MCU row.
croplet_source_fn croplet_decode_with_library;

#endif
