// Each fit gives the geometry of the library that it follows.
#include <criterion/criterion.h>
#include <croplet/croplet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/common.h"

static croplet_context *ctx;

static void set_up(void) { ctx = croplet_context_create(1); }

static void tear_down(void) { croplet_context_destroy(ctx); }

TestSuite(fit, .init = set_up, .fini = tear_down);

// `text` is like "fit=qwen,patch_size=16".
static croplet_resize_attrs parse_attrs(const char *text) {
  croplet_resize_attrs attrs = croplet_resize_defaults();
  char copy[128], *rest = copy;
  snprintf(copy, sizeof copy, "%s", text);
  for (char *value; (value = strsep(&rest, ","));) {
    const croplet_attr *attr = croplet_find_attr(croplet_resize_table(), strsep(&value, "="));
    int32_t *field = croplet_attr_field(attr, &attrs);
    if (attr->type == CROPLET_ATTR_CHOICE)
      cr_assert_eq(croplet_parse_choice(attr, value, field, NULL), CROPLET_OK);
    else
      *field = (int32_t)strtol(value, NULL, 10);
  }
  return attrs;
}

static croplet_geometry fit(const char *attrs_text, croplet_fit_request request) {
  const croplet_resize_attrs attrs = parse_attrs(attrs_text);
  croplet_geometry geometry;
  cr_assert_eq(croplet_fit_image(ctx, request, &attrs, &geometry), CROPLET_OK, "%s: %s", attrs_text,
               croplet_error_message(ctx));
  return geometry;
}

// `line` is as in data/resize/fits.txt.
static void check_line(const char *line) {
  char copy[256], *rest = copy;
  snprintf(copy, sizeof copy, "%s", line);
  const char *attrs = strsep(&rest, " ");
  int32_t n[10];
  for (int i = 0; i < 10; i++) n[i] = (int32_t)strtol(strsep(&rest, " "), NULL, 10);
  const croplet_geometry geometry = fit(attrs, (croplet_fit_request){n[0], n[1], 3, .height = n[2], .width = n[3]});
  const croplet_placement got = geometry.targets[strstr(attrs, "llava") ? 1 : 0].placement;
  const int32_t numbers[] = {got.resized_height, got.resized_width,  got.written.y,
                             got.written.x,      got.written.height, got.written.width};
  cr_expect_arr_eq(numbers, n + 4, sizeof numbers, "%s: got %d %d %d %d %d %d", line, numbers[0], numbers[1],
                   numbers[2], numbers[3], numbers[4], numbers[5]);
}

Test(fit, equals_torchvision_and_transformers) {
  FILE *table = fopen(CROPLET_SOURCE_DIR "/data/resize/fits.txt", "r");
  cr_assert(table);
  int checked = 0;
  for (char line[256]; fgets(line, sizeof line, table);)
    if (*line != '#') check_line(line), checked++;
  fclose(table);
  cr_assert_gt(checked, 300);
}

Test(fit, letterbox_rounds_to_even_and_puts_the_odd_pixel_after) {
  check_line("fit=letterbox 375 500 640 640 480 640 -80 0 640 640");
  check_line("fit=letterbox 1080 810 640 640 640 480 0 -80 640 640");
  check_line("fit=letterbox 721 1280 640 640 360 640 -140 0 640 640");
  check_line("fit=letterbox 723 1280 640 640 362 640 -139 0 640 640");
  check_line("fit=letterbox 427 640 640 640 427 640 -106 0 640 640");
  check_line("fit=letterbox,pad_multiple=32 427 640 640 640 427 640 -10 0 448 640");
  check_line("fit=letterbox,enlarge=0 101 200 640 640 101 200 -269 -220 640 640");
}

Test(fit, the_size_is_optional_for_a_shorter_side) {
  check_line("shorter_side=256 375 500 0 0 256 341 0 0 256 341");
  check_line("fit=center_crop 375 500 224 224 224 298 0 37 224 224");
  check_line("fit=detr 375 500 1333 1333 800 1066 0 0 1333 1333");
}

static void expect_shape(croplet_geometry geometry, const char *shape, croplet_grid grid) {
  cr_expect_str_eq(croplet_describe_shape(geometry.shape, geometry.rank).text, shape);
  cr_expect(geometry.grid.rows == grid.rows && geometry.grid.columns == grid.columns, "%s", shape);
  size_t bytes = 0, of_targets = 0;
  cr_assert_null(croplet_shape_bytes(geometry.shape, geometry.rank, sizeof(float), &bytes));
  for (size_t i = 0; i < geometry.target_count; i++) of_targets += geometry.targets[i].capacity;
  cr_expect(geometry.bytes == bytes && of_targets == bytes, "%s", shape);
}

