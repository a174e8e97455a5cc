// Drives the real command through a shell. Each test starts in a folder of its own that holds photo.jpg (300 by 451)
// and links named golden, formats and fixtures to those parts of data/.
#ifndef CROPLET_TESTS_CLI_SHELL_H
#define CROPLET_TESTS_CLI_SHELL_H

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "support/jpeg_files.h"

void enter_test_folder(void);
void leave_test_folder(void);

#define SHELL_SUITE(name) TestSuite(name, .init = enter_test_folder, .fini = leave_test_folder, .timeout = 120)

// Expects this exit code, and `words` somewhere in standard output or error. With NULL, expects neither to be written.
void expect_run(int code, const char *words, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define SUCCEEDS(...) expect_run(0, NULL, __VA_ARGS__)
#define FAILS(words, ...) expect_run(1, words, __VA_ARGS__)
#define IS_MISUSE(words, ...) expect_run(2, words, __VA_ARGS__)

// `names` lists all the files under `folder`, hidden ones too, in order and each followed by a space.
void expect_files(const char *folder, const char *names);

// A PNG or .npy file, which lasts until the test ends.
cli_array load(const char *path);

void expect_shape(cli_array array, cli_type type, const char *shape);

void expect_same_elements(const char *path, const char *other_path);

// The window of a [height, width, channels] image of uint8.
void expect_slice(const char *path, cli_array whole, croplet_window window);

void save_jpeg(const char *path, jpeg_recipe recipe);

#endif
