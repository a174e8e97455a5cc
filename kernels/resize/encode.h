// An encoding at work on vectors. Only files that are compiled per instruction set include this.
#ifndef CROPLET_RESIZE_ENCODE_H
#define CROPLET_RESIZE_ENCODE_H

#include "core/tensor.h"
#include "resize/encoding.h"
#include "simd/convert.h"

CROPLET_INLINE vf32 croplet_normalize(const croplet_encoding *encoding, vf32 samples, vf32 means, vf32 stddevs) {
  return (samples * encoding->scale_high + samples * encoding->scale_low - means) / stddevs;
}

// `dtype` is the encoding's.
CROPLET_INLINE void croplet_store_as(croplet_dtype dtype, const croplet_encoding *encoding, uint8_t *to, vf32 values) {
  // A batch of outputs is seldom in cache, and rows are stored in bursts too short for the hardware to get ahead of.
  enum { PREFETCH_BYTES = 4096 };
  croplet_prefetch(to, PREFETCH_BYTES);
  if (dtype == CROPLET_FLOAT32)
    vec_store(to, (vu8)values);
  else if (dtype == CROPLET_FLOAT16)
    vec_store_as_f16(to, values);
  else if (dtype == CROPLET_BFLOAT16)
    vec_store_as_bf16(to, values);
  else if (dtype == CROPLET_INT8)
    vec_store_as_i8(to, values / encoding->int8_scale, encoding->int8_zero_point);
  else
    vec_store_as_u8(to, values);
}

#endif
