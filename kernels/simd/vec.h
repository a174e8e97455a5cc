// The vector layer: the compiler's vector types at this build's width, and the integer operations that C's operators
// cannot express. Only files that are compiled per instruction set include it.
//
// A *cell* is 16 bytes. Zips and packs work within each cell, so a pack undoes a zip at every width.
//
//   vec_zip_lo8, vec_zip_hi8 (and 16, 32)  interleave the low or high halves of each cell of a and b
//   vec_pack_i16, vec_pack_i8, vec_pack_u8 narrow with saturation: each cell holds a's values, then b's
//   vec_mulhi(a, b)                        (a * b) >> 16
//   vec_mulhrs(a, b)                       (a * b + 0x4000) >> 15, where a and b are not both -32768
//   vec_dot_i16(a, b)                      a[2i] * b[2i] + a[2i + 1] * b[2i + 1] as int32
//   vec_dot_u8(a, b)                       the same for unsigned a and signed b, where the sum fits int16
//   vec_load_widened(p)                    VEC_I16 bytes as int16, in order
//   vec_load_neighbours(p)                 p[0], p[1], p[1], p[2], p[2], p[3] and so on; reads VEC_BYTES + 1 at most
//   vec_store_interleaved3(p, a, b, c)     a[0], b[0], c[0], a[1] and so on: 3 * VEC_BYTES bytes
//   vec_store_interleaved8(p, packs)       the same for eight inputs of VEC_I16 bytes, where packs[i] is the pack of
//                                          inputs i and i + 4: 4 * VEC_BYTES bytes
//   vec_byte_mask(m)                       bit i is set where byte i of the comparison result m is
//   vec_store_cells(p, stride, v)          cell i goes to p + i * stride
//   vec_store_if_negative(p, v, test)      the words of v where test is negative, closed up; returns their number
//                                          and may write a whole vector
#ifndef CROPLET_SIMD_VEC_H
#define CROPLET_SIMD_VEC_H

#include <stdint.h>
#include <string.h>

#include "core/common.h"
#include "core/isa.h"

#if defined(CROPLET_TARGET_AVX512)
#define VEC_BYTES 64
#elif defined(CROPLET_TARGET_AVX2)
#define VEC_BYTES 32
#else
#define VEC_BYTES 16
#endif

enum { VEC_CELLS = VEC_BYTES / 16, VEC_I16 = VEC_BYTES / 2, VEC_I32 = VEC_BYTES / 4 };

typedef uint8_t vu8 __attribute__((vector_size(VEC_BYTES)));
typedef int8_t vi8 __attribute__((vector_size(VEC_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(VEC_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(VEC_BYTES)));
typedef uint32_t vu32 __attribute__((vector_size(VEC_BYTES)));
typedef int32_t vi32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t vu64 __attribute__((vector_size(VEC_BYTES)));
typedef float vf32 __attribute__((vector_size(VEC_BYTES)));

// Loads and stores need no alignment. Cast to and from the other vector types, which costs nothing.
typedef uint8_t vec_unaligned __attribute__((vector_size(VEC_BYTES), aligned(1), may_alias));
CROPLET_INLINE vu8 vec_load(const void *from) { return *(const vec_unaligned *)from; }
CROPLET_INLINE void vec_store(void *to, vu8 v) { *(vec_unaligned *)to = v; }

CROPLET_INLINE vi16 vec_splat_i16(int value) { return (vi16){0} + (int16_t)value; }
CROPLET_INLINE vu32 vec_splat_u32(uint32_t value) { return (vu32){0} + value; }

// The elements of a and then b that the constants name.
#ifdef __clang__
#define VEC_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VEC_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#if defined(CROPLET_TARGET_AVX512) || defined(CROPLET_TARGET_AVX2)
#include "simd/vec_x86.h"
#elif defined(CROPLET_TARGET_NEON)
#include "simd/vec_neon.h"
#else
#include "simd/vec_portable.h"
#endif

// The rest is made of the operations above, where a back end has nothing better.

#if VEC_BYTES == 16
CROPLET_INLINE vu8 vec_load_neighbours(const uint8_t *from) { return vec_zip_lo8(vec_load(from), vec_load(from + 1)); }
#endif

#if VEC_BYTES < 64
CROPLET_INLINE void vec_store_interleaved8(uint8_t *to, const vu8 packs[4]) {
  vi16 sources01 = (vi16)vec_zip_lo8(packs[0], packs[1]), sources45 = (vi16)vec_zip_hi8(packs[0], packs[1]);
  vi16 sources23 = (vi16)vec_zip_lo8(packs[2], packs[3]), sources67 = (vi16)vec_zip_hi8(packs[2], packs[3]);
  vi32 left[2] = {(vi32)vec_zip_lo16(sources01, sources23), (vi32)vec_zip_hi16(sources01, sources23)};
  vi32 right[2] = {(vi32)vec_zip_lo16(sources45, sources67), (vi32)vec_zip_hi16(sources45, sources67)};
  for (int i = 0; i < 2; i++) {
    vec_store_cells(to + 32 * i, 64, (vu8)vec_zip_lo32(left[i], right[i]));
    vec_store_cells(to + 32 * i + 16, 64, (vu8)vec_zip_hi32(left[i], right[i]));
  }
}
#endif

// Transposes the 8x8 values that lie in the same cell of eight vectors. Three perfect shuffles do it.
CROPLET_INLINE void vec_transpose_cells(vi16 v[8]) {
  CROPLET_UNROLL
  for (int pass = 0; pass < 3; pass++) {
    vi16 shuffled[8];
    for (int i = 0; i < 4; i++) {
      shuffled[2 * i] = vec_zip_lo16(v[i], v[i + 4]);
      shuffled[2 * i + 1] = vec_zip_hi16(v[i], v[i + 4]);
    }
    for (int i = 0; i < 8; i++) v[i] = shuffled[i];
  }
}

#endif
