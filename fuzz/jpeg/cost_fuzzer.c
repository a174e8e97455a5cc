// Small files that declare large sizes stay within the budget. The other fuzzers decode each image many times over, and
// so have to refuse such files.
#include <stdlib.h>

#include "input.h"

enum { MAX_WINDOW_SIDE = 64 };

const fuzz_scale fuzz_own_scale = {.max_pixels = 1 << 29, .decodes = 2};

void fuzz_run(fuzz_input *input) {
  // The window is small because rendering is slow under the sanitizers, and its cost does not depend on the data.
  croplet_window window = fuzz_choose_window(input);
  if (croplet_resolve_window(input->ctx, &input->info, &window) != CROPLET_OK) return;
  if (window.height > MAX_WINDOW_SIDE) window.height = MAX_WINDOW_SIDE;
  if (window.width > MAX_WINDOW_SIDE) window.width = MAX_WINDOW_SIDE;

  if (fuzz_choose(input, 4) < 3) {
    free(fuzz_decode(input, window).image.pixels);
    return;
  }
  croplet_opened_jpeg *opened;
  if (croplet_open_jpeg(input->ctx, input->bytes, input->size, &opened) != CROPLET_OK) return;
  fuzz_crop crop = fuzz_make_room(input, window);
  croplet_crop_opened_jpeg(input->ctx, opened, window, &input->attrs, &crop.image);
  free(crop.image.pixels);
  croplet_close_jpeg(opened);
}
