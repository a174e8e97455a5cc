#include "attrs/attrs.h"

#include <stdio.h>
#include <string.h>

void croplet_init_attrs(void *attrs, size_t size, const void *defaults, size_t defaults_size) {
  uint32_t struct_size = (uint32_t)size;
  if (!attrs || size < sizeof struct_size) return;
  memset(attrs, 0, size);
  memcpy(attrs, defaults, CROPLET_MIN(size, defaults_size));
  memcpy(attrs, &struct_size, sizeof struct_size);
}

croplet_status croplet_overlay_attrs(croplet_context *ctx, const char *op, const void *given, const void *defaults,
                                     size_t size, void *attrs) {
  memcpy(attrs, defaults, size);
  if (!given) return CROPLET_OK;
  uint32_t given_size;
  memcpy(&given_size, given, sizeof given_size);
  if (!given_size || given_size % sizeof given_size || given_size > size)
    return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT,
                        "attrs.struct_size is %u, but this library's is %zu; start from croplet_%s_defaults()",
                        given_size, size, op);
  size_t skipped = sizeof given_size;
  memcpy((char *)attrs + skipped, (const char *)given + skipped, given_size - skipped);
  return CROPLET_OK;
}

croplet_status croplet_check_flag(croplet_context *ctx, const char *name, int32_t value) {
  if (value == 0 || value == 1) return CROPLET_OK;
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s must be 0 or 1, not %d", name, value);
}

croplet_status croplet_parse_choice(croplet_context *ctx, const char *attribute, const char *text,
                                    const char *const *names, size_t count, int *index) {
  if (!text) return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s is null", attribute);
  for (*index = 0; (size_t)*index < count; ++*index)
    if (strcmp(text, names[*index]) == 0) return CROPLET_OK;
  char list[CROPLET_MESSAGE_SIZE / 2] = "";
  for (size_t i = 0; i < count; i++) {
    size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s\"%s\"", !i ? "" : i + 1 < count ? ", " : " or ", names[i]);
  }
  return croplet_fail(ctx, CROPLET_INVALID_ARGUMENT, "%s must be %s, not \"%.32s\"", attribute, list, text);
}
