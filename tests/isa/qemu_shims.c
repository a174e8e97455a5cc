// What the tests need from the C library and do not get under qemu-user.
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64 };

// Criterion runs each test by executing its own program again, which an x86 kernel cannot do for an aarch64 one. Going
// through the emulator here spares the host a binfmt_misc entry.
int execve(const char *path, char *const argv[], char *const envp[]) {
  const char *command[MAX_ARGUMENTS + 1] = {QEMU, "-L", SYSROOT, "-0", argv[0], path};
  for (int from = 1, to = 6; argv[from]; from++, to++) {
    if (to == MAX_ARGUMENTS) return errno = E2BIG, -1;
    command[to] = argv[from];
  }
  return (int)syscall(SYS_execve, QEMU, command, envp);
}

// Linux accepts an empty range, and QEMU 7.2 does not.
int mprotect(void *addr, size_t len, int prot) { return len ? (int)syscall(SYS_mprotect, addr, len, prot) : 0; }
