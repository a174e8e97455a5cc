// Which files an output may not replace. Files and folders are known by their inodes, so no link or spelling of a
// path gets around this.
#ifndef CROPLET_CLI_PROTECTION_H
#define CROPLET_CLI_PROTECTION_H

#include <sys/stat.h>

#include "array/error.h"

// The command reads this file, or "-", so nothing may ever replace it.
void cli_protect_input(const char *path);

// This is an input folder, or a file or folder in one. Only --overwrite replaces it or anything under it.
void cli_protect_tree(const struct stat *status);

// Whether the output `path`, or "-", may be written.
bool cli_check_replacement(const char *path, bool overwrite, cli_error *error);

// Renames a finished file, unless links have led an earlier result of this command to the same place.
bool cli_place_result(const char *temporary, const char *final, cli_error *error);

#endif
