// A crop equals the slice of libjpeg-turbo's whole decode.
#include <stdio.h>

#include "jpeg/checks.h"
#include "jpeg/pixels/color.h"

JPEG_SUITE(jpeg_exact);

static croplet_jpeg_method method_for(const jpeg_recipe *recipe) {
  if (recipe->arithmetic) return CROPLET_METHOD_LIBJPEG;
  if (recipe->scans == SCANS_ONE) return CROPLET_METHOD_LOCATED;
  if (recipe->scans != SCANS_PER_COMPONENT) return CROPLET_METHOD_PROGRESSIVE;
  return recipe->color_space == CROPLET_COLOR_GREY ? CROPLET_METHOD_LOCATED : CROPLET_METHOD_BY_COMPONENT;
}

static void check_recipe(jpeg_recipe recipe, uint64_t *random, int windows, const char *label) {
  jpeg_file file = encode_jpeg(recipe);
  croplet_jpeg_attrs attrs = random_attrs(random);
  reference_image reference = decode_reference(file, &attrs);
  croplet_opened_jpeg *opened;
  REQUIRE(croplet_open_jpeg(ctx, file.bytes, file.size, &opened) == CROPLET_OK, "%s", label);
  for (int i = 0; i < windows; i++) {
    croplet_window window = i ? random_window(random, reference.height, reference.width) : all_of(&reference);
    FOR_EACH_ISA(ctx) {
      require_slice(crop(file, window, &attrs), &reference, window, label);
      REQUIRE(croplet_last_method(ctx) == method_for(&recipe), "%s", label);
      require_slice(crop_from(file, opened, window, &attrs), &reference, window, label);
      REQUIRE(croplet_last_method(ctx) == CROPLET_METHOD_OPENED, "%s", label);
    }
  }
  croplet_close_jpeg(opened);
  free(reference.pixels);
  free(file.bytes);
}

static void check_seeds(int first, int count, int longest_side) {
  for (int seed = first; seed < first + count; seed++) {
    char label[32];
    snprintf(label, sizeof label, "seed %d", seed);
    uint64_t random = (uint64_t)seed * 0x9E3779B97F4A7C15;
    check_recipe(random_recipe(&random, longest_side), &random, 3, label);
  }
}

Test(jpeg_exact, small_files_of_every_kind) { check_seeds(1, 1200, 70); }

Test(jpeg_exact, files_long_enough_for_guessing_lanes) { check_seeds(10000, 150, 400); }

Test(jpeg_exact, files_of_many_pieces_on_one_thread_and_several) {
  const jpeg_recipe recipes[] = {
      {.height = 900, .width = 1100, .quality = 98},
      {.height = 1100, .width = 1300, .h = {2}, .v = {2}, .quality = 95, .own_tables = true},
      {.height = 1000, .width = 900, .h = {2}, .quality = 97, .restart_interval = 3},
      {.height = 700, .width = 700, .quality = 100, .restart_interval = 3000, .content = CONTENT_NOISE},
      {.height = 700, .width = 900, .color_space = CROPLET_COLOR_CMYK, .quality = 92},
      {.height = 1300, .width = 1400, .quality = 90, .content = CONTENT_STRIPES},
      {.height = 2000, .width = 2000, .content = CONTENT_FLAT, .own_tables = true},
  };
  uint64_t random = 7;
  for (size_t i = 0; i < CROPLET_COUNT(recipes); i++) {
    char label[32];
    snprintf(label, sizeof label, "recipe %zu", i);
    for (int threads = 1; threads <= 3; threads += 2) {
      croplet_context_set_pool(ctx, NULL, NULL, threads);
      check_recipe(recipes[i], &random, 2, label);
    }
  }
}

// Each coefficient of the colour conversion is exact for every input, not only for those that random files reach.
Test(jpeg_exact, every_pair_of_chroma_values_converts_exactly) {
  croplet_plan plan = {.window.columns.end = 256, .channels = 3, .color_space = CROPLET_COLOR_YCBCR};
  uint8_t luma[256], cb[256], cr[256], rgb[256][3];
  for (int i = 0; i < 256; i++) cr[i] = (uint8_t)i;
  FOR_EACH_ISA(ctx) {
    for (int n = 0; n < 3 * 256; n++) {
      int y = n / 256 * 127, b = n % 256 - 128;
      memset(luma, y, sizeof luma);
      memset(cb, b + 128, sizeof cb);
      CROPLET_SELECT(ctx->isa, croplet_convert_row)(&plan, (const uint8_t *[4]){luma, cb, cr}, rgb[0]);
      for (int r = -128; r < 128; r++) {
        int exact[3] = {y + ((91881 * r + 32768) >> 16), y + ((-22554 * b - 46802 * r + 32768) >> 16),
                        y + ((116130 * b + 32768) >> 16)};
        for (int c = 0; c < 3; c++)
          REQUIRE(rgb[r + 128][c] == CROPLET_MIN(CROPLET_MAX(exact[c], 0), 255), "Y %d, Cb %d, Cr %d", y, b, r);
      }
    }
  }
}

// Where the stored image has the upright pixel (y, x).
static size_t stored_index(int orientation, const reference_image *stored, int y, int x) {
  int bottom = stored->height - 1, right = stored->width - 1;
  const int rows[] = {y, y, bottom - y, bottom - y, x, bottom - x, bottom - x, x};
  const int columns[] = {x, right - x, right - x, x, y, y, right - y, right - y};
  return (size_t)rows[orientation - 1] * (size_t)stored->width + (size_t)columns[orientation - 1];
}

static reference_image turn_upright(const reference_image *stored, int orientation) {
  size_t channels = (size_t)stored->channels;
  reference_image upright = *stored;
  if (orientation >= 5) upright.height = stored->width, upright.width = stored->height;
  uint8_t *out = upright.pixels = malloc((size_t)stored->height * (size_t)stored->width * channels);
  for (int y = 0; y < upright.height; y++)
    for (int x = 0; x < upright.width; x++, out += channels)
      memcpy(out, stored->pixels + stored_index(orientation, stored, y, x) * channels, channels);
  return upright;
}

Test(jpeg_exact, orientation_is_applied_only_on_request) {
  uint64_t random = 11;
  for (int i = 0; i < 96; i++) {
    jpeg_recipe recipe = random_recipe(&random, 180);
    recipe.orientation = i % 8 + 1;
    jpeg_file file = encode_jpeg(recipe);
    croplet_jpeg_attrs attrs = random_attrs(&random);
    reference_image stored = decode_reference(file, &attrs), upright = turn_upright(&stored, recipe.orientation);
    require_slice(crop(file, CROPLET_WHOLE_IMAGE, &attrs), &stored, all_of(&stored), "as stored");

    attrs = croplet_jpeg_with_apply_orientation(attrs, true);
    croplet_jpeg_info info;
    croplet_read_jpeg_info(ctx, file.bytes, file.size, &attrs, &info);
    REQUIRE(info.orientation == recipe.orientation && info.height == upright.height && info.width == upright.width);
    require_slice(crop(file, CROPLET_WHOLE_IMAGE, &attrs), &upright, all_of(&upright), "upright");
    croplet_window window = random_window(&random, upright.height, upright.width);
    require_slice(crop(file, window, &attrs), &upright, window, "a window of the upright image");
    free(upright.pixels);
    free(stored.pixels);
    free(file.bytes);
  }
}
