// Compiles only if abi.h agrees with ONNX Runtime's own header.
#include <onnxruntime_c_api.h>

#include <type_traits>

#include "abi.h"

#define CHECK_CONSTANT(name, value) static_assert((name) == (value), #name);
ORT_CONSTANTS(CHECK_CONSTANT)

// The real pointers may be noexcept, which is why they need only convert.
#define CHECK_FUNCTION(position, result, name, parameters)                     \
  static_assert(offsetof(OrtApi, name) == (position) * sizeof(void *), #name); \
  static_assert(std::is_convertible_v<decltype(OrtApi::name), std::add_pointer_t<result parameters>>, #name);
ORT_FUNCTIONS(CHECK_FUNCTION)

#define CHECK_MEMBER(real, ours, name)                                \
  static_assert(offsetof(real, name) == offsetof(ours, name), #name); \
  static_assert(std::is_convertible_v<decltype(real::name), decltype(ours::name)>, #name);
#define CHECK_OP_MEMBER(result, name, parameters) CHECK_MEMBER(OrtCustomOp, ort_custom_op, name)
ORT_CUSTOM_OP_MEMBERS(CHECK_OP_MEMBER)
CHECK_MEMBER(OrtApiBase, ort_api_base, GetApi)
CHECK_MEMBER(OrtApiBase, ort_api_base, GetVersionString)
