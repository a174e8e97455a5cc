// The method for progressive Huffman files. Each scan is decoded only as far as the window's last MCU. A block outside
// the window keeps only its *summary*: its DC value, and the mask of its AC coefficients that are not zero.
#ifndef CROPLET_JPEG_PROGRESSIVE_PROGRESSIVE_H
#define CROPLET_JPEG_PROGRESSIVE_PROGRESSIVE_H

#include "jpeg/coefficients.h"

croplet_method_fn croplet_decode_progressive;

#endif
