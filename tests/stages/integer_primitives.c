// vec.h, copy.h and bits.h, element by element as their comments describe them.
#include "simd/bits.h"
#include "simd/copy.h"
#include "simd/sheaves.h"
#include "simd/triples.h"
#include "stages/primitives.h"

static vu8 random_vector(void) {
  vu8 v;
  fill_randomly(&v, sizeof v);
  return v;
}

// Byte `i` of a zip of elements that have `size` bytes. `half` is 0 for the low halves of the cells.
static uint8_t zipped_byte(vu8 a, vu8 b, int size, int half, int i) {
  int element = i % 16 / size, from = i / 16 * 16 + half * 8 + element / 2 * size + i % size;
  return element % 2 ? b[from] : a[from];
}

static void check_zips(vu8 a, vu8 b) {
  CHECK_EACH(VEC_BYTES, vec_zip_lo8(a, b)[i] == zipped_byte(a, b, 1, 0, i));
  CHECK_EACH(VEC_BYTES, vec_zip_hi8(a, b)[i] == zipped_byte(a, b, 1, 1, i));
  CHECK_EACH(VEC_BYTES, ((vu8)vec_zip_lo16((vi16)a, (vi16)b))[i] == zipped_byte(a, b, 2, 0, i));
  CHECK_EACH(VEC_BYTES, ((vu8)vec_zip_hi16((vi16)a, (vi16)b))[i] == zipped_byte(a, b, 2, 1, i));
  CHECK_EACH(VEC_BYTES, ((vu8)vec_zip_lo32((vi32)a, (vi32)b))[i] == zipped_byte(a, b, 4, 0, i));
  CHECK_EACH(VEC_BYTES, ((vu8)vec_zip_hi32((vi32)a, (vi32)b))[i] == zipped_byte(a, b, 4, 1, i));
}

// What element `i` of a pack narrows, where a cell of a or b has `count` elements.
#define PACKED(a, b, count, i) ((i) / (count) % 2 ? (b) : (a))[(i) / (2 * (count)) * (count) + (i) % (count)]

static void check_packs(vu8 a, vu8 b) {
  // Shifted, so that some values lie on each side of the limits.
  vi32 a32 = (vi32)a >> pick(0, 16), b32 = (vi32)b >> pick(0, 16);
  vi16 a16 = (vi16)a >> pick(0, 8), b16 = (vi16)b >> pick(0, 8);
  CHECK_EACH(VEC_I16, vec_pack_i16(a32, b32)[i] == clamp(PACKED(a32, b32, 4, i), INT16_MIN, INT16_MAX));
  CHECK_EACH(VEC_BYTES, vec_pack_i8(a16, b16)[i] == clamp(PACKED(a16, b16, 8, i), INT8_MIN, INT8_MAX));
  CHECK_EACH(VEC_BYTES, vec_pack_u8(a16, b16)[i] == clamp(PACKED(a16, b16, 8, i), 0, UINT8_MAX));
}

static void check_products(vi16 a, vi16 b) {
  CHECK_EACH(VEC_I16, vec_mulhi(a, b)[i] == a[i] * b[i] >> 16);
  CHECK_EACH(VEC_I16, (a[i] == INT16_MIN && b[i] == INT16_MIN) || vec_mulhrs(a, b)[i] == (a[i] * b[i] + 0x4000) >> 15);
  CHECK_EACH(VEC_I32, vec_dot_i16(a, b)[i] == (int32_t)((int64_t)a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1]));
  for (int i = 0; i < VEC_I16; i++) {
    int sum = ((vu8)a)[2 * i] * ((vi8)b)[2 * i] + ((vu8)a)[2 * i + 1] * ((vi8)b)[2 * i + 1];
    CHECK(sum != (int16_t)sum || vec_dot_u8((vu8)a, (vi8)b)[i] == sum, "element %d", i);
  }
}

