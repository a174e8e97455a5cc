#include "jpeg/parse/unstuff.h"

#include "stages/harness.h"

// Data with stuffed FFs, from none to nothing else. A few of the FFs start restart markers, or any marker at all, or
// are fill bytes.
static uint8_t *random_stuffed_bytes(size_t size, bool restarts_only) {
  static const int gaps[] = {1, 2, 10, 60, 256, 100000};
  int ff_gap = PICK_FROM(gaps), marker_gap = PICK_FROM(gaps);
  uint8_t *bytes = guarded_bytes(size);
  for (size_t i = 0; i < size; i++) {
    if (!i || bytes[i - 1] != 0xFF)
      bytes[i] = one_in(ff_gap) ? 0xFF : one_in(4) ? 0 : (uint8_t)pick(0, 0xFE);
    else if (!one_in(marker_gap))
      bytes[i] = 0;
    else
      bytes[i] = (uint8_t)(restarts_only ? CROPLET_RST0 + pick(0, 7) : one_in(2) ? 0xFF : pick(1, 0xFE));
  }
  return bytes;
}

// The next data byte, or -1 once the reader has stopped.
static int read_plainly(croplet_stuffed_reader *reader) {
  if (reader->stopped) return -1;
  if (reader->at < reader->end && *reader->at != 0xFF) return *reader->at++;
  while (reader->at < reader->end && *reader->at == 0xFF) reader->at++;
  bool ran_out = reader->at == reader->end;
  int code = ran_out ? CROPLET_NO_MARKER : *reader->at++;
  if (!ran_out && !code) return 0xFF;
  reader->stopped = true;
  reader->marker = code;
  return -1;
}

STAGE_TEST(unstuff, copies_the_data_in_parts_of_any_size) {
  FOR_EACH_CASE(1500) {
    size_t size = (size_t)pick_size(3000);
    const uint8_t *bytes = random_stuffed_bytes(size, false);
    croplet_stuffed_reader reader = {.at = bytes, .end = bytes + size}, plain = reader;
    for (int part = 0; part < 4; part++) {
      size_t wanted = (size_t)pick_size(3000), expected = 0;
      uint8_t *out = guarded_bytes(wanted + CROPLET_ALIGNMENT);
      size_t count = STAGE(croplet_unstuff)(&reader, out, wanted);
      for (int byte; expected < wanted && (byte = read_plainly(&plain)) >= 0; expected++)
        CHECK(out[expected] == byte, "byte %zu of part %d", expected, part);
      CHECK(count == expected, "%zu bytes for %zu", count, expected);
      CHECK(reader.at == plain.at && reader.stopped == plain.stopped && reader.marker == plain.marker, "part %d", part);
    }
  }
}

STAGE_TEST(unstuff, finds_each_marker) {
  FOR_EACH_CASE(1500) {
    size_t size = (size_t)pick_size(3000);
    const uint8_t *bytes = random_stuffed_bytes(size, false);
    croplet_stuffed_reader plain = {.at = bytes, .end = bytes + size};
    do {
      croplet_marker found = STAGE(croplet_find_marker)(plain.at, plain.end);
      for (plain.stopped = false; !plain.stopped;) read_plainly(&plain);
      CHECK(found.code == plain.marker && found.after == plain.at, "the marker before byte %td", plain.at - bytes);
    } while (plain.marker != CROPLET_NO_MARKER);
  }
}

STAGE_TEST(unstuff, counts_restart_markers) {
  static const int edges[] = {0, CROPLET_COUNTED_BYTES - 1};
  static const uint8_t codes[] = {0, 1, CROPLET_RST0 - 1, CROPLET_RST0, CROPLET_RST0 + 7, CROPLET_SOI, 0x50, 0xFF};
  FOR_EACH_CASE(600) {
    uint8_t *bytes = random_stuffed_bytes(CROPLET_COUNTED_BYTES + 1, true);
    if (one_in(2)) {
      int at = one_in(2) ? PICK_FROM(edges) : pick(0, CROPLET_COUNTED_BYTES - 1);
      bytes[at] = 0xFF;
      bytes[at + 1] = PICK_FROM(codes);
    }
    int expected = 0;
    for (int i = 0; i < CROPLET_COUNTED_BYTES && expected >= 0; i++)
      if (bytes[i] == 0xFF && bytes[i + 1]) expected = croplet_is_restart(bytes[i + 1]) ? expected + 1 : -1;
    int count = STAGE(croplet_count_restarts)(bytes);
    CHECK(count == expected, "%d for %d", count, expected);
  }
}
