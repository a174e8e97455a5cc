#include <croplet/windows.h>

#include "table.h"

#define ROW(field) FIELD(croplet_random_window_attrs, field)
#define AREA RANGE(FLOAT, FLT_TRUE_MIN, 1, "above 0 and at most 1")

static const croplet_attr rows[] = {
    {ROW(min_area), AREA, .initial = 0.08, .help = "The least fraction of the image in a random window"},
    {ROW(max_area), AREA, .initial = 1, .help = "The greatest fraction of the image in a random window"},
    {ROW(min_aspect), POSITIVE(FLOAT), .initial = 0.75, .help = "The least width over height of a random window"},
    {ROW(max_aspect), POSITIVE(FLOAT), .initial = 4.0 / 3, .help = "The greatest width over height of a random window"},
};

DEFINE_TABLE(croplet_random_window_table, "random_window", croplet_random_window_attrs)

static croplet_status check_order(const char *name, double least, double most, char *message) {
  if (least <= most) return CROPLET_OK;
  return croplet_refuse_attrs(message, "min_%s must be at most max_%s, but they are %g and %g", name, name, least,
                              most);
}

static croplet_status load(const void *given, void *loaded, char *message) {
  CROPLET_TRY(load_rows(&table, given, loaded, message));
  const croplet_random_window_attrs *attrs = loaded;
  CROPLET_TRY(check_order("area", attrs->min_area, attrs->max_area, message));
  return check_order("aspect", attrs->min_aspect, attrs->max_aspect, message);
}

void croplet_random_window_attrs_init(croplet_random_window_attrs *attrs, size_t size) {
  init_attrs(&table, attrs, size);
}
