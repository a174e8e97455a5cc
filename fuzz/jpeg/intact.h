#ifndef CROPLET_FUZZ_JPEG_INTACT_H
#define CROPLET_FUZZ_JPEG_INTACT_H

#include "input.h"

// Requires `whole`, an exact decode of the input, to be libjpeg-turbo's, wherever croplet promises that.
void fuzz_compare_if_intact(const fuzz_input *input, croplet_image whole);

// As far as the first scan's data.
bool fuzz_libjpeg_accepts_headers(const fuzz_input *input);

#endif
