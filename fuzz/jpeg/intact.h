#ifndef CROPLET_FUZZ_JPEG_INTACT_H
#define CROPLET_FUZZ_JPEG_INTACT_H

#include "input.h"

// Requires `whole`, an exact decode of the input, to be libjpeg-turbo's, wherever croplet promises that.
void fuzz_compare_if_intact(const fuzz_input *input, croplet_image whole);

#endif
