// The attributes of DecodeAndCropJpeg, for every command that reads JPEG.
#ifndef CROPLET_CLI_JPEG_FLAGS_H
#define CROPLET_CLI_JPEG_FLAGS_H

#include <croplet/jpeg.h>

#include "options.h"

// Sets *attrs to the defaults, which the flags then change.
cli_flag_group cli_jpeg_flags(croplet_jpeg_attrs *attrs);

#endif