Test(fit, gives_the_shape_and_the_grid) {
  const croplet_fit_request unsized = {375, 500, .channels = 3}, tiles = {375, 500, 3, .height = 336, .width = 336};
  expect_shape(fit("fit=detr", unsized), "[800, 1066, 3]", (croplet_grid){1, 1});
  expect_shape(fit("fit=qwen", unsized), "[936, 1176]", (croplet_grid){26, 36});
  expect_shape(fit("fit=qwen,temporal_patch_size=1", unsized), "[936, 588]", (croplet_grid){26, 36});
  expect_shape(fit("fit=internvl,layout=NCHW", tiles), "[13, 3, 336, 336]", (croplet_grid){3, 4});
  expect_shape(fit("fit=internvl,max_tiles=1", tiles), "[1, 336, 336, 3]", (croplet_grid){1, 1});
  expect_shape(fit("fit=llava_next", tiles), "[5, 336, 336, 3]", (croplet_grid){2, 2});
  const croplet_fit_request own_grids = {375, 500, 3, 336, 336, (croplet_grid[]){{1, 1}, {3, 3}, {2, 3}, {3, 2}}, 4};
  expect_shape(fit("fit=llava_next", own_grids), "[7, 336, 336, 3]", (croplet_grid){2, 3});
}

Test(fit, what_cannot_be_fitted_is_refused) {
  const struct {
    const char *attrs;
    croplet_fit_request request;
    const char *words;
  } cases[] = {{"fit=qwen", {1, 201, .channels = 3}, "aspect of at most 200"},
               {"fit=qwen", {50, 50, 3, .height = 8, .width = 8}, "takes no size"},
               {"fit=letterbox", {50, 50, .channels = 3}, "needs a size"},
               {"fit=letterbox", {1, 5000, 3, .height = 640, .width = 640}, "to 0 by 640"},
               {"fit=detr", {1, 5000, .channels = 3}, "to 0 by 1333"},
               {"fit=detr", {375, 500, 3, .height = 800, .width = 800}, "800 by 1066, which the size"},
               {"shorter_side=50000", {1, 50000, .channels = 3}, "a side must be from 1"},
               {"shorter_side=30000", {50, 50, .channels = 3}, "max_pixels"},
               {"fit=stretch,shorter_side=8",
                {50, 50, 3, .height = 8, .width = 8},
                "shorter_side is not used by fit \"stretch\""},
               {"patch_size=16", {50, 50, 3, .height = 8, .width = 8}, "patch_size is not used"},
               {"fit=internvl,min_tiles=13", {50, 50, 3, .height = 8, .width = 8}, "above max_tiles"},
               {"fit=stretch", {0, 50, 3, .height = 8, .width = 8}, "must be positive"},
               {"fit=stretch", {50, 50, 3, .height = 8}, "must be positive"},
               {"fit=stretch", {50, 50, 3, 8, 8, &(croplet_grid){1, 1}, 1}, "grids are not used"},
               {"fit=llava_next", {50, 50, 3, 8, 8, &(croplet_grid){0, 1}, 1}, "must be positive"},
               {"fit=llava_next", {50, 50, 3, 8, 8, &(croplet_grid){INT32_MAX, INT32_MAX}, 1}, "a side must be from 1"},
               {"fit=llava_next", {50, 50, 3, 8, 8, NULL, 1}, "grids is null"}};
  for (size_t i = 0; i < CROPLET_COUNT(cases); i++) {
    const croplet_resize_attrs attrs = parse_attrs(cases[i].attrs);
    cr_expect_neq(croplet_fit_image(ctx, cases[i].request, &attrs, &(croplet_geometry){0}), CROPLET_OK);
    cr_expect(strstr(croplet_error_message(ctx), cases[i].words), "%zu: %s", i, croplet_error_message(ctx));
  }
}

Test(fit, a_batch_refuses_results_that_vary_in_shape) {
  const char *const fits[] = {"fit=qwen", "fit=internvl", "fit=llava_next", "fit=letterbox,pad_multiple=32"};
  for (size_t i = 0; i < CROPLET_COUNT(fits); i++) {
    const croplet_resize_attrs attrs = parse_attrs(fits[i]);
    cr_expect_eq(croplet_resize_output_size(ctx, 1, 64, 64, 3, &attrs, &(size_t){0}), CROPLET_INVALID_ARGUMENT);
    cr_expect(strstr(croplet_error_message(ctx), "depends on the image"));
  }
}
