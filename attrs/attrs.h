// What the attrs of all operators have in common. Each struct starts with a uint32_t struct_size.
#ifndef CROPLET_ATTRS_ATTRS_H
#define CROPLET_ATTRS_ATTRS_H

#include "core/context.h"

// The body of each croplet_<op>_attrs_init.
void croplet_init_attrs(void *attrs, size_t size, const void *defaults, size_t defaults_size);

// Lays the caller's bytes (NULL for none) over the defaults, so that a program built with a shorter struct keeps
// working. `op` is the word in croplet_<op>_defaults.
croplet_status croplet_overlay_attrs(croplet_context *ctx, const char *op, const void *given, const void *defaults,
                                     size_t size, void *attrs);

croplet_status croplet_check_flag(croplet_context *ctx, const char *name, int32_t value);

// Sets *index to the place of `text` among `names`, or fails with a message that lists them.
croplet_status croplet_parse_choice(croplet_context *ctx, const char *attribute, const char *text,
                                    const char *const *names, size_t count, int *index);

#endif
