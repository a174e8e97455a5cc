#include "jpeg/unstuff.h"

#include "simd/vec.h"

// What the FF at `at` stands for, after any fill bytes. *is_data tells a stuffed FF from the end of the bytes.
CROPLET_INLINE croplet_marker read_escape(const uint8_t *at, const uint8_t *end, bool *is_data) {
  do at++;
  while (at < end && *at == 0xFF);
  *is_data = at < end && !*at;
  return at < end ? (croplet_marker){*at, at + 1} : (croplet_marker){CROPLET_NO_MARKER, end};
}

// Where an FF is followed by anything but a stuffed zero.
CROPLET_INLINE vi8 marker_starts(const uint8_t *at) { return (vec_load(at) == 0xFF) & ~(vec_load(at + 1) == 0); }

croplet_marker CROPLET_THIS_ISA(croplet_find_marker)(const uint8_t *from, const uint8_t *end) {
  for (;;) {
    for (; end - from > VEC_BYTES; from += VEC_BYTES) {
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
  enum { STRETCH = 128 * 16 };  // short enough that a byte can count one column
  int count = 0;
  vi8 others = {0};
  for (const uint8_t *stretch = from; stretch < from + CROPLET_COUNTED_BYTES; stretch += STRETCH) {
    vu8 counts = {0};
    for (const uint8_t *at = stretch; at < stretch + STRETCH; at += VEC_BYTES) {
      vi8 markers = marker_starts(at);
      others |= markers & ~((vec_load(at + 1) & 0xF8) == CROPLET_RST0);
      counts -= (vu8)markers;
    }
    for (int i = 0; i < VEC_BYTES; i++) count += counts[i];
  }
  return vec_byte_mask(others) ? -1 : count;
}

size_t CROPLET_THIS_ISA(croplet_unstuff)(croplet_stuffed_reader *reader, uint8_t *to, size_t wanted) {
  const uint8_t *at = reader->at, *end = reader->end;
  size_t done = 0;
  while (done < wanted && !reader->stopped) {
    // The plain bytes before the next FF.
    size_t most = CROPLET_MIN(wanted - done, (size_t)(end - at)), plain = 0;
    size_t in_vectors = (size_t)(end - at) / VEC_BYTES * VEC_BYTES;
    for (in_vectors = CROPLET_MIN(in_vectors, most); plain < in_vectors; plain += VEC_BYTES) {
      vu8 bytes = vec_load(at + plain);
      vec_store(to + done + plain, bytes);
      uint64_t found = vec_byte_mask(bytes == 0xFF);
      if (!found) continue;
      plain += (size_t)__builtin_ctzll(found);
      break;
    }
    for (; plain < most && at[plain] != 0xFF; plain++) to[done + plain] = at[plain];
    plain = CROPLET_MIN(plain, most);
    at += plain;
    done += plain;
    if (done == wanted) break;

    bool is_data = false;
    croplet_marker marker = at < end ? read_escape(at, end, &is_data) : (croplet_marker){CROPLET_NO_MARKER, end};
    at = marker.after;
    if (is_data) {
      to[done++] = 0xFF;
    } else {
      reader->stopped = true;
      reader->marker = marker.code;
    }
  }
  reader->at = at;
  return done;
}
