// What only files of several scans have: chains of scans on threads, refinements, and components in separate scans.
#include "jpeg/checks.h"

JPEG_SUITE(jpeg_scans);

// Runs the jobs last to first, as a pool may, and counts the loops.
static void run_backwards(void *loops, size_t count, void (*job)(void *, size_t), void *argument) {
  ++*(int *)loops;
  while (count--) job(argument, count);
}

static jpeg_file long_progressive_file(jpeg_recipe recipe) {
  recipe.height = 400;
  recipe.width = 500;
  recipe.quality = 97;
  recipe.scans = SCANS_PROGRESSIVE;
  return encode_jpeg(recipe);
}

static size_t start_of_scan(jpeg_file file, int number) {
  size_t at = find_marker(file, CROPLET_SOS, 0);
  while (number--) at = find_marker(file, CROPLET_SOS, at + 2);
  return at;
}

Test(jpeg_scans, threads_share_the_scans_of_a_progressive_file) {
  const jpeg_recipe recipes[] = {{.h = {2}, .v = {2}},
                                 {.restart_interval = 7},
                                 {.color_space = CROPLET_COLOR_CMYK},
                                 {.color_space = CROPLET_COLOR_GREY}};
  uint64_t random = 3;
  for (size_t i = 0; i < CROPLET_COUNT(recipes); i++) {
    jpeg_file file = long_progressive_file(recipes[i]);
    croplet_jpeg_attrs attrs = random_attrs(&random);
    reference_image reference = decode_reference(file, &attrs);
    int loops = 0;
    REQUIRE(croplet_context_set_pool(ctx, run_backwards, &loops, 3) == CROPLET_OK, "recipe %zu", i);
    // So few pixels are rendered on one thread, which leaves the scans as the only loop.
    croplet_window corner = {reference.height - 9, reference.width - 9, 9, 9};
    require_slice(crop(file, corner, &attrs), &reference, corner, "a corner");
    REQUIRE(loops == 1, "recipe %zu ran %d loops", i, loops);
    REQUIRE(croplet_context_set_pool(ctx, NULL, NULL, 3) == CROPLET_OK, "recipe %zu", i);
    FOR_EACH_ISA(ctx) require_slice(crop(file, all_of(&reference), &attrs), &reference, all_of(&reference), "whole");
    free(reference.pixels);
    free(file.bytes);
  }
}

Test(jpeg_scans, a_fault_spoils_the_same_rows_on_any_number_of_threads) {
  jpeg_file file = long_progressive_file((jpeg_recipe){.h = {2}});
  for (int scan = 0; scan < 10; scan++) {
    size_t middle = (start_of_scan(file, scan) + start_of_scan(file, scan + 1)) / 2;
    jpeg_file faulty = splice(file, middle, 0, "\xFF\xD3", 2);
    outcome got[2];
    for (int i = 0; i < 2; i++) {
      croplet_context_set_pool(ctx, NULL, NULL, i ? 3 : 1);
      got[i] = crop(faulty, CROPLET_WHOLE_IMAGE, NULL);
      REQUIRE(got[i].status == CROPLET_CORRUPT, "scan %d", scan);
    }
    REQUIRE(got[0].image.exact_rows == got[1].image.exact_rows, "scan %d", scan);
    REQUIRE((got[0].image.exact_rows > 0) == (scan == 9), "scan %d", scan);
    free(faulty.bytes);
  }
  free(file.bytes);
}

// Changed bits bring what no encoder writes, such as runs that find too few zeros. libjpeg-turbo reads those too.
Test(jpeg_scans, a_refinement_with_changed_bits_fails_or_decodes_as_in_libjpeg) {
  uint64_t random = 11;
  int decoded = 0;
  for (int trial = 0; trial < 300; trial++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 24,
                                               .width = 32,
                                               .color_space = CROPLET_COLOR_GREY,
                                               .quality = 70 + trial % 31,
                                               .scans = SCANS_PROGRESSIVE,
                                               .content = trial % 3,
                                               .seed = (uint64_t)trial});
    size_t data = start_of_scan(file, 5) + 10,
           at = data + (size_t)random_between(&random, 0, (int)(file.size - 3 - data));
    if (file.bytes[at] != 0xFF && file.bytes[at - 1] != 0xFF) file.bytes[at] = (uint8_t)random_between(&random, 0, 254);
    croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
    reference_image reference = decode_reference(file, &attrs);
    FOR_EACH_ISA(ctx) {
      outcome got = crop(file, all_of(&reference), &attrs);
      if (got.status != CROPLET_OK) continue;
      require_slice(got, &reference, all_of(&reference), "changed bits");
      decoded++;
    }
    free(reference.pixels);
    free(file.bytes);
  }
  REQUIRE(decoded > 100, "only %d crops succeeded", decoded);
}

Test(jpeg_scans, long_scans_of_one_component_are_located) {
  uint64_t random = 5;
  for (int restart_interval = 0; restart_interval <= 50; restart_interval += 50) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 700,
                                               .width = 900,
                                               .h = {2},
                                               .quality = 97,
                                               .own_tables = true,
                                               .restart_interval = restart_interval,
                                               .scans = SCANS_PER_COMPONENT});
    croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
    reference_image reference = decode_reference(file, &attrs);
    for (int i = 0; i < 4; i++) {
      croplet_window window = i ? random_window(&random, reference.height, reference.width) : all_of(&reference);
      croplet_context_set_pool(ctx, NULL, NULL, 1 + i % 3);
      FOR_EACH_ISA(ctx) require_slice(crop(file, window, &attrs), &reference, window, "separate scans");
      REQUIRE(croplet_last_method(ctx) == CROPLET_METHOD_BY_COMPONENT, "window %d", i);
    }
    free(reference.pixels);
    free(file.bytes);
  }
}

Test(jpeg_scans, a_second_sequential_scan_of_a_component_is_laid_over_the_first) {
  jpeg_recipe recipe = {.height = 40, .width = 56, .scans = SCANS_PER_COMPONENT};
  jpeg_file file = encode_jpeg(recipe);
  recipe.content = CONTENT_STRIPES;
  jpeg_file other = encode_jpeg(recipe);
  size_t first = start_of_scan(other, 0);
  jpeg_file twice = splice(file, file.size - 2, 0, other.bytes + first, start_of_scan(other, 1) - first);
  croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
  reference_image reference = decode_reference(twice, &attrs);
  croplet_opened_jpeg *opened;
  REQUIRE(croplet_open_jpeg(ctx, twice.bytes, twice.size, &opened) == CROPLET_OK, "opening");
  require_slice(crop(twice, all_of(&reference), &attrs), &reference, all_of(&reference), "bytes");
  require_slice(crop_from(twice, opened, all_of(&reference), &attrs), &reference, all_of(&reference), "opened");
  croplet_close_jpeg(opened);
  free(reference.pixels);
  free(twice.bytes);
  free(other.bytes);
  free(file.bytes);
}
