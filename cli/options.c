#include "options.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

#include "array/literal.h"
#include "array/npy.h"
#include "attr_flags.h"
#include "io/paths.h"
#include "io/protection.h"

bool cli_read_array(const cli_session *session, const char *text, cli_type type, cli_array *array, cli_error *error) {
  if (strcasecmp(cli_extension(text), ".npy") != 0) return cli_parse_literal(text, type, array, error);
  cli_protect_input(text);
  if (cli_load_npy(text, session->limits.max_memory_bytes, array, error) && cli_convert_array(array, type, error))
    return true;
  free(array->data);
  array->data = NULL;
  return false;
}

bool cli_parse_numbers(cli_setting setting, cli_error *error) {
  const cli_flag *flag = setting.flag;
  cli_array given;
  if (!cli_parse_literal(setting.text, flag->type, &given, error)) return false;
  size_t count = cli_element_count(&given), size = cli_types[flag->type].size;
  bool ok =
      count == 1 || count == (size_t)flag->count || CLI_FAIL(error, "expected %d numbers, not %zu", flag->count, count);
  for (size_t i = 0; ok && i < (size_t)flag->count; i++)
    memcpy((char *)setting.field + i * size, (char *)given.data + i % count * size, size);
  free(given.data);
  return ok;
}

bool cli_parse_positive(cli_setting setting, cli_error *error) {
  if (!cli_parse_numbers(setting, error)) return false;
  cli_array given = {.type = setting.flag->type, .data = setting.field};
  for (int i = 0; i < setting.flag->count; i++)
    if (!(cli_element(&given, i) > 0)) return CLI_FAIL(error, "expected a positive number");
  return true;
}

bool cli_parse_switch(cli_setting setting, cli_error *error) {
  uint8_t value = 0;
  if (!cli_parse_numbers((cli_setting){setting.session, setting.flag, setting.text, &value}, error))
    return CLI_FAIL(error, "expected true or false");
  *(int32_t *)setting.field = value;
  return true;
}

bool cli_parse_rows(cli_setting setting, cli_error *error) {
  const cli_flag *flag = setting.flag;
  cli_array given, *rows = setting.field;
  if (!cli_read_array(setting.session, setting.text, flag->type, &given, error)) return false;
  bool ok = given.rank && given.size_bytes && given.shape[given.rank - 1] == flag->count;
  if (ok) {
    char *data = cli_must(realloc(rows->data, rows->size_bytes + given.size_bytes));
    memcpy(data + rows->size_bytes, given.data, given.size_bytes);
    int64_t count = rows->shape[0] + (int64_t)cli_element_count(&given) / flag->count;
    *rows = (cli_array){flag->type, 2, {count, flag->count}, data, rows->size_bytes + given.size_bytes};
  }
  free(given.data);
  return ok || CLI_FAIL(error, "expected %d numbers, or rows of them, not the shape %s", flag->count,
                        cli_describe_shape(&given).text);
}

static const cli_flag session_flags[] = {
    {"threads", "N", CLI_NUMBERS(cli_session, threads, CLI_INT32, 1), "The default, 0, is one for each core"}, {0}};

enum { MAX_OPTIONS = 128, FIRST_KEY = 0x100 };

// argp's table, and what each of its entries stands for.
typedef struct {
  cli_session *session;
  struct argp_option options[MAX_OPTIONS];
  struct binding {
    const cli_flag *flag;
    void *field;
    const char *implied;  // the value when none is given
    char negated_name[48];
    cli_attr_flag made;  // what `flag` points to, if it is an attribute's
  } bindings[MAX_OPTIONS];
  int count;
} option_table;

static void add_option(option_table *table, struct argp_option option, const cli_flag *flag, void *target,
                       const char *implied) {
  if (!option.key) option.key = FIRST_KEY + table->count;
  table->options[table->count] = option;
  struct binding *binding = &table->bindings[table->count++];
  binding->flag = flag;
  binding->field = (char *)target + flag->offset;
  binding->implied = implied;
}

static void add_flag(option_table *table, const cli_flag *flag, void *target) {
  struct argp_option option = {flag->name, strcmp(flag->name, "output") ? 0 : 'o', flag->value, .doc = flag->help};
  if (flag->value) {
    add_option(table, option, flag, target, NULL);
    return;
  }
  option.arg = "BOOL";
  option.flags = OPTION_ARG_OPTIONAL;
  add_option(table, option, flag, target, "true");
  char *negated = table->bindings[table->count].negated_name;
  snprintf(negated, sizeof table->bindings->negated_name, "no-%s", flag->name);
  add_option(table, (struct argp_option){negated, .flags = OPTION_HIDDEN}, flag, target, "false");
}

static void add_group(option_table *table, cli_flag_group group) {
  table->options[table->count++] = (struct argp_option){.doc = group.title};
  for (const cli_flag *flag = group.flags; flag && flag->name; flag++) add_flag(table, flag, group.target);
  for (size_t i = 0; group.table && i < group.table->count; i++) {
    cli_attr_flag *made = &table->bindings[table->count].made;
    cli_make_attr_flag(&group.table->rows[i], group.attrs, made);
    add_flag(table, &made->flag, group.attrs);
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature.
static error_t parse_option(int key, char *value, struct argp_state *state) {
  option_table *table = state->input;
  if (key == ARGP_KEY_NO_ARGS) argp_usage(state);
  if (key == ARGP_KEY_ARGS) {
    table->session->operands = state->argv + state->next;
    table->session->operand_count = (size_t)(state->argc - state->next);
    return 0;
  }
  for (int i = 0; i < table->count; i++) {
    const cli_flag *flag = table->bindings[i].flag;
    if (!flag || table->options[i].key != key) continue;
    const char *text = value ? value : table->bindings[i].implied;
    cli_error error;
    if (!flag->parse((cli_setting){table->session, flag, text, table->bindings[i].field}, &error))
      cli_misuse("--%s %s: %s", flag->name, text, error.text);
    return 0;
  }
  return ARGP_ERR_UNKNOWN;
}

// The library's messages name attributes with underscores, so flags may be typed that way too.
static void hyphenate_flags(char **argv) {
  for (; *argv && strcmp(*argv, "--") != 0; argv++)
    for (char *at = *argv; !strncmp(*argv, "--", 2) && *at && *at != '='; at++)
      if (*at == '_') *at = '-';
}

void cli_require(const cli_session *session, croplet_status status) {
  if (status != CROPLET_OK) cli_misuse("%s", croplet_error_message(session->ctx));
}

void cli_start(cli_session *session, int argc, char **argv, const cli_syntax *syntax) {
  session->limits = croplet_context_limits(session->ctx);
  option_table table = {.session = session};
  for (const cli_flag_group *group = syntax->groups; group->title; group++) add_group(&table, *group);
  add_group(&table, (cli_flag_group){"Threads and limits (the limit on memory also bounds each input file):",
                                     session_flags, session, croplet_limits_table(), &session->limits});
  hyphenate_flags(argv);
  struct argp parser = {table.options, parse_option, syntax->operands, .doc = syntax->description};
  if (argp_parse(&parser, argc, argv, 0, NULL, &table)) cli_must(NULL);
  cli_require(session, croplet_context_set_pool(session->ctx, NULL, NULL, session->threads));
  cli_require(session, croplet_context_set_limits(session->ctx, session->limits));
}
