// Where results go, and in what format.
#ifndef CROPLET_CLI_DESTINATION_H
#define CROPLET_CLI_DESTINATION_H

#include "options.h"

typedef enum { CLI_NO_FORMAT, CLI_PNG, CLI_JPEG, CLI_PPM, CLI_NPY } cli_format;

typedef struct {
  const char *path;
  cli_format format;
  cli_format usual_format;  // when neither the path nor a flag says; PNG if this does not either
  int32_t quality;          // of JPEG files; 0 until it is given or settled
  int32_t overwrite;
  bool is_folder;
} cli_destination;

// --output, --format, --quality and --overwrite.
cli_flag_group cli_destination_flags(cli_destination *destination);

// Settles the format, and whether the path is a folder: it is if it exists as one, ends in a slash, or has no known
// extension while there are `several` results. Exits if that is not possible. With `can_stack`, one .npy file may
// hold several results.
void cli_settle_destination(cli_destination *destination, bool several, bool can_stack);

// Exits if the format cannot hold results in this layout.
void cli_check_layout(cli_format format, croplet_layout layout);

// Whether the format can hold the array. Pictures take [height, width] or [height, width, channels], after any leading
// axes of one. They are uint8, or in PNG and PPM also uint16.
bool cli_check_format(cli_format format, const cli_array *array, cli_error *error);

// The path or, in a folder, that of `name`, which may have folders of its own, with the format's extension. For free().
char *cli_output_path(const cli_destination *destination, const char *name);

// Writes to that path. JPEG and PNG files get an `orientation` above 1 as a tag.
bool cli_save(const cli_destination *destination, const char *name, const cli_array *array, int32_t orientation,
              cli_error *error);

// "name_07", say, for one of `count` results; for free().
char *cli_numbered_name(const char *name, size_t index, size_t count);

#endif
