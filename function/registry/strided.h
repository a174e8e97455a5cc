// The one copy between strided layouts, behind slicing, stacking and broadcasting.
#ifndef CROPLET_FUNCTION_STRIDED_H
#define CROPLET_FUNCTION_STRIDED_H

#include <croplet/function.h>

typedef struct {
  ptrdiff_t extent;
  ptrdiff_t from_stride, to_stride;  // in bytes; from_stride may be 0 or negative
} croplet_fn_axis;

// Copies elements over `rank` axes, outermost first. No extent may be 0.
void croplet_fn_copy_strided(void *to, const void *from, const croplet_fn_axis *axes, int rank, size_t element_size);

// Sets each to_stride to that of a packed tensor.
void croplet_fn_pack_destination(croplet_fn_axis *axes, int rank, size_t element_size);

#endif
