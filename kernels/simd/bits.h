// Operations on the bits of a word, for files that are compiled per instruction set.
#ifndef CROPLET_SIMD_BITS_H
#define CROPLET_SIMD_BITS_H

#include "simd/vec.h"

// AVX2 comes with PDEP, but AMD's CPUs before Zen 3 take tens or hundreds of cycles over it.
CROPLET_INLINE bool croplet_has_fast_pdep(void) {
#if defined(CROPLET_TARGET_AVX2)
  return !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#else
  return VEC_BYTES == 64;
#endif
}

// Puts the low bits of `bits`, in order, at the set bits of `places`. Only where croplet_has_fast_pdep.
CROPLET_INLINE uint64_t croplet_pdep(uint64_t bits, uint64_t places) {
#if VEC_BYTES > 16
  return _pdep_u64(bits, places);
#else
  (void)bits, (void)places;
  __builtin_unreachable();
#endif
}

CROPLET_INLINE uint64_t croplet_reverse_bits(uint64_t word) {
  word = __builtin_bswap64(word);
  word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

// Element i of `if_set` where bit i is set, and of `otherwise` where it is not.
CROPLET_INLINE vi16 vec_choose_by_bits(uint64_t bits, vi16 if_set, vi16 otherwise) {
#if VEC_BYTES == 64
  return (vi16)_mm512_mask_blend_epi16((__mmask32)bits, (__m512i)otherwise, (__m512i)if_set);
#else
  static const uint16_t each_bit[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  vi16 mask = (vec_splat_i16((int16_t)bits) & (vi16)vec_load(each_bit)) == (vi16)vec_load(each_bit);
  return (if_set & mask) | (otherwise & ~mask);
#endif
}

#endif
