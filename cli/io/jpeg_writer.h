// Baseline JPEG files, encoded by libjpeg-turbo with its defaults, as Pillow encodes them.
#ifndef CROPLET_CLI_JPEG_WRITER_H
#define CROPLET_CLI_JPEG_WRITER_H

#include "array/array.h"

// `image` is uint8 of [height, width, 1 or 3]. An `orientation` above 1 is written as a tag.
bool cli_write_jpeg(FILE *stream, const cli_array *image, int quality, int32_t orientation, cli_error *error);

// Whether the file has the comment that cli_write_jpeg leaves.
bool cli_wrote_jpeg(const char *path);

#endif
