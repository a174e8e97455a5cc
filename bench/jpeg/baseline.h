// The fastest way to crop with libjpeg-turbo, as TensorFlow and DALI do it: jpeg_crop_scanline and
// jpeg_skip_scanlines, stopping at the window's last row.
#ifndef CROPLET_BENCH_JPEG_BASELINE_H
#define CROPLET_BENCH_JPEG_BASELINE_H

#include <croplet/jpeg.h>

// Writes packed pixels of attrs->channels (1 or 3) channels. Returns false if libjpeg-turbo refuses the file.
bool bench_libjpeg_crop(const void *bytes, size_t size, croplet_window window, const croplet_jpeg_attrs *attrs,
                        uint8_t *pixels);

#endif
