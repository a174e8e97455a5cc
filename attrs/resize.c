#include <croplet/resize.h>
#include <math.h>

#include "table.h"

#define ROW(field) FIELD(croplet_resize_attrs, field)

#define METHODS "bilinear", "bicubic", "lanczos"
#define FITS "", "stretch", "center_crop", "letterbox", "detr", "qwen", "internvl", "llava_next"
#define FROM(least, most) RANGE(INT32, least, most, "from " #least " to " #most)
#define MATCHES "tensorflow", "pillow", "pillow12", "pytorch", "opencv"

static const croplet_attr rows[] = {
    {ROW(antialias), FLAG, .help = "Filter as Pillow and torchvision do"},
    {ROW(half_pixel_centers), FLAG, .initial = true, .help = "Sample at the pixels' centres, as in ResizeBilinear"},
    {ROW(align_corners), FLAG, .help = "Keep the corner pixels in place, as in ResizeBilinear"},
    {ROW(auto_ratio), FLAG,
     .help = "Decode at a reduced size where that leaves enough pixels: faster, but it changes the result"},
    {ROW(layout), LAYOUTS, .help = "The order of the result's axes"},
    {ROW(dtype), CHOICES("float32", "uint8", "float16", "bfloat16", "int8"), .help = "The type of the result"},
    {ROW(scale), FINITE(FLOAT), .initial = 1, .help = "Multiplies each pixel first"},
    {ROW(mean), FINITE(FLOAT3), .help = "Is subtracted after scaling"},
    {ROW(stddev), POSITIVE(FLOAT3), .initial = 1, .help = "Divides last"},
    {ROW(method), CHOICES(METHODS), .help = "The filter. Bicubic and Lanczos need a match of Pillow or PyTorch"},
    {ROW(match), CHOICES(MATCHES),
     .help = "The library whose resize to reproduce. Any but TensorFlow makes an unset inverse DCT the accurate one"},
    {ROW(input_layout), LAYOUTS, .help = "The order of the axes of images in memory"},
    {ROW(scaling), CHOICES("divide", "multiply", "fold"),
     .help = "How the scale rounds: as in ToTensor, in v2.ToDtype, or in transformers' default back end"},
    {ROW(int8_scale), POSITIVE(FLOAT), .initial = 1, .help = "The normalised value of one step of int8"},
    {ROW(int8_zero_point), FROM(-128, 127), .help = "The int8 that stands for a normalised value of 0"},
    {ROW(pad_value), FINITE(FLOAT3), .help = "The pixel that fills the padding"},
    {ROW(pad_normalized), FLAG, .help = "The padding's value has been normalised already"},
    {ROW(fit), CHOICES(FITS),
     .help =
         "How an image is fitted to the size. Unset, it is a centre crop if a shorter side is given, else a stretch"},
    {ROW(shorter_side), FROM(0, 536870912),
     .help = "Resize the shorter side to this and keep the aspect. 0 means the size's longer side, or 800 for DETR"},
    {ROW(longer_side), FROM(1, 536870912), .initial = 1333, .help = "DETR: the most for the longer side"},
    {ROW(crop_rounding), CHOICES("torchvision", "transformers"),
     .help = "Whose centre crop to follow when its margins cannot be equal"},
    {ROW(enlarge), FLAG, .initial = true, .help = "Letterbox: enlarge a small image, rather than only pad it"},
    {ROW(pad_multiple), FROM(0, 536870912), .help = "Letterbox: leave out whole multiples of this from the padding"},
    {ROW(patch_size), FROM(1, 1024), .initial = 14, .help = "Qwen: the side of a patch"},
    {ROW(merge_size), FROM(1, 1024), .initial = 2, .help = "Qwen: the patches on each side of a token"},
    {ROW(temporal_patch_size), FROM(1, 1024), .initial = 2, .help = "Qwen: the equal frames in a patch"},
    {ROW(min_resized_pixels), FROM(1, 2147483647), .initial = 3136, .help = "Qwen: its min_pixels"},
    {ROW(max_resized_pixels), FROM(1, 2147483647), .initial = 1003520, .help = "Qwen: its max_pixels"},
    {ROW(min_tiles), FROM(1, 1024), .initial = 1, .help = "InternVL: the fewest tiles in the grid"},
    {ROW(max_tiles), FROM(1, 1024), .initial = 12, .help = "InternVL: the most tiles in the grid"},
};

