// An image's elements as floats, whatever their type in memory.
#ifndef CROPLET_GLIMPSE_ELEMENTS_H
#define CROPLET_GLIMPSE_ELEMENTS_H

#include <croplet/half.h>

#include "glimpse/raster.h"
#include "simd/convert.h"
#include "simd/float.h"

// Calls an inline function with the type as its last argument and as a constant, so that each type gets its own code.
#define WITH_DTYPE(dtype, function, ...)                                 \
  ((dtype) == CROPLET_FLOAT32   ? function(__VA_ARGS__, CROPLET_FLOAT32) \
   : (dtype) == CROPLET_UINT8   ? function(__VA_ARGS__, CROPLET_UINT8)   \
   : (dtype) == CROPLET_FLOAT16 ? function(__VA_ARGS__, CROPLET_FLOAT16) \
                                : function(__VA_ARGS__, CROPLET_BFLOAT16))

CROPLET_INLINE float load_element(const uint8_t *from, croplet_dtype dtype) {
  if (dtype == CROPLET_FLOAT32) return *(const float *)from;
  if (dtype == CROPLET_UINT8) return *from;
  uint16_t bits = *(const uint16_t *)from;
  return dtype == CROPLET_FLOAT16 ? croplet_float_from_half(bits) : croplet_float_from_bfloat16(bits);
}

CROPLET_INLINE vf32 load_elements(const uint8_t *from, croplet_dtype dtype) {
  if (dtype == CROPLET_FLOAT32) return (vf32)vec_load(from);
  if (dtype == CROPLET_UINT8) return vec_floats_from_bytes(from);
  return dtype == CROPLET_FLOAT16 ? vec_floats_from_f16(from) : vec_floats_from_bf16(from);
}

// Bytes are rounded down, and the 16-bit floats to nearest.
CROPLET_INLINE void store_elements(uint8_t *to, vf32 v, croplet_dtype dtype) {
  if (dtype == CROPLET_FLOAT32)
    vec_store(to, (vu8)v);
  else if (dtype == CROPLET_UINT8)
    vec_floats_to_bytes(to, v);
  else if (dtype == CROPLET_FLOAT16)
    vec_store_as_f16(to, v);
  else
    vec_store_as_bf16(to, v);
}

#endif
