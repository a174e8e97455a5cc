// float.h and convert.h, element by element as their comments describe them.
#include <croplet/half.h>
#include <float.h>
#include <math.h>

#include "simd/convert.h"
#include "simd/float.h"
#include "stages/primitives.h"

static float positive_normal(int least_exponent, int most_exponent) {
  float fraction = 1 + (float)pick(0, (1 << 23) - 1) * 0x1p-23F;
  return ldexpf(fraction, pick(least_exponent, most_exponent));
}

static float any_float(void) {
  static const float special[] = {0, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, INFINITY, NAN, 1, 0x1p23F, 0x1p31F, 0x1p32F};
  float size = one_in(4) ? PICK_FROM(special) : positive_normal(-126, 127);
  return one_in(2) ? size : -size;
}

static float normal_float(void) { return positive_normal(-126, 127); }
static float modest_float(void) { return positive_normal(-8, 8) - 2; }
static float byte_float(void) { return (float)pick(0, 255 * 4) / 4; }
static float near_a_byte(void) { return one_in(4) ? any_float() : (float)pick(-40, 270 * 4) / 4; }

static vf32 vector_of(float make(void)) {
  vf32 v = {0};
  for (int i = 0; i < VEC_F32; i++) v[i] = make();
  return v;
}

// Unlike ==, this tells the two zeros apart, and takes NaNs to be alike.
static bool same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

static void check_exact_operations(vf32 a, vf32 b) {
  CHECK_EACH(VEC_F32, same(vec_min_f32(a, b)[i], a[i] < b[i] ? a[i] : b[i]));
  CHECK_EACH(VEC_F32, same(vec_max_f32(a, b)[i], a[i] > b[i] ? a[i] : b[i]));
  CHECK_EACH(VEC_F32, same(vec_sqrt(a)[i], (float)sqrt((double)a[i])));
  CHECK_EACH(VEC_F64, same(vec_doubles_lo(a)[i], a[i]) && same(vec_doubles_hi(a)[i], a[VEC_F64 + i]));
  CHECK_EACH(VEC_F32, same(vec_splat_f32(b[0])[i], b[0]));
  CHECK_EACH(VEC_I32, vec_element_numbers()[i] == i);

  float *floats = guarded_bytes(VEC_BYTES);
  vec_store_f32(floats, a);
  CHECK_EACH(VEC_F32, same(floats[i], a[i]) && same(vec_load_f32(floats)[i], a[i]));

  uint8_t *bytes = guarded_random_bytes(VEC_F32);
  CHECK_EACH(VEC_F32, vec_floats_from_bytes(bytes)[i] == bytes[i]);
  vf32 levels = vector_of(byte_float);
  vec_floats_to_bytes(bytes, levels);
  CHECK_EACH(VEC_F32, bytes[i] == floorf(levels[i]));
}

static void check_widening(void) {
  const uint16_t *words = (const uint16_t *)guarded_random_bytes(VEC_F32 * sizeof *words);
  CHECK_EACH(VEC_F32, vec_load_widened_u16(words)[i] == words[i]);
  CHECK_EACH(VEC_F32, same(vec_floats_from_f16(words)[i], croplet_float_from_half(words[i])));
  CHECK_EACH(VEC_F32, same(vec_floats_from_bf16(words)[i], croplet_float_from_bfloat16(words[i])));
}

void CROPLET_THIS_ISA(check_float_h)(void) {
  check_widening();
  vf32 both[] = {vector_of(any_float), vector_of(any_float)}, pairs = vec_add_pairs_f32(both[0], both[1]);
  CHECK_EACH(VEC_F32,
             same(pairs[i], both[2 * i / VEC_F32][2 * i % VEC_F32] + both[2 * i / VEC_F32][2 * i % VEC_F32 + 1]));

  vf32 first = vector_of(any_float);
  check_exact_operations(first, one_in(8) ? -first : vector_of(any_float));

  vf32 a = vector_of(modest_float), b = vector_of(modest_float), c = vector_of(modest_float);
  vf32 sum = vec_mul_add(a, b, c);
  CHECK_EACH(VEC_F32, sum[i] == fmaf(a[i], b[i], c[i]) || sum[i] == a[i] * b[i] + c[i]);

  vf32 v = vector_of(normal_float), exponent, t = vec_split_exponent(v, &exponent);
  CHECK_EACH(VEC_F32, fabs(vec_rsqrt_estimate(v)[i] * sqrt((double)v[i]) - 1) <= 0x1p-11);
  CHECK_EACH(VEC_F32, ldexp(1.0 + t[i], (int)exponent[i]) == v[i]);
  CHECK_EACH(VEC_F32, 1 + t[i] >= (float)M_SQRT1_2 && 1 + t[i] <= (float)M_SQRT2);
}

