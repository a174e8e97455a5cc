// convert.h in the compiler's own terms.
#ifndef CROPLET_SIMD_CONVERT_PORTABLE_H
#define CROPLET_SIMD_CONVERT_PORTABLE_H

CROPLET_INLINE vu8 vec_load_cells(const uint8_t *from, const uint32_t *offsets) { return vec_load(from + offsets[0]); }

CROPLET_INLINE vi16 vec_pick_bytes(vu8 v, vu16 picks) {
  uint8_t bytes[VEC_BYTES];
  vec_store(bytes, v);
  vi16 picked = {0};
  CROPLET_UNROLL
  for (int i = 0; i < VEC_I16; i++) picked[i] = bytes[picks[i] % VEC_BYTES];
  return picked;
}

CROPLET_INLINE void vec_deinterleave3_f32(vf32 v[3]) {
  vf32 abca = v[0], bcab = v[1], cabc = v[2];
  v[0] = (vf32){abca[0], abca[3], bcab[2], cabc[1]};
  v[1] = (vf32){abca[1], bcab[0], bcab[3], cabc[2]};
  v[2] = (vf32){abca[2], bcab[1], cabc[0], cabc[3]};
}

CROPLET_INLINE vi32 vec_either(vi32 mask, vi32 if_set, vi32 otherwise) { return (if_set & mask) | (otherwise & ~mask); }

// Adding 2^23 leaves the rounded value in the low bits of the float.
CROPLET_INLINE void vec_store_as_u8(void *to, vf32 v) {
  vi32 rounded = ((vi32)(v + 0x1p23F) | (v > 255)) & (v > 0);
  vi16 words = (vi16)vec_low_bytes((vi16)rounded, (vi16)rounded);
  vu8 bytes = vec_low_bytes(words, words);
  memcpy(to, &bytes, VEC_I32);
}

CROPLET_INLINE void vec_store_as_f16(void *to, vf32 v) {
  enum { INFINITE = 0x7F800000, TOO_LARGE = (127 + 16) << 23, LEAST_NORMAL = (127 - 14) << 23, HALF = 126 << 23 };
  vi32 size = (vi32)v & INT32_MAX, sign = (vi32)((vu32)v >> 31 << 15);
  vi32 normal = (size - ((127 - 15) << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
  vi32 subnormal = (vi32)((vf32)size + 0.5F) - HALF;  // at 0.5 a float's last place is a subnormal half's
  vi32 special = 0x7C00 | ((size > INFINITE) & (0x200 | (size >> 13 & 0x3FF)));
  vi32 bits = sign | vec_either(size >= TOO_LARGE, special, vec_either(size < LEAST_NORMAL, subnormal, normal));
  vi16 halves = VEC_SHUFFLE((vi16)bits, (vi16)bits, 0, 2, 4, 6, 0, 2, 4, 6);
  memcpy(to, &halves, VEC_BYTES / 2);
}

CROPLET_INLINE vu32 vec_pair_bytes(vu32 a, uint32_t a_byte, vu32 b, uint32_t b_byte) {
  return (a >> 8 * a_byte & 0xFF) | (b >> 8 * b_byte << 16 & 0xFF0000);
}

CROPLET_INLINE vu32 vec_settled(vu32 v) { return v; }

#endif
