#include "resize/exact/pairing.h"

#include <assert.h>

enum {
  STEP_PAIRS = CELL_BYTES / 2,   // A step makes so many, from one cell of each row for each channel.
  PAIRS_AHEAD = 2 * STEP_PAIRS,  // Making a few more than are needed spares some bundles the call.
  USUAL_ROOM_BYTES = 20 << 10,   // More would push the results out of the first-level cache.
  LONG_ROW_BYTES = 8 << 10       // Images with shorter rows tend to be in cache, where prefetching is only a cost.
};

uint64_t CROPLET_THIS_ISA(croplet_size_pairing)(croplet_exact_across *self) {
  const croplet_resize_axis axis = self->weights.axis.resize;
  const uint64_t channels = (uint64_t)self->channels;
  // These bound how far apart the first taps of a bundle's pixels are. OpenCV's positions are floats, with 24 bits.
  const uint64_t spread =
      CROPLET_CEIL_DIV((uint64_t)axis.extent * CROPLET_EXACT_BUNDLE / 2, (uint64_t)axis.output * axis.factor);
  const uint64_t error = ((uint64_t)axis.stored >> 23) + 1;
  // Each end of the pairs held is rounded to a step.
  const uint64_t of_bundle = spread + error + (uint64_t)self->weights.pairs + PAIRS_AHEAD + 2 * STEP_PAIRS;
  const uint64_t wanted = CROPLET_MAX(of_bundle, USUAL_ROOM_BYTES / VEC_BYTES / channels);
  self->room = (int32_t)CROPLET_MIN(wanted, (uint64_t)axis.stored / 2 + STEP_PAIRS);
  self->prefetches = (uint64_t)axis.stored * channels >= LONG_ROW_BYTES;
  // After the pairs, the quads and the tails each take four vectors for a channel.
  return ((uint64_t)self->room + 4 + 4) * channels * VEC_BYTES;
}

// Element r of quads[i] becomes the four bytes at place + 4 * i in row r.
CROPLET_INLINE void load_quads(const uint8_t *const *rows, size_t place, vu32 quads[4]) {
  vi32 v[4];
  CROPLET_UNROLL
  for (int i = 0; i < 4; i++) v[i] = (vi32)vec_gather_cells(rows + i, 4, place);
  const vi32 even[2] = {vec_zip_lo32(v[0], v[2]), vec_zip_hi32(v[0], v[2])};
  const vi32 odd[2] = {vec_zip_lo32(v[1], v[3]), vec_zip_hi32(v[1], v[3])};
  CROPLET_UNROLL
  for (int i = 0; i < 2; i++) {
    quads[2 * i] = (vu32)vec_zip_lo32(even[i], odd[i]);
    quads[2 * i + 1] = (vu32)vec_zip_hi32(even[i], odd[i]);
  }
}

// Makes one step's pairs from the pixels at `place`, which have `interleaved` channels, and stores them `stride` apart.
CROPLET_INLINE void pair_step(const uint8_t *const *rows, size_t place, size_t interleaved, vu32 *quads, vu32 *pairs,
                              size_t stride) {
  for (size_t i = 0; i < interleaved; i++) load_quads(rows, place + i * CELL_BYTES, quads + 4 * i);
  CROPLET_UNROLL
  for (size_t pair = 0; pair < STEP_PAIRS; pair++)
    for (size_t channel = 0; channel < interleaved; channel++) {
      const size_t left = 2 * pair * interleaved + channel, right = left + interleaved;
      pairs[pair * stride + channel] = vec_pair_bytes(quads[left / 4], left % 4, quads[right / 4], right % 4);
    }
}

// Adds the pairs up to `end`, in whole steps, of the plane with this number.
CROPLET_INLINE void pair_plane(const croplet_pairing *self, size_t end, size_t plane, size_t interleaved, vu32 *quads) {
  const size_t stride = interleaved > 1 ? interleaved : (size_t)self->across->channels;
  const size_t step_bytes = CELL_BYTES * interleaved, row_start = plane * self->source.plane_bytes;
  const size_t row_end = row_start + (size_t)self->across->weights.reach.count * interleaved;
  const uint8_t *const *rows = self->source.rows, *tails[VEC_I32];
  vu32 *pairs = self->pairs + (self->end - self->first) * stride + plane;
  for (size_t pair = self->end; pair < end; pair += STEP_PAIRS, pairs += STEP_PAIRS * stride) {
    size_t place = row_start + 2 * pair * interleaved;
    assert(place < row_end);
    if (CROPLET_UNLIKELY(place + step_bytes > row_end)) {
      for (int i = 0; i < VEC_I32; i++)
        tails[i] = memcpy(self->tails + i * step_bytes, rows[i] + place, row_end - place);
      rows = tails;
      place = 0;
    }
    pair_step(rows, place, interleaved, quads, pairs, stride);
  }
}

// Drops the pairs before number `first`, to make room.
static void slide(croplet_pairing *self, size_t first) {
  const size_t channels = (size_t)self->across->channels;
  if (first < self->end) {
    memmove(self->pairs, self->pairs + (first - self->first) * channels, (self->end - first) * channels * VEC_BYTES);
    self->first = first;
  } else {
    self->first = self->end = first / STEP_PAIRS * STEP_PAIRS;
  }
}

void CROPLET_THIS_ISA(croplet_pair_up)(croplet_pairing *self, size_t first, size_t end) {
  const size_t channels = (size_t)self->across->channels;
  const size_t all = CROPLET_CEIL_DIV((size_t)self->across->weights.reach.count, 2);
  const size_t new_end = CROPLET_ROUND_UP(CROPLET_MIN(end + PAIRS_AHEAD, all), STEP_PAIRS);
  if (new_end - self->first > (size_t)self->across->room) slide(self, first);
  assert(new_end - self->first <= (size_t)self->across->room);
  // With a constant number of channels, a step's bytes stay in registers.
  vu32 quads[4 * 3];
  if (self->across->from_planes || channels == 1)
    for (size_t i = 0; i < channels; i++) pair_plane(self, new_end, i, 1, quads);
  else if (channels == 3)
    pair_plane(self, new_end, 0, 3, quads);
  else
    pair_plane(self, new_end, 0, channels, self->quads);
  self->end = new_end;
}
