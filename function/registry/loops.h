// The inner loops of casts and arithmetic.
#ifndef CROPLET_FUNCTION_LOOPS_H
#define CROPLET_FUNCTION_LOOPS_H

#include <croplet/function.h>

// Arithmetic is done in one of four types, which hold every value of the narrower ones.
typedef enum { WIDE_FLOAT32, WIDE_FLOAT64, WIDE_INT32, WIDE_INT64, WIDE_COUNT } croplet_fn_wide_type;

typedef enum {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,  // floats only
  MINIMUM,
  FLOOR_DIVIDE,          // no integer divisor may be 0
  FLOOR_DIVIDE_FLOAT16,  // as in TensorFlow, the quotient is rounded to float16 before its floor is taken
  OPERATION_COUNT
} croplet_fn_operation;

typedef void croplet_fn_converter(void *restrict to, const void *restrict from, size_t count);

// z[i] = x[i] op y[i]. `z` may be `x` or `y`, but overlaps them in no other way.
typedef void croplet_fn_binary_loop(void *z, const void *x, const void *y, size_t count);

// A converter is NULL where there is nothing to do.
typedef struct {
  croplet_fn_converter *widen[CROPLET_TF_FLOAT16 + 1], *narrow[CROPLET_TF_FLOAT16 + 1];  // by croplet_tf_type
  croplet_fn_converter *between[WIDE_COUNT][WIDE_COUNT];                                 // by source, then destination
  // By destination, then source. Floats saturate, so they cannot go by way of `narrow`, which wraps.
  croplet_fn_converter *to_narrow_integer[CROPLET_TF_FLOAT16 + 1][WIDE_COUNT];
  croplet_fn_converter *to_bool[WIDE_COUNT];
  croplet_fn_binary_loop *binary[OPERATION_COUNT][WIDE_COUNT];
} croplet_fn_loops;

// The portable build has the baseline's vectors, which on aarch64 are NEON's. The other exists on x86-64.
extern const croplet_fn_loops croplet_fn_loops_portable, croplet_fn_loops_avx2;

#endif
