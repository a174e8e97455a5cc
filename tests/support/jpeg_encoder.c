#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "support/jpeg_files.h"
#include "support/random.h"

static int component_count(croplet_color_space space) {
  return space == CROPLET_COLOR_GREY ? 1 : space == CROPLET_COLOR_CMYK || space == CROPLET_COLOR_YCCK ? 4 : 3;
}

static int sample_at(const jpeg_recipe *recipe, uint64_t *random, int y, int x, int channel) {
  switch (recipe->content) {
    case CONTENT_NOISE:
      return random_between(random, 0, 255);
    case CONTENT_BLACK_AND_WHITE:
      return 255 * random_between(random, 0, 1);
    case CONTENT_FLAT:
      return 40 + 70 * channel;
    case CONTENT_STRIPES:
      return (x + channel) / 4 % 2 ? 200 : 30;
    default:  // gradients, edges, and grain whose strength varies from place to place
      return (x * (channel + 1) + y * (3 - channel) + (x / 23 + y / 17) % 3 * 50) % 200 +
             random_between(random, 0, (x / 40 + y / 24) % 4 * 18);
  }
}

// Gives the table's symbols random lengths, in a random order, and may leave much of the code space unused.
static void scramble_table(JHUFF_TBL *table, uint64_t *random) {
  int count = 0, shortest = random_between(random, 1, 12), room = 0xFFFF;
  for (int length = 1; length <= 16; length++) count += table->bits[length];
  memset(table->bits, 0, sizeof table->bits);
  for (int i = 0; i < count; i++) {
    int length = random_between(random, shortest, 16), other = random_between(random, i, count - 1);
    while (0x10000 >> length > room - (count - 1 - i)) length++;
    room -= 0x10000 >> length;
    table->bits[length]++;
    UINT8 symbol = table->huffval[other];
    table->huffval[other] = table->huffval[i];
    table->huffval[i] = symbol;
  }
}

static void configure(struct jpeg_compress_struct *jpeg, const jpeg_recipe *recipe, jpeg_scan_info *script) {
  static const J_COLOR_SPACE spaces[] = {JCS_YCbCr, JCS_GRAYSCALE, JCS_RGB, JCS_YCbCr, JCS_CMYK, JCS_YCCK};
  int count = component_count(recipe->color_space);
  jpeg->image_height = (JDIMENSION)recipe->height;
  jpeg->image_width = (JDIMENSION)recipe->width;
  jpeg->input_components = count;
  jpeg->in_color_space = count == 1 ? JCS_GRAYSCALE : count == 4 ? JCS_CMYK : JCS_RGB;
  jpeg_set_defaults(jpeg);
  jpeg_set_colorspace(jpeg, spaces[recipe->color_space]);
  jpeg_set_quality(jpeg, recipe->quality ? recipe->quality : 75, TRUE);
  for (int c = 0; c < count; c++) {
    jpeg->comp_info[c].h_samp_factor = recipe->h[c] ? recipe->h[c] : 1;
    jpeg->comp_info[c].v_samp_factor = recipe->v[c] ? recipe->v[c] : 1;
    script[c] = (jpeg_scan_info){.comps_in_scan = 1, .component_index = {c}, .Se = 63};
  }
  jpeg->restart_interval = (unsigned)recipe->restart_interval;
  jpeg->arith_code = recipe->arithmetic;
  jpeg->optimize_coding = recipe->own_tables && !recipe->arithmetic;
  if (recipe->without_adobe_segment) jpeg->write_Adobe_marker = FALSE;
  if (recipe->scans == SCANS_PROGRESSIVE) jpeg_simple_progression(jpeg);
  if (recipe->scans == SCANS_PER_COMPONENT) {
    jpeg->scan_info = script;
    jpeg->num_scans = count;
  }
}

jpeg_file encode_jpeg(jpeg_recipe recipe) {
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
  jpeg_scan_info script[4];
  uint8_t *bytes = NULL;
  unsigned long size = 0;
  jpeg_create_compress(&jpeg);
  jpeg_mem_dest(&jpeg, &bytes, &size);
  configure(&jpeg, &recipe, script);
  for (int slot = 0; slot < 2 && recipe.odd_tables; slot++) {
    scramble_table(jpeg.dc_huff_tbl_ptrs[slot], &recipe.seed);
    scramble_table(jpeg.ac_huff_tbl_ptrs[slot], &recipe.seed);
  }
  jpeg_start_compress(&jpeg, TRUE);
  if (recipe.orientation) {
    uint8_t exif[] = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0";
    *(uint8_t *)memchr(exif, '?', sizeof exif) = (uint8_t)recipe.orientation;
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
  }

  int count = jpeg.input_components;
  uint8_t *row = malloc((size_t)recipe.width * (size_t)count);
  for (int y = 0; y < recipe.height; y++) {
    for (int i = 0; i < recipe.width * count; i++)
      row[i] = (uint8_t)sample_at(&recipe, &recipe.seed, y, i / count, i % count);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  free(row);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return (jpeg_file){bytes, size};
}

jpeg_recipe random_recipe(uint64_t *random, int longest_side) {
  static const char *const samplings[] = {"11111111", "11111111", "22111111", "22111111", "22111122", "21111121",
                                          "12111112", "41111111", "42111100", "31111111", "13111111", "14111111",
                                          "22211111", "22121211", "41212200", "11222211", "12121212", "32111111"};
  static const croplet_color_space spaces[] = {CROPLET_COLOR_YCBCR, CROPLET_COLOR_YCBCR, CROPLET_COLOR_YCBCR,
                                               CROPLET_COLOR_GREY,  CROPLET_COLOR_RGB,   CROPLET_COLOR_CMYK,
                                               CROPLET_COLOR_YCCK};
  static const int qualities[] = {1, 10, 30, 50, 75, 75, 90, 95, 98, 100};
  static const int intervals[] = {0, 0, 0, 0, 1, 2, 7, 40, 300};
  static const jpeg_scans scans[] = {SCANS_ONE,         SCANS_ONE,         SCANS_ONE,          SCANS_ONE,
                                     SCANS_PROGRESSIVE, SCANS_PROGRESSIVE, SCANS_PER_COMPONENT};
  jpeg_recipe recipe = {.seed = *random};
  recipe.height = random_between(random, 1, random_between(random, 0, 7) ? longest_side : 9);
  recipe.width = random_between(random, 1, random_between(random, 0, 7) ? longest_side : 9);
  recipe.color_space = RANDOM_CHOICE(random, spaces);
  recipe.quality = RANDOM_CHOICE(random, qualities);
  recipe.restart_interval = RANDOM_CHOICE(random, intervals);
  recipe.scans = RANDOM_CHOICE(random, scans);
  recipe.arithmetic = !random_between(random, 0, 9);
  recipe.own_tables = random_between(random, 0, 1);
  recipe.odd_tables = !random_between(random, 0, 2);
  recipe.without_adobe_segment = recipe.color_space == CROPLET_COLOR_CMYK && random_between(random, 0, 1);
  recipe.content =
      random_between(random, 0, 1) ? CONTENT_PHOTO : (jpeg_content)random_between(random, 0, CONTENT_COUNT - 1);
  const char *sampling = RANDOM_CHOICE(random, samplings);
  if (sampling[6] == '0' && component_count(recipe.color_space) == 4) sampling = samplings[0];  // too many blocks
  for (int c = 0; c < 4; c++) {
    recipe.h[c] = sampling[2 * c] - '0';
    recipe.v[c] = sampling[2 * c + 1] - '0';
  }
  return recipe;
}
