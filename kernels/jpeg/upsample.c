#include "jpeg/upsample.h"

#include "simd/vec.h"

CROPLET_INLINE vi16 blend(vi16 near, vi16 far) { return near + near + near + far; }

static void smooth_vertically(const uint8_t *near, const uint8_t *far, int count, int16_t bias, uint8_t *out) {
  const vi8 weights = (vi8)vec_splat_i16(1 << 8 | 3);
  for (int i = 0; i < count; i += VEC_BYTES) {
    vu8 a = vec_load(near + i), b = vec_load(far + i);
    vi16 low = vec_dot_u8(vec_zip_lo8(a, b), weights), high = vec_dot_u8(vec_zip_hi8(a, b), weights);
    vec_store(out + i, vec_pack_u8((low + bias) >> 2, (high + bias) >> 2));
  }
}

// `sums` are four times the samples. The biases are libjpeg-turbo's, which alternate so that rounding evens out.
static void smooth_horizontally(const int16_t *sums, int count, int16_t even_bias, int16_t odd_bias, uint8_t *out) {
  for (int i = 0; i < count; i += VEC_I16) {
    vi16 here = (vi16)vec_load(sums + i);
    vu16 even = (vu16)(blend(here, (vi16)vec_load(sums + i - 1)) + even_bias) >> 4;
    vu16 odd = (vu16)(blend(here, (vi16)vec_load(sums + i + 1)) + odd_bias) >> 4;
    vec_store(out + 2 * i, (vu8)(even | odd << 8));
  }
}

static void double_smoothly(const croplet_plane *plane, const croplet_upsampling *job, croplet_range samples) {
  const uint8_t *near = job->near, *far = plane->vertical.smooth ? job->far : near;
  int16_t *sums = job->sums;
  int count = croplet_length(samples);
  for (int i = -1; i <= count; i += VEC_I16)
    vec_store(sums + i, (vu8)blend(vec_load_widened(near + i), vec_load_widened(far + i)));
  if (samples.first == 0) sums[-1] = sums[0];
  if (samples.end == plane->horizontal.samples) sums[count] = sums[count - 1];
  smooth_horizontally(sums, count, plane->vertical.smooth ? 8 : 4, plane->vertical.smooth ? 7 : 8, job->out);
}

static void repeat_twice(const uint8_t *from, int count, uint8_t *out) {
  for (int i = 0; i < count; i += VEC_I16) vec_store(out + 2 * i, (vu8)((vu16)vec_load_widened(from + i) * 0x0101));
}

static void repeat_thrice(const uint8_t *from, int count, uint8_t *out) {
  for (int i = 0; i < count; i += VEC_BYTES)
    vec_store_interleaved3(out + 3 * i, vec_load(from + i), vec_load(from + i), vec_load(from + i));
}

const uint8_t *CROPLET_THIS_ISA(croplet_upsample)(const croplet_plane *plane, const croplet_upsampling *job) {
  int expansion = plane->horizontal.expansion;
  croplet_range samples = croplet_coarsen(job->columns, expansion);
  int count = croplet_length(samples);
  if (plane->horizontal.smooth) {
    double_smoothly(plane, job, samples);
  } else if (plane->vertical.smooth) {
    smooth_vertically(job->near, job->far, count, (int16_t)(1 + job->row % 2), job->out);
  } else if (expansion == 1) {
    return job->near;
  } else if (expansion == 2) {
    repeat_twice(job->near, count, job->out);
  } else if (expansion == 3) {
    repeat_thrice(job->near, count, job->out);
  } else {
    repeat_twice(job->near, count, (uint8_t *)job->sums);
    repeat_twice((uint8_t *)job->sums, 2 * count, job->out);
  }
  return job->out + job->columns.first % expansion;
}
