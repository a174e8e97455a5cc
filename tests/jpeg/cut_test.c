// Files whose bytes run out.
#include "jpeg/checks.h"
#include "support/crafted.h"

JPEG_SUITE(jpeg_cut);

static jpeg_file first_bytes(jpeg_file file, size_t size) { return (jpeg_file){file.bytes, size}; }

static bool is_black_from(const croplet_image *image, int row) {
  size_t row_bytes = (size_t)image->width * (size_t)image->channels;
  for (size_t i = (size_t)row * row_bytes; i < (size_t)image->height * row_bytes; i++)
    if (((const uint8_t *)image->pixels)[i]) return false;
  return true;
}

// Checks one cut under each attribute of the contract's table, and returns its exact rows.
static int check_cut(jpeg_file cut, const reference_image *intact, croplet_window window) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults(), any_share = croplet_jpeg_with_acceptable_fraction(attrs, 0);
  outcome got = crop(cut, window, &any_share);
  int rows = got.image.exact_rows;
  REQUIRE(got.status == CROPLET_OK, "cut at %zu: %s", cut.size, croplet_error_message(ctx));
  REQUIRE(first_different_row(intact, window, rows, got.image.pixels, 0) < 0, "cut at %zu", cut.size);
  REQUIRE(is_black_from(&got.image, rows), "cut at %zu", cut.size);

  for (attrs.tolerate_damage = 0; attrs.tolerate_damage < 2; attrs.tolerate_damage++) {
    got = crop(cut, window, &attrs);
    REQUIRE(got.status == (rows == window.height ? CROPLET_OK : CROPLET_TRUNCATED), "cut at %zu", cut.size);
    REQUIRE(got.image.exact_rows == rows, "cut at %zu", cut.size);
  }

  attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  got = crop(cut, window, &attrs);
  REQUIRE(got.status == CROPLET_OK && got.image.exact_rows == rows, "cut at %zu", cut.size);
  return rows;
}

// Blocks decoded from the zeros after a cut may overflow the transform, but not a 1x1 one.
static void check_recovery(jpeg_file cut) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  attrs = croplet_jpeg_with_channels(croplet_jpeg_with_ratio(attrs, 8), 1);
  reference_image filled = decode_reference(cut, &attrs);
  outcome got = crop(cut, CROPLET_WHOLE_IMAGE, &attrs);
  REQUIRE(got.status == CROPLET_OK, "cut at %zu", cut.size);
  REQUIRE(!filled.pixels || first_different_row(&filled, all_of(&filled), filled.height, got.image.pixels, 0) < 0,
          "cut at %zu", cut.size);
  free(filled.pixels);
}

static void check_every_cut(jpeg_recipe recipe) {
  recipe.height = 56, recipe.width = 40, recipe.quality = 60;
  jpeg_file file = encode_jpeg(recipe);
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image intact = decode_reference(file, &attrs);
  const croplet_window windows[] = {all_of(&intact), {9, 3, 21, 10}};
  size_t data = find_scan_data(file);
  for (size_t size = 2; size < data; size++) require_refusal(first_bytes(file, size), CROPLET_TRUNCATED, "headers");

  int rows[2] = {0};
  for (size_t size = data; size < file.size; size++) {
    for (int w = 0; w < 2; w++) {
      int now = check_cut(first_bytes(file, size), &intact, windows[w]);
      REQUIRE(now >= rows[w], "cut at %zu: one more byte lost rows", size);
      rows[w] = now;
    }
    check_recovery(first_bytes(file, size));
    if (size == data) cr_assert(rows[0] == 0 && rows[1] == 0);
    if (size == file.size - 3) cr_assert(rows[0] < recipe.height && rows[1] == windows[1].height);
    if (size >= file.size - 2) cr_assert_eq(rows[0] == recipe.height, !recipe.arithmetic);
  }
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_cut, everywhere_in_a_sequential_file) { check_every_cut((jpeg_recipe){.own_tables = true}); }
Test(jpeg_cut, everywhere_in_a_subsampled_file) { check_every_cut((jpeg_recipe){.h = {2}, .v = {2}}); }
Test(jpeg_cut, everywhere_in_a_file_with_restarts) { check_every_cut((jpeg_recipe){.h = {2}, .restart_interval = 2}); }
Test(jpeg_cut, everywhere_in_a_multi_scan_file) { check_every_cut((jpeg_recipe){.scans = SCANS_PER_COMPONENT}); }
Test(jpeg_cut, everywhere_in_a_progressive_file) { check_every_cut((jpeg_recipe){.scans = SCANS_PROGRESSIVE}); }
Test(jpeg_cut, everywhere_in_a_progressive_file_with_restarts) {
  check_every_cut((jpeg_recipe){.h = {2}, .v = {2}, .scans = SCANS_PROGRESSIVE, .restart_interval = 3});
}
Test(jpeg_cut, everywhere_in_an_arithmetic_file) { check_every_cut((jpeg_recipe){.arithmetic = true}); }

