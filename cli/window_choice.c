#include "window_choice.h"

#include <sys/param.h>

static const cli_flag flags[] = {
    {"window", "Y,X,H,W", CLI_ROWS(cli_window_choice, listed, CLI_INT32, 4),
     "Top, left, height and width; repeat it, or name a .npy file of such rows"},
    {"center", "FRACTION", CLI_POSITIVE(cli_window_choice, center, CLI_FLOAT64, 1),
     "The central square, as a fraction of the shorter side (ImageNet uses 0.875)"},
    {"tiles", "H,W", CLI_POSITIVE(cli_window_choice, tile, CLI_INT32, 2),
     "Every tile of this size; those at the edges are smaller"},
    {"random", "COUNT", CLI_POSITIVE(cli_window_choice, random_count, CLI_UINT32, 1), "Random training windows"},
    {"seed", "N", CLI_NUMBERS(cli_window_choice, seed, CLI_UINT64, 1),
     "Chooses the random windows and flips (default 0)"},
    {0}};

cli_flag_group cli_window_flags(cli_window_choice *choice) {
  *choice = (cli_window_choice){.random = croplet_random_window_defaults()};
  return (cli_flag_group){"Windows (the whole image by default):", flags, choice, croplet_random_window_table(),
                          &choice->random};
}

void cli_check_window_choice(const cli_session *session, const cli_window_choice *choice) {
  if ((choice->listed.rank > 0) + (choice->center > 0) + (choice->tile[0] > 0) + (choice->random_count > 0) > 1)
    cli_misuse("give only one of --window, --center, --tiles and --random");
  croplet_window window;
  cli_require(session, croplet_random_window(session->ctx, 1, 1, 0, 0, &choice->random, &window));
  if (choice->center) cli_require(session, croplet_center_window(session->ctx, 1, 1, choice->center, &window));
}

static size_t tiles_along(int32_t extent, int32_t tile) { return howmany((size_t)extent, (size_t)tile); }

size_t cli_window_count(const cli_window_choice *choice, const croplet_jpeg_info *image) {
  if (choice->tile[0]) return tiles_along(image->height, choice->tile[0]) * tiles_along(image->width, choice->tile[1]);
  return choice->listed.rank ? (size_t)choice->listed.shape[0] : MAX(choice->random_count, 1);
}

bool cli_choose_window(croplet_context *ctx, const cli_window_choice *choice, const croplet_jpeg_info *image,
                       size_t file, size_t index, croplet_window *window, cli_error *error) {
  if (choice->center)
    return cli_check(ctx, croplet_center_window(ctx, image->height, image->width, choice->center, window), error);
  if (choice->random_count) {
    uint64_t sample = (uint64_t)file * choice->random_count + index;
    return cli_check(
        ctx, croplet_random_window(ctx, image->height, image->width, choice->seed, sample, &choice->random, window),
        error);
  }
  *window = CROPLET_WHOLE_IMAGE;
  if (choice->listed.rank) {
    const int32_t *row = (const int32_t *)choice->listed.data + 4 * index;
    *window = (croplet_window){row[0], row[1], row[2], row[3]};
  } else if (choice->tile[0]) {
    size_t across = tiles_along(image->width, choice->tile[1]);
    int32_t y = (int32_t)(index / across) * choice->tile[0], x = (int32_t)(index % across) * choice->tile[1];
    *window = (croplet_window){y, x, MIN(choice->tile[0], image->height - y), MIN(choice->tile[1], image->width - x)};
  }
  return cli_check(ctx, croplet_resolve_window(ctx, image, window), error);
}
