// write_seeds whole|claiming FOLDER: files of every kind that the tests' encoder can make, each after its choices. They
// are whole, or tiny ones whose headers claim large sizes.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "input.h"
#include "support/crafted.h"
#include "support/random.h"

enum { WHOLE_SEEDS = 200, CLAIMING_SEEDS = 100, MAX_FILE_BYTES = 150000 };

static jpeg_file make_whole_file(uint64_t *state, int number) {
  // Small files run fast, but only long scans are read in several lanes.
  jpeg_recipe recipe = random_recipe(state, number % 8 ? 64 : 500);
  if (number % 8 == 0 && number % 32) recipe.scans = SCANS_ONE, recipe.arithmetic = false;
  if (number % 16 == 8) recipe.height = recipe.width = 300, recipe.quality = 97;  // long enough for vector lanes
  if (number % 3 == 0) recipe.orientation = random_between(state, 1, 8);
  jpeg_file file = encode_jpeg(recipe);
  if (number % 10 == 5) {
    static const char xmp[] = "\xFF\xE1\x00\x33http://ns.adobe.com/xap/1.0/\0tiff:Orientation=\"6\"";
    jpeg_file plain = file;
    file = splice(plain, 2, 0, xmp, sizeof xmp - 1);
    free(plain.bytes);
  }
  return file;
}

// Work that is quadratic in a side shows as well in a long, thin image as in a large one, and much sooner.
static jpeg_file make_claiming_file(uint64_t *state, int number) {
  static const int sizes[][2] = {{32, 65500}, {65500, 32}, {64, 65500}, {2000, 2000}, {23000, 23000}};
  jpeg_recipe recipe = random_recipe(state, 16);
  recipe.arithmetic = number % 2;
  if (number % 3 == 0) recipe.restart_interval = 1;
  jpeg_file file = encode_jpeg(recipe);
  const int *size = RANDOM_CHOICE(state, sizes);
  claim_size(file, size[0], size[1]);
  return file;
}

int main(int argc, char **argv) {
  bool claiming = argc == 3 && !strcmp(argv[1], "claiming");
  if (argc != 3 || (!claiming && strcmp(argv[1], "whole") != 0)) errx(2, "usage: write_seeds whole|claiming FOLDER");
  uint64_t state = 1;
  for (int i = 0; i < (claiming ? CLAIMING_SEEDS : WHOLE_SEEDS); i++) {
    jpeg_file file = (claiming ? make_claiming_file : make_whole_file)(&state, i);
    char path[4096];
    snprintf(path, sizeof path, "%s/%03d", argv[2], i);
    FILE *stream = fopen(path, "wb");
    if (!stream) err(EXIT_FAILURE, "%s", path);
    for (int k = 0; k < FUZZ_CHOICE_BYTES; k++)
      fputc(random_between(&state, 0, 1) ? random_between(&state, 0, 255) : 0, stream);
    fwrite(file.bytes, 1, file.size < MAX_FILE_BYTES ? file.size : MAX_FILE_BYTES, stream);
    if (fclose(stream)) err(EXIT_FAILURE, "%s", path);
    free(file.bytes);
  }
  return 0;
}