// With a restart after every MCU, the markers show where each one ends.
Test(jpeg_cut, exact_rows_are_all_that_the_whole_mcus_allow) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 64, .width = 48, .h = {2}, .v = {2}, .restart_interval = 1});
  jpeg_file seven_mcus = first_bytes(file, find_marker(file, 0xD6, find_scan_data(file)));
  croplet_jpeg_attrs smooth = croplet_jpeg_defaults(), blocky = croplet_jpeg_with_fancy_upscaling(smooth, false);
  cr_assert_eq(crop(seven_mcus, CROPLET_WHOLE_IMAGE, &smooth).image.exact_rows, 31);
  cr_assert_eq(crop(seven_mcus, CROPLET_WHOLE_IMAGE, &blocky).image.exact_rows, 32);
  cr_assert_eq(crop(seven_mcus, (croplet_window){0, 0, 64, 15}, &smooth).image.exact_rows, 47);
  cr_assert_eq(crop(seven_mcus, (croplet_window){0, 0, 64, 16}, &smooth).image.exact_rows, 31);
  cr_assert_eq(crop(seven_mcus, (croplet_window){0, 0, 48, 16}, &blocky).status, CROPLET_OK);

  blocky.acceptable_fraction = 0.5F;
  cr_assert_eq(crop(seven_mcus, CROPLET_WHOLE_IMAGE, &blocky).status, CROPLET_OK);
  blocky.acceptable_fraction = 0.501F;
  cr_assert_eq(crop(seven_mcus, CROPLET_WHOLE_IMAGE, &blocky).status, CROPLET_TRUNCATED);
  require_refusal(seven_mcus, CROPLET_TRUNCATED, "31 of the window's 64 rows");
  free(file.bytes);
}

Test(jpeg_cut, a_cut_beside_the_window_in_its_last_row_does_not_count) {
  for (int arithmetic = 0; arithmetic < 2; arithmetic++) {
    jpeg_file file =
        encode_jpeg((jpeg_recipe){.height = 16, .width = 800, .arithmetic = arithmetic, .content = CONTENT_NOISE});
    jpeg_file cut = first_bytes(file, file.size * 3 / 4);
    croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
    reference_image intact = decode_reference(file, &attrs);
    cr_assert_eq(check_cut(cut, &intact, (croplet_window){0, 0, 16, 300}), 16);
    cr_assert_eq(check_cut(cut, &intact, (croplet_window){0, 0, 16, 500}), 8);
    free(intact.pixels);
    free(file.bytes);
  }
}

Test(jpeg_cut, a_cut_on_an_ff_byte_in_a_long_file) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 500, .width = 500, .quality = 99, .content = CONTENT_NOISE});
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image intact = decode_reference(file, &attrs);
  for (size_t part = 1; part < 4; part++) {
    size_t ff = find_marker(file, 0, file.size * part / 4);
    FOR_EACH_ISA(ctx) {
      int rows = check_cut(first_bytes(file, ff + 1), &intact, all_of(&intact));
      cr_assert(abs(rows - 500 * (int)part / 4) <= 16, "%d rows", rows);
    }
  }
  free(intact.pixels);
  free(file.bytes);
}

Test(jpeg_cut, a_progressive_file_may_end_between_scans_only_with_an_end_marker) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 40, .width = 40, .scans = SCANS_PROGRESSIVE});
  size_t second_scan = find_marker(file, 0xC4, find_scan_data(file));
  jpeg_file ended = splice(file, second_scan, file.size - second_scan, "\xFF\xD9", 2);
  require_same_image(ended, ended, "a DC scan alone");
  require_refusal(first_bytes(file, second_scan), CROPLET_TRUNCATED, "0 of the window's 40 rows");
  free(ended.bytes);
  free(file.bytes);
}

