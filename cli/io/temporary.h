// Files that are still being written, which are removed if the command ends early.
#ifndef CROPLET_CLI_TEMPORARY_H
#define CROPLET_CLI_TEMPORARY_H

typedef struct cli_temporary {
  char *path;
  int descriptor;  // open for writing; the caller closes it
  struct cli_temporary *next;
} cli_temporary;

// From now on, exit() and signals such as Ctrl-C's remove every temporary. The signals still end the command at once.
void cli_remove_temporaries_at_end(void);

// Makes a hidden file in the folder of `neighbour`. Returns NULL, with errno set, if it cannot.
cli_temporary *cli_create_temporary(const char *neighbour);

// Call it once the file has been renamed or removed.
void cli_forget_temporary(cli_temporary *temporary);

#endif
