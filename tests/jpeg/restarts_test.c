// Files in which only restart markers are changed: a default crop fails, or equals the intact file's.
#include <limits.h>

#include "jpeg/checks.h"
#include "jpeg/parse/intervals.h"

JPEG_SUITE(jpeg_restarts);

enum { RST0 = 0xD0, CODINGS = 6 };

static bool is_arithmetic(int coding) { return coding >= 3; }

static jpeg_recipe with_coding(jpeg_recipe recipe, int coding) {
  recipe.scans = (jpeg_scans)(coding % 3);
  recipe.arithmetic = is_arithmetic(coding);
  return recipe;
}

static reference_image decode_intact(jpeg_file file) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  return decode_reference(file, &attrs);
}

// The offset of the FF of the first marker at or after `from`, which must not be inside a segment.
static size_t next_marker(jpeg_file file, size_t from) {
  while (file.bytes[from] != 0xFF || !file.bytes[from + 1]) from++;
  return from;
}

static bool is_restart_at(jpeg_file file, size_t at) { return croplet_is_restart(file.bytes[at + 1]); }

// The offset of the data of the scan after the one that `from` is in, or 0 if there is none.
static size_t next_scan(jpeg_file file, size_t from) {
  for (size_t at = next_marker(file, from); file.bytes[at + 1] != 0xD9; at = next_marker(file, at)) {
    int code = file.bytes[at + 1];
    at += croplet_is_restart(code) ? 2 : 2 + (size_t)(file.bytes[at + 2] << 8 | file.bytes[at + 3]);
    if (code == 0xDA) return at;
  }
  return 0;
}

static size_t random_scan(jpeg_file file, uint64_t *random) {
  size_t chosen = 0;
  int seen = 0;
  for (size_t scan = find_scan_data(file); scan; scan = next_scan(file, scan))
    if (!random_between(random, 0, seen++)) chosen = scan;
  return chosen;
}

// Where interval number `count` after the one at `from` starts, or the scan's last interval if it has fewer.
static size_t skip_intervals(jpeg_file file, size_t from, int count) {
  for (; count > 0 && is_restart_at(file, next_marker(file, from)); count--) from = next_marker(file, from) + 2;
  return from;
}

static int count_restarts(jpeg_file file, size_t scan) {
  int count = 0;
  for (size_t at = next_marker(file, scan); is_restart_at(file, at); at = next_marker(file, at + 2)) count++;
  return count;
}

static void edit(jpeg_file *file, size_t at, size_t removed, int inserted_marker) {
  jpeg_file edited = splice(*file, at, removed, (uint8_t[]){0xFF, (uint8_t)inserted_marker}, inserted_marker ? 2 : 0);
  free(file->bytes);
  *file = edited;
}

typedef enum { STRAY, DOUBLE, RENUMBER, SWAP, DELETE, DELETE_RUN } change;

// Changes the interval at `start`, or the marker that closes it.
static void make_change(jpeg_file *file, size_t start, change kind, uint64_t *random) {
  size_t marker = next_marker(*file, start);
  if (kind == STRAY) {
    size_t at = (size_t)random_between(random, (int)start, (int)marker);
    edit(file, at + (file->bytes[at - 1] == 0xFF), 0, RST0 + random_between(random, 0, 7));
    return;
  }
  if (!is_restart_at(*file, marker)) return;
  uint8_t code = file->bytes[marker + 1];
  size_t next = next_marker(*file, marker + 2);
  if (kind == RENUMBER) edit(file, marker, 2, RST0 + (code + random_between(random, 1, 7)) % 8);
  if (kind == DOUBLE) edit(file, marker, 0, code);
  if (kind == SWAP && is_restart_at(*file, next)) {
    file->bytes[marker + 1] = file->bytes[next + 1];
    file->bytes[next + 1] = code;
  }
  int deleted = kind == DELETE ? 1 : kind == DELETE_RUN ? random_between(random, 2, 8) : 0;
  for (; deleted && is_restart_at(*file, marker); deleted--, marker = next_marker(*file, marker))
    edit(file, marker, 2, 0);
}

static bool is_unbroken(jpeg_file file, size_t scan) {
  int number = 0;
  for (size_t at = next_marker(file, scan); is_restart_at(file, at); at = next_marker(file, at + 2))
    if (file.bytes[at + 1] != RST0 + number++ % 8) return false;
  return true;
}

