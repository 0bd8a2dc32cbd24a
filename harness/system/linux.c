#include "linux.h"

#include "process.h"

#include <alloca.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { STACK_ALIGNMENT = 1 << 20, LARGE_BLOCK = 4 << 20, FIXED_TIME = 1000000000 };

/* Plugins and their runtimes get this in place of the C library's, so that a trace repeats. */
__attribute__((visibility("default"))) time_t time(time_t *timer) {
  if (timer)
    *timer = FIXED_TIME;
  return FIXED_TIME;
}

/* It is asked for once, since a build or an upgrade may replace the file during a run. */
char *own_path(void) {
  static char path[PATH_MAX];
  if (!*path && !realpath("/proc/self/exe", path))
    die_of("find the program's own folder");
  return gh_format("%s", path);
}

void fix_addresses(char **argv) {
  const unsigned long query = 0xffffffff;
  unsigned long persona = (unsigned long)personality(query);
  if (persona & ADDR_NO_RANDOMIZE || personality(persona | ADDR_NO_RANDOMIZE) < 0)
    return;
  char *path = own_path();
  execv(path, argv);
  free(path);
}

void call_on_fixed_stack(void (*function)(void *context), void *context) {
  size_t excess = (uintptr_t)__builtin_frame_address(0) % STACK_ALIGNMENT;
  volatile char *padding = alloca(excess + 1);
  function(context);
  padding[excess] = 0;
}

void *share_memory(size_t bytes) {
  int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (memory == MAP_FAILED)
    gh_out_of_memory();
  return memory;
}

void unshare_memory(void *memory, size_t bytes) {
  munmap(memory, bytes);
}

int open_scratch_file(size_t bytes) {
  int file = memfd_create("ghostheap", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0 || ftruncate(file, (off_t)bytes) || fcntl(file, F_ADD_SEALS, F_SEAL_GROW))
    die_of("make a file in memory");
  return file;
}

void return_large_blocks(void) {
  mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
  mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BLOCK);
}

static void redirect(int output) {
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  dup2(output < 0 ? nothing : output, STDOUT_FILENO);
  dup2(output < 0 ? nothing : output, STDERR_FILENO);
  setvbuf(stdout, NULL, _IONBF, 0);
}

pid_t fork_child(int output) {
  pid_t parent = getpid();
  fflush(NULL);
  pid_t child = fork();
  if (child < 0)
    die_of("start a process");
  if (child > 0)
    return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  redirect(output);
  return 0;
}

uint32_t count_processors(void) {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) ? 1 : (uint32_t)CPU_COUNT(&set);
}

uint32_t random_seed(void) {
  uint32_t seed;
  if (getentropy(&seed, sizeof seed))
    die_of("get a random seed");
  return seed;
}
