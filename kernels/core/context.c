#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/parallel.h"

static croplet_limits default_limits(void) {
  croplet_limits limits;
  croplet_default_attrs(croplet_limits_table(), &limits);
  return limits;
}

void croplet_context_init(croplet_context *ctx, croplet_isa isa) {
  *ctx = (croplet_context){.isa = isa, .limits = default_limits(), .threads = 1};
}

croplet_context *croplet_context_create(int threads) {
  if (threads < 0) return NULL;
  croplet_context *ctx = aligned_alloc(_Alignof(croplet_context), sizeof *ctx);
  if (!ctx) return NULL;
  croplet_context_init(ctx, croplet_default_isa());
  croplet_context_set_pool(ctx, NULL, NULL, threads);
  return ctx;
}

void croplet_context_destroy(croplet_context *ctx) {
  if (!ctx) return;
  croplet_release_workers(ctx);
  croplet_release_scratch(ctx);
  free(ctx);
}

croplet_status croplet_begin_call(croplet_context *ctx) {
  if (!ctx) return CROPLET_INVALID_ARGUMENT;
  ctx->message[0] = '\0';
  return ctx->status = CROPLET_OK;
}

croplet_status croplet_end_call(croplet_context *ctx, croplet_status status) {
  croplet_trim_scratch(ctx);
  croplet_trim_idle_workers(ctx);
  ctx->status = status;
  if (status == CROPLET_OK) ctx->message[0] = '\0';
  return status;
}

croplet_status croplet_fail(croplet_context *ctx, croplet_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
  va_end(arguments);
  return ctx->status = status;
}

croplet_status croplet_load_attrs(croplet_context *ctx, const croplet_attr_table *table, const void *given,
                                  void *loaded) {
  croplet_status status = table->load(given, loaded, ctx->message);
  if (status != CROPLET_OK) ctx->status = status;
  return status;
}

const char *croplet_error_message(const croplet_context *ctx) { return ctx ? ctx->message : "the context is null"; }

const char *croplet_status_name(croplet_status status) {
  static const char *const names[] = {"ok",      "invalid argument", "bad window", "not a JPEG",   "truncated",
                                      "corrupt", "unsupported",      "over limit", "out of memory"};
  return (size_t)status < CROPLET_COUNT(names) ? names[status] : "unknown status";
}

const char *croplet_version(void) { return CROPLET_VERSION; }

const char *croplet_context_isa(const croplet_context *ctx) {
  return croplet_isa_names[ctx ? ctx->isa : croplet_default_isa()];
}

croplet_status croplet_context_set_isa(croplet_context *ctx, const char *name) {
  CROPLET_TRY(croplet_begin_call(ctx));
  if (!name) return CROPLET_REFUSE(ctx, "the instruction set's name is null");
  croplet_isa isa = croplet_isa_named(name);
  if (isa == CROPLET_ISA_COUNT)
    return CROPLET_REFUSE(ctx, "the instruction set must be portable, avx2, avx512 or neon, not \"%.32s\"", name);
  if (!croplet_cpu_has(isa)) return croplet_fail(ctx, CROPLET_UNSUPPORTED, "this CPU lacks %s", name);
  ctx->isa = isa;
  return CROPLET_OK;
}

croplet_limits croplet_context_limits(const croplet_context *ctx) { return ctx ? ctx->limits : default_limits(); }

croplet_status croplet_context_set_limits(croplet_context *ctx, croplet_limits limits) {
  CROPLET_TRY(croplet_begin_call(ctx));
  croplet_limits loaded;
  CROPLET_TRY(croplet_load_attrs(ctx, croplet_limits_table(), &limits, &loaded));
  ctx->limits = loaded;
  return CROPLET_OK;
}