// Makes up to three changes near `interval`, where they can best hide each other. A stray and a deletion can amount to
// a marker that has moved, which is changed data like any other. So three changes never include both, and the result is
// false for any that leave an unbroken sequence of the full length.
static bool change_markers(jpeg_file *file, size_t scan, int interval, uint64_t *random) {
  static const change first_and_last[][2] = {{STRAY, DELETE_RUN}, {STRAY, DELETE}, {STRAY, SWAP}, {DOUBLE, DELETE}};
  int markers = count_restarts(*file, scan), choice = random_between(random, 0, 3),
      changes = CROPLET_MIN(choice + 1, 3);
  for (int i = 0; i < changes; i++) {
    change kind = (change)random_between(random, (int)first_and_last[choice][0], (int)first_and_last[choice][1]);
    make_change(file, skip_intervals(*file, scan, interval + random_between(random, -2, 2)), kind, random);
  }
  return changes == 1 || !is_unbroken(*file, scan) || count_restarts(*file, scan) != markers;
}

static void renumber_in_sequence(jpeg_file file, size_t scan) {
  int number = 0;
  for (size_t at = next_marker(file, scan); is_restart_at(file, at); at = next_marker(file, at + 2))
    file.bytes[at + 1] = (uint8_t)(RST0 + number++ % 8);
}

static size_t last_interval(jpeg_file file, size_t scan) { return skip_intervals(file, scan, INT_MAX); }

static void add_spare_marker(jpeg_file *file, size_t scan) {
  edit(file, next_marker(*file, last_interval(*file, scan)), 0, RST0 + count_restarts(*file, scan) % 8);
}

// Adds or deletes one marker or several at `interval`, and renumbers the rest to match, so that only the count is
// wrong. A break further down must not excuse that, nor must a spare marker make up for it. An arithmetic interval may
// be empty, so there the result is false if the scan ends in a marker, which may or may not be spare.
static bool shift_markers(jpeg_file *file, size_t scan, int interval, bool arithmetic, uint64_t *random) {
  static const change kinds[] = {STRAY, DOUBLE, DELETE, DELETE};
  static const int counts[] = {1, 1, 1, 2, 7, 8};
  change kind = RANDOM_CHOICE(random, kinds);
  for (int count = RANDOM_CHOICE(random, counts); count > 0; count--)
    make_change(file, skip_intervals(*file, scan, interval), kind, random);
  renumber_in_sequence(*file, scan);
  int markers = count_restarts(*file, scan), sequel = random_between(random, 0, 3);
  if (sequel == 0 && markers) add_spare_marker(file, scan);
  if (sequel == 1 && interval + 12 < markers)
    make_change(file, skip_intervals(*file, scan, markers - 11), (change)random_between(random, DOUBLE, DELETE),
                random);
  size_t last = last_interval(*file, scan);
  return !arithmetic || next_marker(*file, last) > last;
}

// False if the result is a file whose change cannot be seen.
static bool change_or_shift_markers(jpeg_file *file, int coding, size_t scan, int interval, uint64_t *random) {
  if (random_between(random, 0, 2)) return change_markers(file, scan, interval, random);
  return shift_markers(file, scan, interval, is_arithmetic(coding), random);
}

// Returns whether the crop succeeded.
static bool check_crop(jpeg_file file, const croplet_opened_jpeg *opened, const reference_image *intact,
                       croplet_window window, int seed) {
  outcome got = crop_from(file, opened, window, NULL);
  REQUIRE(got.status == CROPLET_OK || got.status == CROPLET_CORRUPT, "seed %d: %s", seed, croplet_error_message(ctx));
  REQUIRE(got.status || first_different_row(intact, window, window.height, got.image.pixels, 0) < 0,
          "seed %d: wrong pixels at %d,%d,%d,%d", seed, window.y, window.x, window.height, window.width);
  return got.status == CROPLET_OK;
}

