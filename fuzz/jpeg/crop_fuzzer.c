// A crop is the same on every instruction set, from an opened file, and as a slice of the whole image; and that of an
// intact file is libjpeg-turbo's. Zeros at the end of a file are no data, and headers that libjpeg-turbo refuses are
// refused.
#include <stdlib.h>
#include <string.h>

#include "input.h"
#include "intact.h"

static void require_same(fuzz_crop wanted, fuzz_crop got) {
  if (!fuzz_hit_limit(wanted.status) && !fuzz_hit_limit(got.status)) {
    FUZZ_REQUIRE(got.status == wanted.status);
    FUZZ_REQUIRE(got.image.exact_rows == wanted.image.exact_rows);
    FUZZ_REQUIRE(got.status != CROPLET_OK || !memcmp(got.image.pixels, wanted.image.pixels, got.image.capacity));
  }
  free(got.image.pixels);
}

static void require_slice(croplet_image crop, croplet_window window, croplet_image whole, int32_t rows) {
  size_t row_bytes = (size_t)crop.width * crop.channels;
  for (size_t y = 0; (int32_t)y < rows; y++) {
    const uint8_t *wanted = (uint8_t *)whole.pixels + ((window.y + y) * whole.width + window.x) * whole.channels;
    FUZZ_REQUIRE(!memcmp((uint8_t *)crop.pixels + y * row_bytes, wanted, row_bytes));
  }
}

static void check_opened(const fuzz_input *input, croplet_window window, fuzz_crop wanted) {
  croplet_opened_jpeg *opened;
  croplet_status status = croplet_open_jpeg(input->ctx, input->bytes, input->size, &opened);
  if (status != CROPLET_OK) {
    FUZZ_REQUIRE(!opened && (wanted.status != CROPLET_OK || fuzz_hit_limit(status)));
    return;
  }
  croplet_jpeg_info info;
  if (croplet_read_opened_jpeg_info(input->ctx, opened, &input->attrs, &info) == CROPLET_OK)
    FUZZ_REQUIRE(!memcmp(&info, &input->info, sizeof info));
  fuzz_crop crop = fuzz_make_room(input, window);
  crop.status = croplet_crop_opened_jpeg(input->ctx, opened, window, &input->attrs, &crop.image);
  require_same(wanted, crop);
  croplet_close_jpeg(opened);
}

static void check_against_whole(const fuzz_input *input, croplet_window window, fuzz_crop crop) {
  if (!input->info.height || croplet_resolve_window(input->ctx, &input->info, &window) != CROPLET_OK) {
    FUZZ_REQUIRE(crop.status != CROPLET_OK);
    return;
  }
  fuzz_crop whole = fuzz_decode(input, CROPLET_WHOLE_IMAGE);
  if (whole.status == CROPLET_OK && whole.image.exact_rows == whole.image.height) {
    FUZZ_REQUIRE(crop.status == CROPLET_OK && crop.image.exact_rows == window.height);
    require_slice(crop.image, window, whole.image, window.height);
    fuzz_compare_if_intact(input, whole.image);
  }
  free(whole.image.pixels);
}

// A file that ends in a long run of zeros, or is given one, is the same as the file without the run.
static void check_zero_tail(const fuzz_input *input, croplet_window window, fuzz_crop wanted) {
  enum { SHORTEST_TAIL = 64 };
  size_t data_size = input->size;
  while (data_size && !input->bytes[data_size - 1]) data_size--;
  size_t zeros = input->size - data_size;
  if (data_size < 2 || (zeros && zeros < SHORTEST_TAIL)) return;
  fuzz_input other = *input;
  other.size = zeros ? data_size : data_size + SHORTEST_TAIL;
  uint8_t *bytes = memset(fuzz_allocate(other.size), 0, other.size);
  other.bytes = memcpy(bytes, input->bytes, data_size);
  require_same(wanted, fuzz_decode(&other, window));
  free(bytes);
}

const fuzz_scale fuzz_own_scale = {.max_pixels = FUZZ_MODEST_PIXELS, .decodes = 12};

void fuzz_run(fuzz_input *input) {
  croplet_window window = fuzz_choose_window(input);
  int isa = 0;
  fuzz_next_isa(input, &isa);
  fuzz_crop portable = fuzz_decode(input, window);
  bool lenient =
      input->attrs.tolerate_damage || input->attrs.try_recover_truncated || input->attrs.acceptable_fraction < 1;
  FUZZ_REQUIRE(portable.status != CROPLET_OK || lenient || portable.image.exact_rows == portable.image.height);
  while (fuzz_next_isa(input, &isa)) require_same(portable, fuzz_decode(input, window));
  check_opened(input, window, portable);
  check_zero_tail(input, window, portable);
  if (input->info.height) FUZZ_REQUIRE(fuzz_libjpeg_accepts_headers(input));
  check_against_whole(input, window, portable);
  free(portable.image.pixels);
}
