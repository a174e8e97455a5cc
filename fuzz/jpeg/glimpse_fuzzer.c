// Glimpses from a JPEG file, opened or not, equal those of the decoded image, in every layout and as retinas.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/common.h"
#include "input.h"

enum { MAX_GLIMPSES = 4, MAX_SCALES = 4 };

typedef struct {
  croplet_glimpse_attrs attrs;
  croplet_glimpse_request request;
  float offsets[2 * MAX_GLIMPSES];
  bool v2;
  // How the decoded image lies in memory. Bit 0 reverses its rows and bit 1 its columns.
  int32_t flipped;
  bool planar;
} glimpses;

static void choose_glimpses(fuzz_input *input, glimpses *self) {
  int32_t flags = fuzz_choose(input, 16);
  self->attrs = croplet_glimpse_with_seed(croplet_glimpse_defaults(), 1);
  self->attrs.centered = flags & 1;
  self->attrs.normalized = flags >> 1 & 1;
  self->attrs.uniform_noise = flags >> 2 & 1;
  self->v2 = flags >> 3 & 1;
  self->attrs.noise = fuzz_choose(input, 4);
  self->request = (croplet_glimpse_request){.offsets = self->offsets, .count = fuzz_choose(input, MAX_GLIMPSES + 1)};
  self->request.height = fuzz_choose(input, 64);
  self->request.width = fuzz_choose(input, 64);
  for (int i = 0; i < 2 * MAX_GLIMPSES; i++) {
    int32_t choice = fuzz_choose(input, 256), extent = i % 2 ? input->info.width : input->info.height;
    float fraction = choice < 3 ? (float[]){NAN, -INFINITY, 3e9F}[choice] : (float)(choice - 128) / 100;
    self->offsets[i] = self->attrs.normalized ? fraction : fraction * (float)extent;
  }
  self->attrs.layout = fuzz_choose(input, 2);
  self->attrs.scales = fuzz_choose(input, MAX_SCALES + 1);
  self->flipped = fuzz_choose(input, 4);
  self->planar = fuzz_choose(input, 2);
}

// All the glimpses of one view of the image.
static void *extract_from_image(const fuzz_input *input, const glimpses *chosen, croplet_image image, size_t bytes) {
  int64_t height = image.height, width = image.width, channels = image.channels;
  int64_t column = chosen->planar ? 1 : channels, row = width * column, channel = chosen->planar ? height * width : 1;
  uint8_t *memory = fuzz_allocate(image.capacity), *first = memory;
  if (chosen->flipped & 1) first += (height - 1) * row, row = -row;
  if (chosen->flipped & 2) first += (width - 1) * column, column = -column;
  const uint8_t *from = image.pixels;
  for (int64_t y = 0; y < height; y++)
    for (int64_t x = 0; x < width; x++)
      for (int64_t c = 0; c < channels; c++) first[y * row + x * column + c * channel] = *from++;

  const int64_t strides[][4] = {[CROPLET_NHWC] = {0, row, column, channel}, [CROPLET_NCHW] = {0, channel, row, column}};
  croplet_glimpse_request request = chosen->request;
  request.per_image = request.count;
  croplet_glimpse_input images = {first,
                                  image.capacity,
                                  0,
                                  request.count > 0,
                                  height,
                                  width,
                                  channels,
                                  CROPLET_UINT8,
                                  strides[chosen->attrs.layout]};
  croplet_glimpse_output output = {.pixels = fuzz_allocate(bytes), .capacity = bytes};
  FUZZ_REQUIRE((chosen->v2 ? croplet_extract_glimpse_v2 : croplet_extract_glimpse)(
                   input->ctx, &images, &request, &chosen->attrs, &output) == CROPLET_OK);
  free(memory);
  return output.pixels;
}

static void extract_from_jpeg(const fuzz_input *input, const glimpses *chosen, croplet_glimpse_jpeg jpeg, size_t bytes,
                              const void *wanted) {
  croplet_glimpse_output output = {.pixels = fuzz_allocate(bytes), .capacity = bytes};
  croplet_status status = (chosen->v2 ? croplet_extract_glimpse_v2_from_jpeg : croplet_extract_glimpse_from_jpeg)(
      input->ctx, &jpeg, &chosen->request, &chosen->attrs, &output);
  FUZZ_REQUIRE((status == CROPLET_OK) == !*croplet_error_message(input->ctx));
  FUZZ_REQUIRE(!wanted || (status == CROPLET_OK && !memcmp(wanted, output.pixels, bytes)));
  free(output.pixels);
}

const fuzz_scale fuzz_own_scale = {.max_pixels = FUZZ_MODEST_PIXELS, .decodes = 24};

void fuzz_run(fuzz_input *input) {
  glimpses chosen;
  choose_glimpses(input, &chosen);
  size_t bytes = chosen.request.count * CROPLET_MAX(chosen.attrs.scales, 1) * chosen.request.height *
                 chosen.request.width * input->info.channels;
  fuzz_crop whole = fuzz_decode(input, CROPLET_WHOLE_IMAGE);
  bool exact = whole.status == CROPLET_OK && whole.image.exact_rows == whole.image.height;
  void *wanted = exact ? extract_from_image(input, &chosen, whole.image, bytes) : NULL;

  for (int isa = 0; fuzz_next_isa(input, &isa);)
    extract_from_jpeg(input, &chosen, (croplet_glimpse_jpeg){input->bytes, input->size, .attrs = &input->attrs}, bytes,
                      wanted);
  croplet_opened_jpeg *opened;
  if (croplet_open_jpeg(input->ctx, input->bytes, input->size, &opened) == CROPLET_OK)
    extract_from_jpeg(input, &chosen, (croplet_glimpse_jpeg){.opened = opened, .attrs = &input->attrs}, bytes, wanted);
  croplet_close_jpeg(opened);
  free(wanted);
  free(whole.image.pixels);
}
