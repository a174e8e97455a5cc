// write_seeds FOLDER: files of every kind that the tests' encoder can make, each after its choices.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "input.h"
#include "support/jpeg_files.h"
#include "support/random.h"

enum { SEED_COUNT = 200, MAX_FILE_BYTES = 150000 };

int main(int argc, char **argv) {
  if (argc != 2) errx(2, "usage: write_seeds FOLDER");
  uint64_t state = 1;
  for (int i = 0; i < SEED_COUNT; i++) {
    // Small files run fast, but only long scans are read in several lanes.
    jpeg_recipe recipe = random_recipe(&state, i % 8 ? 64 : 500);
    if (i % 8 == 0 && i % 32) recipe.scans = SCANS_ONE, recipe.arithmetic = false;
    if (i % 3 == 0) recipe.orientation = random_between(&state, 1, 8);
    jpeg_file file = encode_jpeg(recipe);
    char path[4096];
    snprintf(path, sizeof path, "%s/%03d", argv[1], i);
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
