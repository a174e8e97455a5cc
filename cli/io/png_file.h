// PNG files as arrays of [height, width, channels], uint8 or uint16. Samples are as stored: no gamma or profile
// applies.
#ifndef CROPLET_CLI_PNG_FILE_H
#define CROPLET_CLI_PNG_FILE_H

#include "array/array.h"

bool cli_is_png(const uint8_t *bytes, size_t size);

// Palettes become colours, transparency an alpha channel, and grey of under 8 bits is scaled to 8. After a failure
// image->data is NULL.
bool cli_read_png(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_array *image, cli_error *error);

// Reads the file to its end and keeps nothing. It tells a cut, damage and too many pixels apart as a JPEG decode does.
croplet_status cli_check_png(const uint8_t *bytes, size_t size, uint64_t max_pixels, cli_error *error);

// 1 to 4 channels. An `orientation` above 1 is written as a tag.
bool cli_write_png(FILE *stream, const cli_array *image, int32_t orientation, cli_error *error);

#endif
