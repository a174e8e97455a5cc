// The part of the vector layer that changes the type or the order of samples.
//
//   vec_load_cells(p, offsets)    cell i is the 16 bytes at p + offsets[i]
//   vec_pick_bytes(v, picks)      each int16 element takes, unsigned, the byte of its own cell of v that VEC_PICK(i)
//   names vec_deinterleave3_f32(v)      turns three vectors of a, b, c, a, b, c... into one of a, one of b and one of c
//   vec_store_as_u8(p, v)         VEC_I32 floats as bytes: nearest, ties to even, clamped; NaN becomes 0
//   vec_store_as_f16(p, v)        VEC_I32 floats as IEEE half precision: nearest, ties to even
#ifndef CROPLET_SIMD_CONVERT_H
#define CROPLET_SIMD_CONVERT_H

#include "simd/vec.h"

// The high byte is one that shuffles turn into zero.
#define VEC_PICK(index) (0x8000 | (index))

#if defined(CROPLET_TARGET_AVX512) || defined(CROPLET_TARGET_AVX2)
#include "simd/convert_x86.h"
#elif defined(CROPLET_TARGET_NEON)
#include "simd/convert_neon.h"
#else
#include "simd/convert_portable.h"
#endif

#endif
