// Walking every instruction set that this CPU has.
#ifndef CROPLET_TESTS_ISAS_H
#define CROPLET_TESTS_ISAS_H

#include "core/context.h"

// Runs the statement that follows with `ctx` on each in turn.
#define FOR_EACH_ISA(ctx)                                                                     \
  for (croplet_isa each_isa = CROPLET_ISA_PORTABLE; each_isa < CROPLET_ISA_COUNT; each_isa++) \
    if (croplet_context_set_isa(ctx, croplet_isa_names[each_isa]) == CROPLET_OK)

#endif
