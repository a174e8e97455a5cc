// All use of libjpeg-turbo. Its longjmp never leaves libjpeg.c.
//
// Unlike the other methods, these two also fail if libjpeg-turbo refuses the headers before the first scan, or if it
// cannot do its work for a reason that does not lie in the file.
#ifndef CROPLET_JPEG_LIBJPEG_H
#define CROPLET_JPEG_LIBJPEG_H

#include "jpeg/coefficients.h"

// The method for arithmetic-coded files. It may place a fault a little early: in a progressive scan, at the start of
// its MCU row.
croplet_method_fn croplet_decode_arithmetic;

// Fills every block that the plan needs as libjpeg-turbo does, however cut or damaged the file is. Of the faults, only
// whether there is a cut can be relied on.
croplet_method_fn croplet_make_best_effort;

#endif
