#include <croplet/tile.h>

#include "table.h"

#define ROW(field) FIELD(croplet_tile_attrs, field)

static const croplet_attr rows[] = {
    {ROW(axis), RANGE(INT32, INT32_MIN, INT32_MAX, "an integer"), .initial = 1,
     .help = "The axis to repeat; negative ones count from the end"},
    // Caffe gives it no default, so it starts outside its range.
    {ROW(tiles), RANGE(INT32, 1, INT32_MAX, "set to 1 or more"), .help = "The number of copies, which has to be set"},
    {ROW(layout), LAYOUTS, .initial = CROPLET_NCHW, .help = "With NHWC, the axis still counts as in NCHW"},
};

DEFINE_TABLE(croplet_tile_table, "tile", croplet_tile_attrs)

static croplet_status load(const void *given, void *loaded, char *message) {
  return load_rows(&table, given, loaded, message);
}

void croplet_tile_attrs_init(croplet_tile_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }
