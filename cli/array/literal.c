#include "array/literal.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *at;
  cli_array *array;  // its extents are -1 until a list on that axis has ended
  size_t count;
  cli_error *error;
} parser;

static bool take(parser *self, const char *token) {
  self->at += strspn(self->at, " \t\n");
  if (strncasecmp(self->at, token, strlen(token)) != 0) return false;
  self->at += strlen(token);
  return true;
}

static bool expected(const parser *self, const char *what) {
  if (!*self->at) return CLI_FAIL(self->error, "expected %s at the end", what);
  return CLI_FAIL(self->error, "expected %s at '%.20s'", what, self->at);
}

static bool take_number(parser *self) {
  long double value = take(self, "true");
  if (!value && !take(self, "false")) {
    char *end;
    value = strtold(self->at, &end);
    if (end == self->at) return expected(self, "a number");
    self->at = end;
  }
  return cli_set_element(self->array, self->count++, value, self->error);
}

static bool take_value(parser *self, int axis, bool bracketed) {
  if (axis == self->array->rank) return take_number(self);
  if (bracketed && !take(self, "[")) return expected(self, "'['");
  int64_t length = 0, *extent = &self->array->shape[axis];
  if (!bracketed || !take(self, "]")) {
    do {
      if (!take_value(self, axis + 1, true)) return false;
      length++;
    } while (take(self, ","));
    if (bracketed && !take(self, "]")) return expected(self, "',' or ']'");
  }
  if (*extent >= 0 && *extent != length) return CLI_FAIL(self->error, "the lists differ in length");
  *extent = length;
  return true;
}

bool cli_parse_literal(const char *text, cli_type type, cli_array *array, cli_error *error) {
  // There are no more numbers than characters.
  *array = (cli_array){type, 1, {(int64_t)strlen(text)}, NULL, 0};
  if (!cli_allocate_array(array, error)) return false;

  parser self = {text, array, 0, error};
  int brackets = 0;
  while (take(&self, "[")) brackets++;
  self.at = text;
  array->rank = brackets ? brackets : strchr(text, ',') != NULL;
  for (int axis = 0; axis < CLI_MAX_RANK; axis++) array->shape[axis] = -1;
  bool ok = brackets <= CLI_MAX_RANK || CLI_FAIL(error, "the array has more than %d axes", CLI_MAX_RANK);
  ok = ok && take_value(&self, 0, brackets) && take(&self, "") && (!*self.at || expected(&self, "a comma or the end"));
  if (ok && cli_measure_array(array, error)) return true;
  free(array->data);
  array->data = NULL;
  return false;
}
