// JPEG output, and the orientation that pictures take over from their photos.
#include "cli/shell.h"

SHELL_SUITE(cli_pictures);

static double mean_difference(const char *path, const char *other_path) {
  cli_array one = load(path), other = load(other_path);
  cr_assert(one.size_bytes == other.size_bytes && one.shape[0] == other.shape[0], "%s has another shape", path);
  double sum = 0;
  for (size_t i = 0; i < one.size_bytes; i++) sum += abs(((uint8_t *)one.data)[i] - ((uint8_t *)other.data)[i]);
  return sum / (double)one.size_bytes;
}

Test(cli_pictures, jpeg_comes_closer_to_the_pixels_as_its_quality_rises) {
  SUCCEEDS("croplet resize photo.jpg --shorter-side 200 -o exact.png");
  double last = 12;
  for (int quality = 20; quality <= 100; quality += 40) {
    SUCCEEDS("croplet resize photo.jpg --shorter-side 200 --quality %d -o a.jpg && croplet crop a.jpg -o a.png",
             quality);
    double difference = mean_difference("a.png", "exact.png");
    cr_expect_lt(difference, last, "quality %d is %g levels off", quality, difference);
    last = difference;
  }
  cr_expect_lt(last, 3);
}

Test(cli_pictures, a_name_a_format_or_a_quality_asks_for_jpeg) {
  SUCCEEDS("croplet crop photo.jpg -o a.JPEG && croplet crop photo.jpg --format jpeg -o b/ && cmp a.JPEG b/photo.jpg");
  SUCCEEDS("croplet crop photo.jpg --quality 90 -o - | cmp - a.JPEG && croplet crop photo.jpg --quality 90 -o c/");
  expect_files("c", "photo.jpg ");
  expect_run(0, "color_space: grey", "croplet glimpse formats/grey.png --size 4 -o a.jpg && croplet info a.jpg");
}

Test(cli_pictures, what_jpeg_cannot_hold_is_refused) {
  FAILS("cannot hold uint16", "croplet glimpse formats/rgb-16.png --size 4 -o a.jpg");
  FAILS("cannot hold uint8 of shape (1, 4, 4, 4)", "croplet glimpse formats/rgba.png --size 4 -o a.jpg");
  FAILS("65500", "croplet resize photo.jpg --size 1,65501 -o a.jpg");
  FAILS("File too large", "ulimit -f 8 && croplet crop photo.jpg -o a.jpg");
  SUCCEEDS("test ! -e a.jpg");
}

Test(cli_pictures, a_data_set_cannot_be_shrunk_over_itself) {
  SUCCEEDS("mkdir p && cp photo.jpg p/a.jpg && cp photo.jpg p/b.jpeg && cp golden/420.jpg p/b.jpg");
  FAILS("p/a.jpg, which is among the inputs", "croplet resize p --shorter-side 9 --format jpeg --overwrite -o p");
  FAILS("among the inputs", "croplet resize photo.jpg --shorter-side 9 -o photo.jpg");
  SUCCEEDS("cmp photo.jpg p/a.jpg && cmp photo.jpg p/b.jpeg && cmp golden/420.jpg p/b.jpg");
}

// A wrong tag on noise would be some 60 levels off, where JPEG's own loss is about one.
static void expect_shown_as_if_applied(const char *command) {
  SUCCEEDS("croplet %s --quality 100 -o a.jpg && croplet crop a.jpg --apply-orientation -o shown.png", command);
  SUCCEEDS(
      "croplet %s --quality 100 --apply-orientation -o a.jpg && croplet crop a.jpg --apply-orientation -o applied.png",
      command);
  cr_expect_lt(mean_difference("shown.png", "applied.png"), 3, "%s", command);
  expect_run(0, "orientation: 1", "croplet info a.jpg");
}

Test(cli_pictures, every_orientation_shows_upright) {
  for (int orientation = 1; orientation <= 8; orientation++) {
    save_jpeg("in.jpg", (jpeg_recipe){.height = 16,
                                      .width = 24,
                                      .color_space = CROPLET_COLOR_GREY,
                                      .content = CONTENT_NOISE,
                                      .orientation = orientation});
    expect_shown_as_if_applied("crop in.jpg");
    expect_shown_as_if_applied("resize in.jpg --shorter-side 16");
    expect_shown_as_if_applied("resize in.jpg --shorter-side 16 --flip");
    expect_shown_as_if_applied("glimpse in.jpg --size 8");
  }
}

Test(cli_pictures, png_carries_the_tag_before_its_pixels) {
  save_jpeg("in.jpg", (jpeg_recipe){.height = 16, .width = 24, .orientation = 6});
  // The chunk's length and name, a TIFF header, and a directory with the one tag.
  expect_run(0, "0000001a655849664d4d002a00000008000101120003000000010006000000000000",
             "croplet crop in.jpg -o a.png && od -An -v -tx1 -j 33 -N 34 a.png | tr -d ' \\n'");
  expect_shape(load("a.png"), CLI_UINT8, "(16, 24, 3)");
  SUCCEEDS("croplet crop in.jpg --apply-orientation -o a.png && ! grep -q eXIf a.png");
}
