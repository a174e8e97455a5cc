#include "core/isa.h"

#include <stdlib.h>
#include <string.h>

const char *const croplet_isa_names[CROPLET_ISA_COUNT] = {"portable", "neon", "avx2", "avx512"};

bool croplet_cpu_has(croplet_isa isa) {
  switch (isa) {
    case CROPLET_ISA_PORTABLE:
#if defined(__aarch64__)
    case CROPLET_ISA_NEON:
#endif
      return true;
#if defined(__x86_64__)
    case CROPLET_ISA_AVX2:  // every CPU with these three has BMI1, F16C and MOVBE too
      return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    case CROPLET_ISA_AVX512:
      return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
             __builtin_cpu_supports("avx512vbmi2");
#endif
    default:
      return false;
  }
}

croplet_isa croplet_isa_named(const char *name) {
  croplet_isa isa = CROPLET_ISA_PORTABLE;
  while (isa < CROPLET_ISA_COUNT && strcmp(name, croplet_isa_names[isa]) != 0) isa++;
  return isa;
}

croplet_isa croplet_default_isa(void) {
  const char *cap = getenv("CROPLET_ISA");
  croplet_isa isa = cap ? croplet_isa_named(cap) : CROPLET_ISA_COUNT;
  while (!croplet_cpu_has(isa)) isa--;
  return isa;
}
