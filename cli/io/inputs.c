#include "io/inputs.h"

#include <errno.h>
#include <fts.h>
#include <search.h>
#include <stdlib.h>

#include "io/paths.h"
#include "io/protection.h"

static void add(cli_inputs *inputs, const char *path, size_t kept, int failure) {
  size_t count = inputs->count++;
  bool full = !(count & (count - 1));  // the room doubles at each power of two
  if (full) inputs->files = cli_must(reallocarray(inputs->files, count ? 2 * count : 1, sizeof *inputs->files));
  inputs->files[count] = (cli_input){.path = cli_print("%s", path), .kept = kept, .failure = failure};
  cli_protect_input(path);
}

void cli_count_skipped(cli_skipped *skipped, const char *path) {
  if (!skipped->count++) skipped->first = cli_print("%s", path);
}

static void report_skipped(cli_skipped skipped, const char *one, const char *several, const char *why) {
  if (!skipped.count) return;
  char *subject = cli_print("skipped %zu %s %s", skipped.count, skipped.count == 1 ? one : several, why);
  char *example = cli_print("%s%s", skipped.first, skipped.count == 1 ? "" : ", ...");
  cli_report(subject, example);
  free(subject);
  free(example);
}

void cli_report_skipped(const cli_inputs *inputs, const char *why) {
  report_skipped(inputs->others, "file", "files", why);
  report_skipped(inputs->hidden, "file or folder", "files or folders", "with a hidden name");
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

// With `keep_own_name`, as when there are several operands, outputs go under the folder's name.
static size_t start_of_kept_part(const char *folder, bool keep_own_name) {
  const char *name = cli_base_name(folder);
  bool nameless = strspn(name, ".") == strlen(name);
  return keep_own_name && !nameless ? (size_t)(name - folder) : strlen(folder) + (*name != 0);
}

static void add_folder(cli_inputs *inputs, char *folder, bool keep_own_name, bool any_name) {
  for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/';) folder[--length] = 0;
  size_t kept = start_of_kept_part(folder, keep_own_name);
  FTS *walk = cli_must(fts_open((char *[]){folder, NULL}, FTS_LOGICAL, by_name));
  for (FTSENT *entry; (entry = fts_read(walk));) {
    bool inner = entry->fts_level > FTS_ROOTLEVEL;
    int kind = entry->fts_info;
    if (kind == FTS_D || kind == FTS_F) cli_protect_tree(entry->fts_statp);
    // The walk comes to a folder again as it leaves it, even if it has skipped the contents.
    if (kind == FTS_DP) continue;
    if (inner && entry->fts_name[0] == '.') {
      fts_set(walk, entry, FTS_SKIP);
      cli_count_skipped(&inputs->hidden, entry->fts_path);
    } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
      add(inputs, entry->fts_path, inner ? kept : 0, entry->fts_errno);
    } else if ((kind == FTS_F || kind == FTS_SLNONE) && (any_name || cli_has_jpeg_extension(entry->fts_name))) {
      add(inputs, entry->fts_path, kept, 0);
    } else if (kind != FTS_D && kind != FTS_DC) {
      cli_count_skipped(&inputs->others, entry->fts_path);
    }
  }
  fts_close(walk);
}

static cli_inputs list_files(const cli_session *session, bool any_name) {
  cli_inputs inputs = {.several = session->operand_count > 1};
  for (size_t i = 0; i < session->operand_count; i++) {
    char *path = session->operands[i];
    if (cli_is_folder(path)) {
      add_folder(&inputs, path, session->operand_count > 1, any_name);
      inputs.several = true;
    } else {
      add(&inputs, path, (size_t)(cli_base_name(path) - path), 0);
    }
  }
  return inputs;
}

cli_inputs cli_list_every_file(const cli_session *session) { return list_files(session, true); }

cli_inputs cli_list_inputs(const cli_session *session) {
  cli_inputs inputs = list_files(session, false);
  cli_report_skipped(&inputs, "not named as JPEG");
  if (inputs.count) return inputs;
  cli_report(session->operands[0], "the folder has no .jpg or .jpeg files");
  exit(CLI_FAILED);
}

static int compare_names(const void *a, const void *b) { return strcasecmp(a, b); }

static void keep_name(void *name) { (void)name; }

// A shell turns `crop p/*.jpg -o p` into a list of files, and p/a.png is no less the user's own for that.
static void protect_if_it_has_inputs(const char *folder, const cli_inputs *inputs) {
  struct stat status, parent;
  if (stat(folder, &status)) return;
  bool has_inputs = false;
  for (size_t i = 0; i < inputs->count && !has_inputs; i++) {
    const char *path = inputs->files[i].path;
    char *parent_path = cli_print("%.*s.", (int)(cli_base_name(path) - path), path);
    has_inputs = !cli_is_stream(path) && !stat(parent_path, &parent) && parent.st_dev == status.st_dev &&
                 parent.st_ino == status.st_ino;
    free(parent_path);
  }
  if (has_inputs) cli_protect_tree(&status);
}

void cli_name_outputs(cli_inputs *inputs, const char *folder) {
  protect_if_it_has_inputs(folder, inputs);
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
  free(inputs->hidden.first);
  free(inputs->others.first);
}
