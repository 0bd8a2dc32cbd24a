#include "spawn.h"

#include "linux.h"
#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

void follow_parent(int signal_number) {
  prctl(PR_SET_PDEATHSIG, signal_number);
}

pid_t spawn_program(char *const *arguments, char *const *settings, int output) {
  pid_t child = fork_child(output);
  if (child > 0)
    return child;
  signal(SIGTERM, SIG_DFL);
  follow_parent(SIGTERM);
  for (; *settings; settings++)
    strchr(*settings, '=') ? putenv(*settings) : unsetenv(*settings);
  execvp(arguments[0], arguments);
  perror(arguments[0]);
  _exit(127);
}

int make_memory_file(size_t bytes, char **path) {
  int file = memfd_create("ghostheap", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, (off_t)bytes))
    die_of("make a file in memory");
  *path = gh_format("/proc/%d/fd/%d", getpid(), file);
  return file;
}

void *map_file(const char *path, size_t bytes) {
  int file = open(path, O_RDWR | O_CLOEXEC);
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED)
    die_of("map a file");
  close(file);
  return memory;
}

void release_when_detached(const char *segment) {
  if (segment)
    shmctl((int)strtol(segment, NULL, 10), IPC_RMID, NULL);
}
