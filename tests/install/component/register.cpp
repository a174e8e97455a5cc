#include <croplet/function.h>

#include <fstream>
#include <iterator>
#include <string>

// Succeeds if the file holds a function of two arguments.
int main(int argc, char **argv) {
  std::ifstream stream(argv[argc - 1], std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(stream), {});
  croplet_registry *registry = croplet_registry_create();
  const croplet_function_signature *signature = nullptr;
  croplet_register_function(registry, bytes.data(), bytes.size(), &signature, nullptr);
  bool found = signature && signature->argument_count == 2;
  croplet_registry_destroy(registry);
  return found ? 0 : 1;
}
