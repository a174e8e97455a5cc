#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "io/temporary.h"

#define COMMAND(name, summary) \
  { #name, "croplet " #name, summary, cli_##name }

static const struct command {
  const char *name;
  char *title;
  const char *summary;
  cli_command *run;
} commands[] = {COMMAND(crop, "Decode windows or tiles of JPEG files"),
                COMMAND(resize, "Crop, resize, flip and normalise JPEG files, for a model or a data set"),
                COMMAND(glimpse, "Extract padded glimpses from a JPEG, PNG or .npy file"),
                COMMAND(info, "Describe JPEG files from their headers"),
                {"check", "croplet check", "List the cut, damaged and misnamed files of a folder", cli_check_files},
#ifdef CROPLET_FUNCTION
                COMMAND(run, "Run a traced TensorFlow function"),
#endif
                {0}};

static void print_help(FILE *stream) {
  fputs("Usage: croplet COMMAND [OPTION...] ARGUMENT...\nTensorFlow's image input ops, exact and fast.\n\n", stream);
  for (const struct command *command = commands; command->name; command++)
    fprintf(stream, "  %-8s %s\n", command->name, command->summary);
  fputs(
      "\nFor example:\n  croplet crop photo.jpg --window 40,120,224,224 -o crop.png\n\n"
      "`croplet COMMAND --help` lists a command's options, and `croplet --version` the\n"
      "version. The exit code is 0 on success, 1 if any file failed, and 2 for a\n"
      "mistake in the command line.\n",
      stream);
}

static int dispatch(cli_session *session, int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return CLI_MISUSED;
  }
  for (const struct command *command = commands; command->name; command++) {
    if (strcmp(argv[1], command->name) != 0) continue;
    argv[1] = command->title;
    return command->run(session, argc - 1, argv + 1);
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
    print_help(stdout);
  else if (!strcmp(argv[1], "--version"))
    printf("croplet %s (%s)\n", croplet_version(), croplet_context_isa(session->ctx));
  else if (!strcmp(argv[1], "run"))
    cli_misuse("this build has no `run`; configure with -DCROPLET_FUNCTION=ON");
  else
    cli_misuse("unknown command '%s'", argv[1]);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  argp_err_exit_status = CLI_MISUSED;
  setvbuf(stderr, NULL, _IOLBF, 0);
  cli_remove_temporaries_at_end();
  cli_session session = {.ctx = cli_must(croplet_context_create(1))};
  int code = dispatch(&session, argc, argv);
  croplet_context_destroy(session.ctx);
  if (code || !(fflush(stdout) || ferror(stdout))) return code;
  cli_report("standard output", strerror(errno));
  return CLI_FAILED;
}
