#include "jpeg/pixels/upsample.h"

#include "simd/vec.h"

CROPLET_INLINE vu16 weigh(vu8 pairs, int first, int second) {
  return (vu16)vec_dot_u8(pairs, (vi8)vec_splat_i16(second << 8 | first));
}

static void smooth_vertically(const uint8_t *near, const uint8_t *far, int count, uint16_t bias, uint8_t *out) {
  for (int i = 0; i < count; i += VEC_BYTES) {
    vu8 a = vec_load(near + i), b = vec_load(far + i);
    vu16 low = weigh(vec_zip_lo8(a, b), 3, 1) + bias, high = weigh(vec_zip_hi8(a, b), 3, 1) + bias;
    vec_store(out + i, vec_pack_u8((vi16)(low >> 2), (vi16)(high >> 2)));
  }
}

// Sixteen times the mix of each pair of neighbours, on the near line and on the far one if there is one.
CROPLET_INLINE vu16 mix(vu8 near, vu8 far, bool both, int first, int second) {
  return both ? weigh(near, 3 * first, 3 * second) + weigh(far, first, second) : weigh(near, 4 * first, 4 * second);
}

// Two neighbouring samples make the two pixels between their centres: the right pixel of the first sample and the left
// pixel of the second. Pairs start one sample early, so the result starts at out[1]. The biases are libjpeg-turbo's,
// which alternate so that rounding evens out.
CROPLET_INLINE uint8_t *smooth_horizontally(const uint8_t *near, const uint8_t *far, bool both, croplet_range samples,
                                            int line_samples, uint8_t *out) {
  const uint16_t left_bias = both ? 8 : 4, right_bias = both ? 7 : 8;
  int count = croplet_length(samples);
  for (int i = 0; i <= count; i += VEC_I16) {
    vu8 near_pairs = vec_load_neighbours(near + i - 1), far_pairs = vec_load_neighbours(far + i - 1);
    vu16 right = mix(near_pairs, far_pairs, both, 3, 1) + right_bias;
    vu16 left = mix(near_pairs, far_pairs, both, 1, 3) + left_bias;
    vec_store(out + 2 * i, (vu8)(right >> 4 | (left << 4 & 0xFF00)));
  }
  // At the image's edges a sample is its own neighbour.
  if (samples.first == 0) out[1] = (uint8_t)((12 * near[0] + 4 * far[0] + left_bias) >> 4);
  if (samples.end == line_samples)
    out[2 * count] = (uint8_t)((12 * near[count - 1] + 4 * far[count - 1] + right_bias) >> 4);
  return out + 1;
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
  const uint8_t *first = job->out;
  if (plane->horizontal.smooth && plane->vertical.smooth) {
    first = smooth_horizontally(job->near, job->far, true, samples, plane->horizontal.samples, job->out);
  } else if (plane->horizontal.smooth) {
    first = smooth_horizontally(job->near, job->near, false, samples, plane->horizontal.samples, job->out);
  } else if (plane->vertical.smooth) {
    smooth_vertically(job->near, job->far, count, (uint16_t)(1 + job->row % 2), job->out);
  } else if (expansion == 1) {
    return job->near;
  } else if (expansion == 2) {
    repeat_twice(job->near, count, job->out);
  } else if (expansion == 3) {
    repeat_thrice(job->near, count, job->out);
  } else {
    repeat_twice(job->near, count, job->scratch);
    repeat_twice(job->scratch, 2 * count, job->out);
  }
  return first + job->columns.first % expansion;
}