// Crops every block of a small file alone, so that no other interval can give a change away.
static void check_small_file(int seed, int *successes, int *failures) {
  uint64_t random = (uint64_t)seed * 0x9E3779B97F4A7C15;
  static const int intervals[] = {0, 1, 1, 2, 2, 3, 4, 5};
  jpeg_recipe recipe = {.height = 48, .width = 32, .seed = random, .own_tables = seed / CODINGS % 2};
  recipe.restart_interval = RANDOM_CHOICE(&random, intervals);
  recipe.quality = random_between(&random, 10, 90);
  jpeg_file file = encode_jpeg(with_coding(recipe, seed % CODINGS));
  reference_image intact = decode_intact(file);
  size_t scan = random_scan(file, &random);
  int interval = random_between(&random, 0, count_restarts(file, scan));
  if (change_or_shift_markers(&file, seed % CODINGS, scan, interval, &random)) {
    croplet_opened_jpeg *opened;
    REQUIRE(croplet_open_jpeg(ctx, file.bytes, file.size, &opened) == CROPLET_OK);
    for (int block = 0; block <= 24; block++) {
      croplet_window window = block < 24 ? (croplet_window){block / 4 * 8, block % 4 * 8, 8, 8} : all_of(&intact);
      bool succeeded = check_crop(file, NULL, &intact, window, seed);
      if (block % 6 == 0) REQUIRE(check_crop(file, opened, &intact, window, seed) == succeeded, "seed %d", seed);
      ++*(succeeded ? successes : failures);
    }
    croplet_close_jpeg(opened);
  }
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_restarts, seeded_changes_in_small_files_of_every_coding) {
  int successes = 0, failures = 0;
  for (int seed = 0; seed < (getenv("CROPLET_EXHAUSTIVE") ? 60000 : 1350); seed++)
    check_small_file(seed, &successes, &failures);
  cr_assert(successes > failures / 2 && failures > successes / 4, "%d and %d", successes, failures);
}

// Thousands of short intervals are leapt over, and two threads split a file of one Huffman scan between them.
static void check_large_file(int coding, int side, int trials) {
  enum { INTERVAL = 2 };
  const int columns = side / 8;
  jpeg_file file = encode_jpeg(
      with_coding((jpeg_recipe){.height = side, .width = side, .quality = 50, .restart_interval = INTERVAL}, coding));
  reference_image intact = decode_intact(file);
  croplet_context_set_pool(ctx, NULL, NULL, 2);
  for (int seed = 0; seed < trials; seed++) {
    uint64_t random = (uint64_t)(seed * CODINGS + coding) * 0x9E3779B97F4A7C15;
    int row = random_between(&random, 4, columns - 5), column = random_between(&random, 8, columns - 9);
    jpeg_file changed = splice(file, 0, 0, "", 0);
    size_t scan = random_scan(file, &random);
    if (change_or_shift_markers(&changed, coding, scan, (row * columns + column) / INTERVAL, &random)) {
      for (int x = column - 8; x <= column + 8; x += INTERVAL)
        check_crop(changed, NULL, &intact, (croplet_window){row * 8, x * 8, 8, 8}, seed);
      check_crop(changed, NULL, &intact, (croplet_window){0, column * 8, side, side - column * 8}, seed);
      check_crop(changed, NULL, &intact, (croplet_window){row * 8 + 8, 0, side - row * 8 - 8, side}, seed);
    }
    free(changed.bytes);
  }
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_restarts, seeded_changes_among_thousands_of_markers) {
  int rounds = getenv("CROPLET_EXHAUSTIVE") ? 20 : 1;
  check_large_file(0, 1024, 40 * rounds);  // large enough to be split
  for (int coding = 0; coding < CODINGS; coding++) check_large_file(coding, 512, 6 * rounds);
}

Test(jpeg_restarts, one_change_does_not_count_beyond_its_witnesses) {
  enum { ROWS = 24, CHANGED = 11, MARGIN = CROPLET_WITNESSES };
  const croplet_window above = {0, 0, (CHANGED - MARGIN + 1) * 8, 24},
                       below = {(CHANGED + MARGIN + 2) * 8, 0, (ROWS - CHANGED - MARGIN - 2) * 8, 24};
  uint64_t random = 1;
  for (int coding = 0; coding < CODINGS; coding++) {
    jpeg_file file =
        encode_jpeg(with_coding((jpeg_recipe){.height = ROWS * 8, .width = 24, .restart_interval = 3}, coding));
    reference_image intact = decode_intact(file);
    for (int trial = 0; trial < 40; trial++) {
      jpeg_file changed = splice(file, 0, 0, "", 0);
      make_change(&changed, skip_intervals(file, random_scan(file, &random), CHANGED), (change)(trial % 5), &random);
      cr_assert_eq(crop(changed, CROPLET_WHOLE_IMAGE, NULL).status, CROPLET_CORRUPT);
      require_slice(crop(changed, above, NULL), &intact, above, "above the change");
      require_slice(crop(changed, below, NULL), &intact, below, "below the change");
      free(changed.bytes);
    }
    free(intact.pixels);
    free(file.bytes);
  }
}

