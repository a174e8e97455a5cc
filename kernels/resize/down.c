#include "resize/down.h"

#include "resize/filter.h"
#include "simd/convert.h"

enum { GROUP = 3 * VEC_I32, MAX_UNROLLED_TAPS = 4 };

typedef struct {
  float *const *rows;
  const float *weights;
  int32_t count;
} blend;

// Whole groups of a row's samples, and where they go. A group's three vectors lie `stride_bytes` apart if planar.
typedef struct {
  size_t first, end;
  uint8_t *output;
  size_t stride_bytes;
} run;

CROPLET_INLINE void blend_group(blend taps, size_t place, vf32 group[3]) {
  int32_t middle = croplet_middle_tap(taps.count);
  const vf32 *base = (const vf32 *)(taps.rows[middle] + place);
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) group[i] = base[i];
  for (int32_t k = 0; k < taps.count; k++) {
    if (k == middle) continue;
    const vf32 *row = (const vf32 *)(taps.rows[k] + place);
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++) group[i] += (row[i] - base[i]) * taps.weights[k];
  }
}

CROPLET_INLINE void store_as(croplet_dtype dtype, uint8_t *to, vf32 samples) {
  if (dtype == CROPLET_FLOAT32)
    vec_store(to, (vu8)samples);
  else if (dtype == CROPLET_FLOAT16)
    vec_store_as_f16(to, samples);
  else
    vec_store_as_u8(to, samples);
}

CROPLET_INLINE size_t sample_bytes(croplet_dtype dtype) {
  return dtype == CROPLET_FLOAT32 ? 4 : dtype == CROPLET_FLOAT16 ? 2 : 1;
}

CROPLET_INLINE void write_as(croplet_dtype dtype, const croplet_down *down, blend taps, run to) {
  const bool planar = down->plane_bytes;
  const size_t vector_bytes = VEC_I32 * sample_bytes(dtype);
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
    for (int i = 0; i < 3; i++) store_as(dtype, to.output + i * (planar ? to.stride_bytes : vector_bytes), group[i]);
  }
}

CROPLET_INLINE void write_any_taps(const croplet_down *down, blend taps, run to) {
  if (down->dtype == CROPLET_FLOAT32)
    write_as(CROPLET_FLOAT32, down, taps, to);
  else if (down->dtype == CROPLET_FLOAT16)
    write_as(CROPLET_FLOAT16, down, taps, to);
  else
    write_as(CROPLET_UINT8, down, taps, to);
}

// Copies that no store to the output can alias stay in registers.
CROPLET_INLINE void write_few_taps(int32_t count, const croplet_down *down, blend taps, run to) {
  float *rows[MAX_UNROLLED_TAPS], weights[MAX_UNROLLED_TAPS];
  CROPLET_UNROLL
  for (int32_t k = 0; k < count; k++) rows[k] = taps.rows[k], weights[k] = taps.weights[k];
  write_any_taps(down, (blend){rows, weights, count}, to);
}

static void write_run(const croplet_down *down, const blend *taps, const run *to) {
  if (taps->count == 2)
    write_few_taps(2, down, *taps, *to);
  else if (taps->count == 3)
    write_few_taps(3, down, *taps, *to);
  else if (taps->count == 4)
    write_few_taps(4, down, *taps, *to);
  else
    write_any_taps(down, *taps, *to);
}

void CROPLET_THIS_ISA(croplet_down_row)(const croplet_down *down, float *const *rows, const float *weights,
                                        int32_t count, uint8_t *output) {
  const blend taps = {rows, weights, count};
  const size_t left = down->samples % GROUP, whole = down->samples - left;
  write_run(down, &taps, &(run){0, whole, output, down->plane_bytes});
  if (!left) return;

  uint8_t last[3 * VEC_BYTES];
  const size_t planes = down->plane_bytes ? 3 : 1, bytes = sample_bytes(down->dtype);
  write_run(down, &taps, &(run){whole, whole + GROUP, last, VEC_BYTES});
  for (size_t i = 0; i < planes; i++)
    memcpy(output + i * down->plane_bytes + whole / planes * bytes, last + i * VEC_BYTES, left / planes * bytes);
}
