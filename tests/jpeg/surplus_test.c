// Scans and restart intervals that hold more MCUs than they should.
#include "jpeg/checks.h"
#include "support/crafted.h"

JPEG_SUITE(jpeg_surplus);

static bool was_surplus(outcome got) {
  return got.status == CROPLET_CORRUPT && strstr(croplet_error_message(ctx), "surplus MCUs");
}

// The same by a single call and from an opened file. Returns the exact rows.
static int require_surplus(jpeg_file file, croplet_window window) {
  croplet_opened_jpeg *opened;
  cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
  cr_assert(was_surplus(crop_from(file, opened, window, NULL)), "%s", croplet_error_message(ctx));
  croplet_close_jpeg(opened);
  FOR_EACH_ISA(ctx) cr_assert(was_surplus(crop(file, window, NULL)), "%s", croplet_error_message(ctx));
  croplet_jpeg_attrs tolerant = croplet_jpeg_with_tolerate_damage(croplet_jpeg_defaults(), true);
  outcome got = crop(file, window, &tolerant);
  cr_assert_eq(got.status, CROPLET_OK);
  return got.image.exact_rows;
}

static void require_window_of(jpeg_file file, jpeg_file clean, croplet_window window) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(clean, &attrs);
  require_slice(crop(file, window, NULL), &reference, window, "beside the surplus");
  free(reference.pixels);
}

Test(jpeg_surplus, a_repeated_piece) {
  jpeg_file file = read_whole_file(CROPLET_SOURCE_DIR "/data/faults/surplus-mcus.jpg");
  cr_assert_eq(require_surplus(file, CROPLET_WHOLE_IMAGE), 0);
  free(file.bytes);
}

Test(jpeg_surplus, most_repeated_pieces_are_caught_in_any_sequential_scan) {
  enum { TRIALS = 40, PIECE = 600 };
  uint64_t random = 1;
  for (int several_scans = 0; several_scans < 2; several_scans++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){
        .height = 200, .width = 400, .quality = 95, .scans = several_scans ? SCANS_PER_COMPONENT : SCANS_ONE});
    size_t first = find_scan_data(file), end = CROPLET_MIN(find_marker(file, 0xC4, first), file.size - 2);
    int caught = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      size_t at = (size_t)random_between(&random, (int)first, (int)(end - PIECE));
      jpeg_file longer = splice(file, at, 0, file.bytes + at, PIECE);
      outcome got = crop(longer, CROPLET_WHOLE_IMAGE, NULL);
      caught += was_surplus(got) && !got.image.exact_rows;
      free(longer.bytes);
    }
    cr_assert_geq(caught, TRIALS * 8 / 10);
    free(file.bytes);
  }
}

// A header that claims less than was encoded leaves a known number of MCUs over, in every scan.
Test(jpeg_surplus, whole_rows_do_not_count_and_others_only_for_the_last_mcu) {
  for (int several_scans = 0; several_scans < 2; several_scans++) {
    jpeg_file file =
        encode_jpeg((jpeg_recipe){.height = 64, .width = 40, .scans = several_scans ? SCANS_PER_COMPONENT : SCANS_ONE});
    for (int height = 8; height < 64; height += 8) {
      claim_size(file, height, 40);
      require_same_image(file, file, "whole rows");
    }
    claim_size(file, 104, 24);
    cr_assert_eq(require_surplus(file, CROPLET_WHOLE_IMAGE), 0);
    cr_assert_eq(require_surplus(file, (croplet_window){96, 16, 8, 8}), 0);
    require_window_of(file, file, (croplet_window){0, 0, 96, 24});
    require_window_of(file, file, (croplet_window){0, 0, 104, 16});
    free(file.bytes);
  }
}

// Each block is a byte for the DC symbol, `bytes` - 2 for AC symbols with their values, and one to end it.
static void put_block(crafted_file *crafted, int bytes) {
  put_dc(crafted, 0);
  for (int i = 2; i < bytes; i += 2) put_ac(crafted, 0, 130 + i);
  put_ac(crafted, 0, 0);
}

// Rows of `columns` blocks, each row a restart interval. The second has `extra` bytes more, in blocks of two or four.
static jpeg_file craft_intervals(int columns, int extra, int extra_block_bytes) {
  crafted_file crafted = start_crafting(24, columns * 8, 3 * (size_t)columns * 4 + (size_t)extra + 4);
  size_t scan_header = find_marker(crafted.file, 0xDA, 0);
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < columns; column++) put_block(&crafted, 4);
    for (int left = row == 1 ? extra : 0; left > 0; left -= extra_block_bytes)
      put_block(&crafted, CROPLET_MIN(left, extra_block_bytes));
    if (row == 2) break;
    crafted.file.bytes[crafted.file.size++] = 0xFF;
    crafted.file.bytes[crafted.file.size++] = (uint8_t)(0xD0 + row);
  }
  jpeg_file file = finish_crafting(&crafted);
  jpeg_file with_interval = splice(file, scan_header, 0, (uint8_t[]){0xFF, 0xDD, 0, 4, 0, (uint8_t)columns}, 6);
  free(file.bytes);
  return with_interval;
}

Test(jpeg_surplus, a_restart_interval_needs_128_bytes_of_them) {
  jpeg_file clean = craft_intervals(5, 0, 4), enough = craft_intervals(5, 128, 4);
  cr_assert_eq(require_surplus(enough, CROPLET_WHOLE_IMAGE), 8);
  require_window_of(enough, clean, (croplet_window){0, 0, 24, 32});
  require_window_of(enough, clean, (croplet_window){16, 0, 8, 40});
  // Too few bytes, bytes that are all alike, and whole rows.
  jpeg_file harmless[] = {craft_intervals(5, 126, 4), craft_intervals(5, 402, 2), craft_intervals(5, 140, 4)};
  for (size_t i = 0; i < CROPLET_COUNT(harmless); i++) {
    require_same_image(harmless[i], clean, "harmless bytes");
    free(harmless[i].bytes);
  }
  free(enough.bytes);
  free(clean.bytes);
}

Test(jpeg_surplus, more_of_them_than_a_piece_holds) {
  jpeg_file file = craft_intervals(5, 4 * 100001, 4);
  cr_assert_eq(require_surplus(file, CROPLET_WHOLE_IMAGE), 8);
  free(file.bytes);
}

Test(jpeg_surplus, long_intervals_in_several_scans_and_on_several_threads) {
  enum { COLUMNS = 128, INTERVAL = 50, PIECE = 200 };
  croplet_context_set_pool(ctx, NULL, NULL, 2);
  for (int several_scans = 0; several_scans < 2; several_scans++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 512,
                                               .width = COLUMNS * 8,
                                               .quality = 95,
                                               .restart_interval = INTERVAL,
                                               .scans = several_scans ? SCANS_PER_COMPONENT : SCANS_ONE});
    size_t marker = find_marker(file, 0xD0, find_scan_data(file));
    jpeg_file longer = splice(file, marker, 0, file.bytes + marker - PIECE, PIECE);
    cr_assert_eq(require_surplus(longer, CROPLET_WHOLE_IMAGE), 0);
    require_window_of(longer, file, (croplet_window){0, INTERVAL * 8, 512, 400});
    jpeg_file strays = splice(file, marker, 0, "a few stray bytes", 17);
    require_same_image(strays, file, "stray bytes");
    free(strays.bytes);
    free(longer.bytes);
    free(file.bytes);
  }
}
