// Files with wrong bytes in their scans.
#include "jpeg/checks.h"

JPEG_SUITE(jpeg_damage);

static const char bad_code[] = "\xFF\x00\xFF\x00\xFF\x00\xFF\x00\xFF\x00";  // no code has 16 ones

typedef struct {
  jpeg_file file;
  reference_image intact;
} specimen;

static specimen make_specimen(jpeg_recipe recipe) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  specimen made = {.file = encode_jpeg(recipe)};
  made.intact = decode_reference(made.file, &attrs);
  return made;
}

static void free_specimen(specimen made) {
  free(made.intact.pixels);
  free(made.file.bytes);
}

// An offset near `at` that does not split an FF from the byte after it.
static size_t between_bytes(jpeg_file file, size_t at) {
  while (file.bytes[at - 1] == 0xFF) at++;
  return at;
}

// Refused by default; either attribute accepts it, with the same exact rows. Returns them.
static int require_damage(jpeg_file file, const reference_image *intact, croplet_window window, const char *words) {
  outcome got = crop(file, window, NULL);
  const char *message = croplet_error_message(ctx);
  REQUIRE(got.status == CROPLET_CORRUPT && strstr(message, words) && strstr(message, "tolerate_damage"), "%s", message);
  int rows = got.image.exact_rows;
  croplet_jpeg_attrs accepting[] = {croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true),
                                    croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true)};
  for (int i = 0; i < 2; i++) {
    got = crop(file, window, &accepting[i]);
    REQUIRE(got.status == CROPLET_OK && got.image.exact_rows == rows && rows < window.height, "%s",
            croplet_error_message(ctx));
    REQUIRE(first_different_row(intact, window, rows, got.image.pixels, 0) < 0);
  }
  return rows;
}

Test(jpeg_damage, each_kind_counts_only_if_the_window_needs_it) {
  const struct {
    const char *bytes, *words;
    size_t size;
  } kinds[] = {{bad_code, "in no table", sizeof bad_code - 1},
               {"\xFF\xD9", "ends a scan early", 2},
               {"\xFF\xD8", "ends a scan early", 2},
               {"\xFF\x47", "ends a scan early", 2},
               {"\xFF\xD3", "restart marker", 2}};
  for (jpeg_scans scans = SCANS_ONE; scans <= SCANS_PER_COMPONENT; scans++) {
    specimen made = make_specimen(
        (jpeg_recipe){.height = 320, .width = 240, .quality = 90, .scans = scans, .content = CONTENT_NOISE});
    size_t last_scan = 0;
    for (size_t at = 0; (at = find_marker(made.file, 0xDA, at + 1)) < made.file.size;) last_scan = at;
    size_t middle = between_bytes(made.file, (last_scan + made.file.size) / 2);
    for (size_t i = 0; i < CROPLET_COUNT(kinds); i++) {
      jpeg_file damaged = splice(made.file, middle, 0, kinds[i].bytes, kinds[i].size);
      FOR_EACH_ISA(ctx) {
        int rows = require_damage(damaged, &made.intact, all_of(&made.intact), kinds[i].words);
        cr_assert(rows >= 144 && rows <= 168, "%d rows", rows);
        croplet_window above = {0, 0, rows, 240};
        require_slice(crop(damaged, above, NULL), &made.intact, above, kinds[i].words);
      }
      free(damaged.bytes);
    }
    free_specimen(made);
  }
}

Test(jpeg_damage, an_early_end_marker_below_the_window_still_loses_its_later_scans) {
  specimen made = make_specimen((jpeg_recipe){.height = 200, .width = 200, .scans = SCANS_PROGRESSIVE});
  size_t near_end_of_scan = find_marker(made.file, 0xC4, find_marker(made.file, 0xDA, find_scan_data(made.file))) - 20;
  jpeg_file damaged = splice(made.file, between_bytes(made.file, near_end_of_scan), 0, "\xFF\xD9", 2);
  cr_assert_eq(require_damage(damaged, &made.intact, (croplet_window){0, 0, 16, 16}, "ends a scan early"), 0);
  free(damaged.bytes);
  free_specimen(made);
}

