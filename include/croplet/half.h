// Converts single values between float and CROPLET_FLOAT16, which is IEEE half precision, or CROPLET_BFLOAT16. C11 has
// no such types, so each is passed as its 16 bits. Nothing here branches, so that loops over these functions vectorise.
//
// Call the four functions at the end. The other names here only serve those.
#ifndef CROPLET_HALF_H
#define CROPLET_HALF_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline float croplet_float_from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint32_t croplet_bits_from_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint32_t croplet_choose_bits(bool condition, uint32_t yes, uint32_t no) {
  return no ^ ((yes ^ no) & -(uint32_t)condition);
}

// A half has 13 fewer bits of fraction than a float, and an exponent biased by 15 instead of 127.
enum {
  CROPLET_HALF_SHIFT = 13,
  CROPLET_HALF_REBIAS = (127 - 15) << 23,
  CROPLET_HALF_INFINITY = 0x7c00,
  CROPLET_HALF_NAN = 0x7e00
};

// Exact, since every half is also a float.
static inline float croplet_float_from_half(uint16_t half) {
  int32_t magnitude = half & 0x7fff;
  uint32_t bits = ((uint32_t)magnitude << CROPLET_HALF_SHIFT) + CROPLET_HALF_REBIAS;
  bits = croplet_choose_bits(magnitude >= CROPLET_HALF_INFINITY, bits + CROPLET_HALF_REBIAS, bits);
  bits = croplet_choose_bits(magnitude < 0x400, croplet_bits_from_float((float)magnitude * 0x1p-24f), bits);
  return croplet_float_from_bits(bits | (uint32_t)(half & 0x8000) << 16);
}

// Rounds to nearest, ties to even.
static inline uint16_t croplet_half_from_float(float value) {
  float magnitude = __builtin_fabsf(value);
  uint32_t bits = croplet_bits_from_float(magnitude);
  uint32_t half = (bits - CROPLET_HALF_REBIAS + 0xfff + (bits >> CROPLET_HALF_SHIFT & 1)) >> CROPLET_HALF_SHIFT;
  // Floats near 0.5 are 2^-24 apart, as subnormal halves are, so the addition does the rounding.
  uint32_t subnormal = croplet_bits_from_float(magnitude + 0.5f) - croplet_bits_from_float(0.5f);
  half = croplet_choose_bits(magnitude < 0x1p-14f, subnormal, half);
  half = croplet_choose_bits(magnitude >= 0x1p16f, CROPLET_HALF_INFINITY, half);
  half = croplet_choose_bits(__builtin_isnan(value), CROPLET_HALF_NAN | (bits >> CROPLET_HALF_SHIFT & 0x3ff), half);
  return (uint16_t)(half | (croplet_bits_from_float(value) >> 16 & 0x8000));
}

// Exact: a bfloat16 is the upper half of a float.
static inline float croplet_float_from_bfloat16(uint16_t upper) {
  return croplet_float_from_bits((uint32_t)upper << 16);
}

// Rounds to nearest, ties to even.
static inline uint16_t croplet_bfloat16_from_float(float value) {
  uint32_t bits = croplet_bits_from_float(value);
  return (uint16_t)(croplet_choose_bits(__builtin_isnan(value), bits | 0x400000, bits + 0x7fff + (bits >> 16 & 1)) >>
                    16);
}

#endif
