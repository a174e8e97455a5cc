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

CROPLET_INLINE void write_as(croplet_dtype dtype, const croplet_down *down, croplet_blend taps, run to) {
  const bool planar = down->to_planes;
  const croplet_encoding encoding = down->encoding;
  const size_t vector_bytes = VEC_I32 * croplet_element_bytes(dtype);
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

CROPLET_INLINE void write_any_taps(const croplet_down *down, croplet_blend taps, run to) {
  CROPLET_WITH_CONSTANT_DTYPE(down->encoding.dtype, write_as, down, taps, to);
}

// Copies that no store to the output can alias stay in registers.
CROPLET_INLINE void write_few_taps(int32_t count, const croplet_down *down, croplet_blend taps, run to) {
  const uint8_t *rows[MAX_UNROLLED_TAPS];
  float weights[MAX_UNROLLED_TAPS];
  CROPLET_UNROLL
  for (int32_t k = 0; k < count; k++) rows[k] = taps.rows[k] + taps.start, weights[k] = taps.weights[k];
  write_any_taps(down, (croplet_blend){rows, weights, count, 0}, to);
}

static void write_run(const croplet_down *down, const croplet_blend *taps, const run *to) {
  if (taps->count == 2)
    write_few_taps(2, down, *taps, *to);
  else if (taps->count == 3)
    write_few_taps(3, down, *taps, *to);
  else if (taps->count == 4)
    write_few_taps(4, down, *taps, *to);
  else
    write_any_taps(down, *taps, *to);
}

void CROPLET_THIS_ISA(croplet_down_row)(const croplet_down *down, const croplet_blend *taps,
                                        croplet_output_row output) {
  const size_t left = down->samples % GROUP, whole = down->samples - left;
  write_run(down, taps, &(run){0, whole, output.data, output.plane_bytes});
  if (!left) return;

  uint8_t last[3 * VEC_BYTES];
  const size_t planes = down->to_planes ? 3 : 1, bytes = croplet_element_bytes(down->encoding.dtype);
  write_run(down, taps, &(run){whole, whole + GROUP, last, VEC_BYTES});
  for (size_t i = 0; i < planes; i++)
    memcpy(output.data + i * output.plane_bytes + whole / planes * bytes, last + i * VEC_BYTES, left / planes * bytes);
}
