#include <croplet/resize.h>
#include <math.h>

#include "table.h"

#define ROW(field) FIELD(croplet_resize_attrs, field)

#define METHODS "bilinear", "bicubic", "lanczos"
#define MATCHES "tensorflow", "pillow", "pillow12", "pytorch", "opencv"

static const croplet_attr rows[] = {
    {ROW(antialias), FLAG, .help = "Filter as Pillow and torchvision do"},
    {ROW(half_pixel_centers), FLAG, .initial = true, .help = "Sample at the pixels' centres, as in ResizeBilinear"},
    {ROW(align_corners), FLAG, .help = "Keep the corner pixels in place, as in ResizeBilinear"},
    {ROW(auto_ratio), FLAG,
     .help = "Decode at a reduced size where that leaves enough pixels: faster, but it changes the result"},
    {ROW(layout), LAYOUTS, .help = "The order of the result's axes"},
    {ROW(dtype), CHOICES("float32", "uint8", "float16"), .help = "The type of the result"},
    {ROW(scale), FINITE(FLOAT), .initial = 1, .help = "Multiplies each pixel first"},
    {ROW(mean), FINITE(FLOAT3), .help = "Is subtracted after scaling"},
    {ROW(stddev), POSITIVE(FLOAT3), .initial = 1, .help = "Divides last"},
    {ROW(method), CHOICES(METHODS), .help = "The filter. Bicubic and Lanczos need a match of Pillow or PyTorch"},
    {ROW(match), CHOICES(MATCHES),
     .help = "The library whose resize to reproduce. Any but TensorFlow makes an unset inverse DCT the accurate one"},
};

DEFINE_TABLE(croplet_resize_table, "resize", croplet_resize_attrs)

static croplet_status check_normalisation(const croplet_resize_attrs *attrs, char *message) {
  for (int c = 0; c < 3; c++) {
    float mean = attrs->mean[c], stddev = attrs->stddev[c];
    if (!isfinite(attrs->scale / stddev) || !isfinite(mean / stddev))
      return croplet_refuse_attrs(message, "scale %g and mean[%d] %g must be finite when divided by stddev[%d] %g",
                                  (double)attrs->scale, c, (double)mean, c, (double)stddev);
    if (attrs->dtype == CROPLET_UINT8 && (mean != 0 || stddev != attrs->scale))
      return croplet_refuse_attrs(message, "scale, mean and stddev need dtype float32 or float16, not uint8");
  }
  return CROPLET_OK;
}

static croplet_status check_match(const croplet_resize_attrs *attrs, char *message) {
  const char *method = (const char *[]){METHODS}[attrs->method], *match = (const char *[]){MATCHES}[attrs->match];
  bool only_bilinear = attrs->match == CROPLET_MATCH_TENSORFLOW || attrs->match == CROPLET_MATCH_OPENCV;
  if (only_bilinear && attrs->method != CROPLET_BILINEAR)
    return croplet_refuse_attrs(
        message, "method \"%s\" is not offered with match \"%s\"; it needs \"pillow\", \"pillow12\" or \"pytorch\"",
        method, match);
  if (attrs->match != CROPLET_MATCH_TENSORFLOW && !attrs->half_pixel_centers)
    return croplet_refuse_attrs(message, "match \"%s\" needs half_pixel_centers to be on", match);
  if (attrs->match == CROPLET_MATCH_OPENCV && attrs->antialias)
    return croplet_refuse_attrs(message, "antialias is not offered with match \"opencv\"");
  return CROPLET_OK;
}

static croplet_status load(const void *given, void *loaded, char *message) {
  CROPLET_TRY(load_rows(&table, given, loaded, message));
  const croplet_resize_attrs *attrs = loaded;
  if (attrs->align_corners && attrs->half_pixel_centers)
    return croplet_refuse_attrs(message, "align_corners needs half_pixel_centers to be off");
  if (attrs->antialias && !attrs->half_pixel_centers)
    return croplet_refuse_attrs(message, "antialias needs half_pixel_centers to be on");
  CROPLET_TRY(check_match(attrs, message));
  return check_normalisation(attrs, message);
}

void croplet_resize_attrs_init(croplet_resize_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }
