// Limits, and the memory that calls take and keep.
#include <sys/resource.h>

#include "jpeg/checks.h"
#include "support/allocations.h"
#include "support/crafted.h"

JPEG_SUITE(jpeg_limits);

static size_t scratch_bytes(void) {
  size_t total = 0;
  for (int slot = 0; slot < CROPLET_SCRATCH_COUNT; slot++) {
    total += ctx->scratch[slot].capacity;
    for (int i = 0; i < ctx->worker_count; i++) total += ctx->workers[i].scratch[slot].capacity;
  }
  return total;
}

Test(jpeg_limits, tiny_files_that_claim_huge_images_cost_nothing) {
  for (jpeg_scans scans = SCANS_ONE; scans <= SCANS_PER_COMPONENT; scans++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 8, .width = 8, .scans = scans});
    size_t before = allocations_made();
    claim_size(file, 65535, 8);
    require_refusal(file, CROPLET_OVER_LIMIT, "65500");
    claim_size(file, 65500, 65500);
    require_refusal(file, CROPLET_OVER_LIMIT, "max_pixels is 536870912");
    claim_size(file, 14000, 14000);
    require_refusal(file, CROPLET_TRUNCATED, "claims 14000 rows");
    cr_assert_eq(allocations_made(), before);
    free(file.bytes);
  }
}

// A file's headers, followed by `data_bytes` bytes of anything.
static jpeg_file claim_with_data(jpeg_recipe recipe, int height, int width, size_t data_bytes) {
  recipe.height = recipe.width = 8;
  jpeg_file file = encode_jpeg(recipe);
  claim_size(file, height, width);
  void *data = memset(malloc(data_bytes), 0x55, data_bytes);
  jpeg_file claiming = splice(file, find_scan_data(file), file.size - find_scan_data(file), data, data_bytes);
  free(data);
  free(file.bytes);
  return claiming;
}

static croplet_status judge_headers(jpeg_file file) {
  croplet_status status = croplet_read_jpeg_info(ctx, file.bytes, file.size, NULL, &(croplet_jpeg_info){0});
  free(file.bytes);
  return status;
}

Test(jpeg_limits, over_a_million_blocks_need_a_bit_each_however_they_are_coded) {
  for (int kind = 0; kind < 6; kind++) {
    // Four components of 512 by 512 blocks are 2^20 together.
    jpeg_recipe recipe = {.color_space = CROPLET_COLOR_CMYK, .scans = kind % 3, .arithmetic = kind / 3};
    const size_t enough = 4 * 513 * 512 / 8;
    cr_assert_eq(judge_headers(claim_with_data(recipe, 4096, 4096, 1)), CROPLET_OK);
    cr_assert_eq(judge_headers(claim_with_data(recipe, 4097, 4096, enough)), CROPLET_OK);
    cr_assert_eq(judge_headers(claim_with_data(recipe, 4097, 4096, enough - 1)),
                 recipe.arithmetic ? CROPLET_OVER_LIMIT : CROPLET_TRUNCATED);
  }
  cr_assert_eq(judge_headers(read_whole_file(CROPLET_SOURCE_DIR "/data/faults/huge-arithmetic.jpg")),
               CROPLET_OVER_LIMIT);
  cr_assert_eq(judge_headers(read_whole_file(CROPLET_SOURCE_DIR "/data/faults/huge-chroma-first.jpg")),
               CROPLET_TRUNCATED);
}

Test(jpeg_limits, a_process_short_of_address_space_gets_a_status) {
  if (has_sanitizer()) cr_skip_test("a sanitizer needs terabytes of address space");
  jpeg_file file =
      claim_with_data((jpeg_recipe){.scans = SCANS_PROGRESSIVE, .arithmetic = true}, 14000, 14000, 2 << 20);
  croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, RLIM_INFINITY}), 0);
  cr_assert_eq(crop(file, (croplet_window){13990, 0, 8, 8}, &attrs).status, CROPLET_OUT_OF_MEMORY);
  free(file.bytes);
}

