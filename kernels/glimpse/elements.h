// An image's elements as floats, whether they are bytes or floats in memory.
#ifndef CROPLET_GLIMPSE_ELEMENTS_H
#define CROPLET_GLIMPSE_ELEMENTS_H

#include "simd/float.h"

CROPLET_INLINE float element_at(const uint8_t *elements, size_t i, size_t element_size) {
  return element_size == 1 ? (float)elements[i] : ((const float *)elements)[i];
}

CROPLET_INLINE vf32 load_elements(const uint8_t *from, size_t element_size) {
  return element_size == 1 ? vec_floats_from_bytes(from) : (vf32)vec_load(from);
}

CROPLET_INLINE void store_elements(uint8_t *to, vf32 v, size_t element_size) {
  if (element_size == 1)
    vec_floats_to_bytes(to, v);
  else
    vec_store(to, (vu8)v);
}

#endif
