// The exact resize of whole images in memory.
#ifndef CROPLET_RESIZE_EXACT_IMAGES_H
#define CROPLET_RESIZE_EXACT_IMAGES_H

#include "resize/resample.h"

croplet_status croplet_resample_exactly(croplet_context *ctx, const croplet_resampling *job);

#endif