static void check_gathering_and_pairing(void) {
  enum { STRIDE = 3, ROW_BYTES = 20, PLACE = ROW_BYTES - 16 };
  const uint8_t *bytes = guarded_random_bytes(VEC_CELLS * ROW_BYTES), *rows[VEC_CELLS * STRIDE] = {0};
  for (int cell = 0; cell < VEC_CELLS; cell++) rows[cell * STRIDE] = bytes + (VEC_CELLS - 1 - cell) * ROW_BYTES;
  vu8 a = vec_gather_cells(rows, STRIDE, PLACE), b = vec_load(guarded_random_bytes(VEC_BYTES));
  CHECK_EACH(VEC_BYTES, a[i] == rows[i / 16 * STRIDE][PLACE + i % 16]);

  int a_byte = pick(0, 3), b_byte = pick(0, 3);
  vi16 pairs = (vi16)vec_pair_bytes((vu32)a, (uint32_t)a_byte, (vu32)b, (uint32_t)b_byte);
  CHECK_EACH(VEC_I32, pairs[2 * i] == a[4 * i + a_byte] && pairs[2 * i + 1] == b[4 * i + b_byte]);

  vi16 words[2] = {(vi16)a >> 6, (vi16)b >> 6};
  vu8 packed = vec_pack_u8_in_order(words[0], words[1]);
  CHECK_EACH(VEC_BYTES, packed[i] == CROPLET_MIN(CROPLET_MAX(words[i / VEC_I16][i % VEC_I16], 0), 255));
  CHECK_EACH(VEC_I32, vec_settled((vu32)a)[i] == ((vu32)a)[i]);
}

void CROPLET_THIS_ISA(check_convert_h)(void) {
  check_gathering_and_pairing();

  enum { LAST_OFFSET = 40 };
  const uint8_t *bytes = guarded_random_bytes(LAST_OFFSET + 16);
  uint32_t *offsets = guarded_bytes(VEC_CELLS * sizeof *offsets);
  for (int cell = 0; cell < VEC_CELLS; cell++) offsets[cell] = one_in(2) ? LAST_OFFSET : (uint32_t)pick(0, LAST_OFFSET);
  vu8 cells = vec_load_cells(bytes, offsets);
  CHECK_EACH(VEC_BYTES, cells[i] == bytes[offsets[i / 16] + i % 16]);

  vu16 places = {0};
  for (int i = 0; i < VEC_I16; i++) places[i] = (uint16_t)pick(0, 15);
  CHECK_EACH(VEC_I16, vec_pick_bytes(cells, VEC_PICK(places))[i] == cells[i / 8 * 16 + places[i]]);

  vf32 mixed[3], planes[3];
  for (int i = 0; i < 3; i++) planes[i] = mixed[i] = vector_of(any_float);
  vec_deinterleave3_f32(planes);
  CHECK_EACH(3 * VEC_F32, same(planes[i % 3][i / 3], mixed[i / VEC_F32][i % VEC_F32]));

  vf32 v = vector_of(near_a_byte);
  uint8_t *out = guarded_bytes(VEC_I32);
  vec_store_as_u8(out, v);
  CHECK_EACH(VEC_F32, out[i] == (v[i] > 255 ? 255 : v[i] > 0 ? nearbyintf(v[i]) : 0));
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00 };

// Infinity counts as 65536, the value that rounding treats it as.
static float value_of_half(int half) {
  int exponent = half >> 10, fraction = half & 1023;
  return ldexpf((float)(exponent ? 1024 + fraction : fraction), CROPLET_MAX(exponent, 1) - 25);
}

static int nearest_half(float size) {
  int below = 0;
  for (int step = 1 << 14; step; step /= 2)
    if (below + step < HALF_INFINITY && value_of_half(below + step) <= size) below += step;
  float middle = (value_of_half(below) + value_of_half(below + 1)) / 2;
  return below + (size > middle || (size == middle && below % 2));
}

// Mostly a tie between two halves, or the float on either side of it.
static float near_a_tie(void) {
  static const int edges[] = {0, 1023, 1024, HALF_INFINITY - 1};
  if (one_in(4)) return any_float();
  int below = one_in(4) ? PICK_FROM(edges) : pick(0, HALF_INFINITY - 1);
  float tie = (value_of_half(below) + value_of_half(below + 1)) / 2;
  float size = nextafterf(tie, tie * (float)pick(0, 2));
  return one_in(2) ? size : -size;
}

void CROPLET_THIS_ISA(check_half_floats)(void) {
  vf32 v = vector_of(near_a_tie);
  uint16_t *out = guarded_bytes(VEC_I32 * sizeof *out);
  vec_store_as_f16(out, v);
  CHECK_EACH(VEC_F32, isnan(v[i]) ? (out[i] & ~HALF_SIGN) > HALF_INFINITY
                                  : out[i] == (nearest_half(fabsf(v[i])) | (signbit(v[i]) ? HALF_SIGN : 0)));
}
