#include "io/inputs.h"

#include <errno.h>
#include <fts.h>
#include <search.h>
#include <stdlib.h>

#include "io/output.h"
#include "io/paths.h"

static void add(cli_inputs *inputs, const char *path, size_t kept, int failure) {
  size_t count = inputs->count++;
  bool full = !(count & (count - 1));  // the room doubles at each power of two
  if (full) inputs->files = cli_must(reallocarray(inputs->files, count ? 2 * count : 1, sizeof *inputs->files));
  inputs->files[count] = (cli_input){.path = cli_print("%s", path), .kept = kept, .failure = failure};
  cli_protect_input(path);
}

static bool has_jpeg_extension(const char *name) {
  static const char *const extensions[] = {".jpg", ".jpeg", ".jpe", ".jfif"};
  for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
    if (!strcasecmp(cli_extension(name), extensions[i])) return true;
  return false;
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

// With `keep_own_name`, as when there are several operands, outputs go under the folder's name.
static size_t start_of_kept_part(const char *folder, bool keep_own_name) {
  const char *name = cli_base_name(folder);
  bool nameless = strspn(name, ".") == strlen(name);
  return keep_own_name && !nameless ? (size_t)(name - folder) : strlen(folder) + (*name != 0);
}

static void add_folder(cli_inputs *inputs, char *folder, bool keep_own_name, const struct stat *output) {
  for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';) folder[--length] = 0;
  size_t kept = start_of_kept_part(folder, keep_own_name);
  FTS *walk = cli_must(fts_open((char *[]){folder, NULL}, FTS_LOGICAL, by_name));
  for (FTSENT *entry; (entry = fts_read(walk));) {
    bool inner = entry->fts_level > FTS_ROOTLEVEL;
    if (inner && entry->fts_name[0] == '.') {
      fts_set(walk, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_D) {
      // fts_number marks the output folder and those under it.
      const struct stat *status = entry->fts_statp;
      entry->fts_number = inner && (entry->fts_parent->fts_number ||
                                    (status->st_dev == output->st_dev && status->st_ino == output->st_ino));
    } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
      add(inputs, entry->fts_path, inner ? kept : 0, entry->fts_errno);
    } else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) {
      if (has_jpeg_extension(entry->fts_name))
        add(inputs, entry->fts_path, kept, 0);
      else if (!entry->fts_parent->fts_number)
        cli_protect_input(entry->fts_path);
    }
  }
  fts_close(walk);
}

cli_inputs cli_list_inputs(const cli_session *session, const char *output) {
  struct stat output_status = {0};
  if (output) stat(output, &output_status);
  cli_inputs inputs = {.several = session->operand_count > 1};
  for (size_t i = 0; i < session->operand_count; i++) {
    char *path = session->operands[i];
    if (cli_is_folder(path)) {
      add_folder(&inputs, path, session->operand_count > 1, &output_status);
      inputs.several = true;
    } else {
      add(&inputs, path, (size_t)(cli_base_name(path) - path), 0);
    }
  }
  if (inputs.count) return inputs;
  cli_report(session->operands[0], "the folder has no .jpg or .jpeg files");
  exit(CLI_FAILED);
}

static int compare_names(const void *a, const void *b) { return strcasecmp(a, b); }

static void keep_name(void *name) { (void)name; }

void cli_name_outputs(cli_inputs *inputs) {
  void *taken = NULL;
  for (size_t i = 0; i < inputs->count; i++) {
    cli_input *input = &inputs->files[i];
    const char *kept = cli_is_stream(input->path) ? "stdin" : input->path + input->kept;
    input->name = cli_print("%.*s", (int)(cli_extension(kept) - kept), kept);
    size_t attempt = 0;
    for (; tfind(input->name, &taken, compare_names); attempt++) {
      free(input->name);
      input->name = attempt ? cli_print("%s-%zu", kept, i + attempt) : cli_print("%s", kept);
    }
    cli_must(tsearch(input->name, &taken, compare_names));
    if (!attempt) continue;
    char *note = cli_print("another input has this name, so its output is named %s", input->name);
    cli_report(input->path, note);
    free(note);
  }
  tdestroy(taken, keep_name);
}

bool cli_read_input(const cli_session *session, const cli_input *input, cli_file *file, cli_error *error) {
  *file = (cli_file){0};
  if (input->failure) return CLI_FAIL(error, "%s", strerror(input->failure));
  return cli_read_file(input->path, session->limits.max_memory_bytes, file, error);
}

void cli_free_inputs(cli_inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++) {
    free(inputs->files[i].path);
    free(inputs->files[i].name);
  }
  free(inputs->files);
}
