// vec.h on 64-bit Arm.
#ifndef CROPLET_SIMD_VEC_NEON_H
#define CROPLET_SIMD_VEC_NEON_H

#include <arm_neon.h>

#include "simd/bit_places.h"

CROPLET_INLINE vu8 vec_zip_lo8(vu8 a, vu8 b) { return vzip1q_u8(a, b); }
CROPLET_INLINE vu8 vec_zip_hi8(vu8 a, vu8 b) { return vzip2q_u8(a, b); }
CROPLET_INLINE vi16 vec_zip_lo16(vi16 a, vi16 b) { return vzip1q_s16(a, b); }
CROPLET_INLINE vi16 vec_zip_hi16(vi16 a, vi16 b) { return vzip2q_s16(a, b); }
CROPLET_INLINE vi32 vec_zip_lo32(vi32 a, vi32 b) { return vzip1q_s32(a, b); }
CROPLET_INLINE vi32 vec_zip_hi32(vi32 a, vi32 b) { return vzip2q_s32(a, b); }

CROPLET_INLINE vi16 vec_pack_i16(vi32 a, vi32 b) { return vqmovn_high_s32(vqmovn_s32(a), b); }
CROPLET_INLINE vi8 vec_pack_i8(vi16 a, vi16 b) { return vqmovn_high_s16(vqmovn_s16(a), b); }
CROPLET_INLINE vu8 vec_pack_u8(vi16 a, vi16 b) { return vqmovun_high_s16(vqmovun_s16(a), b); }

CROPLET_INLINE vi16 vec_mulhi(vi16 a, vi16 b) {
  return vuzp2q_s16((vi16)vmull_s16(vget_low_s16(a), vget_low_s16(b)), (vi16)vmull_high_s16(a, b));
}
CROPLET_INLINE vi16 vec_mulhrs(vi16 a, vi16 b) { return vqrdmulhq_s16(a, b); }
CROPLET_INLINE vi32 vec_dot_i16(vi16 a, vi16 b) {
  return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}
CROPLET_INLINE vi16 vec_dot_u8(vu8 a, vi8 b) {
  vi16 even = (vi16)((vu16)b << 8) >> 8, odd = (vi16)b >> 8;
  return vmlaq_s16((vi16)((vu16)a & 255) * even, (vi16)((vu16)a >> 8), odd);
}

CROPLET_INLINE vi16 vec_load_widened(const uint8_t *from) { return (vi16)vmovl_u8(vld1_u8(from)); }

CROPLET_INLINE void vec_store_interleaved3(uint8_t *to, vu8 a, vu8 b, vu8 c) {
  uint8x16x3_t planes = {{a, b, c}};
  vst3q_u8(to, planes);
}

CROPLET_INLINE void vec_store_cells(void *to, __attribute__((unused)) size_t stride, vu8 v) { vec_store(to, v); }

CROPLET_INLINE size_t vec_store_if_negative(uint32_t *to, vu32 v, vi32 test) {
  // One sum gives both the mask, in the low four bits, and the count.
  uint32_t sum = vaddvq_u32((vu32)(test >> 31) & (vu32){16 + 1, 16 + 2, 16 + 4, 16 + 8});
  vu32 order = vec_splat_u32(croplet_set_bit_places[sum & 15]) >> (vu32){0, 4, 8, 12} & 15;
  vec_store(to, vqtbl1q_u8((vu8)v, (vu8)(order * 0x04040404 + 0x03020100)));
  return sum >> 4;
}

CROPLET_INLINE uint64_t vec_byte_mask(vi8 mask) {
  vu8 bits = (vu8)mask & (vu8){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  return vaddvq_u16((vu16)vzip1q_u8(bits, vextq_u8(bits, bits, 8)));
}

#endif
