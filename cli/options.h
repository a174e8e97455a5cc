// Flags, described by tables, and the state that every command starts from.
#ifndef CROPLET_CLI_OPTIONS_H
#define CROPLET_CLI_OPTIONS_H

#include <croplet/jpeg.h>

#include "array/array.h"
#include "report.h"

typedef struct {
  croplet_context *ctx;  // has `threads` and `limits`
  int32_t threads;       // 0 for one on each core
  croplet_limits limits;
  char **operands;  // at least one
  size_t operand_count;
} cli_session;

typedef struct cli_flag cli_flag;

// One use of a flag.
typedef struct {
  const cli_session *session;
  const cli_flag *flag;
  const char *text;
  void *field;  // where the meaning of `text` goes
} cli_setting;

typedef bool cli_parser(cli_setting setting, cli_error *error);

struct cli_flag {
  const char *name;
  const char *value;  // as --help shows it; NULL for a switch, which also takes =false and the prefix no-
  cli_parser *parse;
  size_t offset;  // of the field in its group's target
  cli_type type;  // of the numbers, for the parsers below
  int count;
  const char *help;
};

// For the middle of a cli_flag.
#define CLI_NUMBERS(owner, field, type, count) cli_parse_numbers, offsetof(owner, field), type, count
#define CLI_POSITIVE(owner, field, type, count) cli_parse_positive, offsetof(owner, field), type, count
#define CLI_SWITCH(owner, field) NULL, cli_parse_switch, offsetof(owner, field), CLI_BOOL, 1
#define CLI_ROWS(owner, field, type, count) cli_parse_rows, offsetof(owner, field), type, count
#define CLI_CUSTOM(owner, field, parser) parser, offsetof(owner, field), CLI_BOOL, 0

cli_parser cli_parse_numbers;   // `count` numbers, or one that stands for them all
cli_parser cli_parse_positive;  // the same, above 0, so that 0 can stand for a flag that was not given
cli_parser cli_parse_switch;    // into an int32_t
cli_parser cli_parse_rows;      // appends rows of `count` numbers, typed or in a .npy file, to a cli_array

// A heading of --help, with the command's own flags and then one for each of an op's attributes. Either may be absent.
typedef struct {
  const char *title;
  const cli_flag *flags;  // until one with no name
  void *target;
  const croplet_attr_table *table;
  void *attrs;  // the table's struct, which holds the defaults
} cli_flag_group;

// Sets *attrs to the defaults, which the flags then change.
static inline cli_flag_group cli_jpeg_flags(croplet_jpeg_attrs *attrs) {
  *attrs = croplet_jpeg_defaults();
  return (cli_flag_group){"JPEG attributes:", .table = croplet_jpeg_table(), .attrs = attrs};
}

typedef struct {
  const char *operands, *description;  // as in argp
  cli_flag_group groups[6];            // until one with no title
} cli_syntax;

// Parses the command line, adding the flags for threads and limits. Exits after --help or a mistake.
void cli_start(cli_session *session, int argc, char **argv, const cli_syntax *syntax);

// Exits unless the library accepted what the flags asked for.
void cli_require(const cli_session *session, croplet_status status);

// An array that is typed or, if `text` ends in .npy, read from that file and converted.
bool cli_read_array(const cli_session *session, const char *text, cli_type type, cli_array *array, cli_error *error);

#endif