Test(jpeg_limits, thousands_of_scans_are_refused_before_any_is_decoded) {
  for (int arithmetic = 0; arithmetic < 2; arithmetic++) {
    jpeg_file file =
        encode_jpeg((jpeg_recipe){.height = 16, .width = 16, .scans = SCANS_PROGRESSIVE, .arithmetic = arithmetic});
    size_t first = find_marker(file, 0xDA, find_scan_data(file));
    for (int doubling = 0; doubling < 9; doubling++) {
      jpeg_file longer = splice(file, file.size - 2, 0, file.bytes + first, file.size - 2 - first);
      free(file.bytes);
      file = longer;
    }
    require_refusal(file, CROPLET_OVER_LIMIT, "max_scans, which is 256");
    cr_assert_eq(scratch_bytes(), 0);
    free(file.bytes);
  }
}

Test(jpeg_limits, each_limit_is_settable_and_inclusive) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 300, .width = 200, .scans = SCANS_PROGRESSIVE});
  const croplet_limits enough = {.max_pixels = 60000, .max_scans = 10, .max_memory_bytes = 1 << 20};
  cr_assert_eq(croplet_context_set_limits(ctx, enough), CROPLET_OK);
  cr_assert_eq(crop(file, CROPLET_WHOLE_IMAGE, NULL).status, CROPLET_OK);
  croplet_context_set_limits(ctx, (croplet_limits){59999, 10, 1 << 20});
  require_refusal(file, CROPLET_OVER_LIMIT, "max_pixels is 59999");
  croplet_context_set_limits(ctx, (croplet_limits){60000, 9, 1 << 20});
  require_refusal(file, CROPLET_OVER_LIMIT, "max_scans");
  croplet_context_set_limits(ctx, (croplet_limits){60000, 10, 300000});
  require_refusal(file, CROPLET_OVER_LIMIT, "max_memory_bytes is 300000");
  cr_assert_eq(crop(file, (croplet_window){0, 0, 8, 8}, NULL).status, CROPLET_OK);
  cr_assert_eq(croplet_context_set_limits(ctx, (croplet_limits){1, 0, 1}), CROPLET_INVALID_ARGUMENT);
  free(file.bytes);
}

Test(jpeg_limits, the_memory_limit_includes_the_blocks_that_libjpeg_decodes) {
  jpeg_file file = encode_jpeg((jpeg_recipe){.height = 300, .width = 200, .arithmetic = true});
  croplet_context_set_limits(ctx, (croplet_limits){60000, 10, 300000});
  require_refusal(file, CROPLET_OVER_LIMIT, "max_memory_bytes");
  free(file.bytes);
}

static jpeg_file craft_large_file(int height, int width, int symbols_per_block) {
  int blocks = (height / 8) * (width / 8);
  crafted_file crafted = start_crafting(height, width, (size_t)blocks * (size_t)(2 * symbols_per_block + 3));
  for (int block = 0; block < blocks; block++) {
    put_dc(&crafted, block % 2 ? 9 : -9);
    for (int k = 0; k < symbols_per_block; k++) put_ac(&crafted, block % 3, 3 + block % 11);
    put_ac(&crafted, 0, 0);
  }
  return finish_crafting(&crafted);
}

Test(jpeg_limits, a_small_crop_of_200_megapixels_needs_little_and_then_nothing_more) {
  jpeg_file file = craft_large_file(12240, 16320, 1);
  croplet_window corner = {12000, 16000, 224, 224};
  cr_assert_eq(crop(file, corner, NULL).status, CROPLET_OK);
  cr_assert_lt(scratch_bytes(), 6 << 20);
  size_t before = allocations_made();
  cr_assert_eq(crop(file, corner, NULL).status, CROPLET_OK);
  cr_assert_eq(allocations_made(), before);
  free(file.bytes);
}