static void check_loads(void) {
  const uint8_t *bytes = guarded_random_bytes(VEC_BYTES + 1), *half = bytes + VEC_I16 + 1;
  CHECK_EACH(VEC_BYTES, vec_load(bytes + 1)[i] == bytes[i + 1]);
  CHECK_EACH(VEC_BYTES, vec_load_neighbours(bytes)[i] == bytes[(i + 1) / 2]);
  CHECK_EACH(VEC_I16, vec_load_widened(half)[i] == half[i]);
  int value = pick(INT16_MIN, INT16_MAX);
  CHECK_EACH(VEC_I16, vec_splat_i16(value)[i] == value);
  CHECK_EACH(VEC_I32, vec_splat_u32((uint32_t)value)[i] == (uint32_t)value);
}

static void check_interleaving(void) {
  vu8 planes[3] = {random_vector(), random_vector(), random_vector()}, packs[4];
  uint8_t *out = guarded_bytes(3 * VEC_BYTES);
  vec_store_interleaved3(out, planes[0], planes[1], planes[2]);
  CHECK_EACH(3 * VEC_BYTES, out[i] == planes[i % 3][i / 3]);

  vi16 inputs[8], transposed[8];
  for (int s = 0; s < 8; s++) transposed[s] = inputs[s] = (vi16)random_vector();
  vec_transpose_cells(transposed);
  for (int s = 0; s < 8; s++) CHECK_EACH(VEC_I16, transposed[s][i] == inputs[i % 8][i / 8 * 8 + s]);

  for (int s = 0; s < 4; s++) packs[s] = vec_pack_u8(inputs[s] & 255, inputs[s + 4] & 255);
  out = guarded_bytes(4 * VEC_BYTES);
  vec_store_interleaved8(out, packs);
  CHECK_EACH(4 * VEC_BYTES, out[i] == (inputs[i % 8][i / 8] & 255));
}

static void check_store_cells(vu8 v) {
  int stride = pick(16, 40), size = (VEC_CELLS - 1) * stride + 16;
  uint8_t *out = memset(guarded_bytes((size_t)size), 0, (size_t)size);
  vec_store_cells(out, (size_t)stride, v);
  CHECK_EACH(size, out[i] == (i % stride < 16 ? v[i / stride * 16 + i % stride] : 0));
}

// The first 256 cases have every pattern of eight signs, and so reach all of croplet_set_bit_places.
static void check_selections(vu32 v, vi32 test) {
  uint64_t mask = vec_byte_mask((vi8)test < 0);
  CHECK_EACH(64, (mask >> i & 1) == (i < VEC_BYTES && ((vi8)test)[i] < 0));

  for (int i = 0; i < VEC_I32 && case_number < 256; i++)
    test[i] = case_number >> i % 8 & 1 ? test[i] | INT32_MIN : test[i] & INT32_MAX;
  uint32_t *out = guarded_bytes(VEC_BYTES);
  size_t count = vec_store_if_negative(out, v, test), kept = 0;
  CHECK_EACH(VEC_I32, test[i] >= 0 || out[kept++] == v[i]);
  CHECK(count == kept, "%zu for %zu", count, kept);
}

void CROPLET_THIS_ISA(check_vec_h)(void) {
  vu8 a = random_vector(), b = random_vector();
  check_zips(a, b);
  check_packs(a, b);
  check_products((vi16)a, (vi16)b);
  check_loads();
  check_interleaving();
  check_store_cells(a);
  check_selections((vu32)a, (vi32)b);
}

CROPLET_INLINE void check_triples(size_t size) {
  size_t bytes = size * (size_t)pick(1, 3 * VEC_BYTES), stride = bytes + size * (size_t)pick(0, 2);
  if (!vec_can_regroup_triples(bytes)) return;
  const uint8_t *triples = guarded_random_bytes(3 * bytes);
  uint8_t *planes = memset(guarded_bytes(2 * stride + bytes), 0x5A, 2 * stride + bytes),
          *again = guarded_bytes(3 * bytes);
  vec_regroup_triples(planes, triples, (ptrdiff_t)stride, bytes, size, true);
  CHECK_EACH(
      2 * stride + bytes,
      planes[i] == (i % stride < bytes ? triples[(i % stride / size * 3 + i / stride) * size + i % size] : 0x5A));
  vec_regroup_triples(again, planes, (ptrdiff_t)stride, bytes, size, false);
  CHECK_EACH(3 * bytes, again[i] == triples[i]);
}