Test(jpeg_damage, an_end_marker_before_every_component_has_had_a_scan) {
  specimen made = make_specimen((jpeg_recipe){.height = 30, .width = 30, .scans = SCANS_PER_COMPONENT});
  jpeg_file damaged = splice(made.file, find_marker(made.file, 0xC4, find_scan_data(made.file)), 0, "\xFF\xD9", 2);
  cr_assert_eq(require_damage(damaged, &made.intact, all_of(&made.intact), "every component"), 0);
  croplet_jpeg_attrs luma = croplet_jpeg_with_channels(croplet_jpeg_defaults(), 1);
  cr_assert_eq(crop(damaged, CROPLET_WHOLE_IMAGE, &luma).status, CROPLET_OK);
  free(damaged.bytes);
  free_specimen(made);
}

// One interval to a row of MCUs. The fault lies at the marker that opens row 11, or inside that row. Only sequential
// Huffman data can prove where the intervals beside it start; the other codings lose `rows_in_doubt` on each side.
static void check_restart_faults(jpeg_recipe recipe, int rows_in_doubt) {
  recipe.height = 160, recipe.width = 64, recipe.restart_interval = 8;
  specimen made = make_specimen(recipe);
  size_t marker = find_marker(made.file, 0xD2, find_marker(made.file, 0xD7, find_scan_data(made.file)));
  size_t inside = between_bytes(made.file, marker + 4);
  jpeg_file cases[] = {splice(made.file, marker, 2, "", 0),         splice(made.file, marker + 1, 1, "\xD3", 1),
                       splice(made.file, marker + 1, 1, "\xD1", 1), splice(made.file, marker + 1, 1, "\xD6", 1),
                       splice(made.file, marker + 1, 1, "\xC4", 1), splice(made.file, inside, 0, "\xFF\xD5", 2),
                       splice(made.file, inside, 0, "\xFF\xD9", 2), splice(made.file, inside, 0, bad_code, 10)};
  const croplet_window above = {0, 0, 88 - rows_in_doubt, 64}, below = {96 + rows_in_doubt, 0, 64 - rows_in_doubt, 64};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    int rows = require_damage(cases[i], &made.intact, all_of(&made.intact), "damaged");
    cr_assert(recipe.scans ? !rows : rows >= above.height && rows <= 88, "case %zu: %d rows", i, rows);
    require_slice(crop(cases[i], above, NULL), &made.intact, above, "above the fault");
    require_slice(crop(cases[i], below, NULL), &made.intact, below, "below the fault");
    free(cases[i].bytes);
  }
  free_specimen(made);
}

Test(jpeg_damage, restart_intervals_contain_it) {
  check_restart_faults((jpeg_recipe){.scans = SCANS_ONE}, 0);
  check_restart_faults((jpeg_recipe){.scans = SCANS_PER_COMPONENT}, 0);
}

Test(jpeg_damage, restart_intervals_contain_it_in_progressive_files) {
  check_restart_faults((jpeg_recipe){.scans = SCANS_PROGRESSIVE}, 32);
}

Test(jpeg_damage, a_stray_marker_between_intervals_counts_only_for_windows_that_span_it) {
  specimen made = make_specimen((jpeg_recipe){.height = 64, .width = 64, .restart_interval = 8});
  const char stray[500] = "\xFF\xD5";
  jpeg_file damaged =
      splice(made.file, find_marker(made.file, 0xD2, find_scan_data(made.file)), 0, stray, sizeof stray);
  cr_assert_eq(require_damage(damaged, &made.intact, all_of(&made.intact), "out of order"), 24);
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, damaged.bytes, damaged.size, &opened), CROPLET_OK);
  croplet_window below = {48, 0, 16, 64};
  require_slice(crop(damaged, below, NULL), &made.intact, below, "below the marker");
  require_slice(crop_from(damaged, opened, below, NULL), &made.intact, below, "opened, below the marker");
  croplet_close_jpeg(opened);
  free(damaged.bytes);
  free_specimen(made);
}

