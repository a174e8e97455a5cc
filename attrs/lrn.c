#include <croplet/lrn.h>

#include "table.h"

#define ROW(field) FIELD(croplet_lrn_attrs, field)

static const croplet_attr rows[] = {
    {ROW(local_size), RANGE(INT32, 1, INT32_MAX, "positive and odd"), .initial = 5,
     .help = "The channels in a window, or the side of a window of pixels; it is odd"},
    {ROW(alpha), FINITE(FLOAT), .initial = 1, .help = "Multiplies the mean of the window's squares"},
    {ROW(beta), FINITE(FLOAT), .initial = 0.75, .help = "The exponent of the divisor"},
    {ROW(k), FINITE(FLOAT), .initial = 1, .help = "Is added before the exponent applies, across channels only"},
    {ROW(norm_region), CHOICES("ACROSS_CHANNELS", "WITHIN_CHANNEL"), .help = "Where the window lies"},
    {ROW(engine), CHOICES("DEFAULT", "CAFFE", "CUDNN"), .help = "Is kept for Caffe's messages, and changes no result"},
    {ROW(layout), LAYOUTS, .initial = CROPLET_NCHW, .help = "The order of the tensor's axes"},
};

DEFINE_TABLE(croplet_lrn_table, "lrn", croplet_lrn_attrs)

static croplet_status load(const void *given, void *loaded, char *message) {
  CROPLET_TRY(load_rows(&table, given, loaded, message));
  const croplet_lrn_attrs *attrs = loaded;
  if (attrs->local_size % 2) return CROPLET_OK;
  return croplet_refuse_attrs(message, "local_size must be positive and odd, not %d", attrs->local_size);
}

void croplet_lrn_attrs_init(croplet_lrn_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }
