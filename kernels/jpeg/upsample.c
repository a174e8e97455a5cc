#include "jpeg/upsample.h"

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
CROPLET_INLINE vu16 mix(const uint8_t *near, const uint8_t *far, bool both, int at, int first, int second) {
  if (!both) return weigh(vec_load(near + at), 4 * first, 4 * second);
  return weigh(vec_load(near + at), 3 * first, 3 * second) + weigh(vec_load(far + at), first, second);
}

// The biases are libjpeg-turbo's, which alternate so that rounding evens out.
CROPLET_INLINE void smooth_horizontally(const uint8_t *near, const uint8_t *far, bool both, croplet_range samples,
                                        int line_samples, uint8_t *out) {
  const uint16_t left_bias = both ? 8 : 4, right_bias = both ? 7 : 8;
  int count = croplet_length(samples);
  for (int i = 0; i < count; i += VEC_BYTES) {
    vi16 doubled[2];  // the two pixels of each even sample, and of each odd one
    for (int odd = 0; odd < 2; odd++) {
      vu16 left = mix(near, far, both, i + odd - 1, 1, 3) + left_bias,
           right = mix(near, far, both, i + odd, 3, 1) + right_bias;
      doubled[odd] = (vi16)(left >> 4 | (right << 4 & 0xFF00));
    }
    vec_store_cells(out + 2 * i, 32, (vu8)vec_zip_lo16(doubled[0], doubled[1]));
    vec_store_cells(out + 2 * i + 16, 32, (vu8)vec_zip_hi16(doubled[0], doubled[1]));
  }
  // At the image's edges a sample is its own neighbour.
  if (!both) far = near;
  if (samples.first == 0) out[0] = (uint8_t)((12 * near[0] + 4 * far[0] + left_bias) >> 4);
  if (samples.end == line_samples)
    out[2 * count - 1] = (uint8_t)((12 * near[count - 1] + 4 * far[count - 1] + right_bias) >> 4);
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
  if (plane->horizontal.smooth && plane->vertical.smooth) {
    smooth_horizontally(job->near, job->far, true, samples, plane->horizontal.samples, job->out);
  } else if (plane->horizontal.smooth) {
    smooth_horizontally(job->near, NULL, false, samples, plane->horizontal.samples, job->out);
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
  return job->out + job->columns.first % expansion;
}
