#include "jpeg/parse/huffman.h"

const uint8_t croplet_natural_order[64] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                           12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                           35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                           58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

bool croplet_huffman_spec_is_valid(const croplet_huffman_spec *spec, bool is_dc) {
  uint32_t used = 0;
  for (int length = 1; length <= CROPLET_MAX_CODE_BITS; length++)
    used += (uint32_t)spec->bytes[length - 1] << (CROPLET_MAX_CODE_BITS - length);
  if (used >> CROPLET_MAX_CODE_BITS) return false;
  for (size_t i = CROPLET_MAX_CODE_BITS; is_dc && i < spec->size; i++)
    if (spec->bytes[i] > 15) return false;
  return true;
}

void croplet_derive_huffman_code(const croplet_huffman_spec *spec, croplet_huffman_code *code) {
  unsigned next_code = 0, count = 0;
  code->limit[0] = code->codes_up_to[0] = code->index_bias[0] = 0;
  for (unsigned length = 1; length <= CROPLET_MAX_CODE_BITS; length++, next_code *= 2) {
    unsigned of_length = spec->bytes[length - 1];
    code->index_bias[length] = (uint8_t)(count - next_code);
    memset(code->lengths + count, (int)length, of_length);
    next_code += of_length;
    count += of_length;
    code->limit[length] = (uint16_t)(next_code << (CROPLET_MAX_CODE_BITS - length));
    code->codes_up_to[length] = (uint16_t)count;
  }
  for (unsigned ones = 0, length = 1; ones < CROPLET_MAX_CODE_BITS; ones++) {
    uint16_t lowest = (uint16_t) ~(0xFFFFU >> ones);
    while (length < CROPLET_MAX_CODE_BITS && lowest >= code->limit[length]) length++;
    code->shortest_after_ones[ones] = (uint8_t)length;
  }
  memcpy(code->symbols, spec->bytes + CROPLET_MAX_CODE_BITS, count);
}
