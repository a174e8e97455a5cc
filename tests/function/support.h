// What the tests of the function runner share. Each test is a process, with a context and a registry of its own.
#ifndef CROPLET_TESTS_FUNCTION_SUPPORT_H
#define CROPLET_TESTS_FUNCTION_SUPPORT_H

#include <criterion/criterion.h>

#include "function/builder.h"

extern croplet_context *ctx;
extern croplet_registry *registry;
extern char message[CROPLET_MESSAGE_SIZE];

void set_up(void);
void tear_down(void);
#define FUNCTION_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down, .timeout = 120)

// Memory, and files of data/fixtures, that last until tear_down.
void *keep(void *memory);
wire fixture(const char *name);
croplet_tf_tensor fixture_array(const char *name);
croplet_tf_tensor fixture_jpeg(void);

#define VECTOR(tf_type, c_type, ...)                                       \
  ((croplet_tf_tensor){CROPLET_TF_##tf_type,                               \
                       1,                                                  \
                       {sizeof((c_type[]){__VA_ARGS__}) / sizeof(c_type)}, \
                       (c_type[]){__VA_ARGS__},                            \
                       sizeof((c_type[]){__VA_ARGS__})})
#define FLOATS(...) VECTOR(FLOAT32, float, __VA_ARGS__)
#define INTS(...) VECTOR(INT32, int32_t, __VA_ARGS__)

// The same elements under another shape.
#define SHAPED(tensor, ...) \
  reshaped(tensor, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
#define SCALAR(tensor) reshaped(tensor, NULL, 0)
croplet_tf_tensor reshaped(croplet_tf_tensor tensor, const int64_t *shape, size_t rank);

// Expands to an array and its length.
#define TENSORS(...) \
  (croplet_tf_tensor[]){__VA_ARGS__}, sizeof((croplet_tf_tensor[]){__VA_ARGS__}) / sizeof(croplet_tf_tensor)

// Registers a definition under a context id that no other has, and frees it.
croplet_status try_register(wire definition, const croplet_function_signature **signature);
const croplet_function_signature *must_register(wire definition);

// The results last until tear_down.
croplet_status try_call(const croplet_function_signature *function, const croplet_tf_tensor *arguments, size_t count,
                        croplet_tf_tensor *results);
croplet_tf_tensor must_call(const croplet_function_signature *function, const croplet_tf_tensor *arguments,
                            size_t count);

// `words` must be part of the message.
void expect_failure(croplet_status status, croplet_status expected, const char *words);

void expect_same(croplet_tf_tensor actual, croplet_tf_tensor expected);

// For float32: each element within `absolute`, plus `relative` of its value.
void expect_close(croplet_tf_tensor actual, croplet_tf_tensor expected, double absolute, double relative);

#endif
