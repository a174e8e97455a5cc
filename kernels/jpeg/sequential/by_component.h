// The method for sequential Huffman files whose components are in separate scans. Each scan is located by itself.
#ifndef CROPLET_JPEG_SEQUENTIAL_BY_COMPONENT_H
#define CROPLET_JPEG_SEQUENTIAL_BY_COMPONENT_H

#include "jpeg/coefficients.h"

croplet_method_fn croplet_locate_by_component;

// The context keeps the tables of one scan at a time, but making pixels needs every component's. This builds them
// together from `codes`, and must be called again once the context has served another file.
croplet_status croplet_look_up_component_tables(croplet_context *ctx, croplet_coefficients *coefficients);

#endif
