// A program without Python that loads the plug-in named by its argument, and crops the JPEG file on its standard input
// to its standard output through TensorFlow.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <iterator>
#include <string>

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/tf_tstring.h"

namespace {

TF_Status *const status = TF_NewStatus();

void check() {
  if (TF_GetCode(status) == TF_OK) return;
  std::cerr << TF_Message(status) << '\n';
  std::exit(1);
}

TF_Output finish(TF_OperationDescription *description) {
  TF_Operation *operation = TF_FinishOperation(description, status);
  check();
  return {operation, 0};
}

TF_Output placeholder(TF_Graph *graph, const char *name, TF_DataType type) {
  TF_OperationDescription *description = TF_NewOperation(graph, "Placeholder", name);
  TF_SetAttrType(description, "dtype", type);
  return finish(description);
}

}  // namespace

int main(int, char **argv) {
  TF_LoadLibrary(argv[1], status);
  check();

  TF_Graph *graph = TF_NewGraph();
  TF_Output inputs[] = {placeholder(graph, "contents", TF_STRING), placeholder(graph, "window", TF_INT32)};
  TF_OperationDescription *description = TF_NewOperation(graph, "DecodeAndCropJpeg", "crop");
  for (TF_Output input : inputs) TF_AddInput(description, input);
  TF_Output output = finish(description);

  std::string file(std::istreambuf_iterator<char>(std::cin), {});
  const int32_t window[] = {10, 21, 64, 99};
  const int64_t window_shape[] = {4};
  TF_Tensor *values[] = {TF_AllocateTensor(TF_STRING, nullptr, 0, sizeof(TF_TString)),
                         TF_AllocateTensor(TF_INT32, window_shape, 1, sizeof window)};
  auto *contents = static_cast<TF_TString *>(TF_TensorData(values[0]));
  TF_StringInit(contents);
  TF_StringCopy(contents, file.data(), file.size());
  std::memcpy(TF_TensorData(values[1]), window, sizeof window);

  TF_Session *session = TF_NewSession(graph, TF_NewSessionOptions(), status);
  check();
  TF_Tensor *crop;
  TF_SessionRun(session, nullptr, inputs, values, 2, &output, &crop, 1, nullptr, 0, nullptr, status);
  check();
  std::cout.write(static_cast<char *>(TF_TensorData(crop)), static_cast<std::streamsize>(TF_TensorByteSize(crop)));

  void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD);
  auto kernel_runs = reinterpret_cast<uint64_t (*)()>(dlsym(plugin, "croplet_tensorflow_kernel_runs"));
  return kernel_runs() == 1 ? 0 : 2;
}
