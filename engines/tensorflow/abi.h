// The part of TensorFlow's stable C interface that the plug-in uses. It is looked up in the running process, so the
// plug-in builds without TensorFlow and one binary serves every version. abi_check.cc compares it with the real
// headers.
#ifndef CROPLET_TENSORFLOW_ABI_H
#define CROPLET_TENSORFLOW_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef TENSORFLOW_C_KERNELS_H_
typedef struct TF_KernelBuilder TF_KernelBuilder;
typedef struct TF_OpKernelConstruction TF_OpKernelConstruction;
typedef struct TF_OpKernelContext TF_OpKernelContext;
typedef struct TF_Status TF_Status;
typedef struct TF_Tensor TF_Tensor;
typedef struct TF_TString TF_TString;
typedef int TF_Code;
typedef int TF_DataType;
#endif

// X(name, value), for TF_<name>.
#define TENSORFLOW_CONSTANTS(X) X(OK, 0) X(INVALID_ARGUMENT, 3) X(RESOURCE_EXHAUSTED, 8)

// X(result, name, parameters), for TF_<name>.
#define TENSORFLOW_FUNCTIONS(X)                                                                                       \
  X(TF_Status *, NewStatus, (void))                                                                                   \
  X(void, DeleteStatus, (TF_Status *))                                                                                \
  X(void, SetStatus, (TF_Status *, TF_Code, const char *))                                                            \
  X(TF_Code, GetCode, (const TF_Status *))                                                                            \
  X(const char *, Message, (const TF_Status *))                                                                       \
  X(TF_KernelBuilder *, NewKernelBuilder,                                                                             \
    (const char *, const char *, void *(*)(TF_OpKernelConstruction *), void (*)(void *, TF_OpKernelContext *),        \
     void (*)(void *)))                                                                                               \
  X(void, KernelBuilder_Priority, (TF_KernelBuilder *, int32_t))                                                      \
  X(void, RegisterKernelBuilder, (const char *, TF_KernelBuilder *, TF_Status *))                                     \
  X(void, OpKernelConstruction_GetAttrBool, (TF_OpKernelConstruction *, const char *, unsigned char *, TF_Status *))  \
  X(void, OpKernelConstruction_GetAttrInt32, (TF_OpKernelConstruction *, const char *, int32_t *, TF_Status *))       \
  X(void, OpKernelConstruction_GetAttrInt64, (TF_OpKernelConstruction *, const char *, int64_t *, TF_Status *))       \
  X(void, OpKernelConstruction_GetAttrFloat, (TF_OpKernelConstruction *, const char *, float *, TF_Status *))         \
  X(void, OpKernelConstruction_GetAttrString, (TF_OpKernelConstruction *, const char *, char *, size_t, TF_Status *)) \
  X(bool, OpKernelConstruction_HasAttr, (TF_OpKernelConstruction *, const char *, TF_Status *))                       \
  X(void, OpKernelConstruction_Failure, (TF_OpKernelConstruction *, TF_Status *))                                     \
  X(void, OpKernelContext_Failure, (TF_OpKernelContext *, TF_Status *))                                               \
  X(int, NumInputs, (TF_OpKernelContext *))                                                                           \
  X(void, GetInput, (TF_OpKernelContext *, int, TF_Tensor **, TF_Status *))                                           \
  X(TF_DataType, ExpectedOutputDataType, (TF_OpKernelContext *, int))                                                 \
  X(TF_Tensor *, AllocateOutput, (TF_OpKernelContext *, int, TF_DataType, const int64_t *, int, size_t, TF_Status *)) \
  X(void, DeleteTensor, (TF_Tensor *))                                                                                \
  X(int, NumDims, (const TF_Tensor *))                                                                                \
  X(int64_t, Dim, (const TF_Tensor *, int))                                                                           \
  X(TF_DataType, TensorType, (const TF_Tensor *))                                                                     \
  X(size_t, DataTypeSize, (TF_DataType))                                                                              \
  X(size_t, TensorByteSize, (const TF_Tensor *))                                                                      \
  X(void *, TensorData, (const TF_Tensor *))                                                                          \
  X(const char *, StringGetDataPointer, (const TF_TString *))                                                         \
  X(size_t, StringGetSize, (const TF_TString *))

#endif