Test(jpeg_restarts, a_break_at_the_last_marker_does_not_count_far_above_it) {
  const croplet_window above = {32, 0, 32, 24};
  uint64_t random = 1;
  for (int coding = 0; coding < CODINGS; coding++) {
    jpeg_file file = encode_jpeg(with_coding((jpeg_recipe){.height = 128, .width = 24, .restart_interval = 3}, coding));
    reference_image intact = decode_intact(file);
    for (int trial = 0; trial < 20; trial++) {
      jpeg_file changed = splice(file, 0, 0, "", 0);
      make_change(&changed, skip_intervals(file, find_scan_data(file), 14), trial ? RENUMBER : DOUBLE, &random);
      require_slice(crop(changed, above, NULL), &intact, above, "above the change");
      free(changed.bytes);
    }
    free(intact.pixels);
    free(file.bytes);
  }
}

Test(jpeg_restarts, only_decoding_settles_a_wrong_count) {
  const croplet_window above = {16, 0, 16, 24}, below = {160, 0, 8, 24};
  static const int counts[] = {1, 8};
  uint64_t random = 1;
  for (int coding = 0; coding < CODINGS; coding++) {
    jpeg_recipe recipe = with_coding((jpeg_recipe){.height = 320, .width = 24, .restart_interval = 3}, coding);
    jpeg_file file = encode_jpeg(recipe);
    reference_image intact = decode_intact(file);
    size_t scan = find_scan_data(file);
    for (int trial = 0; trial < 4; trial++) {
      jpeg_file changed = splice(file, 0, 0, "", 0);
      for (int i = 0; i < counts[trial / 2]; i++)
        make_change(&changed, skip_intervals(file, scan, 10), trial % 2 ? DOUBLE : DELETE, &random);
      renumber_in_sequence(changed, scan);
      check_crop(changed, NULL, &intact, below, trial);
      bool is_provable = !recipe.arithmetic && recipe.scans != SCANS_PROGRESSIVE;
      cr_assert_eq(check_crop(changed, NULL, &intact, above, trial), is_provable, "coding %d", coding);
      free(changed.bytes);
    }
    free(intact.pixels);
    free(file.bytes);
  }
}

Test(jpeg_restarts, a_count_to_the_end_shows_what_numbers_modulo_8_cannot) {
  static const int counts[] = {7, 8, 9, 16};
  for (size_t i = 0; i < CROPLET_COUNT(counts); i++)
    for (int coding = 0; coding < CODINGS; coding++) {
      jpeg_file file =
          encode_jpeg(with_coding((jpeg_recipe){.height = 320, .width = 24, .restart_interval = 3}, coding));
      size_t start = skip_intervals(file, find_scan_data(file), 2);
      for (int lost = 0; lost < counts[i]; lost++) edit(&file, next_marker(file, start), 2, 0);
      cr_assert_eq(crop(file, (croplet_window){128, 0, 8, 8}, NULL).status, CROPLET_CORRUPT, "%d lost", counts[i]);
      free(file.bytes);
    }
}

static size_t random_place_in(jpeg_file file, int interval, uint64_t *random) {
  size_t start = skip_intervals(file, find_scan_data(file), interval);
  size_t at = (size_t)random_between(random, (int)start + 1, (int)next_marker(file, start) - 1);
  return at - (file.bytes[at - 1] == 0xFF);
}

