#include "attr_flags.h"

#include <string.h>

static bool parse_choice(cli_setting setting, cli_error *error) {
  _Static_assert(sizeof error->text >= CROPLET_MESSAGE_SIZE, "the library's message fits");
  const cli_attr_flag *made = (const cli_attr_flag *)setting.flag;
  return croplet_parse_choice(made->attr, setting.text, setting.field, error->text) == CROPLET_OK;
}

static void write_help(FILE *help, const croplet_attr *attr, const void *field) {
  fputs(attr->help, help);
  if (attr->type == CROPLET_ATTR_FLAG)
    fputs(attr->initial ? " (default true)" : "", help);
  else if (attr->type != CROPLET_ATTR_CHOICE)
    fprintf(help, attr->initial == (int64_t)attr->initial ? " (default %.0f)" : " (default %.3g)", attr->initial);
  const char *separator = ". One of ";
  for (int32_t choice = 0; attr->choices && choice <= attr->most; choice++) {
    if (!*attr->choices[choice]) continue;
    fprintf(help, "%s%s%s", separator, attr->choices[choice], choice == *(const int32_t *)field ? " (default)" : "");
    separator = ", ";
  }
}

void cli_make_attr_flag(const croplet_attr *attr, void *attrs, cli_attr_flag *made) {
  static const cli_flag by_type[] = {
      [CROPLET_ATTR_FLAG] = {.parse = cli_parse_switch, .type = CLI_BOOL, .count = 1},
      [CROPLET_ATTR_CHOICE] = {.value = "NAME", parse_choice},
      [CROPLET_ATTR_INT32] = {.value = "N", cli_parse_numbers, .type = CLI_INT32, .count = 1},
      [CROPLET_ATTR_UINT64] = {.value = "N", cli_parse_numbers, .type = CLI_UINT64, .count = 1},
      [CROPLET_ATTR_FLOAT] = {.value = "F", cli_parse_numbers, .type = CLI_FLOAT32, .count = 1},
      [CROPLET_ATTR_FLOAT3] = {.value = "R,G,B", cli_parse_numbers, .type = CLI_FLOAT32, .count = 3}};
  *made = (cli_attr_flag){by_type[attr->type], .attr = attr};
  made->flag.name = made->name;
  made->flag.offset = attr->offset;
  made->flag.help = made->help;
  snprintf(made->name, sizeof made->name, "%s", attr->name);
  for (char *underscore; (underscore = strchr(made->name, '_'));) *underscore = '-';
  FILE *help = cli_must(fmemopen(made->help, sizeof made->help - 1, "w"));
  write_help(help, attr, croplet_attr_field(attr, attrs));
  fclose(help);
}
