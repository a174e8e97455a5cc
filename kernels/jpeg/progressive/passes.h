// The three *passes*, or kinds of scan, in a progressive Huffman file (T.81 G.1.2): those of DC values, the *first
// pass* over a band of AC coefficients, and the *refinements* that each add one bit to a band.
#ifndef CROPLET_JPEG_PROGRESSIVE_PASSES_H
#define CROPLET_JPEG_PROGRESSIVE_PASSES_H

#include "jpeg/coefficients.h"

enum {
  CROPLET_PASS_PEEK = 10,

  // A pass notices the end of its data after an MCU of DC symbols or a block of AC symbols at the latest. The longest
  // of those has a symbol for each of 63 coefficients and one that ends the band, and then one more word is loaded.
  CROPLET_PASS_OVERREAD = CROPLET_CEIL_DIV(64 * CROPLET_MAX_SYMBOL_BITS, 8) + sizeof(uint64_t),
};

// What each kind looks up with the next CROPLET_PASS_PEEK bits. Its own file explains the fields.
typedef struct {
  uint8_t bits, size;
} croplet_dc_entry;

typedef struct {
  uint16_t bias;
  uint8_t shift, bits, advance, place_mask;
  uint16_t run_mask;
} croplet_first_pass_entry;

typedef struct {
  int16_t zeros_kept;
  uint8_t run, bits;
} croplet_refinement_entry;

// The largest table, and the vector by which filling it may spill.
enum { CROPLET_PASS_TABLE_BYTES = (sizeof(croplet_first_pass_entry) << CROPLET_PASS_PEEK) + CROPLET_ALIGNMENT };
_Static_assert(CROPLET_MAX_COMPONENTS * sizeof(croplet_dc_entry) <= sizeof(croplet_first_pass_entry),
               "the DC tables need room to spill too");

// One scan, ready to be decoded.
typedef struct {
  const croplet_scan *scan;
  const croplet_component_blocks *components;
  croplet_huffman_code codes[CROPLET_MAX_COMPONENTS];  // for each part of the scan
  union {
    _Alignas(CROPLET_ALIGNMENT) uint8_t bytes[CROPLET_PASS_TABLE_BYTES];
    croplet_dc_entry dc[CROPLET_MAX_COMPONENTS][1 << CROPLET_PASS_PEEK];
    croplet_first_pass_entry first_pass[1 << CROPLET_PASS_PEEK];
    croplet_refinement_entry refinement[1 << CROPLET_PASS_PEEK];
  } table;
} croplet_pass;

typedef struct {
  int end_mcu;    // the first that was not decoded whole
  bool bad_code;  // rather than a lack of bytes, stopped it
} croplet_pass_result;

typedef struct {
  // Builds the table from the codes.
  void (*prepare)(croplet_pass *pass);

  // Decodes `mcus`, which start a restart interval. Its `bytes` are unstuffed, and followed by CROPLET_PASS_OVERREAD
  // zeros.
  croplet_pass_result (*decode)(const croplet_pass *pass, const uint8_t *bytes, size_t size, croplet_range mcus);
} croplet_pass_kind;

CROPLET_PER_ISA(const croplet_pass_kind, croplet_dc_scan);
CROPLET_PER_ISA(const croplet_pass_kind, croplet_first_pass);
CROPLET_PER_ISA(const croplet_pass_kind, croplet_refinement);

#endif
