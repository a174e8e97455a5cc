// A file's name may hold any bytes. In either form of the list it can neither break the syntax nor drive a terminal.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "commands/check.h"

enum { NOT_UTF8 = -1, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct {
  int32_t code;  // NOT_UTF8 for a byte that starts no character
  int size;
} character;

static character first_character(const char *text) {
  static const int32_t least_code_by_size[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const character stray_byte = {NOT_UTF8, 1};
  const uint8_t *bytes = (const uint8_t *)text;
  if (bytes[0] < 0x80) return (character){bytes[0], 1};
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return stray_byte;
  int size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  int32_t code = bytes[0] & 0x7F >> size;
  for (int i = 1; i < size; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return stray_byte;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < least_code_by_size[size] || code > 0x10FFFF || surrogate ? stray_byte : (character){code, size};
}

// Not a stray byte or a control character, nor one that ends a line or changes the direction of what follows.
static bool is_plain(int32_t code) {
  return code >= ' ' && !(code >= 0x7F && code <= 0x9F) && !(code >= 0x2028 && code <= 0x202E) &&
         !(code >= 0x2066 && code <= 0x2069);
}

static void print_cell(const char *text) {
  for (character next; *text; text += next.size) {
    next = first_character(text);
    bool plain = is_plain(next.code) && next.code != '\\';
    for (int i = 0; i < next.size; i++) printf(plain ? "%c" : "\\x%02x", (uint8_t)text[i]);
  }
}

void cli_print_problem_table(const cli_check_result *result) {
  if (result->problem_count) puts("problem\tfile\tdetail");
  for (size_t i = 0; i < result->problem_count; i++) {
    const cli_problem *problem = &result->problems[i];
    // A spreadsheet would take a cell that starts with one of these for a formula, or for quoted text.
    printf("%s\t%s", problem->kind,
           problem->path[0] && problem->path[1] && strchr("=+-@\"", problem->path[0]) ? "./" : "");
    print_cell(problem->path);
    putchar('\t');
    print_cell(problem->detail);
    putchar('\n');
  }
}

// Returns whether the text was UTF-8, so that the string says exactly what it did.
static bool print_json_string(const char *text) {
  bool exact = true;
  putchar('"');
  for (character next; *text; text += next.size) {
    next = first_character(text);
    exact &= next.code != NOT_UTF8;
    if (is_plain(next.code))
      printf("%s%.*s", next.code == '"' || next.code == '\\' ? "\\" : "", next.size, text);
    else
      printf("\\u%04x", next.code == NOT_UTF8 ? REPLACEMENT_CHARACTER : next.code);
  }
  putchar('"');
  return exact;
}

static void print_json_problem(const cli_problem *problem) {
  printf("{\"problem\": \"%s\", \"file\": ", problem->kind);
  if (!print_json_string(problem->path)) {
    fputs(", \"file_hex\": \"", stdout);
    for (const char *at = problem->path; *at; at++) printf("%02x", (uint8_t)*at);
    putchar('"');
  }
  fputs(", \"detail\": ", stdout);
  print_json_string(problem->detail);
  putchar('}');
}

void cli_print_problem_json(const cli_check_result *result) {
  printf("{\"checked\": %zu, \"skipped\": %zu, \"problems\": [", result->checked, result->skipped);
  for (size_t i = 0; i < result->problem_count; i++) {
    fputs(i ? ",\n  " : "\n  ", stdout);
    print_json_problem(&result->problems[i]);
  }
  puts(result->problem_count ? "\n]}" : "]}");
}