Test(jpeg_limits, a_huge_file_keeps_its_scratch_only_while_others_like_it_follow) {
  jpeg_file huge = craft_large_file(4000, 4800, 20), small = craft_large_file(64, 64, 5);
  croplet_jpeg_attrs attrs = croplet_jpeg_with_ratio(croplet_jpeg_defaults(), 8);
  cr_assert_eq(crop(huge, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_OK);
  cr_assert_gt(scratch_bytes(), 10 << 20);
  size_t before = allocations_made();
  cr_assert_eq(crop(huge, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_OK);
  cr_assert_eq(allocations_made(), before);
  cr_assert_eq(crop(small, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_OK);
  cr_assert_lt(scratch_bytes(), 8 << 20);

  croplet_context_set_pool(ctx, NULL, NULL, 2);
  croplet_jpeg_item items[2];
  for (int i = 0; i < 2; i++)
    items[i] = (croplet_jpeg_item){.bytes = huge.bytes,
                                   .size = huge.size,
                                   .window = CROPLET_WHOLE_IMAGE,
                                   .image = {.pixels = malloc(500 * 600), .capacity = 500 * 600}};
  cr_assert_eq(croplet_decode_and_crop_jpeg_batch(ctx, items, 2, &attrs), CROPLET_OK);
  size_t after_batch = scratch_bytes();
  cr_assert_eq(crop(small, CROPLET_WHOLE_IMAGE, &attrs).status, CROPLET_OK);
  cr_assert_lt(scratch_bytes() + (9 << 20), after_batch);
  for (int i = 0; i < 2; i++) free(items[i].image.pixels);
  free(small.bytes);
  free(huge.bytes);
}

Test(jpeg_limits, an_opened_file_remembers_under_a_tenth_of_its_pixels) {
  const croplet_color_space spaces[] = {CROPLET_COLOR_GREY, CROPLET_COLOR_YCBCR, CROPLET_COLOR_CMYK};
  for (int i = 0; i < 3; i++) {
    jpeg_file file = encode_jpeg((jpeg_recipe){.height = 600, .width = 800, .color_space = spaces[i], .quality = 98});
    croplet_opened_jpeg *opened;
    cr_assert_eq(croplet_open_jpeg(ctx, file.bytes, file.size, &opened), CROPLET_OK);
    size_t remembered = croplet_opened_jpeg_memory(opened), decoded = 600 * 800 * (i ? 3 : 1);
    cr_assert(remembered > decoded / 50 && remembered < decoded / 10, "%zu of %zu", remembered, decoded);
    croplet_close_jpeg(opened);
    free(file.bytes);
  }
}

Test(jpeg_limits, an_opened_file_keeps_nothing_of_an_earlier_call) {
  jpeg_file large = encode_jpeg((jpeg_recipe){.height = 600, .width = 600, .scans = SCANS_PROGRESSIVE});
  for (int kind = 0; kind < 6; kind++) {
    jpeg_file small = encode_jpeg((jpeg_recipe){.height = 64, .width = 64, .scans = kind % 3, .arithmetic = kind / 3});
    cr_assert_eq(crop(large, CROPLET_WHOLE_IMAGE, NULL).status, CROPLET_OK);
    croplet_opened_jpeg *opened;
    cr_assert_eq(croplet_open_jpeg(ctx, small.bytes, small.size, &opened), CROPLET_OK);
    size_t coefficient_bytes = 64 * 64 * 3 * sizeof(int16_t);
    cr_assert_leq(croplet_opened_jpeg_memory(opened), coefficient_bytes + 8192);
    croplet_close_jpeg(opened);
    free(small.bytes);
  }
  free(large.bytes);
}

static void limit_memory(croplet_context *limited, uint64_t bytes) {
  croplet_limits limits = croplet_context_limits(limited);
  limits.max_memory_bytes = bytes;
  croplet_context_set_limits(limited, limits);
}

// Opens the file if `window` is NULL.
static croplet_status crop_or_open(croplet_context *limited, jpeg_file file, const croplet_window *window) {
  static uint8_t pixels[1000 * 1000 * 3];
  croplet_opened_jpeg *opened = NULL;
  croplet_status status =
      window ? croplet_decode_and_crop_jpeg(limited, file.bytes, file.size, *window, NULL,
                                            &(croplet_image){.pixels = pixels, .capacity = sizeof pixels})
             : croplet_open_jpeg(limited, file.bytes, file.size, &opened);
  croplet_close_jpeg(opened);
  return status;
}

Test(jpeg_limits, the_memory_limit_bounds_the_heap_whatever_earlier_calls_left) {
  if (has_sanitizer()) cr_skip_test("a sanitizer has its own heap");
  enum { OVERHEAD = 64 << 10 };  // the allocator's records, and its rounding to pages
  jpeg_file files[3];
  for (int i = 0; i < 3; i++)
    files[i] =
        encode_jpeg((jpeg_recipe){.height = 1000, .width = 1000, .quality = 100, .scans = i, .content = CONTENT_NOISE});
  uint64_t random = 11;
  int successes = 0, refusals = 0;
  size_t before = heap_bytes_in_use();
  for (uint64_t limit = 12 << 20; limit > 2 << 20; limit -= limit / 6) {
    limit_memory(ctx, limit);
    for (int call = 0; call < 8; call++) {
      jpeg_file file = RANDOM_CHOICE(&random, files);
      croplet_window window = call % 2 ? CROPLET_WHOLE_IMAGE : random_window(&random, 1000, 1000);
      watch_heap();
      croplet_status status = crop_or_open(ctx, file, call == 6 ? NULL : &window);
      REQUIRE(peak_heap_bytes() <= before + limit + OVERHEAD, "%zu of %zu", peak_heap_bytes() - before, (size_t)limit);
      if (status == CROPLET_OK) {
        successes++;
        continue;
      }
      // What earlier calls left must not fail a call that is well inside the limit.
      croplet_context *fresh = croplet_context_create(1);
      limit_memory(fresh, limit / 2);
      REQUIRE(status == CROPLET_OVER_LIMIT && crop_or_open(fresh, file, call == 6 ? NULL : &window) == status, "%d",
              call);
      croplet_context_destroy(fresh);
      refusals++;
    }
  }
  cr_assert(successes > 10 && refusals > 10, "%d and %d", successes, refusals);
  for (int i = 0; i < 3; i++) free(files[i].bytes);
}

// Makes a context, then opens and crops. Returns the first failure.
static croplet_status use_everything(jpeg_file file, int threads, croplet_image *image) {
  croplet_jpeg_attrs attrs = croplet_jpeg_with_try_recover_truncated(croplet_jpeg_defaults(), true);
  croplet_context *own = croplet_context_create(threads);
  if (!own) return CROPLET_OUT_OF_MEMORY;
  croplet_opened_jpeg *opened = NULL;
  croplet_status status = croplet_decode_and_crop_jpeg(own, file.bytes, file.size, CROPLET_WHOLE_IMAGE, &attrs, image);
  if (!status) status = croplet_open_jpeg(own, file.bytes, file.size, &opened);
  if (!status) status = croplet_crop_opened_jpeg(own, opened, CROPLET_WHOLE_IMAGE, &attrs, image);
  REQUIRE(!status == !*croplet_error_message(own));
  fail_allocation(0, false);
  REQUIRE(!croplet_decode_and_crop_jpeg(own, file.bytes, file.size, (croplet_window){0, 0, 1, 1}, &attrs,
                                        &(croplet_image){.pixels = (char[3]){0}, .capacity = 3}));
  croplet_close_jpeg(opened);
  croplet_context_destroy(own);
  return status;
}

static void fail_each_allocation(jpeg_recipe recipe, size_t bytes_cut, int threads) {
  jpeg_file file = encode_jpeg(recipe);
  file.size -= bytes_cut;
  size_t size = (size_t)recipe.height * (size_t)recipe.width * 3;
  croplet_image wanted = {.pixels = malloc(size), .capacity = size}, got = {.pixels = malloc(size), .capacity = size};
  cr_assert_eq(use_everything(file, threads, &wanted), CROPLET_OK);
  size_t failures = 0;
  for (size_t nth = 1; nth == 1 || an_allocation_failed(); nth++) {
    // OpenMP's runtime exits when its own malloc fails.
    fail_allocation(nth, threads == 1);
    croplet_status status = use_everything(file, threads, &got);
    REQUIRE(status == CROPLET_OUT_OF_MEMORY || (!status && !memcmp(got.pixels, wanted.pixels, size)), "allocation %zu",
            nth);
    failures += status != CROPLET_OK;
  }
  cr_assert_geq(failures, 5);
  free(got.pixels);
  free(wanted.pixels);
  free(file.bytes);
}

Test(jpeg_limits, every_allocation_can_fail) {
  fail_each_allocation((jpeg_recipe){.height = 90, .width = 90, .restart_interval = 4}, 0, 1);
  fail_each_allocation((jpeg_recipe){.height = 90, .width = 90}, 300, 1);
  fail_each_allocation((jpeg_recipe){.height = 90, .width = 90, .scans = SCANS_PROGRESSIVE}, 0, 1);
  fail_each_allocation((jpeg_recipe){.height = 90, .width = 90, .arithmetic = true}, 0, 1);
  fail_each_allocation((jpeg_recipe){.height = 600, .width = 600, .quality = 98}, 0, 2);
}
