// What the JPEG fuzzers share. An input is FUZZ_CHOICE_BYTES that pick the arguments, and then the file.
#ifndef CROPLET_FUZZ_JPEG_INPUT_H
#define CROPLET_FUZZ_JPEG_INPUT_H

#include <croplet/croplet.h>

enum { FUZZ_CHOICE_BYTES = 48 };

typedef struct {
  croplet_context *ctx;  // kept from one input to the next, as a server would keep it
  const uint8_t *choices, *choices_end;
  const uint8_t *bytes;
  size_t size;
  croplet_jpeg_attrs attrs;
  croplet_jpeg_info info;  // zeros if the headers were refused
} fuzz_input;

typedef struct {
  uint64_t max_pixels;
  int decodes;  // the work that fuzz_run does at most, in decodes of the whole file
} fuzz_scale;

// Small enough for many inputs a second, and large enough for scans that are cut into several pieces.
enum { FUZZ_MODEST_PIXELS = 1 << 19 };

// Each fuzzer defines these two.
extern const fuzz_scale fuzz_own_scale;
void fuzz_run(fuzz_input *input);

// From 0 to `count` - 1, where `count` is at most 256. Zeros choose the defaults.
int32_t fuzz_choose(fuzz_input *input, int32_t count);

// Mostly inside the image.
croplet_window fuzz_choose_window(fuzz_input *input);

// Moves the context to its next instruction set, starting from the portable one when *next is 0.
bool fuzz_next_isa(const fuzz_input *input, int *next);

// Of exactly this size, so that ASan sees any overrun. Each buffer gets another filling, so that comparing two shows up
// bytes that were never written.
void *fuzz_allocate(size_t bytes);

typedef struct {
  croplet_status status;
  croplet_image image;  // its pixels are for free()
} fuzz_crop;

// With packed room for `window`, or with none if it is a bad one.
fuzz_crop fuzz_make_room(const fuzz_input *input, croplet_window window);

fuzz_crop fuzz_decode(const fuzz_input *input, croplet_window window);

// A failure that tells of the working memory, which differs from one call or instruction set to another.
static inline bool fuzz_hit_limit(croplet_status status) { return status == CROPLET_OVER_LIMIT; }

_Noreturn void fuzz_fail(const char *file, int line, const char *condition);
#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

#endif
