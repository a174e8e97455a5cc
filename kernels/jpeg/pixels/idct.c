// Sums are unsigned, so that blocks which overflow the transform wrap the same way everywhere.
#include "jpeg/pixels/idct.h"

#include "simd/vec.h"

// 2^14 * s(y) * s(x), where s(0) = 1 and s(k) = sqrt(2) * cos(k * pi / 16): what the fast transform leaves out.
#define SCALE(y, x) (int32_t)(16384 * (y) * (x) + 0.5)
#define SCALE_ROW(y)                                                                             \
  SCALE(y, 1), SCALE(y, 1.387039845), SCALE(y, 1.306562965), SCALE(y, 1.175875602), SCALE(y, 1), \
      SCALE(y, 0.785694958), SCALE(y, 0.541196100), SCALE(y, 0.275899379)
static const int32_t fast_scales[64] = {SCALE_ROW(1),           SCALE_ROW(1.387039845), SCALE_ROW(1.306562965),
                                        SCALE_ROW(1.175875602), SCALE_ROW(1),           SCALE_ROW(0.785694958),
                                        SCALE_ROW(0.541196100), SCALE_ROW(0.275899379)};

void CROPLET_THIS_ISA(croplet_prepare_idct)(croplet_transform *transform, const uint16_t *quantizers, int size,
                                            bool accurate) {
  transform->size = size;
  transform->accurate = accurate |= size < 8;
  for (int i = 0; i < 64; i++) {
    uint32_t multiplier = accurate ? quantizers[i] : (quantizers[i] * (uint32_t)fast_scales[i] + 2048) >> 12;
    transform->multipliers[i] = (multiplier & 0xFFFF) * 0x10001;
  }
}

// floor(v * by / 256). Splitting off the whole part keeps the headroom that sharp edges need.
CROPLET_INLINE vu16 scale(vu16 v, int by) {
  int whole = (by + 128) >> 8;
  return v * (uint16_t)whole + (vu16)vec_mulhi((vi16)v, vec_splat_i16((by - 256 * whole) * 256));
}

// Arai, Agui and Nakajima's factorisation, in 8-bit fixed point.
CROPLET_INLINE void transform_fast(vu16 *v) {
  vu16 sum04 = v[0] + v[4], diff04 = v[0] - v[4], sum26 = v[2] + v[6], diff26 = scale(v[2] - v[6], 362) - sum26;
  vu16 even[4] = {sum04 + sum26, diff04 + diff26, diff04 - diff26, sum04 - sum26}, odd[4];
  vu16 sum53 = v[5] + v[3], diff53 = v[5] - v[3], sum17 = v[1] + v[7], diff17 = v[1] - v[7];
  vu16 shared = scale(diff53 + diff17, 473);
  odd[0] = sum17 + sum53;
  odd[1] = scale(diff53, -669) + shared - odd[0];
  odd[2] = scale(sum17 - sum53, 362) - odd[1];
  odd[3] = shared - scale(diff17, 277) - odd[2];
  for (int i = 0; i < 4; i++) {
    v[i] = even[i] + odd[i];
    v[7 - i] = even[i] - odd[i];
  }
}

CROPLET_INLINE vu32 weigh(vi16 pairs, int first, int second) {
  return (vu32)vec_dot_i16(pairs, (vi16)vec_splat_u32((uint32_t)second << 16 | (uint16_t)first));
}

// What inputs 1, 3, 5 and 7 add to each of the first half of the outputs, for sizes 8, 4 and 2: the sums of the
// 13-bit constants along every path through libjpeg-turbo's butterflies, which round nowhere in between.
static const int16_t odd_weights[3][4][4] = {
    {{11363, 9633, 6437, 2260}, {9633, -2259, -11362, -6436}, {6437, -11362, 2261, 9633}, {2260, -6436, 9633, -11363}},
    {{20995, 7373, -4926, -4176}, {8697, -17799, 11893, -1730}},
    {{29692, -10426, 6967, -5906}}};

// Half of the elements, in 32 bits.
CROPLET_INLINE void transform_half(const vu16 *v, vi16 zip(vi16, vi16), int size, int shift, vi32 *out) {
  int halvings = size == 8 ? 0 : size == 4 ? 1 : 2;
  vi16 in04 = zip((vi16)v[0], (vi16)v[size == 8 ? 4 : 0]), in26 = zip((vi16)v[2], (vi16)v[6]);
  vi16 in13 = zip((vi16)v[1], (vi16)v[3]), in57 = zip((vi16)v[5], (vi16)v[7]);
  uint32_t half = 1U << (shift + halvings - 1);
  vu32 even[4], base = weigh(in04, size == 2 ? 16384 : 8192, size == 2 ? 16384 : 8192) + half;
  if (size == 8) {
    vu32 outer = weigh(in26, 10703, 4433), inner = weigh(in26, 4433, -10704), other = weigh(in04, 8192, -8192) + half;
    even[0] = base + outer, even[1] = other + inner, even[2] = other - inner, even[3] = base - outer;
  } else if (size == 4) {
    even[0] = base + weigh(in26, 15137, -6270), even[1] = base - weigh(in26, 15137, -6270);
  } else {
    even[0] = base;
  }
  CROPLET_UNROLL
  for (int i = 0; i < size / 2; i++) {
    const int16_t *w = odd_weights[halvings][i];
    vu32 odd = weigh(in13, w[0], w[1]) + weigh(in57, w[2], w[3]);
    out[i] = (vi32)(even[i] + odd) >> (shift + halvings);
    out[size - 1 - i] = (vi32)(even[i] - odd) >> (shift + halvings);
  }
}

