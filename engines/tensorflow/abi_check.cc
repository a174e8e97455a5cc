// Compiles only if abi.h agrees with TensorFlow's own headers.
#include <type_traits>

#include "tensorflow/c/kernels.h"
#include "tensorflow/c/tf_tstring.h"

#include "abi.h"

#define CHECK_CONSTANT(name, value) static_assert(TF_##name == (value), #name);
TENSORFLOW_CONSTANTS(CHECK_CONSTANT)

#define CHECK_FUNCTION(result, name, parameters) \
  static_assert(std::is_same_v<decltype(TF_##name), result parameters>, #name);
TENSORFLOW_FUNCTIONS(CHECK_FUNCTION)

static_assert(sizeof(TF_Code) == sizeof(int) && sizeof(TF_DataType) == sizeof(int));
