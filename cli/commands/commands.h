#ifndef CROPLET_CLI_COMMANDS_H
#define CROPLET_CLI_COMMANDS_H

#include "options.h"

// Starts `session`, which has only its context so far, from the arguments. Returns the exit code.
typedef int cli_command(cli_session *session, int argc, char **argv);

cli_command cli_crop, cli_resize, cli_glimpse, cli_info, cli_check_files, cli_run;

#endif