CROPLET_INLINE void check_sheaf(size_t count, size_t size) {
  size_t length = (size_t)pick((int)(VEC_CELL_BYTES / 2 / size), 40), bytes = length * size, used = count * size;
  size_t stride = used + size * (size_t)pick(0, 1), span = (length - 1) * stride + used;
  const vec_sheaf sheaf = {count, size, (ptrdiff_t)bytes, (ptrdiff_t)stride};
  const uint8_t *groups = guarded_random_bytes(span);
  uint8_t *lines = guarded_bytes(count * bytes), *again = memset(guarded_bytes(span), 0x5A, span);
  vec_transpose_sheaf(lines, groups, sheaf, bytes, true);
  CHECK_EACH(count * bytes, lines[i] == groups[i % bytes / size * stride + i / bytes * size + i % size]);
  vec_transpose_sheaf(again, lines, sheaf, bytes, false);
  CHECK_EACH(span, again[i] == (i % stride < used ? groups[i] : 0x5A));
}

void CROPLET_THIS_ISA(check_copy_h)(void) {
  check_sheaf(2, 1);
  check_sheaf(8, 1);
  check_sheaf(4, 2);
  check_sheaf(4, 4);
  check_triples(1);
  check_triples(2);
  check_triples(4);
  size_t few = (size_t)pick(1, VEC_BYTES - 1);
  const uint8_t *first = guarded_random_bytes(few);
  CHECK_EACH(VEC_BYTES, vec_load_first(first, few)[i] == ((size_t)i < few ? first[i] : 0));

  // Every short size, and then sizes up to those that go to the C library.
  size_t size = 1 + (size_t)(case_number < 5 * VEC_BYTES ? case_number : pick_size(200 * VEC_BYTES));
  const uint8_t *from = guarded_random_bytes(size);
  for (int streaming = 0; streaming < 2; streaming++) {
    // Bytes on both sides put the two ends of the copy anywhere in their cache lines.
    size_t before = (size_t)pick_size(CROPLET_ALIGNMENT), all = before + size + (size_t)pick_size(CROPLET_ALIGNMENT);
    uint8_t *to = memset(guarded_bytes(all), 0x5A, all);
    if (streaming)
      vec_stream(to + before, from, size);
    else
      vec_copy(to + before, from, size);
    vec_end_streaming();
    CHECK_EACH(all, to[i] == ((size_t)i - before < size ? from[(size_t)i - before] : 0x5A));
  }

  const uint8_t *cell = guarded_random_bytes(16);
  vu8 order = random_vector() % 16;
  CHECK_EACH(VEC_BYTES, vec_load_reordered(cell, order)[i] == cell[order[i]]);
}

void CROPLET_THIS_ISA(check_bits_h)(void) {
  uint64_t bits, places;
  fill_randomly(&bits, sizeof bits);
  fill_randomly(&places, sizeof places);
  CHECK_EACH(64, (croplet_reverse_bits(bits) >> i & 1) == (bits >> (63 - i) & 1));

  vi16 a = (vi16)random_vector(), b = (vi16)random_vector();
  CHECK_EACH(VEC_I16, vec_choose_by_bits(bits, a, b)[i] == (bits >> i & 1 ? a : b)[i]);

  if (!croplet_has_fast_pdep()) return;
  int used = 0;
  CHECK_EACH(64, (croplet_pdep(bits, places) >> i & 1) == (places >> i & 1 && bits >> used++ & 1));
}