// Loeffler, Ligtenberg and Moschytz's transform, or a reduced one: eight inputs give `size` outputs.
CROPLET_INLINE void transform_accurate(vu16 *v, int size, int shift) {
  vi32 low[8], high[8];
  transform_half(v, vec_zip_lo16, size, shift, low);
  transform_half(v, vec_zip_hi16, size, shift, high);
  CROPLET_UNROLL
  for (int i = 0; i < size; i++) v[i] = (vu16)vec_pack_i16(low[i], high[i]);
}

// Plain C keeps 10 signed bits of a result, after `shift` bits of fraction, before it clamps.
CROPLET_INLINE vi16 wrap(vu16 v, int shift) { return (vi16)(v << (6 - shift)) >> 6; }

CROPLET_INLINE vu8 to_samples(vi16 a, vi16 b) { return (vu8)vec_pack_i8(a, b) ^ 0x80; }

// From a vector for each x to a line of samples. A cell's eight blocks make `size` half-cells.
CROPLET_INLINE void store_line(const vi16 *v, int size, uint8_t *line) {
  vu8 evens = to_samples(v[0], v[size / 2 & ~1]), odds = to_samples(v[1], v[size / 2 | 1]);
  if (size == 8) {
    vec_store_interleaved8(line, (vu8[]){evens, odds, to_samples(v[2], v[6]), to_samples(v[3], v[7])});
    return;
  }
  size_t cell_stride = 8 * (size_t)size;
  vi16 left = (vi16)vec_zip_lo8(evens, odds), right = (vi16)vec_zip_hi8(evens, odds);
  vec_store_cells(line, cell_stride, (vu8)(size == 2 ? left : vec_zip_lo16(left, right)));
  if (size == 4) vec_store_cells(line + 16, cell_stride, (vu8)vec_zip_hi16(left, right));
}

CROPLET_INLINE vu16 take_coefficients(int16_t *elements, int index) {
  int16_t *row = elements + croplet_zigzag_order[index] * CROPLET_GROUP_BLOCKS;
  vu16 coefficients = (vu16)vec_load(row);
  vec_store(row, (vu8){0});
  return coefficients;
}

CROPLET_INLINE void transform_blocks(const uint32_t *multipliers, int16_t *elements, int size, bool accurate,
                                     uint8_t *samples, size_t stride) {
  vu16 between[8][8], v[8];
  CROPLET_UNROLL
  for (int x = 0; x < 8; x++) {
    CROPLET_UNROLL
    for (int y = 0; y < 8; y++)
      v[y] = take_coefficients(elements, 8 * y + x) * (vu16)vec_splat_u32(multipliers[8 * y + x]);
    accurate ? transform_accurate(v, size, 11) : transform_fast(v);
    CROPLET_UNROLL
    for (int y = 0; y < size; y++) between[y][x] = v[y];
  }
  for (int y = 0; y < size; y++) {
    vi16 line[8];
    CROPLET_UNROLL
    for (int x = 0; x < 8; x++) v[x] = between[y][x];
    accurate ? transform_accurate(v, size, 18) : transform_fast(v);
    CROPLET_UNROLL
    for (int x = 0; x < size; x++) line[x] = wrap(v[x], accurate ? 0 : 5);
    store_line(line, size, samples + (size_t)y * stride);
  }
}

static void transform_dc(uint32_t multiplier, const int16_t *elements, uint8_t *samples) {
  vi16 level = wrap((vu16)vec_load(elements) * (uint16_t)multiplier + 4, 3);
  vu64 packed = (vu64)to_samples(level, level);
  for (int cell = 0; cell < VEC_CELLS; cell++) memcpy(samples + 8 * cell, &(uint64_t){packed[2 * cell]}, 8);
}

void CROPLET_THIS_ISA(croplet_idct)(const croplet_transform *transform, croplet_block_group *groups, int count,
                                    uint8_t *samples, size_t stride) {
  const uint32_t *multipliers = transform->multipliers;
  for (int first = 0; first < count; first += VEC_I16, samples += VEC_I16 * transform->size) {
    int16_t *elements = (int16_t *)&groups[first / CROPLET_GROUP_BLOCKS] + first % CROPLET_GROUP_BLOCKS;
    if (!transform->accurate)
      transform_blocks(multipliers, elements, 8, false, samples, stride);
    else if (transform->size == 8)
      transform_blocks(multipliers, elements, 8, true, samples, stride);
    else if (transform->size == 4)
      transform_blocks(multipliers, elements, 4, true, samples, stride);
    else if (transform->size == 2)
      transform_blocks(multipliers, elements, 2, true, samples, stride);
    else
      transform_dc(multipliers[0], elements, samples);
  }
}
