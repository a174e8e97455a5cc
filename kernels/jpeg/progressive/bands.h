// Decodes one restart interval of one scan of a multi-scan Huffman file (T.81 F.2.2 and G.2).
#ifndef CROPLET_JPEG_BANDS_H
#define CROPLET_JPEG_BANDS_H

#include "jpeg/coefficients.h"

enum {
  CROPLET_BAND_PEEK = 9,
  CROPLET_BAND_ZEROS = 16,
  CROPLET_BAND_OVERREAD = CROPLET_MAX_MCU_BLOCKS * 64 * 4 + CROPLET_ALIGNMENT,  // more than the longest MCU
};

typedef struct {
  struct {
    uint8_t length, symbol;  // a length of 0 leaves the code to croplet_read_symbol
  } quick[1 << CROPLET_BAND_PEEK];
  croplet_huffman_code code;
} croplet_band_code;

typedef struct {
  // Blocks outside `held` are read and forgotten, except for which of their coefficients are not zero, in zigzag order:
  // that is all that a refining scan needs in order to pass over them.
  croplet_component_blocks *components;
  uint64_t *nonzero[CROPLET_MAX_COMPONENTS];  // for every block down to the window's last row

  // Set by croplet_prepare_bands:
  const croplet_scan *scan;
  bool progressive;
  croplet_band_code dc[CROPLET_MAX_COMPONENTS], ac[CROPLET_MAX_COMPONENTS];  // for each part of the scan
} croplet_bands;

typedef void croplet_prepare_bands_fn(croplet_bands *bands, const croplet_jpeg_header *header);
CROPLET_PER_ISA(croplet_prepare_bands_fn, croplet_prepare_bands);

typedef struct {
  int end_mcu;    // the first that was not decoded whole
  bool bad_code;  // rather than a lack of bytes, stopped it
} croplet_band_result;

// `bytes` are unstuffed. CROPLET_BAND_OVERREAD more can be read, of which the first CROPLET_BAND_ZEROS are zeros.
typedef croplet_band_result croplet_decode_band_fn(const croplet_bands *bands, const uint8_t *bytes, size_t size,
                                                   croplet_range mcus);
CROPLET_PER_ISA(croplet_decode_band_fn, croplet_decode_band);

#endif
