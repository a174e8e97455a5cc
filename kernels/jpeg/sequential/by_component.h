// The method for sequential Huffman files whose components are in separate scans. Each scan is located by itself.
#ifndef CROPLET_JPEG_SEQUENTIAL_BY_COMPONENT_H
#define CROPLET_JPEG_SEQUENTIAL_BY_COMPONENT_H

#include "jpeg/coefficients.h"

croplet_method_fn croplet_locate_by_component;

// The context keeps the tables of one scan at a time. This has it build those of all the components together.
croplet_status croplet_look_up_component_tables(croplet_context *ctx, croplet_coefficients *coefficients);

#endif
