#include "jpeg_flags.h"

CLI_NAME_PARSER(parse_dct_method, croplet_dct_method, croplet_parse_dct_method)

static const cli_flag flags[] = {
    {"channels", "N", CLI_NUMBERS(croplet_jpeg_attrs, channels, CLI_INT32, 1),
     "1 for grey, 3 for colour, or 0 (default) for what the file holds"},
    {"ratio", "N", CLI_NUMBERS(croplet_jpeg_attrs, ratio, CLI_INT32, 1),
     "Divide each side by 1 (default), 2, 4 or 8; positions are in the reduced image"},
    {"fancy-upscaling", CLI_SWITCH(croplet_jpeg_attrs, fancy_upscaling),
     "Interpolate chroma rather than repeat it (default true)"},
    {"try-recover-truncated", CLI_SWITCH(croplet_jpeg_attrs, try_recover_truncated), "Accept cut and damaged files"},
    {"acceptable-fraction", "F", CLI_NUMBERS(croplet_jpeg_attrs, acceptable_fraction, CLI_FLOAT32, 1),
     "Accept a cut file if this share of the window's rows is exact (default 1)"},
    {"dct-method", "NAME", CLI_CUSTOM(croplet_jpeg_attrs, dct_method, parse_dct_method),
     "INTEGER_FAST (default), or INTEGER_ACCURATE for the pixels of Pillow and OpenCV"},
    {"tolerate-damage", CLI_SWITCH(croplet_jpeg_attrs, tolerate_damage), "Accept damaged files"},
    {"bgr", CLI_SWITCH(croplet_jpeg_attrs, bgr), "Put blue first"},
    {"apply-orientation", CLI_SWITCH(croplet_jpeg_attrs, apply_orientation),
     "Turn the image upright by its EXIF tag; positions are in the upright image"},
    {0}};

cli_flag_group cli_jpeg_flags(croplet_jpeg_attrs *attrs) {
  *attrs = croplet_jpeg_defaults();
  return (cli_flag_group){"JPEG attributes:", flags, attrs};
}
