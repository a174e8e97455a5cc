#include <croplet/jpeg.h>

#include "table.h"

#define ROW(field) FIELD(croplet_jpeg_attrs, field)

static const croplet_attr rows[] = {
    {ROW(channels), RANGE(INT32, 0, 3, NULL), ONLY(0, 1, 3),
     .help = "1 for grey, 3 for colour, or 0 for whichever the file holds"},
    {ROW(ratio), RANGE(INT32, 1, 8, NULL), ONLY(1, 2, 4, 8), .initial = 1,
     .help = "Divide each side by 1, 2, 4 or 8; positions are in the reduced image"},
    {ROW(fancy_upscaling), FLAG, .initial = true, .help = "Interpolate chroma rather than repeat it"},
    {ROW(try_recover_truncated), FLAG, .help = "Accept cut and damaged files"},
    {ROW(acceptable_fraction), RANGE(FLOAT, 0, 1, "from 0 to 1"), .initial = 1,
     .help = "Accept a cut file if this fraction of the window's rows is exact"},
    {ROW(dct_method), CHOICES("", "INTEGER_FAST", "INTEGER_ACCURATE"),
     .help = "The inverse DCT, which is the fast one if unset. The accurate one gives the pixels of Pillow and OpenCV, "
             "except for CMYK, YCCK and progressive files with scans left out"},
    {ROW(tolerate_damage), FLAG, .help = "Accept damaged files"},
    {ROW(bgr), FLAG, .help = "Put blue first"},
    {ROW(apply_orientation), FLAG,
     .help = "Turn the image upright by its EXIF or XMP orientation; positions are in the upright image"},
};

DEFINE_TABLE(croplet_jpeg_table, "jpeg", croplet_jpeg_attrs)

static croplet_status load(const void *given, void *loaded, char *message) {
  return load_rows(&table, given, loaded, message);
}

void croplet_jpeg_attrs_init(croplet_jpeg_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }

const char *croplet_color_space_name(croplet_color_space space) {
  static const char *const names[] = {"unknown", "grey", "RGB", "YCbCr", "CMYK", "YCCK"};
  return names[(size_t)space < sizeof names / sizeof *names ? space : 0];
}
