// float.h on 64-bit Arm.
#ifndef CROPLET_SIMD_FLOAT_NEON_H
#define CROPLET_SIMD_FLOAT_NEON_H

// Arm's own minimum and maximum treat NaN otherwise.
CROPLET_INLINE vf32 vec_min_f32(vf32 a, vf32 b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
CROPLET_INLINE vf32 vec_max_f32(vf32 a, vf32 b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
CROPLET_INLINE vf32 vec_sqrt(vf32 v) { return vsqrtq_f32(v); }
CROPLET_INLINE vf32 vec_mul_add(vf32 a, vf32 b, vf32 c) { return vfmaq_f32(c, a, b); }

CROPLET_INLINE vf32 vec_rsqrt_estimate(vf32 v) {
  vf32 eight_bits = vrsqrteq_f32(v);
  return vmulq_f32(eight_bits, vrsqrtsq_f32(v * eight_bits, eight_bits));
}

CROPLET_INLINE vf64 vec_doubles_lo(vf32 v) { return vcvt_f64_f32(vget_low_f32(v)); }
CROPLET_INLINE vf64 vec_doubles_hi(vf32 v) { return vcvt_high_f64_f32(v); }

CROPLET_INLINE vf32 vec_floats_from_bytes(const uint8_t *from) {
  uint32_t bytes;
  memcpy(&bytes, from, sizeof bytes);
  return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}
CROPLET_INLINE void vec_floats_to_bytes(uint8_t *to, vf32 v) {
  uint16x4_t words = vmovn_u32(vcvtq_u32_f32(v));
  uint32_t bytes = vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(words, words))), 0);
  memcpy(to, &bytes, sizeof bytes);
}

CROPLET_INLINE vf32 vec_floats_from_f16(const void *from) { return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from))); }
CROPLET_INLINE vu32 vec_load_widened_u16(const void *from) { return vmovl_u16(vreinterpret_u16_u8(vld1_u8(from))); }
CROPLET_INLINE vf32 vec_add_pairs_f32(vf32 a, vf32 b) { return vpaddq_f32(a, b); }

#endif
