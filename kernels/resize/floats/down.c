#include "resize/floats/down.h"

#include "resize/encode.h"
#include "resize/floats/filter.h"

enum { GROUP = 3 * VEC_I32, MAX_UNROLLED_TAPS = 4 };

// Whole groups of a row's samples, and where they go. A group's three vectors lie `stride_bytes` apart if planar.
typedef struct {
  size_t first, end;
  uint8_t *output;
  size_t stride_bytes;
} run;

CROPLET_INLINE void blend_group(croplet_blend taps, size_t place, vf32 group[3]) {
  int32_t middle = croplet_middle_tap(taps.count);
  const vf32 *base = (const vf32 *)(taps.rows[middle] + taps.start + place * sizeof(float));
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) group[i] = base[i];
  for (int32_t k = 0; k < taps.count; k++) {
    if (k == middle) continue;
    const vf32 *row = (const vf32 *)(taps.rows[k] + taps.start + place * sizeof(float));
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++) group[i] += (row[i] - base[i]) * taps.weights[k];
  }
}

CROPLET_INLINE void write_groups(croplet_dtype dtype, bool planar, const croplet_down *down, croplet_blend taps,
                                 run to) {
  const croplet_encoding encoding = down->encoding;
  const size_t vector_bytes = VEC_I32 * croplet_element_size(dtype);
  vf32 gains[3], biases[3], group[3];
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) {
    gains[i] = (vf32)vec_load(down->gains + i * VEC_I32);
    biases[i] = (vf32)vec_load(down->biases + i * VEC_I32);
  }
  for (size_t place = to.first; place < to.end; place += GROUP, to.output += planar ? vector_bytes : 3 * vector_bytes) {
    blend_group(taps, place, group);
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++) group[i] = group[i] * gains[i] + biases[i];
    if (planar) vec_deinterleave3_f32(group);
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++)
      croplet_store_as(dtype, &encoding, to.output + i * (planar ? to.stride_bytes : vector_bytes), group[i]);
  }
}

// Copies that no store to the output can alias stay in registers. The usual two taps get a loop for each layout.
CROPLET_INLINE void write_few_taps(croplet_dtype dtype, int32_t count, const croplet_down *down,
                                   const croplet_blend *taps, run to) {
  const uint8_t *rows[MAX_UNROLLED_TAPS];
  float weights[MAX_UNROLLED_TAPS];
  CROPLET_UNROLL
  for (int32_t k = 0; k < count; k++) rows[k] = taps->rows[k] + taps->start, weights[k] = taps->weights[k];
  const croplet_blend copies = {rows, weights, count, 0};
  if (count == 2 && !down->to_planes)
    write_groups(dtype, false, down, copies, to);
  else
    write_groups(dtype, count == 2 || down->to_planes, down, copies, to);
}

// Only an antialiased resize of floats has more than two taps, and its result is seldom of another type.
CROPLET_INLINE void write_run(croplet_dtype dtype, const croplet_down *down, const croplet_blend *taps, run to) {
  if (taps->count == 2)
    write_few_taps(dtype, 2, down, taps, to);
  else if (taps->count == 3 && dtype == CROPLET_FLOAT32)
    write_few_taps(dtype, 3, down, taps, to);
  else if (taps->count == 4 && dtype == CROPLET_FLOAT32)
    write_few_taps(dtype, 4, down, taps, to);
  else
    write_groups(dtype, down->to_planes, down, *taps, to);
}

// A last group that is not whole is written aside, and then copied.
CROPLET_INLINE void write_row(croplet_dtype dtype, const croplet_down *down, const croplet_blend *taps, uint8_t *output,
                              size_t plane_bytes) {
  const size_t left = down->samples % GROUP, whole = down->samples - left;
  write_run(dtype, down, taps, (run){0, whole, output, plane_bytes});
  if (!left) return;

  uint8_t last[3 * VEC_BYTES];
  write_groups(dtype, down->to_planes, down, *taps, (run){whole, whole + GROUP, last, VEC_BYTES});
  const size_t planes = down->to_planes ? 3 : 1, bytes = croplet_element_size(dtype);
  size_t left_bytes = left / planes * bytes;
  CROPLET_FORGET(left_bytes);  // Or gcc copies with a string instruction, which is slow to start.
  for (size_t i = 0; i < planes; i++)
    memcpy(output + i * plane_bytes + whole / planes * bytes, last + i * VEC_BYTES, left_bytes);
}

#define DEFINE_WRITER(name, dtype)                                                                             \
  static void name(const croplet_down *down, const croplet_blend *taps, uint8_t *output, size_t plane_bytes) { \
    write_row(dtype, down, taps, output, plane_bytes);                                                         \
  }

DEFINE_WRITER(write_float32, CROPLET_FLOAT32)
DEFINE_WRITER(write_uint8, CROPLET_UINT8)
DEFINE_WRITER(write_float16, CROPLET_FLOAT16)
DEFINE_WRITER(write_bfloat16, CROPLET_BFLOAT16)
DEFINE_WRITER(write_int8, CROPLET_INT8)

const croplet_down_kernel CROPLET_THIS_ISA(croplet_float_down_pass) = {{[CROPLET_FLOAT32] = write_float32,
                                                                        [CROPLET_UINT8] = write_uint8,
                                                                        [CROPLET_FLOAT16] = write_float16,
                                                                        [CROPLET_BFLOAT16] = write_bfloat16,
                                                                        [CROPLET_INT8] = write_int8}};
