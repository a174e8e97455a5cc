// Runs a traced TensorFlow function on croplet's kernels, without TensorFlow. This is the optional library
// croplet::function (pkg-config croplet-function).
//
// Each call that can fail takes a `message`, which may be NULL. It receives the reason, or "" on success.
#ifndef CROPLET_FUNCTION_H
#define CROPLET_FUNCTION_H

#include <croplet/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// The numbers are those of TensorFlow's DataType.
typedef enum croplet_tf_type {
  CROPLET_TF_FLOAT32 = 1,
  CROPLET_TF_FLOAT64 = 2,
  CROPLET_TF_INT32 = 3,
  CROPLET_TF_UINT8 = 4,
  CROPLET_TF_INT16 = 5,
  CROPLET_TF_INT8 = 6,
  CROPLET_TF_STRING = 7,  // scalars only
  CROPLET_TF_INT64 = 9,
  CROPLET_TF_BOOL = 10,  // one byte, 0 or 1
  CROPLET_TF_UINT16 = 17,
  CROPLET_TF_FLOAT16 = 19
} croplet_tf_type;

// "float32", "uint8", "string" and so on, as in TensorFlow and NumPy; NULL for a number that is not listed above.
CROPLET_API const char *croplet_tf_type_name(int32_t type);

// The bytes of one element; 1 for a string, and 0 for a number that is not listed above.
CROPLET_API size_t croplet_tf_type_size(int32_t type);

#define CROPLET_TF_MAX_RANK 8

// A packed, row-major tensor. A string has rank 0, and `data` and `size_bytes` are its bytes, with no terminator.
typedef struct croplet_tf_tensor {
  int32_t type;  // a croplet_tf_type
  int32_t rank;
  int64_t shape[CROPLET_TF_MAX_RANK];
  const void *data;  // aligned for the type
  size_t size_bytes;
} croplet_tf_tensor;

static inline croplet_tf_tensor croplet_tf_string(const void *bytes, size_t size) {
  croplet_tf_tensor tensor = {CROPLET_TF_STRING, 0, {0}, bytes, size};
  return tensor;
}

typedef struct croplet_function_parameter {
  const char *name;
  int32_t type;  // a croplet_tf_type
} croplet_function_parameter;

// A signature belongs to the registry, and neither moves nor changes until the registry is destroyed. Its names are
// printable ASCII.
typedef struct croplet_function_signature {
  uint64_t context_id;
  const char *name;
  size_t argument_count, result_count;
  const croplet_function_parameter *arguments, *results;
} croplet_function_signature;

// Holds functions by context id and name. A context id is TensorFlow's number for a set of functions, and has nothing
// to do with a croplet_context. Any number of threads may register, find and call at once.
typedef struct croplet_registry croplet_registry;

// Returns NULL when memory runs out.
CROPLET_API croplet_registry *croplet_registry_create(void);

// Accepts NULL. No call on the registry may still be running. Results outlive it.
CROPLET_API void croplet_registry_destroy(croplet_registry *registry);

// Registers a serialized RegisterFunctionRequest under its own context id, or a bare FunctionDef under context id 0.
// `bytes` is borrowed for the call. Unless `signature` is NULL, *signature receives the function's name and types, or
// NULL on failure. Registering the same definition again succeeds. The failures are:
//   CROPLET_CORRUPT           the bytes are neither message
//   CROPLET_INVALID_ARGUMENT  the function is ill-formed, or another one has this name and context id
//   CROPLET_UNSUPPORTED       it has an op, type or attribute value that croplet does not run
//   CROPLET_OVER_LIMIT        the message, or the constants that it declares, are too large
CROPLET_API croplet_status croplet_register_function(croplet_registry *registry, const void *bytes, size_t size,
                                                     const croplet_function_signature **signature,
                                                     char message[CROPLET_MESSAGE_SIZE]);

// The same for a bare FunctionDef, under a context id of the caller's choice.
CROPLET_API croplet_status croplet_register_function_def(croplet_registry *registry, uint64_t context_id,
                                                         const void *bytes, size_t size,
                                                         const croplet_function_signature **signature,
                                                         char message[CROPLET_MESSAGE_SIZE]);

// NULL if there is no such function.
CROPLET_API const croplet_function_signature *croplet_find_function(croplet_registry *registry, uint64_t context_id,
                                                                    const char *name);

// Runs a function with the threads, instruction set and limits of `ctx`. Arguments are positional, borrowed for the
// call and never written; both counts and each argument's type must be the signature's. On success the caller owns
// each result, may write to it, and frees it with croplet_free_result. On failure no result holds memory, and the
// message names the node that failed.
CROPLET_API croplet_status croplet_call_function(croplet_context *ctx, croplet_registry *registry, uint64_t context_id,
                                                 const char *name, const croplet_tf_tensor *arguments,
                                                 size_t argument_count, croplet_tf_tensor *results, size_t result_count,
                                                 char message[CROPLET_MESSAGE_SIZE]);

// Frees a result's data, on any thread, and zeroes the struct. Accepts NULL and a zeroed struct.
CROPLET_API void croplet_free_result(croplet_tf_tensor *result);

#ifdef __cplusplus
}
#endif

#endif
