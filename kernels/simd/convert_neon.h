// convert.h on 64-bit Arm.
#ifndef CROPLET_SIMD_CONVERT_NEON_H
#define CROPLET_SIMD_CONVERT_NEON_H

CROPLET_INLINE vu8 vec_load_cells(const uint8_t *from, const uint32_t *offsets) { return vec_load(from + offsets[0]); }

CROPLET_INLINE vi16 vec_pick_bytes(vu8 v, vu16 picks) { return (vi16)vqtbl1q_u8(v, (vu8)picks); }

CROPLET_INLINE void vec_deinterleave3_f32(vf32 v[3]) {
  const vu8 every_third = {0, 1, 2, 3, 12, 13, 14, 15, 24, 25, 26, 27, 36, 37, 38, 39};
  uint8x16x3_t bytes = {{(vu8)v[0], (vu8)v[1], (vu8)v[2]}};
  v[0] = (vf32)vqtbl3q_u8(bytes, every_third);
  v[1] = (vf32)vqtbl3q_u8(bytes, every_third + 4);
  v[2] = (vf32)vqtbl3q_u8(bytes, every_third + 8);
}

CROPLET_INLINE void vec_store_as_u8(void *to, vf32 v) {
  int16x4_t words = vqmovn_s32(vcvtnq_s32_f32(v));
  uint8x8_t bytes = vqmovun_s16(vcombine_s16(words, words));
  memcpy(to, &bytes, VEC_I32);
}

CROPLET_INLINE void vec_store_as_f16(void *to, vf32 v) {
  float16x4_t halves = vcvt_f16_f32(v);
  memcpy(to, &halves, sizeof halves);
}

CROPLET_INLINE vu32 vec_pair_bytes(vu32 a, uint32_t a_byte, vu32 b, uint32_t b_byte) {
  const vu32 places = (vu32){0, 1, 2, 3} * 0x00040004 + (a_byte | (VEC_BYTES + b_byte) << 16 | 0x80008000);
  return (vu32)vqtbl2q_u8((uint8x16x2_t){{(vu8)a, (vu8)b}}, (vu8)places);
}

CROPLET_INLINE vu32 vec_settled(vu32 v) {
  __asm__ volatile("" : "+w"(v));
  return v;
}

#endif
