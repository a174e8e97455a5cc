// Huffman tables that are small enough for AVX-512 to look up in registers.
//
// A table for all 16 bits of a code would not fit. But short codes lie at the bottom of the code space and need few
// bits to tell apart, while the long ones crowd into a small part at the top. So a table is split into *tiers*. Each
// has the same number of entries, and covers less of the top in finer steps:
//
//   next 16 bits   0000                                        E080     FC10  FFFF
//   shift 10       |    |    |    |    |    |    |    |    |    |    |    |    |    codes of up to 6 bits
//   shift 7                                                     ||||||||||||||||    up to 9 bits
//   shift 4                                                              |||||||    up to 12 bits
//
// Those are the tiers of 64 entries for the standard luminance code. Bits below a tier's part look up its entry 0,
// which is kept 0. So is the entry of a code that is too long for the tier, and a code that lies in two tiers has the
// same entry in both. The results of all tiers can therefore be ORed.
#ifndef CROPLET_JPEG_TIERS_H
#define CROPLET_JPEG_TIERS_H

#include "jpeg/parse/huffman.h"
#include "simd/vec.h"

enum { CODE_SPACE = 1 << CROPLET_MAX_CODE_BITS, MAX_TIER_ENTRIES = 128 };

// The shift of the first tier, which covers the whole code space.
CROPLET_INLINE int coarsest_shift(int entries) { return CROPLET_MAX_CODE_BITS - __builtin_ctz((unsigned)entries); }

// The least shift at which a tier's entries, but for the first, cover all the codes that a tier of shift `coarser`
// left.
CROPLET_INLINE int finer_shift(const croplet_huffman_code *code, int entries, int coarser) {
  int left = CODE_SPACE - code->limit[CROPLET_MAX_CODE_BITS - coarser], shift = 0;
  while (shift < coarser && (entries - 1) << shift < left) shift++;
  return shift;
}

// How many steps of the code space lie below a tier's part.
CROPLET_INLINE int tier_base(int entries, int shift) { return (CODE_SPACE >> shift) - entries; }

CROPLET_INLINE vu16 tier_index(vu16 bits, vu16 shift, vu16 base) {
  return (vu16)_mm512_subs_epu16((__m512i)(bits >> shift), (__m512i)base);
}

// A tier while it is built. Filling it spills by up to a vector.
typedef struct {
  uint16_t entries[MAX_TIER_ENTRIES + VEC_I16];
} tier_draft;

CROPLET_INLINE void fill_draft(tier_draft *draft, int from, int end, uint16_t entry) {
  for (int i = CROPLET_MAX(from, 0); i < end; i += VEC_I16) vec_store(draft->entries + i, (vu8)vec_splat_i16(entry));
}

// Codes that are too long for the tier get the entry `too_long`.
CROPLET_INLINE void draft_tier(tier_draft *draft, int entries, int shift, const croplet_huffman_code *code,
                               unsigned entry_of(unsigned length, unsigned symbol), uint16_t too_long) {
  int longest = CROPLET_MAX_CODE_BITS - shift, at = -tier_base(entries, shift);
  for (unsigned index = 0; index < code->codes_up_to[longest]; index++) {
    int end = at + (1 << (longest - code->lengths[index]));
    fill_draft(draft, at, end, (uint16_t)entry_of(code->lengths[index], code->symbols[index]));
    at = end;
  }
  fill_draft(draft, at, entries, too_long);
  if (tier_base(entries, shift)) draft->entries[0] = 0;
}

#endif
