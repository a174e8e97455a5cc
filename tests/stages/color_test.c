#include "jpeg/pixels/color.h"

#include "stages/harness.h"

// libjpeg-turbo's arithmetic, and TensorFlow's for inks.
static void plain_rgb(const croplet_plan *plan, const uint8_t *const *lines, int x, int rgb[3]) {
  croplet_color_space space = plan->color_space;
  for (int c = 0; c < 3; c++) rgb[c] = lines[space == CROPLET_COLOR_GREY ? 0 : c][x];
  if (space == CROPLET_COLOR_YCBCR || space == CROPLET_COLOR_YCCK) {
    int luma = rgb[0], cb = rgb[1] - 128, cr = rgb[2] - 128;
    const int chroma[3] = {91881 * cr, -22554 * cb - 46802 * cr, 116130 * cb};
    for (int c = 0; c < 3; c++) rgb[c] = clamp(luma + ((chroma[c] + 32768) >> 16), 0, 255);
  }
  for (int c = 0; c < 3 && plan->plane_count == 4; c++) {
    int ink = space == CROPLET_COLOR_YCCK ? 255 - rgb[c] : rgb[c], black = lines[3][x];
    rgb[c] = (plan->inverted_ink ? ink * black : (255 - ink) * (255 - black)) / 255;
  }
}

STAGE_TEST(color, equals_the_plain_formulas) {
  static const croplet_color_space spaces[] = {CROPLET_COLOR_YCBCR, CROPLET_COLOR_GREY, CROPLET_COLOR_RGB,
                                               CROPLET_COLOR_CMYK, CROPLET_COLOR_YCCK};
  static const int plane_counts[] = {3, 1, 3, 4, 4};
  FOR_EACH_CASE(1500) {
    int space = case_number % (int)CROPLET_COUNT(spaces), first = pick(0, 9), width = 1 + pick_size(1000);
    croplet_plan plan = {
        .window.columns = {first, first + width}, .color_space = spaces[space], .plane_count = plane_counts[space]};
    // The plan for a grey crop of a YCbCr file has only the luma.
    plan.channels = plan.color_space != CROPLET_COLOR_YCBCR && one_in(2) ? 1 : 3;
    plan.bgr = one_in(2);
    plan.inverted_ink = one_in(2);
    const uint8_t *lines[CROPLET_MAX_COMPONENTS] = {0};
    for (int c = 0; c < plan.plane_count; c++) lines[c] = guarded_random_bytes((size_t)width + CROPLET_ALIGNMENT);
    uint8_t *out = guarded_bytes((size_t)width * (size_t)plan.channels);
    STAGE(croplet_convert_row)(&plan, lines, out);
    for (int x = 0, rgb[3]; x < width; x++) {
      plain_rgb(&plan, lines, x, rgb);
      if (plan.channels == 1)
        CHECK(out[x] == (19595 * rgb[0] + 38470 * rgb[1] + 7471 * rgb[2] + 32768) >> 16, "pixel %d", x);
      else
        for (int c = 0; c < 3; c++) CHECK(out[3 * x + c] == rgb[plan.bgr ? 2 - c : c], "pixel %d", x);
    }
  }
}