Test(jpeg_damage, threads_that_split_a_file_miss_no_stray_marker) {
  specimen made =
      make_specimen((jpeg_recipe){.height = 512, .width = 1024, .restart_interval = 32, .content = CONTENT_FLAT});
  croplet_context_set_pool(ctx, NULL, NULL, 2);
  require_slice(crop(made.file, CROPLET_WHOLE_IMAGE, NULL), &made.intact, all_of(&made.intact), "intact");
  size_t marker = find_scan_data(made.file);
  for (int row = 16; row < 512; row += 16) {
    marker = find_marker(made.file, 0xD7, marker + 1);
    jpeg_file damaged = splice(made.file, marker, 0, "\xFF\xD2", 2);
    outcome got = crop(damaged, CROPLET_WHOLE_IMAGE, NULL);
    REQUIRE(got.status == CROPLET_CORRUPT && got.image.exact_rows == row, "row %d", row);
    free(damaged.bytes);
  }
  free_specimen(made);
}

Test(jpeg_damage, a_marker_lost_among_thousands_does_not_shift_the_window) {
  specimen made = make_specimen((jpeg_recipe){.height = 600, .width = 600, .restart_interval = 1});
  jpeg_file damaged = splice(made.file, find_marker(made.file, 0xD4, made.file.size / 3), 2, "", 0);
  croplet_window window = {500, 300, 90, 90};
  FOR_EACH_ISA(ctx) require_slice(crop(damaged, window, NULL), &made.intact, window, "below the fault");
  free(damaged.bytes);
  free_specimen(made);
}

Test(jpeg_damage, tolerating_it_does_not_hide_a_cut_after_it) {
  specimen made = make_specimen((jpeg_recipe){.height = 200, .width = 200});
  jpeg_file damaged = splice(made.file, between_bytes(made.file, made.file.size / 3), 0, bad_code, 10);
  damaged.size = damaged.size * 2 / 3;
  croplet_jpeg_attrs attrs = croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true);
  cr_assert_eq(crop(damaged, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_TRUNCATED);
  free(damaged.bytes);
  free_specimen(made);
}

// Changed data may overflow the larger transforms, so libjpeg-turbo is the judge at ratio 8, and portable code at 1.
static void check_changed_file(jpeg_file file, int seed) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true);
  croplet_jpeg_attrs tiny = croplet_jpeg_with_channels(croplet_jpeg_with_ratio(attrs, 8), 1);
  reference_image effort = decode_reference(file, &tiny);
  outcome got = crop(file, CROPLET_WHOLE_IMAGE, &tiny);
  if (effort.pixels && got.status == CROPLET_OK)
    REQUIRE(first_different_row(&effort, all_of(&effort), effort.height, got.image.pixels, 0) < 0, "seed %d", seed);
  if (effort.pixels && !effort.warnings)
    REQUIRE(got.status == CROPLET_OK, "seed %d: %s", seed, croplet_error_message(ctx));
  free(effort.pixels);

  outcome first = {0};
  FOR_EACH_ISA(ctx) {
    got = crop(file, CROPLET_WHOLE_IMAGE, &attrs);
    size_t size = got.status ? 0 : got.image.capacity;
    if (!first.image.pixels) {
      first = got;
      first.image.pixels = memcpy(malloc(size + 1), got.image.pixels, size);
    }
    REQUIRE(got.status == first.status && got.image.exact_rows == first.image.exact_rows, "seed %d", seed);
    REQUIRE(!memcmp(got.image.pixels, first.image.pixels, size), "seed %d", seed);
  }
  free(first.image.pixels);
  got = crop(file, CROPLET_WHOLE_IMAGE, NULL);
  REQUIRE((got.status == CROPLET_OK) == (!first.status && first.image.exact_rows == first.image.height), "seed %d",
          seed);
}

Test(jpeg_damage, seeded_changes_of_bytes) {
  for (int seed = 0; seed < 120; seed++) {
    uint64_t random = (uint64_t)seed * 0x9E3779B97F4A7C15;
    jpeg_recipe recipe = random_recipe(&random, 200);
    recipe.color_space = CROPLET_COLOR_YCBCR;
    for (int c = 1; c < 3; c++) recipe.h[c] = recipe.v[c] = 1;
    jpeg_file file = encode_jpeg(recipe);
    int data = (int)find_scan_data(file);
    for (int change = 0; change < 8; change++) {
      uint8_t byte = (uint8_t)(change % 4 ? random_between(&random, 0, 255) : 0xFF);
      jpeg_file changed = splice(file, (size_t)random_between(&random, data, (int)file.size - 3), 1, &byte, 1);
      check_changed_file(changed, seed);
      free(changed.bytes);
    }
    free(file.bytes);
  }
}
