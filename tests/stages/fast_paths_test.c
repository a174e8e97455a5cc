// The pixels are right without any of these paths, so each test here counts work, and fails when its path is off.
#include <stdlib.h>

#include "jpeg/sequential/locate.h"
#include "stages/work.h"
#include "support/crafted.h"

// Crops the whole image or else its last row, and frees the file.
static work_counts crop_file(jpeg_file file, bool whole) {
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  attrs.ratio = 8;  // which spares an emulator most of the pixels
  reference_image reference = decode_reference(file, &attrs);
  croplet_window window = {whole ? 0 : reference.height - 1, 0, whole ? reference.height : 1, reference.width};
  work_counts work = crop_and_count(file, &attrs, &reference, window);
  free(reference.pixels);
  free(file.bytes);
  return work;
}

static work_counts crop_whole(jpeg_recipe recipe) { return crop_file(encode_jpeg(recipe), true); }
static work_counts crop_last_row(jpeg_recipe recipe) { return crop_file(encode_jpeg(recipe), false); }

static size_t walked_percent(work_counts work) { return 100 * work.walked_bits / (8 * work.unstuffed_bytes); }

static const jpeg_recipe short_photo = {.height = 240, .width = 320, .h = {2}, .v = {2}, .quality = 85};
static const jpeg_recipe long_photo = {.height = 400, .width = 560, .h = {2}, .v = {2}, .quality = 85};

STAGE_TEST(fast_paths, guesses_are_adopted) {
  jpeg_recipe with_restarts = long_photo;
  with_restarts.restart_interval = 40;
  const jpeg_recipe recipes[] = {short_photo, long_photo, with_restarts};
  for (size_t i = 0; i < CROPLET_COUNT(recipes); i++) {
    size_t percent = walked_percent(crop_whole(recipes[i]));
    CHECK(percent < 10, "one lane walked %zu%% of photo %zu", percent, i);
  }
}

STAGE_TEST(fast_paths, the_lanes_leave_out_the_part_of_an_interval_that_is_past_the_window) {
  jpeg_recipe recipe = short_photo;
  recipe.restart_interval = 20;  // one row of MCUs
  jpeg_file file = encode_jpeg(recipe);
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(file, &attrs);
  work_counts work = crop_and_count(file, &attrs, &reference, (croplet_window){0, 0, recipe.height, recipe.width / 4});
  size_t percent = 100 * (work.scalar_lane_bits + work.walked_bits) / (8 * work.unstuffed_bytes);
  CHECK(work.scalar_lane_bits && percent < 70, "lanes read %zu%% of the rows for a quarter of each", percent);
  free(reference.pixels);
  free(file.bytes);
}

STAGE_TEST(fast_paths, the_lanes_take_all_of_a_last_interval_that_is_short) {
  const int intervals[] = {600, UINT16_MAX};  // the photo has 875 MCUs
  for (size_t i = 0; i < CROPLET_COUNT(intervals); i++) {
    jpeg_recipe recipe = long_photo;
    recipe.restart_interval = intervals[i];
    size_t percent = walked_percent(crop_whole(recipe));
    CHECK(percent < 10, "one lane walked %zu%% with intervals of %d", percent, intervals[i]);
  }
}

STAGE_TEST(fast_paths, vector_lanes_take_long_scans_on_avx512) {
  work_counts work = crop_whole(long_photo);
  CHECK(work.unstuffed_bytes >= CROPLET_MIN_VECTOR_LANE_BYTES, "%zu bytes", work.unstuffed_bytes);
  CHECK(work.vector_crews == (tested_isa == CROPLET_ISA_AVX512) &&
            work.scalar_crews == (tested_isa != CROPLET_ISA_AVX512),
        "%zu vector crews and %zu scalar", work.vector_crews, work.scalar_crews);
  work = crop_whole(short_photo);
  CHECK(work.scalar_crews == 1 && !work.vector_crews, "%zu bytes", work.unstuffed_bytes);
}

AVX512_TEST(fast_paths, scalar_lanes_take_over_when_vector_lanes_decline) {
  work_counts work =
      crop_whole((jpeg_recipe){.height = 320, .width = 320, .quality = 100, .content = CONTENT_BLACK_AND_WHITE});
  size_t pieces = CROPLET_CEIL_DIV(work.unstuffed_bytes, CROPLET_PIECE_BYTES);
  CHECK(pieces > 2, "%zu bytes", work.unstuffed_bytes);
  CHECK(work.declined_crews == 1 && work.scalar_crews == pieces, "%zu crews declined and %zu scalar ones ran",
        work.declined_crews, work.scalar_crews);
}

// Three blocks over and over, for three pieces. Every symbol is the same code and one more bit, so guesses do not fall
// into step.
static jpeg_file craft_repeats(void) {
  enum { SIDE = 512, SYMBOLS = SIDE * SIDE };
  crafted_file crafted = start_crafting(SIDE, SIDE, 2 * SYMBOLS);
  for (int i = 0; i < SYMBOLS; i++) put_ac(&crafted, 0, i % 6 < 3 ? 1 : -1);
  return finish_crafting(&crafted);
}

STAGE_TEST(fast_paths, repeats_are_copied) {
  work_counts work = crop_file(craft_repeats(), false);
  CHECK(work.unstuffed_bytes > 2 * CROPLET_PIECE_BYTES, "%zu bytes", work.unstuffed_bytes);
  CHECK(walked_percent(work) < 10, "one lane walked %zu%%", walked_percent(work));
  size_t crews = work.scalar_crews + work.vector_crews;
  CHECK(crews == 1, "%zu crews ran, though only the first piece needs one", crews);
}

STAGE_TEST(fast_paths, restart_markers_are_leapt_over) {
  enum { MARKERS = 128 * 128 };
  work_counts work = crop_last_row((jpeg_recipe){
      .height = 1024, .width = 1024, .color_space = CROPLET_COLOR_GREY, .quality = 30, .restart_interval = 1});
  CHECK(work.marker_searches < MARKERS / 4, "%zu searches for %d markers", work.marker_searches, MARKERS);
  CHECK(work.unstuffed_bytes < 5000, "%zu bytes were read for one row of blocks", work.unstuffed_bytes);
}

STAGE_TEST(fast_paths, threads_split_a_scan_at_its_restarts) {
  use_threads(2);
  work_counts work = crop_whole((jpeg_recipe){.height = 640, .width = 640, .restart_interval = 20});
  CHECK(work.unstuffed_bytes_in_jobs == work.unstuffed_bytes, "threads read %zu bytes of %zu",
        work.unstuffed_bytes_in_jobs, work.unstuffed_bytes);
}

STAGE_TEST(fast_paths, threads_share_a_scan_without_restarts) {
  use_threads(3);
  work_counts work = crop_last_row((jpeg_recipe){.height = 400, .width = 400, .quality = 100});
  CHECK(work.unstuffed_bytes > 2 * CROPLET_PIECE_BYTES, "%zu bytes", work.unstuffed_bytes);
  CHECK(work.crews_in_jobs >= 3, "threads ran %zu crews", work.crews_in_jobs);
}

STAGE_TEST(fast_paths, tables_are_kept_while_the_codes_stay_the_same) {
  jpeg_recipe tiny = {.height = 16, .width = 16};
  CHECK(crop_whole(tiny).table_builds == 2, "for luma and chroma");
  tiny.seed++;
  CHECK(crop_whole(tiny).table_builds == 0, "for another file with the standard codes");
  tiny.own_tables = true;
  CHECK(crop_whole(tiny).table_builds == 2, "for other codes");
}
