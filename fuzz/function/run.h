// What the two function fuzzers share.
#ifndef CROPLET_FUZZ_FUNCTION_RUN_H
#define CROPLET_FUZZ_FUNCTION_RUN_H

#include <croplet/function.h>

// Aborts unless a failure, and only a failure, came with a message, in printable ASCII. Returns whether it is success.
bool succeeded(croplet_status status, const char *message);

// A small intact file.
croplet_tf_tensor sample_jpeg(void);

// Calls a function under small limits, on the portable build and the best one. Results must
// have their declared types, and the bytes that their shapes take.
void call_and_check(croplet_registry *registry, const croplet_function_signature *function,
                    const croplet_tf_tensor *arguments);

#endif
