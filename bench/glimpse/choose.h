#ifndef CROPLET_BENCH_GLIMPSE_CHOOSE_H
#define CROPLET_BENCH_GLIMPSE_CHOOSE_H

#include <string.h>

#include "harness/harness.h"

// Whether the case's name starts with an operand, or there are none.
static inline bool bench_is_chosen(const bench_session *session, const char *name) {
  for (int i = 0; i < session->operand_count; i++)
    if (!strncmp(name, session->operands[i], strlen(session->operands[i]))) return true;
  return !session->operand_count;
}

#endif