DEFINE_TABLE(croplet_resize_table, "resize", croplet_resize_attrs)

static croplet_status check_normalisation(const croplet_resize_attrs *attrs, char *message) {
  for (int c = 0; c < 3; c++) {
    float mean = attrs->mean[c], stddev = attrs->stddev[c];
    if (!isfinite(attrs->scale / stddev) || !isfinite(mean / stddev))
      return croplet_refuse_attrs(message, "scale %g and mean[%d] %g must be finite when divided by stddev[%d] %g",
                                  (double)attrs->scale, c, (double)mean, c, (double)stddev);
    if (attrs->scaling == CROPLET_SCALING_FOLD && !(isfinite(mean / attrs->scale) && isnormal(stddev / attrs->scale)))
      return croplet_refuse_attrs(message, "scaling \"fold\" cannot divide mean[%d] %g and stddev[%d] %g by scale %g",
                                  c, (double)mean, c, (double)stddev, (double)attrs->scale);
    if (attrs->dtype == CROPLET_UINT8 && (mean != 0 || stddev != attrs->scale))
      return croplet_refuse_attrs(message, "scale, mean and stddev need a dtype such as float32, not uint8");
  }
  if (attrs->dtype != CROPLET_INT8 && (attrs->int8_scale != 1 || attrs->int8_zero_point))
    return croplet_refuse_attrs(message, "int8_scale and int8_zero_point need dtype int8");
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

#define AT(field) offsetof(croplet_resize_attrs, field)

// Whether a fit reads one of the fields that follow `fit` in the struct.
FOLDED bool fit_uses(int32_t fit, size_t offset) {
  if (offset == AT(shorter_side)) return fit == CROPLET_FIT_CENTER_CROP || fit == CROPLET_FIT_DETR;
  if (offset == AT(longer_side)) return fit == CROPLET_FIT_DETR;
  if (offset == AT(crop_rounding)) return fit == CROPLET_FIT_CENTER_CROP;
  if (offset <= AT(pad_multiple)) return fit == CROPLET_FIT_LETTERBOX;
  return fit == (offset <= AT(max_resized_pixels) ? CROPLET_FIT_QWEN : CROPLET_FIT_INTERNVL);
}

// An attribute of another fit is more likely a mistake than something to ignore.
static croplet_status settle_fit(croplet_resize_attrs *attrs, char *message) {
  if (!attrs->fit) attrs->fit = attrs->shorter_side ? CROPLET_FIT_CENTER_CROP : CROPLET_FIT_STRETCH;
  if (attrs->fit == CROPLET_FIT_QWEN) attrs->layout = CROPLET_NCHW;
  UNROLLED for (size_t i = 0; i < table.count; i++) {
    const croplet_attr *row = &rows[i];
    if (row->offset <= AT(fit) || row->offset > AT(max_tiles) || fit_uses(attrs->fit, row->offset)) continue;
    if (*(int32_t *)croplet_attr_field(row, attrs) != (int32_t)row->initial)
      return croplet_refuse_attrs(message, "%s is not used by fit \"%s\"", row->name,
                                  (const char *[]){FITS}[attrs->fit]);
  }
  if (attrs->min_tiles > attrs->max_tiles)
    return croplet_refuse_attrs(message, "min_tiles, %d, is above max_tiles, %d", attrs->min_tiles, attrs->max_tiles);
  return CROPLET_OK;
}

static croplet_status load(const void *given, void *loaded, char *message) {
  CROPLET_TRY(load_rows(&table, given, loaded, message));
  croplet_resize_attrs *attrs = loaded;
  CROPLET_TRY(settle_fit(attrs, message));
  if (attrs->align_corners && attrs->half_pixel_centers)
    return croplet_refuse_attrs(message, "align_corners needs half_pixel_centers to be off");
  if (attrs->antialias && !attrs->half_pixel_centers)
    return croplet_refuse_attrs(message, "antialias needs half_pixel_centers to be on");
  CROPLET_TRY(check_match(attrs, message));
  return check_normalisation(attrs, message);
}

void croplet_resize_attrs_init(croplet_resize_attrs *attrs, size_t size) { init_attrs(&table, attrs, size); }
