// The reference is libjpeg-turbo's plain C, given the same blocks as a grey file that is one block high.
#include "jpeg/pixels/idct.h"

#include <math.h>
#include <stdlib.h>

#include "stages/harness.h"
#include "support/crafted.h"

typedef struct {
  int size;
  bool accurate;
  uint16_t quantizers[64];  // in row-major order, like the blocks
  int count;
  int16_t blocks[CROPLET_BLOCKS_AT_ONCE][64];
} block_set;

static void start_block_set(block_set *self, int most_quantizer) {
  static const int sizes[] = {8, 8, 4, 2, 1};
  self->size = sizes[case_number % CROPLET_COUNT(sizes)];
  self->accurate = case_number % 2;
  int most = 1 + pick_size(most_quantizer - 1), least = one_in(2) ? 1 : most;
  for (int i = 0; i < 64; i++) self->quantizers[i] = (uint16_t)pick(least, most);
  self->count = one_in(8) ? CROPLET_BLOCKS_AT_ONCE : 1 + pick_size(CROPLET_BLOCKS_AT_ONCE - 1);
}

// T.81 A.3.3, along one axis.
static double basis(int frequency, int x) {
  static double table[8][8];
  if (table[frequency][x] == 0)
    table[frequency][x] = cos((2 * x + 1) * frequency * M_PI / 16) / (frequency ? 2 : sqrt(8));
  return table[frequency][x];
}

// Noise, or the black and white that make one coefficient as large as it can be.
static void encode_block(int16_t *block, const uint16_t *quantizers) {
  uint8_t pixels[64];
  fill_randomly(pixels, sizeof pixels);
  if (one_in(2))
    for (int i = 0, v = pick(0, 7), u = pick(0, 7), sign = one_in(2) ? 1 : -1; i < 64; i++)
      pixels[i] = sign * basis(v, i / 8) * basis(u, i % 8) > 0 ? 255 : 0;
  double rows[64] = {0};
  for (int i = 0; i < 64; i++)
    for (int x = 0; x < 8; x++) rows[i] += (pixels[i - i % 8 + x] - 128) * basis(i % 8, x);
  for (int i = 0; i < 64; i++) {
    double sum = 0;
    for (int y = 0; y < 8; y++) sum += rows[8 * y + i % 8] * basis(i / 8, y);
    block[i] = (int16_t)lround(sum / quantizers[i]);
  }
}

static reference_image decode_with_libjpeg(const block_set *self) {
  crafted_file crafted = start_crafting(8, 8 * self->count, (size_t)self->count * 64 * 3);
  uint8_t quantizers[64];
  for (int k = 0; k < 64; k++) quantizers[k] = (uint8_t)self->quantizers[croplet_natural_order[k]];
  set_quantizers(&crafted, quantizers);
  for (int b = 0; b < self->count; b++) {
    put_dc(&crafted, self->blocks[b][0] - (b ? self->blocks[b - 1][0] : 0));
    int run = 0;
    for (int k = 1; k < 64; k++) {
      int value = self->blocks[b][croplet_natural_order[k]];
      if (value || run == 15) put_ac(&crafted, run, value);
      run = value || run == 15 ? 0 : run + 1;
    }
    if (run) put_ac(&crafted, 0, 0);
  }
  jpeg_file file = finish_crafting(&crafted);
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.ratio = 8 / self->size;
  attrs.dct_method = self->accurate ? CROPLET_DCT_INTEGER_ACCURATE : CROPLET_DCT_INTEGER_FAST;
  reference_image reference = decode_reference(file, &attrs);
  CHECK(reference.pixels && !reference.warnings, "libjpeg-turbo does not take the blocks");
  free(file.bytes);
  return reference;
}

// Lines have room for whole groups.
static size_t stride_of(const block_set *self) {
  return (size_t)(CROPLET_ROUND_UP(self->count, CROPLET_GROUP_BLOCKS) * self->size);
}

static const uint8_t *transform_on(croplet_isa on, const block_set *self) {
  size_t group_bytes = (size_t)CROPLET_CEIL_DIV(self->count, CROPLET_GROUP_BLOCKS) * sizeof(croplet_block_group);
  croplet_block_group *groups = memset(guarded_bytes(group_bytes), 0, group_bytes);
  for (int b = 0; b < self->count; b++)
    for (int k = 0; k < 64; k++)
      groups[b / CROPLET_GROUP_BLOCKS].rows[k][b % CROPLET_GROUP_BLOCKS] = self->blocks[b][croplet_natural_order[k]];
  croplet_transform transform;
  CROPLET_SELECT(on, croplet_prepare_idct)(&transform, self->quantizers, self->size, self->accurate);
  uint8_t *samples = guarded_bytes((size_t)self->size * stride_of(self));
  CROPLET_SELECT(on, croplet_idct)(&transform, groups, self->count, samples, stride_of(self));
  for (int b = 0; b < self->count && self->size > 1; b++)
    for (int k = 0; k < 64; k++)
      CHECK(!groups[b / CROPLET_GROUP_BLOCKS].rows[k][b % CROPLET_GROUP_BLOCKS], "block %d keeps coefficient %d", b, k);
  return samples;
}

static void check_samples(const block_set *self, const uint8_t *expected, size_t expected_stride) {
  const uint8_t *samples = transform_on(tested_isa, self);
  for (size_t y = 0; y < (size_t)self->size; y++)
    for (int x = 0; x < self->count * self->size; x++)
      CHECK(samples[y * stride_of(self) + (size_t)x] == expected[y * expected_stride + (size_t)x],
            "size %d, %s, block %d, line %zu", self->size, self->accurate ? "accurate" : "fast", x / self->size, y);
}

static block_set blocks;

STAGE_TEST(idct, equals_libjpeg_at_every_size) {
  FOR_EACH_CASE(400) {
    start_block_set(&blocks, UINT8_MAX);
    for (int b = 0; b < blocks.count; b++) encode_block(blocks.blocks[b], blocks.quantizers);
    reference_image reference = decode_with_libjpeg(&blocks);
    check_samples(&blocks, reference.pixels, (size_t)reference.width);
    free(reference.pixels);
  }
}

// Their samples are unspecified, but the same everywhere. On the portable build this checks the bounds and the
// clearing.
STAGE_TEST(idct, blocks_that_overflow_equal_the_portable_builds) {
  FOR_EACH_CASE(200) {
    start_block_set(&blocks, UINT16_MAX);
    fill_randomly(blocks.blocks, (size_t)blocks.count * sizeof *blocks.blocks);
    check_samples(&blocks, transform_on(CROPLET_ISA_PORTABLE, &blocks), stride_of(&blocks));
  }
}
