#ifndef CROPLET_ONNXRUNTIME_OPS_H
#define CROPLET_ONNXRUNTIME_OPS_H

#include <croplet/placement.h>

#include "abi.h"
#include "common/adapter.h"

#define DECLARE_CONSTANT(name, value) name = (value),
enum { ORT_CONSTANTS(DECLARE_CONSTANT) };

enum {
  FLOAT = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT,
  UINT8 = ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,
  INT8 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8,
  INT32 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32,
  INT64 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64,
  BOOL = ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL,
  FLOAT16 = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16,
  BFLOAT16 = ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16
};

// For one of the types that images can have.
croplet_dtype dtype_of(ONNXTensorElementDataType type);

#define DECLARE_FUNCTION(position, result, name, parameters) ORT_DECLARE_MEMBER(result, name, parameters)
typedef struct {
  ORT_FUNCTIONS(DECLARE_FUNCTION)
} ort_api;

// Filled in before any op is registered.
extern ort_api ort;

// Passes on the outcome of one of the runtime's calls, and releases its status.
bool succeeded(OrtStatus *status, adapter_error *error);

enum { MAX_INPUTS = 4, MAX_OUTPUTS = 4, MAX_GRIDS = 256 };

typedef struct op_definition op_definition;

// A node's attributes. It never changes once made, since sessions run on many threads at once.
typedef struct {
  const op_definition *op;
  int jobs;  // the most to give the runtime's pool at a time
  croplet_limits limits;
  croplet_jpeg_attrs jpeg;
  croplet_glimpse_attrs glimpse;
  croplet_resize_attrs resize;
  int32_t size[2];  // zeros for none
  croplet_grid grids[MAX_GRIDS];
  size_t grid_count;
  croplet_geometry example;  // what the fit makes of an image of the node's size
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

enum { OP_COUNT = 14 };
extern const op_definition op_definitions[OP_COUNT];

// Lays the node's attributes over `attrs`, and checks the result.
bool read_attrs(const OrtKernelInfo *info, const croplet_attr_table *table, void *attrs, adapter_error *error);

bool read_optional_float(const OrtKernelInfo *info, const char *name, bool *present, float *number,
                         adapter_error *error);

// Reads a flat list of up to `most` pairs of positive integers. *count is 0 if the attribute is absent.
bool read_pairs(const OrtKernelInfo *info, const char *name, size_t most, int32_t *values, size_t *count,
                adapter_error *error);

// *data is NULL if the node skips this output.
bool allocate_output(const kernel_run *run, size_t index, const int64_t *shape, size_t rank, void **data,
                     adapter_error *error);

// Checks the shape of the first input, which holds JPEG bytes.
bool expect_contents(const kernel_run *run, adapter_error *error);

bool configure_jpeg(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error);
bool configure_resize(const OrtKernelInfo *info, op_kernel *kernel, adapter_error *error);
bool run_resize(kernel_run *run, adapter_error *error);

#endif