// The two ends that meet can happen to make up exactly one interval, and then nothing tells where the piece was.
Test(jpeg_restarts, a_lost_or_repeated_piece_with_about_eight_markers_seldom_passes) {
  enum { TRIALS = 200, JOINED = 12 };
  static const struct { int jump, most_passes; } cases[] = {{-8, TRIALS / 4}, {-7, TRIALS / 20}, {9, TRIALS / 20}};
  const croplet_window above = {0, 0, 32, 32}, below = {192, 0, 8, 32};
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 400, .width = 32, .restart_interval = 4});
  reference_image intact = decode_intact(file);
  uint64_t random = 1;
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    int jump = cases[i].jump, passes = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      size_t left = random_place_in(file, JOINED, &random), resumed = random_place_in(file, JOINED + jump, &random);
      jpeg_file joined = splice(file, left, file.size - left, file.bytes + resumed, file.size - resumed);
      require_slice(crop(joined, above, NULL), &intact, above, "above the piece");
      passes += crop(joined, below, NULL).status == CROPLET_OK;
      free(joined.bytes);
    }
    cr_expect_leq(passes, cases[i].most_passes, "a jump of %d intervals passed %d times", jump, passes);
  }
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_restarts, a_marker_after_the_last_interval_is_harmless) {
  for (int coding = 0; coding < CODINGS; coding++) {
    jpeg_file file = encode_jpeg(with_coding((jpeg_recipe){.height = 48, .width = 24, .restart_interval = 3}, coding));
    jpeg_file longer = splice(file, 0, 0, "", 0);
    for (size_t scan = find_scan_data(longer); scan; scan = next_scan(longer, scan)) add_spare_marker(&longer, scan);
    require_same_image(longer, file, "a last marker");
    free(longer.bytes);
    free(file.bytes);
  }
}

// The file's first `size` bytes, then `inserted`, then the bytes from `resumed` on.
static jpeg_file interrupt(jpeg_file file, size_t size, const char *inserted, size_t resumed) {
  jpeg_file joined = splice(file, size, file.size - size, file.bytes + resumed, file.size - resumed);
  jpeg_file result = splice(joined, size, 0, inserted, strlen(inserted));
  free(joined.bytes);
  return result;
}

Test(jpeg_restarts, an_arithmetic_scan_must_lead_to_the_end_marker_or_a_scan_that_is_due) {
  for (int trial = 0; trial < 6; trial++) {
    jpeg_recipe recipe = {.height = 64, .width = 64, .restart_interval = trial / 3 * 32, .content = CONTENT_NOISE};
    jpeg_file file = encode_jpeg(with_coding(recipe, 3 + trial % 3));
    reference_image intact = decode_intact(file);
    size_t end = file.size - 2, at = end - 100;
    at -= file.bytes[at - 1] == 0xFF;
    jpeg_file cases[] = {interrupt(file, at, "", 0),  // a download that starts again
                         interrupt(file, at, "\xFF\xC9", at),
                         interrupt(file, at, "\xFF\xDA", at),
                         interrupt(file, at, "\xFF\xF0", at),
                         interrupt(file, at, "\xFF\x47", end),
                         interrupt(file, at, "\xFF\xE1\x7F\x7F", at),  // a segment longer than the file
                         interrupt(file, at, "", trial % 3 ? 0 : find_marker(file, 0xDA, 0))};
    for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
      cr_assert_neq(crop(cases[i], CROPLET_WHOLE_IMAGE, NULL).status, CROPLET_OK, "trial %d, case %zu", trial, i);
      const croplet_window top = {0, 0, 16, 64};
      require_slice(crop(cases[i], top, NULL), &intact, top, "above the marker");
      free(cases[i].bytes);
    }
    jpeg_file commented = splice(file, end, 0, "\xFF\xFE\0\4hi", 6);
    require_same_image(commented, file, "a comment before the end marker");
    free(commented.bytes);
    free(intact.pixels);
    free(file.bytes);
  }
}

Test(jpeg_restarts, a_stray_marker_between_scans_does_not_hide_their_tables) {
  jpeg_file file = encode_jpeg((jpeg_recipe){
      .height = 96, .width = 24, .restart_interval = 3, .scans = SCANS_PER_COMPONENT, .own_tables = true});
  reference_image intact = decode_intact(file);
  size_t scan = find_scan_data(file), last_marker = skip_intervals(file, scan, 11) - 2;
  edit(&file, find_marker(file, 0xDA, scan), 0, file.bytes[last_marker + 1]);
  edit(&file, last_marker, 2, 0);
  croplet_window top = {0, 0, 16, 24};
  require_slice(crop(file, top, NULL), &intact, top, "above the change");
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_restarts, neighbours_that_trade_numbers) {
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/swapped-restarts.jpg");
  cr_assert_eq(crop(file, (croplet_window){8, 56, 8, 8}, NULL).status, CROPLET_CORRUPT);
  cr_assert(strstr(croplet_error_message(ctx), "restart marker"));
  free(file.bytes);
}