Test(jpeg_cut, an_opened_file_gives_what_a_decode_would) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 80, .width = 80}), cut = first_bytes(file, file.size * 3 / 4);
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, cut.bytes, cut.size, &opened), CROPLET_OK);
  int rows = crop(cut, CROPLET_WHOLE_IMAGE, NULL).image.exact_rows;
  outcome got = crop_from(cut, opened, CROPLET_WHOLE_IMAGE, NULL);
  cr_assert(got.status == CROPLET_TRUNCATED && got.image.exact_rows == rows && rows > 0);
  cr_assert_eq(crop_from(cut, opened, (croplet_window){0, 0, rows, 80}, NULL).status, CROPLET_OK);
  croplet_close_jpeg(opened);
  free(file.bytes);
}

static jpeg_file with_zeros(jpeg_file file, size_t count) {
  void *zeros = calloc(count, 1);
  jpeg_file longer = splice(file, file.size, 0, zeros, count);
  free(zeros);
  return longer;
}

static void require_same_outcome(jpeg_file file, jpeg_file other, const croplet_jpeg_attrs *attrs) {
  outcome wanted = crop(other, CROPLET_WHOLE_IMAGE, attrs);
  void *pixels = memcpy(malloc(wanted.image.capacity), wanted.image.pixels, wanted.image.capacity);
  outcome got = crop(file, CROPLET_WHOLE_IMAGE, attrs);
  REQUIRE(got.status == wanted.status && got.image.exact_rows == wanted.image.exact_rows, "cut at %zu", other.size);
  REQUIRE(got.status != CROPLET_OK || !memcmp(got.image.pixels, pixels, got.image.capacity), "cut at %zu", other.size);
  free(pixels);
}

Test(jpeg_cut, a_tail_of_zeros_is_a_cut_where_it_starts) {
  static const size_t lengths[] = {64, 65, 127, 1024, 1365, 5000};
  uint64_t random = 5;
  for (int kind = 0; kind < 12; kind++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){
        .height = 40, .width = 40, .scans = kind % 3, .arithmetic = kind / 3 % 2, .restart_interval = kind / 6 * 3});
    for (size_t size = 2; size < file.size - 2; size += (size_t)random_between(&random, 1, 20)) {
      if (!file.bytes[size - 1]) continue;  // the run would start sooner
      jpeg_file cut = first_bytes(file, size), padded = with_zeros(cut, RANDOM_CHOICE(&random, lengths));
      require_refusal(padded, CROPLET_TRUNCATED, "");
      croplet_jpeg_attrs attrs = croplet_jpeg_with_acceptable_fraction(croplet_jpeg_defaults(), 0);
      attrs.try_recover_truncated = random_between(&random, 0, 1);
      require_same_outcome(padded, cut, &attrs);
      free(padded.bytes);
    }
    free(file.bytes);
  }
}

Test(jpeg_cut, zeros_after_the_end_marker_change_nothing) {
  for (int kind = 0; kind < 6; kind++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 40, .width = 40, .scans = kind % 3, .arithmetic = kind / 3});
    jpeg_file padded = with_zeros(file, 100000);
    require_same_image(padded, file, "padded");
    free(padded.bytes);
    free(file.bytes);
  }
}

// In a crafted file a flat block is two zero bytes.
Test(jpeg_cut, zeros_are_data_before_an_end_marker_or_when_there_are_under_64) {
  for (int zeros = 63; zeros <= 64; zeros++) {
    crafted_file crafted = start_crafting(8, 8 * (1 + zeros / 2), 100);
    put_dc(&crafted, 200);
    put_ac(&crafted, zeros % 2 ? 0 : 1, 0);  // either ends the block, and the first is a zero byte
    for (int block = 0; block < zeros / 2; block++) put_dc(&crafted, 0), put_ac(&crafted, 0, 0);
    jpeg_file file = finish_crafting(&crafted), without_marker = first_bytes(file, file.size - 2);
    require_same_image(file, file, "with an end marker");
    cr_assert_eq(crop(without_marker, CROPLET_WHOLE_IMAGE, NULL).status, zeros < 64 ? CROPLET_OK : CROPLET_TRUNCATED);
    free(file.bytes);
  }
}

Test(jpeg_cut, an_interrupted_download_is_cut_when_opened_too) {
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/zero-tail.jpg");
  require_refusal(file, CROPLET_TRUNCATED, "cut short");
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
  cr_assert_eq(crop_from(file, opened, CROPLET_WHOLE_IMAGE, NULL).status, CROPLET_TRUNCATED);
  croplet_close_jpeg(opened);
  free(file.bytes);
}
