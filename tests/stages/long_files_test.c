// Whole files that are long enough for the vector lanes, against libjpeg-turbo.
#include <stdlib.h>

#include "jpeg/sequential/locate.h"
#include "stages/work.h"

// Each component's h and v. One digit pair makes a grey file, and four a YCCK one.
static const char *const samplings[] = {"221111", "11",     "111111", "211111", "121111",   "311111",  "131111",
                                        "411111", "141111", "321111", "231111", "421111",   "241111",  "222111",
                                        "221212", "412122", "112222", "121212", "11111111", "22111122"};

// With 0 for none, and -1 for one row of MCUs.
static const int restart_intervals[] = {0, 1, 2, 7, -1, 300, 3000};

enum { SAMPLINGS = CROPLET_COUNT(samplings), INTERVALS = CROPLET_COUNT(restart_intervals) };
_Static_assert((SAMPLINGS + 1) % INTERVALS == 0, "so that successive cases go through every pairing of the two");

static jpeg_recipe recipe_for_case(void) {
  const char *sampling = samplings[case_number % SAMPLINGS];
  size_t components = strlen(sampling) / 2;
  jpeg_recipe recipe = {.seed = (uint64_t)case_number, .quality = pick(88, 92)};
  recipe.color_space = components == 1   ? CROPLET_COLOR_GREY
                       : components == 4 ? CROPLET_COLOR_YCCK
                                         : CROPLET_COLOR_YCBCR;
  for (size_t c = 0; c < components; c++) {
    recipe.h[c] = sampling[2 * c] - '0';
    recipe.v[c] = sampling[2 * c + 1] - '0';
  }
  recipe.height = pick(850, 900);
  recipe.width = pick(850, 900);
  recipe.own_tables = one_in(2);
  recipe.restart_interval = restart_intervals[case_number % INTERVALS];
  if (recipe.restart_interval < 0) recipe.restart_interval = CROPLET_CEIL_DIV(recipe.width, 8 * (sampling[0] - '0'));
  return recipe;
}

AVX512_TEST(long_files, equal_libjpeg_with_every_sampling_restart_interval_and_thread_count) {
  FOR_EACH_CASE(SAMPLINGS * INTERVALS) {
    jpeg_recipe recipe = recipe_for_case();
    jpeg_file file = encode_jpeg(recipe);
    CHECK(file.size > 2 * CROPLET_PIECE_BYTES, "%zu bytes are too few for threads to share", file.size);
    croplet_jpeg_attrs attrs = croplet_jpeg_defaults();
    reference_image reference = decode_reference(file, &attrs);
    const int thread_counts[] = {1, pick(2, 3), pick(4, CROPLET_MAX_LOCATING_THREADS + 1)};
    for (size_t i = 0; i < CROPLET_COUNT(thread_counts); i++) {
      int threads = thread_counts[i];
      use_threads(threads);
      croplet_window window = {0, 0, reference.height, reference.width};
      if (threads > 1 && one_in(2)) {
        window.y = pick(0, reference.height / 2);
        window.x = pick(0, reference.width / 2);
        window.height = pick(1, reference.height - window.y);
        window.width = pick(1, reference.width - window.x);
      }
      work_counts work = crop_and_count(file, &attrs, &reference, window);
      // A piece holds only so many restart intervals, so the shortest ones make pieces too short for vector lanes.
      bool pieces_are_short = work.unstuffed_bytes < work.scalar_crews * CROPLET_MIN_VECTOR_LANE_BYTES;
      CHECK(!work.declined_crews, "on %d threads", threads);
      CHECK(work.vector_crews || threads > 1 || (recipe.restart_interval && pieces_are_short), "no vector lanes ran");
    }
    free(reference.pixels);
    free(file.bytes);
  }
}
