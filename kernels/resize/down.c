#include "resize/down.h"

#include "resize/filter.h"
#include "simd/convert.h"

enum { GROUP = 3 * VEC_I32, MAX_UNROLLED_TAPS = 4 };

typedef struct {
  float *const *rows;
  const float *weights;
  int32_t count;
  bool rounds;
  float rounder;
  vf32 gains[3], biases[3];
} blend;

CROPLET_INLINE void blend_group(const blend *self, size_t place, vf32 group[3]) {
  int32_t middle = croplet_middle_tap(self->count);
  const vf32 *base = (const vf32 *)(self->rows[middle] + place);
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) group[i] = base[i];
  _Pragma("GCC unroll 4") for (int32_t k = 0; k < self->count; k++) {
    if (k == middle) continue;
    const vf32 *row = (const vf32 *)(self->rows[k] + place);
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++) group[i] += (row[i] - base[i]) * self->weights[k];
  }
  if (self->rounds) {
    CROPLET_UNROLL
    for (int i = 0; i < 3; i++) group[i] = group[i] + self->rounder - self->rounder;
  }
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) group[i] = group[i] * self->gains[i] + self->biases[i];
}

CROPLET_INLINE void store_group(uint8_t *to, size_t stride_bytes, vf32 group[3], croplet_dtype dtype, bool planar) {
  if (planar) vec_deinterleave3_f32(group);
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++, to += stride_bytes) {
    if (dtype == CROPLET_FLOAT32)
      vec_store(to, (vu8)group[i]);
    else if (dtype == CROPLET_FLOAT16)
      vec_store_as_f16(to, group[i]);
    else
      vec_store_as_u8(to, group[i]);
  }
}

CROPLET_INLINE void write_row(const croplet_down *down, const blend *self, uint8_t *output, croplet_dtype dtype,
                              bool planar) {
  const size_t sample_bytes = dtype == CROPLET_FLOAT32   ? 4
                              : dtype == CROPLET_FLOAT16 ? 2
                                                         : 1,
               vector_bytes = VEC_I32 * sample_bytes;
  const size_t samples = down->samples, stride_bytes = planar ? down->plane_bytes : vector_bytes;
  const int planes = planar ? 3 : 1;
  vf32 group[3];
  size_t place = 0;
  for (; place + GROUP <= samples; place += GROUP, output += GROUP / planes * sample_bytes) {
    blend_group(self, place, group);
    store_group(output, stride_bytes, group, dtype, planar);
  }
  if (place == samples) return;
  uint8_t last[3 * VEC_BYTES];
  blend_group(self, place, group);
  store_group(last, vector_bytes, group, dtype, planar);
  for (int i = 0; i < planes; i++)
    memcpy(output + i * stride_bytes, last + i * vector_bytes, (samples - place) / planes * sample_bytes);
}

CROPLET_INLINE void write_in_layout(const croplet_down *down, const blend *self, uint8_t *output, croplet_dtype dtype) {
  if (down->plane_bytes)
    write_row(down, self, output, dtype, true);
  else
    write_row(down, self, output, dtype, false);
}

CROPLET_INLINE void write_any_taps(const croplet_down *down, float *const *rows, const float *weights, int32_t count,
                                   uint8_t *output) {
  blend self = {
      .rows = rows, .weights = weights, .count = count, .rounds = down->rounder != 0, .rounder = down->rounder};
  CROPLET_UNROLL
  for (int i = 0; i < 3; i++) {
    self.gains[i] = (vf32)vec_load(down->gains + i * VEC_I32);
    self.biases[i] = (vf32)vec_load(down->biases + i * VEC_I32);
  }
  if (down->dtype == CROPLET_FLOAT32)
    write_in_layout(down, &self, output, CROPLET_FLOAT32);
  else if (down->dtype == CROPLET_FLOAT16)
    write_in_layout(down, &self, output, CROPLET_FLOAT16);
  else
    write_in_layout(down, &self, output, CROPLET_UINT8);
}

// Copies that no store to the output can alias stay in registers.
CROPLET_INLINE void write_few_taps(const croplet_down *down, float *const *rows, const float *weights, int32_t count,
                                   uint8_t *output) {
  float *own_rows[MAX_UNROLLED_TAPS], own_weights[MAX_UNROLLED_TAPS];
  CROPLET_UNROLL
  for (int32_t k = 0; k < count; k++) own_rows[k] = rows[k], own_weights[k] = weights[k];
  write_any_taps(down, own_rows, own_weights, count, output);
}

void CROPLET_THIS_ISA(croplet_down_row)(const croplet_down *down, float *const *rows, const float *weights,
                                        int32_t count, uint8_t *output) {
  if (count == 2)
    write_few_taps(down, rows, weights, 2, output);
  else if (count == 3)
    write_few_taps(down, rows, weights, 3, output);
  else if (count == 4)
    write_few_taps(down, rows, weights, 4, output);
  else
    write_any_taps(down, rows, weights, count, output);
}
