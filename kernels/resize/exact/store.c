#include "resize/exact/store.h"

#include "resize/encode.h"
#include "simd/float.h"

// The run's samples, and where they go.
typedef struct {
  const uint8_t *levels;
  size_t count;
  const croplet_pattern *pattern;
  uint8_t *output;
} run;

CROPLET_INLINE void interleave_any(size_t channels, const uint8_t *restrict levels, size_t plane_bytes, size_t width,
                                   uint8_t *restrict pixels) {
  for (size_t x = 0; x < width; x++)
    for (size_t i = 0; i < channels; i++) pixels[x * channels + i] = levels[i * plane_bytes + x];
}

// Compilers vectorise the loop when the number of channels is a constant.
static __attribute__((noinline)) void interleave(const croplet_row_format *format, const uint8_t *levels,
                                                 uint8_t *pixels) {
  const size_t width = format->width, plane_bytes = format->padded_width;
  if (format->channels == 2)
    interleave_any(2, levels, plane_bytes, width, pixels);
  else if (format->channels == 4)
    interleave_any(4, levels, plane_bytes, width, pixels);
  else
    interleave_any(format->channels, levels, plane_bytes, width, pixels);
}

// `phase` is the vector's place in the pattern.
CROPLET_INLINE void store_vector(croplet_dtype dtype, bool normalises, const croplet_encoding *encoding, run samples,
                                 size_t place, size_t phase, uint8_t *to) {
  vf32 values = vec_floats_from_bytes(samples.levels + place);
  if (normalises) {
    const vf32 means = vec_load_f32(samples.pattern->means + phase * VEC_F32);
    const vf32 stddevs = vec_load_f32(samples.pattern->stddevs + phase * VEC_F32);
    values = croplet_normalize(encoding, values, means, stddevs);
  }
  croplet_store_as(dtype, encoding, to, values);
}

CROPLET_INLINE void store_values(croplet_dtype dtype, bool normalises, const croplet_row_format *format, run samples) {
  const size_t sample_bytes = croplet_element_size(dtype);
  const croplet_encoding encoding = format->encoding;  // No store can alias this copy, so it stays in registers.
  size_t place = 0, phase = 0;
  while (place + 3 * VEC_F32 <= samples.count) {
    CROPLET_UNROLL
    for (size_t i = 0; i < 3; i++, place += VEC_F32)
      store_vector(dtype, normalises, &encoding, samples, place, i, samples.output + place * sample_bytes);
  }
  for (; place + VEC_F32 <= samples.count; place += VEC_F32, phase++)
    store_vector(dtype, normalises, &encoding, samples, place, phase, samples.output + place * sample_bytes);
  if (place == samples.count) return;
  uint8_t last[VEC_BYTES];
  store_vector(dtype, normalises, &encoding, samples, place, phase, last);
  memcpy(samples.output + place * sample_bytes, last, (samples.count - place) * sample_bytes);
}

CROPLET_INLINE void store_run_as(croplet_dtype dtype, const croplet_row_format *format, run samples) {
  if (format->normalises)
    store_values(dtype, true, format, samples);
  else
    store_values(dtype, false, format, samples);
}

CROPLET_INLINE void store_run(const croplet_row_format *format, run samples) {
  const croplet_dtype dtype = format->encoding.dtype;
  if (dtype == CROPLET_UINT8)
    memcpy(samples.output, samples.levels, samples.count);
  else if (dtype == CROPLET_FLOAT32)
    store_run_as(CROPLET_FLOAT32, format, samples);
  else if (dtype == CROPLET_FLOAT16)
    store_run_as(CROPLET_FLOAT16, format, samples);
  else if (dtype == CROPLET_BFLOAT16)
    store_run_as(CROPLET_BFLOAT16, format, samples);
  else
    store_run_as(CROPLET_INT8, format, samples);
}

void CROPLET_THIS_ISA(croplet_exact_store)(const croplet_row_format *format, const uint8_t *levels, uint8_t *spare_row,
                                           croplet_output_row output) {
  if (format->interleaves) {
    interleave(format, levels, spare_row);
    levels = spare_row;
  }
  const size_t runs = format->to_planes ? format->channels : 1;
  const size_t count = format->to_planes ? format->width : format->width * format->channels;
  for (size_t i = 0; i < runs; i++) {
    const run samples = {levels + i * format->padded_width, count, &format->patterns[CROPLET_MIN(i, 2)],
                         output.data + i * output.plane_bytes};
    store_run(format, samples);
  }
}
