// Canonical Huffman codes (T.81 annex C), and reading them one symbol at a time from unstuffed bytes.
#ifndef CROPLET_JPEG_HUFFMAN_H
#define CROPLET_JPEG_HUFFMAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/common.h"

enum {
  CROPLET_MAX_CODE_BITS = 16,
  CROPLET_MAX_SYMBOL_BITS = CROPLET_MAX_CODE_BITS + 15,  // a code and its value
  CROPLET_PEEKED_BITS = 64 - 7,                          // what one load gives from any bit of a byte
  CROPLET_SIXTEEN_ZEROS = 0xF0,                          // the one AC symbol of size 0 that does not end a block
};

// A copy of a table as a DHT segment writes it: 16 counts, then that many symbols.
typedef struct {
  size_t size;                                 // 0 if the slot is empty
  uint8_t bytes[CROPLET_MAX_CODE_BITS + 256];  // unset past `size`
} croplet_huffman_spec;

// For luminance and chrominance.
extern const croplet_huffman_spec croplet_standard_dc[2], croplet_standard_ac[2];

typedef struct {
  // Left-justified in 16 bits, the codes of a length lie from limit[length - 1] up to limit[length].
  uint16_t limit[CROPLET_MAX_CODE_BITS + 1];
  uint16_t codes_up_to[CROPLET_MAX_CODE_BITS + 1];     // how many have at most that length
  uint8_t index_bias[CROPLET_MAX_CODE_BITS + 1];       // a code plus this, modulo 256, is its symbol's index
  uint8_t shortest_after_ones[CROPLET_MAX_CODE_BITS];  // of the codes that start with exactly that many ones
  uint8_t lengths[256], symbols[256];
} croplet_huffman_code;

// False for what libjpeg-turbo refuses: more codes than fit, a code of all ones, or a DC symbol over 15.
bool croplet_huffman_spec_is_valid(const croplet_huffman_spec *spec, bool is_dc);

// `spec` must be valid.
void croplet_derive_huffman_code(const croplet_huffman_spec *spec, croplet_huffman_code *code);

// At least CROPLET_PEEKED_BITS from `bit` on, left-justified. It reads the eight bytes from that bit's own.
CROPLET_INLINE uint64_t croplet_peek_bits(const uint8_t *bytes, size_t bit) {
  uint64_t word;
  memcpy(&word, bytes + bit / 8, sizeof word);
  return __builtin_bswap64(word) << bit % 8;
}

typedef struct {
  unsigned length;  // 0 for a code in no table
  unsigned symbol;
} croplet_symbol;

// The symbol at the top of `word`. Longer codes start with more ones, so counting those nearly gives the length.
CROPLET_INLINE croplet_symbol croplet_read_symbol(const croplet_huffman_code *code, uint64_t word) {
  unsigned top = (unsigned)(word >> 48);
  if (top >= code->limit[CROPLET_MAX_CODE_BITS]) return (croplet_symbol){0, 0};
  unsigned length = code->shortest_after_ones[__builtin_clzll(~word)];
  length += top >= code->limit[length];
  while (top >= code->limit[length]) length++;
  return (croplet_symbol){length, code->symbols[(uint8_t)((top >> (16 - length)) + code->index_bias[length])]};
}

// The top `count` bits, where `count` is from 0 to 63.
CROPLET_INLINE uint64_t croplet_top_bits(uint64_t word, unsigned count) { return word >> 1 >> (63 - count); }

// The signed value whose `size` bits lead `word` (T.81 F.2.2.1).
CROPLET_INLINE int croplet_read_value(uint64_t word, unsigned size) {
  int if_negative = (int)(word >> 63) - 1;
  return (int)croplet_top_bits(word, size) + (if_negative & (1 - (1 << size)));
}

CROPLET_INLINE bool croplet_ends_block(unsigned ac_symbol) {
  return !(ac_symbol & 15) && ac_symbol != CROPLET_SIXTEEN_ZEROS;
}

// From zigzag to row-major order.
extern const uint8_t croplet_natural_order[64];

#endif
