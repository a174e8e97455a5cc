#ifndef CROPLET_ONNXRUNTIME_OPS_H
#define CROPLET_ONNXRUNTIME_OPS_H

#include "abi.h"
#include "common/adapter.h"

#define DECLARE_CONSTANT(name, value) name = (value),
enum { ORT_CONSTANTS(DECLARE_CONSTANT) };

enum {
  FLOAT = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT,
  UINT8 = ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,
  INT32 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32,
  INT64 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64,
  BOOL = ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL,
  FLOAT16 = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16
};

#define DECLARE_FUNCTION(position, result, name, parameters) ORT_DECLARE_MEMBER(result, name, parameters)
typedef struct {
  ORT_FUNCTIONS(DECLARE_FUNCTION)
} ort_api;

// Filled in before any op is registered.
extern ort_api ort;

// Passes on the outcome of one of the runtime's calls, and releases its status.
bool succeeded(OrtStatus *status, adapter_error *error);

enum { MAX_INPUTS = 4, MAX_OUTPUTS = 2 };

typedef struct op_definition op_definition;

// A node's attributes. It never changes once made, since sessions run on many threads at once.
typedef struct {
  const op_definition *op;
  int jobs;  // the most to give the runtime's pool at a time
  croplet_limits limits;
  croplet_jpeg_attrs jpeg;
  croplet_glimpse_attrs glimpse;
  croplet_resize_attrs resize;
  int64_t size[2];
  // A graph does not know an image's size, so it cannot work out the central window itself.
  bool has_center_fraction;
  float center_fraction;
} op_kernel;

// One run of a kernel.
typedef struct {
  const op_kernel *kernel;
  OrtKernelContext *context;
  croplet_context *ctx;
  bool has_input[MAX_INPUTS];
  adapter_tensor inputs[MAX_INPUTS];
  size_t output_count;  // that the node lists
} kernel_run;

// An op with one set of types. Lists of types end at the first 0.
struct op_definition {
  const char *name;
  ONNXTensorElementDataType inputs[MAX_INPUTS + 1], outputs[MAX_OUTPUTS + 1];
  size_t required_inputs;  // of the outputs, only the first is required
  bool (*configure)(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error);
  bool (*run)(kernel_run *run, adapter_error *error);
};

enum { OP_COUNT = 8 };
extern const op_definition op_definitions[OP_COUNT];

// Lays the node's attributes over `attrs`, and checks the result.
bool read_attrs(const OrtKernelInfo *info, const croplet_attr_table *table, void *attrs, adapter_error *error);

bool read_optional_float(const OrtKernelInfo *info, const char *name, bool *present, float *number,
                         adapter_error *error);

// Reads an attribute that must be there, as a list of two integers.
bool read_integer_pair(const OrtKernelInfo *info, const char *name, int64_t values[2], adapter_error *error);

// *data is NULL if the node skips this output.
bool allocate_output(const kernel_run *run, size_t index, const int64_t *shape, size_t rank, void **data,
                     adapter_error *error);

// Checks the shape of the first input, which holds JPEG bytes.
bool expect_contents(const kernel_run *run, adapter_error *error);

bool configure_jpeg(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error);
bool configure_resize(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error);
bool run_resize(kernel_run *run, adapter_error *error);

#endif
