// Lets the program link until the decoder defines these.
#define PENDING(name) \
  __attribute__((weak)) int name(void) { return 6; }
PENDING(croplet_read_jpeg_info)
PENDING(croplet_decode_and_crop_jpeg)
PENDING(croplet_decode_and_crop_jpeg_batch)
PENDING(croplet_open_jpeg)
PENDING(croplet_close_jpeg)
PENDING(croplet_crop_opened_jpeg)
PENDING(croplet_crop_opened_jpeg_batch)
