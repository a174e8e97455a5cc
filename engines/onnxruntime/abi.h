// The part of ONNX Runtime's C interface that the ops use. Its Python package has no headers, and its tables only ever
// grow at the end, so the entries are named here by position and the library builds without the runtime. abi_check.cc
// compares this file with the real header.
#ifndef CROPLET_ONNXRUNTIME_ABI_H
#define CROPLET_ONNXRUNTIME_ABI_H

#include <stddef.h>
#include <stdint.h>

// ONNX Runtime 1.17, the first to lend custom ops its thread pool.
enum { ORT_OLDEST_API_VERSION = 17 };

#ifndef ORT_API_VERSION
typedef struct OrtApi OrtApi;
typedef struct OrtCustomOp OrtCustomOp;
typedef struct OrtCustomOpDomain OrtCustomOpDomain;
typedef struct OrtKernelContext OrtKernelContext;
typedef struct OrtKernelInfo OrtKernelInfo;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtShapeInferContext OrtShapeInferContext;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtValue OrtValue;
typedef int ONNXTensorElementDataType;
typedef int OrtCustomOpInputOutputCharacteristic;
typedef int OrtErrorCode;
typedef int OrtMemType;
#endif

// X(name, value)
#define ORT_CONSTANTS(X)                       \
  X(ORT_FAIL, 1)                               \
  X(ORT_INVALID_ARGUMENT, 2)                   \
  X(INPUT_OUTPUT_REQUIRED, 0)                  \
  X(INPUT_OUTPUT_OPTIONAL, 1)                  \
  X(OrtMemTypeDefault, 0)                      \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, 1)    \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, 2)    \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, 3)     \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, 6)    \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, 7)    \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, 9)     \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, 10) \
  X(ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16, 16)

// X(position in OrtApi, result, name, parameters)
#define ORT_FUNCTIONS(X)                                                                                             \
  X(0, OrtStatus *, CreateStatus, (OrtErrorCode, const char *))                                                      \
  X(2, const char *, GetErrorMessage, (const OrtStatus *))                                                           \
  X(26, OrtStatus *, CreateCustomOpDomain, (const char *, OrtCustomOpDomain **))                                     \
  X(27, OrtStatus *, CustomOpDomain_Add, (OrtCustomOpDomain *, const OrtCustomOp *))                                 \
  X(28, OrtStatus *, AddCustomOpDomain, (OrtSessionOptions *, OrtCustomOpDomain *))                                  \
  X(51, OrtStatus *, GetTensorMutableData, (OrtValue *, void **))                                                    \
  X(61, OrtStatus *, GetDimensionsCount, (const OrtTensorTypeAndShapeInfo *, size_t *))                              \
  X(62, OrtStatus *, GetDimensions, (const OrtTensorTypeAndShapeInfo *, int64_t *, size_t))                          \
  X(65, OrtStatus *, GetTensorTypeAndShape, (const OrtValue *, OrtTensorTypeAndShapeInfo **))                        \
  X(85, OrtStatus *, KernelInfoGetAttribute_float, (const OrtKernelInfo *, const char *, float *))                   \
  X(86, OrtStatus *, KernelInfoGetAttribute_int64, (const OrtKernelInfo *, const char *, int64_t *))                 \
  X(87, OrtStatus *, KernelInfoGetAttribute_string, (const OrtKernelInfo *, const char *, char *, size_t *))         \
  X(88, OrtStatus *, KernelContext_GetInputCount, (const OrtKernelContext *, size_t *))                              \
  X(89, OrtStatus *, KernelContext_GetOutputCount, (const OrtKernelContext *, size_t *))                             \
  X(90, OrtStatus *, KernelContext_GetInput, (const OrtKernelContext *, size_t, const OrtValue **))                  \
  X(91, OrtStatus *, KernelContext_GetOutput, (OrtKernelContext *, size_t, const int64_t *, size_t, OrtValue **))    \
  X(93, void, ReleaseStatus, (OrtStatus *))                                                                          \
  X(99, void, ReleaseTensorTypeAndShapeInfo, (OrtTensorTypeAndShapeInfo *))                                          \
  X(101, void, ReleaseCustomOpDomain, (OrtCustomOpDomain *))                                                         \
  X(162, OrtStatus *, KernelInfoGetAttributeArray_float, (const OrtKernelInfo *, const char *, float *, size_t *))   \
  X(163, OrtStatus *, KernelInfoGetAttributeArray_int64, (const OrtKernelInfo *, const char *, int64_t *, size_t *)) \
  X(274, OrtStatus *, KernelContext_ParallelFor,                                                                     \
    (const OrtKernelContext *, void (*)(void *, size_t), size_t, size_t, void *))

// X(result, name, parameters), for each member of OrtCustomOp after `version`, in order.
#define ORT_CUSTOM_OP_MEMBERS(X)                                                                        \
  X(void *, CreateKernel, (const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *))                 \
  X(const char *, GetName, (const OrtCustomOp *))                                                       \
  X(const char *, GetExecutionProviderType, (const OrtCustomOp *))                                      \
  X(ONNXTensorElementDataType, GetInputType, (const OrtCustomOp *, size_t))                             \
  X(size_t, GetInputTypeCount, (const OrtCustomOp *))                                                   \
  X(ONNXTensorElementDataType, GetOutputType, (const OrtCustomOp *, size_t))                            \
  X(size_t, GetOutputTypeCount, (const OrtCustomOp *))                                                  \
  X(void, KernelCompute, (void *, OrtKernelContext *))                                                  \
  X(void, KernelDestroy, (void *))                                                                      \
  X(OrtCustomOpInputOutputCharacteristic, GetInputCharacteristic, (const OrtCustomOp *, size_t))        \
  X(OrtCustomOpInputOutputCharacteristic, GetOutputCharacteristic, (const OrtCustomOp *, size_t))       \
  X(OrtMemType, GetInputMemoryType, (const OrtCustomOp *, size_t))                                      \
  X(int, GetVariadicInputMinArity, (const OrtCustomOp *))                                               \
  X(int, GetVariadicInputHomogeneity, (const OrtCustomOp *))                                            \
  X(int, GetVariadicOutputMinArity, (const OrtCustomOp *))                                              \
  X(int, GetVariadicOutputHomogeneity, (const OrtCustomOp *))                                           \
  X(OrtStatus *, CreateKernelV2, (const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *, void **)) \
  X(OrtStatus *, KernelComputeV2, (void *, OrtKernelContext *))                                         \
  X(OrtStatus *, InferOutputShapeFn, (const OrtCustomOp *, OrtShapeInferContext *))                     \
  X(int, GetStartVersion, (const OrtCustomOp *))                                                        \
  X(int, GetEndVersion, (const OrtCustomOp *))

#define ORT_DECLARE_MEMBER(result, name, parameters) result(*name) parameters;  // NOLINT(bugprone-macro-parentheses)

// OrtCustomOp, as far as version 17 has it.
typedef struct {
  uint32_t version;
  ORT_CUSTOM_OP_MEMBERS(ORT_DECLARE_MEMBER)
} ort_custom_op;

// OrtApiBase.
typedef struct {
  const OrtApi *(*GetApi)(uint32_t version);
  const char *(*GetVersionString)(void);
} ort_api_base;

#endif
