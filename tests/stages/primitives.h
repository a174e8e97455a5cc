// Checks of kernels/simd, compiled once for each instruction set. Each call tries every primitive of one header on new
// random input. The tests themselves are baseline code, so that any CPU can run as far as skipping them.
#ifndef CROPLET_TESTS_STAGES_PRIMITIVES_H
#define CROPLET_TESTS_STAGES_PRIMITIVES_H

#include "stages/harness.h"

typedef void check_primitives_fn(void);
CROPLET_PER_ISA(check_primitives_fn, check_vec_h);
CROPLET_PER_ISA(check_primitives_fn, check_copy_h);
CROPLET_PER_ISA(check_primitives_fn, check_bits_h);
CROPLET_PER_ISA(check_primitives_fn, check_float_h);
CROPLET_PER_ISA(check_primitives_fn, check_convert_h);
CROPLET_PER_ISA(check_primitives_fn, check_half_floats);

// For a condition on element `i`.
#define CHECK_EACH(count, condition) \
  for (int i = 0; i < (int)(count); i++) CHECK(condition, "element %d", i)

#endif
