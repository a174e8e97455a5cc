// A packed, row-major array in the machine's byte order.
#ifndef CROPLET_CLI_ARRAY_H
#define CROPLET_CLI_ARRAY_H

#include <croplet/tensor.h>

#include "array/error.h"

typedef enum {
  CLI_BOOL,
  CLI_INT8,
  CLI_INT16,
  CLI_INT32,
  CLI_INT64,
  CLI_UINT8,
  CLI_UINT16,
  CLI_UINT32,
  CLI_UINT64,
  CLI_FLOAT16,
  CLI_FLOAT32,
  CLI_FLOAT64,
  CLI_BFLOAT16,
  CLI_TYPE_COUNT
} cli_type;

typedef struct {
  const char *name;  // NumPy's
  char kind;         // NumPy's letter: b, i, u or f. It has no bfloat16, and saves ml_dtypes' as V, for raw bytes
  size_t size;
} cli_type_info;

extern const cli_type_info cli_types[CLI_TYPE_COUNT];

// CLI_TYPE_COUNT for an unknown name.
cli_type cli_type_named(const char *name);

enum { CLI_MAX_RANK = 8 };

typedef struct {
  cli_type type;
  int rank;
  int64_t shape[CLI_MAX_RANK];
  void *data;  // for free()
  size_t size_bytes;
} cli_array;

// Sets size_bytes from the type and shape.
bool cli_measure_array(cli_array *array, cli_error *error);

// The same, and allocates the data.
bool cli_allocate_array(cli_array *array, cli_error *error);

size_t cli_element_count(const cli_array *array);

long double cli_element(const cli_array *array, size_t index);

// Refuses a value that an integer type cannot hold exactly, and the types float16 and bfloat16.
bool cli_set_element(cli_array *array, size_t index, long double value, cli_error *error);

// Changes the type in place, as cli_set_element does. A failure leaves the array as it was.
bool cli_convert_array(cli_array *array, cli_type type, cli_error *error);

// As Python prints it: "(2, 3)", "(2,)" or "()".
croplet_shape_text cli_describe_shape(const cli_array *array);

#endif
