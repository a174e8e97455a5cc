// croplet: TensorFlow's image input ops on the CPU. This header includes every op.
// binding.h and half.h, which help to write a binding, are included separately.
#ifndef CROPLET_CROPLET_H
#define CROPLET_CROPLET_H

#include <croplet/attrs.h>
#include <croplet/context.h>
#include <croplet/glimpse.h>
#include <croplet/jitter.h>
#include <croplet/jpeg.h>
#include <croplet/lrn.h>
#include <croplet/placement.h>
#include <croplet/resize.h>
#include <croplet/tile.h>

#endif
