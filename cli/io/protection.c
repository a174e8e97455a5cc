#include "io/protection.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/jpeg_writer.h"
#include "io/paths.h"
#include "report.h"

// A file that has several of these roles keeps the last.
typedef enum { UNKNOWN, IN_INPUT_FOLDER, INPUT, RESULT } file_role;

typedef struct {
  dev_t device;
  ino_t inode;
  file_role role;
} known_file;

static void *known_files;  // a tsearch tree
static pthread_mutex_t known_files_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_files(const void *a, const void *b) {
  const known_file *left = a, *right = b;
  if (left->device != right->device) return left->device < right->device ? -1 : 1;
  return (left->inode > right->inode) - (left->inode < right->inode);
}

static file_role role_of(const struct stat *status) {
  pthread_mutex_lock(&known_files_lock);
  known_file **found = tfind(&(known_file){status->st_dev, status->st_ino, UNKNOWN}, &known_files, compare_files);
  file_role role = found ? (*found)->role : UNKNOWN;
  pthread_mutex_unlock(&known_files_lock);
  return role;
}

static file_role role_at(const char *path) {
  struct stat status;
  return stat(path, &status) ? UNKNOWN : role_of(&status);
}

static void remember(const struct stat *status, file_role role) {
  known_file *file = cli_must(malloc(sizeof *file));
  *file = (known_file){status->st_dev, status->st_ino, role};
  pthread_mutex_lock(&known_files_lock);
  known_file *kept = *(known_file **)cli_must(tsearch(file, &known_files, compare_files));
  if (kept->role < role) kept->role = role;
  pthread_mutex_unlock(&known_files_lock);
  if (kept != file) free(file);
}

void cli_protect_input(const char *path) {
  struct stat status;
  if (cli_is_stream(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) return;
  if (S_ISREG(status.st_mode)) remember(&status, INPUT);
}

void cli_protect_tree(const struct stat *status) { remember(status, IN_INPUT_FOLDER); }

// Shortens a path to that of its folder. Returns false if it names no folder.
static bool drop_last_name(char *path) {
  char *slash = strrchr(path, '/');
  if (!slash || !strcmp(path, "/")) return false;
  slash[slash == path] = 0;
  return true;
}

static bool resolves_into_input_folder(const char *path) {
  char *real = realpath(path, NULL);
  bool inside = false;
  for (bool more = real; more && !inside; more = drop_last_name(real)) inside = role_at(real) == IN_INPUT_FOLDER;
  free(real);
  return inside;
}

// A path that enters an input folder is under it, even if a link then leads elsewhere. Only ".." leaves it.
static bool is_under_input_folder(const char *path) {
  char *start = cli_print("%s%s", *path == '/' ? "" : "./", path);
  bool inside;
  do inside = resolves_into_input_folder(start);
  while (!inside && strcmp(cli_base_name(start), "..") != 0 && drop_last_name(start));
  free(start);
  return inside;
}

bool cli_check_replacement(const char *path, bool overwrite, cli_error *error) {
  struct stat status;
  bool stream = cli_is_stream(path);
  // A link to nothing would be replaced too.
  bool exists = stream ? !fstat(STDOUT_FILENO, &status) : !stat(path, &status) || !lstat(path, &status);
  if (!exists || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))) return true;
  file_role role = role_of(&status);
  if (role == INPUT) return CLI_FAIL(error, "will not overwrite %s, which is among the inputs", path);
  // A redirection asks for its file to be written, and cli_place_result has the last word on results.
  if (overwrite || stream || role == RESULT) return true;
  if (is_under_input_folder(path))
    return CLI_FAIL(error, "will not overwrite %s, which is in an input folder; --overwrite allows it", path);
  // Swapping two folders, or forgetting the name after -o, would otherwise replace photos with their thumbnails.
  return !cli_has_jpeg_extension(path) || cli_wrote_jpeg(path) ||
         CLI_FAIL(error, "will not overwrite %s, which may be an original photo; --overwrite allows it", path);
}

static bool place_result(const char *temporary, const char *final, cli_error *error) {
  if (role_at(final) == RESULT)
    return CLI_FAIL(error, "will not overwrite %s, which holds another result; a link joins two outputs", final);
  if (rename(temporary, final)) return CLI_FAIL(error, "cannot write %s: %s", final, strerror(errno));
  struct stat status;
  if (!stat(final, &status)) remember(&status, RESULT);
  return true;
}

bool cli_place_result(const char *temporary, const char *final, cli_error *error) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_at_a_time);
  bool placed = place_result(temporary, final, error);
  pthread_mutex_unlock(&one_at_a_time);
  return placed;
}
