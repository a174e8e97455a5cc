// The tables that decode values. The AC stage has two methods, and each has a table of its own.
#ifndef CROPLET_JPEG_AC_TABLE_H
#define CROPLET_JPEG_AC_TABLE_H

#include "jpeg/sequential/table_sizes.h"

// Decodes one value, as (word >> shift) + bias in 16 bits. The shift leaves the code and the value's bits. The sign is
// inside the peek, so the bias can both cancel the code and extend a negative value (T.81 F.2.2.1).
//
// In the standard luminance code, 01 is a value of two bits. The stream 01 01 has a shift of 60, which leaves 5, and a
// bias of -4 for the code and -3 for the sign. So the value is -2.
typedef struct {
  uint16_t bias;
  uint8_t shift;
  uint8_t bits;  // to drop. An end-of-block code adds CROPLET_ENDS_BLOCK instead of its length, so later steps meet it
                 // again
} croplet_value_entry;

// Decodes one AC symbol or two. The first of two lies wholly inside the peek, so its value is stored as it is.
//
// The stream 00 1 01 01 is a 1 and then the -2 above. Its entry has a first_value of 1, a first_offset of 0 and an
// advance of two coefficients. The shift of 57 leaves 0010101, or 21, so the bias also cancels the first symbol's
// 001 << 4, and is -23.
typedef struct {
  croplet_value_entry last;
  int8_t first_value;    // 0 if there is only one symbol
  uint8_t first_offset;  // the first symbol's run, times CROPLET_OFFSET_UNIT
  uint16_t advance;      // the coefficients that the entry covers, times CROPLET_ROW_BYTES
} croplet_ac_entry;

enum {
  CROPLET_ROW_BYTES = 64,                       // from one coefficient of a block to the next, in a group
  CROPLET_OFFSET_UNIT = CROPLET_ROW_BYTES / 8,  // makes an offset fit a byte; an address scales by 8 for nothing
  CROPLET_ENDS_BLOCK = 64,                      // a bit that the count of a 64-bit shift ignores

  // The steps of one load share its bits, less one that counts them, and the 64 spare rows of a group.
  CROPLET_MAX_VALUE_BITS = (CROPLET_PEEKED_BITS - 1) / CROPLET_STEPS_PER_LOAD,
  CROPLET_MAX_AC_ADVANCE = 64 / CROPLET_STEPS_PER_LOAD,
};

enum { CROPLET_AC_TIERS = 3, CROPLET_AC_TIER_ENTRIES = 64 };

typedef union {
  croplet_ac_entry entries[CROPLET_TABLE_ENTRIES];  // for ac.c
  struct {                                          // for ac_rows.c, which describes them
    _Alignas(CROPLET_ALIGNMENT) uint16_t tiers[CROPLET_AC_TIERS][CROPLET_AC_TIER_ENTRIES];
    int tier_shifts[CROPLET_AC_TIERS];
  };
} croplet_ac_table;

CROPLET_PER_ISA(croplet_build_tables_fn, croplet_build_dc_table);
CROPLET_PER_ISA(croplet_build_tables_fn, croplet_build_ac_table);

#endif
