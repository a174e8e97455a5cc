#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/paths.h"
#include "report.h"

static cli_temporary *temporaries;
static atomic_flag list_is_locked = ATOMIC_FLAG_INIT;

// A signal handler takes this lock too, so it is a spin lock and its holder blocks signals. The holder must not wait
// for anything that an interrupted thread may hold, such as malloc's lock. Returns the signal mask to restore.
static sigset_t lock_list(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  while (atomic_flag_test_and_set(&list_is_locked)) continue;
  return before;
}

static void unlock_list(const sigset_t *mask) {
  atomic_flag_clear(&list_is_locked);
  pthread_sigmask(SIG_SETMASK, mask, NULL);
}

// The list stays locked, so that no other thread starts a file before the process ends.
static void remove_all(void) {
  lock_list();
  for (const cli_temporary *each = temporaries; each; each = each->next) unlink(each->path);
}

// Dying of the signal itself tells a shell to stop its script too.
static void remove_all_and_die(int number) {
  remove_all();
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
  raise(number);
  _exit(128 + number);  // The first process of a container survives its own signals.
}

void cli_remove_temporaries_at_end(void) {
  static const int numbers[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction inherited;
    sigaction(numbers[i], NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN)
      sigaction(numbers[i], &(struct sigaction){.sa_handler = remove_all_and_die}, NULL);
  }
  signal(SIGXFSZ, SIG_IGN);  // so that the write fails instead
  atexit(remove_all);
}

// Returns 0 or an errno.
static int create_and_list(cli_temporary *temporary) {
  sigset_t mask = lock_list();
  temporary->descriptor = open(temporary->path, O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE);
  int failure = temporary->descriptor < 0 ? errno : 0;
  if (!failure) {
    temporary->next = temporaries;
    temporaries = temporary;
  }
  unlock_list(&mask);
  return failure;
}

cli_temporary *cli_create_temporary(const char *neighbour) {
  static atomic_uint serial;
  cli_temporary *temporary = cli_must(malloc(sizeof *temporary));
  int folder_length = (int)(cli_base_name(neighbour) - neighbour), failure;
  do {
    temporary->path = cli_print("%.*s.croplet-%d-%u", folder_length, neighbour, getpid(), serial++);
    failure = create_and_list(temporary);
    if (!failure) return temporary;
    free(temporary->path);
  } while (failure == EEXIST);
  free(temporary);
  errno = failure;
  return NULL;
}

void cli_forget_temporary(cli_temporary *temporary) {
  sigset_t mask = lock_list();
  cli_temporary **link = &temporaries;
  while (*link != temporary) link = &(*link)->next;
  *link = temporary->next;
  unlock_list(&mask);
  free(temporary->path);
  free(temporary);
}
