// What an op sees while it runs: its inputs, and three ways to get its output.
#ifndef CROPLET_FUNCTION_CALL_H
#define CROPLET_FUNCTION_CALL_H

#include "program.h"

typedef struct {
  croplet_context *ctx;
  const croplet_fn_step *step;
  char *message;
  // For call.c alone:
  struct croplet_fn_value *values, *output;
  uint64_t held_bytes;
} croplet_fn_call;

const croplet_tf_tensor *croplet_fn_input(const croplet_fn_call *call, size_t index);

// Of `shaped`, these read the rank and the shape. The type is the step's.

// New memory, which counts against max_memory_bytes.
croplet_status croplet_fn_new_output(croplet_fn_call *call, const croplet_tf_tensor *shaped, void **data);

// The memory of an input of the same type and size that nothing else will read, if there is one, or else new memory.
croplet_status croplet_fn_output_in_place(croplet_fn_call *call, const croplet_tf_tensor *shaped, void **data);

// The elements of the first input as they are, under a shape that has as many.
void croplet_fn_reshape_input(croplet_fn_call *call, const croplet_tf_tensor *shaped);

// The output of a Const.
void croplet_fn_borrow_output(croplet_fn_call *call, const croplet_tf_tensor *tensor);

// Memory that counts like an output, for an op to give back before it returns.
croplet_status croplet_fn_acquire(croplet_fn_call *call, size_t bytes, void **memory);
void croplet_fn_give_back(croplet_fn_call *call, size_t bytes, void *memory);

// Refuses an input, called `name` in the message, that is not of this rank, or not a vector of this length.
croplet_status croplet_fn_expect_rank(croplet_fn_call *call, size_t index, const char *name, int rank);
croplet_status croplet_fn_expect_vector(croplet_fn_call *call, size_t index, const char *name, int64_t length);

#endif
