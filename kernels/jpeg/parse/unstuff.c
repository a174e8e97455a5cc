#include "jpeg/parse/unstuff.h"

#include "simd/vec.h"

enum { PREFETCHED_BYTES = 6 << 10 };  // a file is seldom in the cache, and the hardware stops at each page's end

// What the FF at `at` stands for, after any fill bytes. *is_data tells a stuffed FF from the end of the bytes.
CROPLET_INLINE croplet_marker read_escape(const uint8_t *at, const uint8_t *end, bool *is_data) {
  do at++;
  while (at < end && *at == 0xFF);
  *is_data = at < end && !*at;
  return at < end ? (croplet_marker){*at, at + 1} : (croplet_marker){CROPLET_NO_MARKER, end};
}

// Where an FF is followed by anything but a stuffed zero. It reads a vector and one byte more.
CROPLET_INLINE vi8 marker_starts(const uint8_t *at) { return (vec_load(at) == 0xFF) & ~(vec_load(at + 1) == 0); }

croplet_marker CROPLET_THIS_ISA(croplet_find_marker)(const uint8_t *from, const uint8_t *end) {
  for (;;) {
    for (; end - from > VEC_BYTES; from += VEC_BYTES) {
      croplet_prefetch(from, PREFETCHED_BYTES);
      uint64_t found = vec_byte_mask(marker_starts(from));
      if (!found) continue;
      from += __builtin_ctzll(found);
      break;
    }
    while (from < end && *from != 0xFF) from++;
    if (from == end) return (croplet_marker){CROPLET_NO_MARKER, end};
    bool is_data;
    croplet_marker marker = read_escape(from, end, &is_data);
    if (!is_data) return marker;
    from = marker.after;
  }
}

int CROPLET_THIS_ISA(croplet_count_restarts)(const uint8_t *from) {
  _Static_assert(CROPLET_COUNTED_BYTES / VEC_BYTES <= UINT8_MAX, "a byte counts the markers of one column");
  vu8 counts = {0}, differences = {0};
  for (const uint8_t *line = from; line < from + CROPLET_COUNTED_BYTES; line += CROPLET_ALIGNMENT) {
    croplet_prefetch(line, PREFETCHED_BYTES);
    CROPLET_UNROLL
    for (const uint8_t *at = line; at < line + CROPLET_ALIGNMENT; at += VEC_BYTES) {
      vu8 markers = (vu8)marker_starts(at);
      differences |= markers & (vec_load(at + 1) ^ CROPLET_RST0);
      counts -= markers;
    }
  }
  int count = 0;
  for (int i = 0; i < VEC_BYTES; i++) count += counts[i];
  return vec_byte_mask((differences & 0xF8) != 0) ? -1 : count;
}

typedef struct {
  const uint8_t *at, *end;
  uint8_t *out, *full;
} copier;

// copy_without_zeros loads a vector from after each zero, and stores it where the zero was. The last such zero is taken
// to lie just after the first vector.
enum { STEP_READS = VEC_BYTES + 1 + VEC_BYTES, STEP_WRITES = VEC_BYTES + VEC_BYTES };

// Copies a vector's bytes but for the one after each of `ffs`, and returns how many that leaves.
CROPLET_INLINE size_t copy_without_zeros(uint8_t *to, const uint8_t *from, uint64_t ffs) {
#if VEC_BYTES == 64
  __m512i bytes = (__m512i)vec_load(from);
  vec_store(to, (vu8)_mm512_mask_compress_epi8(bytes, ~(ffs << 1), bytes));
  return VEC_BYTES - (size_t)__builtin_popcountll(ffs);
#else
  // A further store moves the bytes after a zero down over it. The first such store is made whether there is an FF or
  // not, which spares the usual case a branch.
  const uint64_t last_byte = UINT64_C(1) << (VEC_BYTES - 1);
  vec_store(to, vec_load(from));
  size_t dropped = 0;
  do {
    size_t zero = (size_t)__builtin_ctzll(ffs | last_byte) + 1;
    vec_store(to + (zero - dropped), vec_load(from + zero + 1));
    dropped += ffs != 0;
  } while (CROPLET_UNLIKELY(ffs &= ffs - 1));
  return VEC_BYTES - dropped;
#endif
}

// The fast loop. It goes on while there is room, and while each FF has its stuffed zero in the same vector.
CROPLET_INLINE void copy_vectors(copier *c) {
  for (; c->end - c->at >= STEP_READS && c->full - c->out > VEC_BYTES; c->at += VEC_BYTES) {
    assert(STEP_WRITES <= c->full - c->out + CROPLET_UNSTUFF_OVERWRITE);
    croplet_prefetch(c->at, PREFETCHED_BYTES);
    vu8 bytes = vec_load(c->at);
    uint64_t ffs = vec_byte_mask(bytes == 0xFF), before_zeros = vec_byte_mask(bytes == 0) >> 1;
    if (CROPLET_UNLIKELY(ffs & ~before_zeros)) return;
    c->out += copy_without_zeros(c->out, c->at, ffs);
  }
}

// Stops at the next FF, or sooner.
CROPLET_INLINE void copy_plain_bytes(copier *c) {
  size_t most = (size_t)CROPLET_MIN(c->end - c->at, c->full - c->out), count = 0;
  if (c->end - c->at >= VEC_BYTES) {
    assert(VEC_BYTES <= c->full - c->out + CROPLET_UNSTUFF_OVERWRITE);
    vec_store(c->out, vec_load(c->at));
    uint64_t ffs = vec_byte_mask(vec_load(c->at) == 0xFF);
    count = ffs ? (size_t)__builtin_ctzll(ffs) : VEC_BYTES;
    count = CROPLET_MIN(count, most);
  } else {
    for (; count < most && c->at[count] != 0xFF; count++) c->out[count] = c->at[count];
  }
  c->at += count;
  c->out += count;
}

size_t CROPLET_THIS_ISA(croplet_unstuff)(croplet_stuffed_reader *reader, uint8_t *to, size_t wanted) {
  copier c = {reader->at, reader->end, to, to + wanted};
  while (c.out < c.full && !reader->stopped) {
    copy_vectors(&c);
    copy_plain_bytes(&c);
    if (c.out == c.full || (c.at < c.end && *c.at != 0xFF)) continue;
    bool is_data = false;
    croplet_marker marker =
        c.at < c.end ? read_escape(c.at, c.end, &is_data) : (croplet_marker){CROPLET_NO_MARKER, c.end};
    c.at = marker.after;
    if (is_data) {
      *c.out++ = 0xFF;
    } else {
      reader->stopped = true;
      reader->marker = marker.code;
    }
  }
  reader->at = c.at;
  return (size_t)(c.out - to);
}
