// The arrays in data/fixtures.
#ifndef CROPLET_TESTS_FIXTURES_H
#define CROPLET_TESTS_FIXTURES_H

#include <stdio.h>

#include "array/npy.h"
#include "support/operator.h"

static inline cli_array load_fixture(const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/data/fixtures/%s.npy", CROPLET_SOURCE_DIR, name);
  cli_array array;
  cli_error error;
  REQUIRE(cli_load_npy(path, UINT64_MAX, &array, &error), "cannot read %s", path);
  return array;
}

#endif
