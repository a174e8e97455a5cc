// What the JPEG suites share. Every crop here reads and writes against guard pages.
#ifndef CROPLET_TESTS_JPEG_CHECKS_H
#define CROPLET_TESTS_JPEG_CHECKS_H

#include <criterion/criterion.h>
#include <stdlib.h>

#include "jpeg/coefficients.h"
#include "support/isas.h"
#include "support/jpeg_files.h"
#include "support/random.h"

// Criterion reports every assertion to its parent process, which is too slow for the many in a loop.
#define REQUIRE(condition, ...)               \
  do {                                        \
    if (!(condition)) {                       \
      cr_log_error("%s", #condition);         \
      cr_assert_fail("failed: " __VA_ARGS__); \
      abort();                                \
    }                                         \
  } while (0)

// One thread, made and destroyed by the fixtures.
extern croplet_context *ctx;
void create_context(void);
void destroy_context(void);
#define JPEG_SUITE(name) TestSuite(name, .init = create_context, .fini = destroy_context)

croplet_jpeg_attrs random_attrs(uint64_t *random);
croplet_window random_window(uint64_t *random, int height, int width);

typedef struct {
  croplet_status status;
  croplet_image image;  // packed; valid until the next crop
} outcome;

// From `opened` if it is not NULL.
outcome crop_from(jpeg_file file, const croplet_opened_jpeg *opened, croplet_window window,
                  const croplet_jpeg_attrs *attrs);

static inline outcome crop(jpeg_file file, croplet_window window, const croplet_jpeg_attrs *attrs) {
  return crop_from(file, NULL, window, attrs);
}

// Success, with every row exact and equal to the reference's. `label` names the case.
void require_slice(outcome got, const reference_image *reference, croplet_window window, const char *label);

// The whole of `file` decodes as `clean` does.
void require_same_image(jpeg_file file, jpeg_file clean, const char *label);

// A whole-image decode under default attributes fails so, with these words in its message.
void require_refusal(jpeg_file file, croplet_status status, const char *words);

static inline croplet_window all_of(const reference_image *reference) {
  return (croplet_window){0, 0, reference->height, reference->width};
}

#endif
