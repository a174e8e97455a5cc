#include <croplet/glimpse.h>

#include "table.h"

#define ROW(field) FIELD(croplet_glimpse_attrs, field)

static const croplet_attr rows[] = {
    {ROW(centered), FLAG, .initial = true, .help = "Offsets count from the image's centre, not its corner"},
    {ROW(normalized), FLAG, .initial = true, .help = "Offsets are fractions of the image, not pixels"},
    {ROW(uniform_noise), FLAG, .initial = true, .help = "While noise is unset, pad with uniform noise, not Gaussian"},
    {ROW(noise), CHOICES("", "uniform", "gaussian", "zero"), .help = "What pads a glimpse where it leaves the image"},
    {ROW(seed), RANGE(UINT64, 0, 0x1p64, "0 or more"), .help = "0 draws fresh noise, and any other repeats the same"},
    {ROW(layout), LAYOUTS, .help = "The order of the axes of the images and of their glimpses"},
    {ROW(scales), RANGE(INT32, 0, CROPLET_MAX_SCALES, "from 0 to 8"),
     .help = "The concentric glimpses of a retina; 0 takes a plain glimpse"},
};

DEFINE_TABLE(croplet_glimpse_table, "glimpse", croplet_glimpse_attrs)

// The loaded attrs always have `noise` set, so the kernels never read uniform_noise.
static croplet_status load(const void *given, void *loaded, char *message) {
  CROPLET_TRY(load_rows(&table, given, loaded, message));
  croplet_glimpse_attrs *attrs = loaded;
  if (attrs->noise == CROPLET_NOISE_UNSET)
    attrs->noise = attrs->uniform_noise ? CROPLET_NOISE_UNIFORM : CROPLET_NOISE_GAUSSIAN;
  return CROPLET_OK;
}

void croplet_glimpse_attrs_init(croplet_glimpse_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }
