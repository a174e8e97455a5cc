// Runtime dispatch. CMake compiles each vector routine once for every instruction set, with that set's name as a
// suffix; baseline code picks one with CROPLET_SELECT.
#ifndef CROPLET_CORE_ISA_H
#define CROPLET_CORE_ISA_H

#include <stdbool.h>

typedef enum {
  CROPLET_ISA_PORTABLE,
  CROPLET_ISA_NEON,
  CROPLET_ISA_AVX2,    // with BMI1, BMI2, FMA, F16C and MOVBE
  CROPLET_ISA_AVX512,  // F, BW, DQ, VL, VBMI and VBMI2
  CROPLET_ISA_COUNT
} croplet_isa;

extern const char *const croplet_isa_names[CROPLET_ISA_COUNT];

bool croplet_cpu_has(croplet_isa isa);

// CROPLET_ISA_COUNT for an unknown name.
croplet_isa croplet_isa_named(const char *name);

// The best that the CPU has and the environment allows.
croplet_isa croplet_default_isa(void);

// CROPLET_PER_ISA(type, name) declares every build of `name`; `type` is a function or object type.
#if defined(__x86_64__)
#define CROPLET_PER_ISA(type, name) extern type name##_portable, name##_avx2, name##_avx512
#define CROPLET_SELECT(isa, name) \
  (*((isa) == CROPLET_ISA_AVX512 ? &name##_avx512 : (isa) == CROPLET_ISA_AVX2 ? &name##_avx2 : &name##_portable))
#elif defined(__aarch64__)
#define CROPLET_PER_ISA(type, name) extern type name##_portable, name##_neon
#define CROPLET_SELECT(isa, name) (*((isa) == CROPLET_ISA_NEON ? &name##_neon : &name##_portable))
#else
#define CROPLET_PER_ISA(type, name) extern type name##_portable
#define CROPLET_SELECT(isa, name) (*((void)(isa), &name##_portable))
#endif

// In a file that is compiled per instruction set, this build's name for `name`.
#if defined(CROPLET_TARGET_AVX512)
#define CROPLET_THIS_ISA(name) name##_avx512
#elif defined(CROPLET_TARGET_AVX2)
#define CROPLET_THIS_ISA(name) name##_avx2
#elif defined(CROPLET_TARGET_NEON)
#define CROPLET_THIS_ISA(name) name##_neon
#else
#define CROPLET_THIS_ISA(name) name##_portable
#endif

#endif
