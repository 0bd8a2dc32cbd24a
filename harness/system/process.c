#include "process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static struct {
  void (*report)(void *context);
  void *context;
} exhaustion;

void die_of(const char *deed) {
  fprintf(stderr, "error: cannot %s: %s\n", deed, strerror(errno));
  fflush(stdout);
  _exit(EXIT_BAD_INPUT);
}

void report_exhaustion_to(void (*report)(void *context), void *context) {
  exhaustion.report = report;
  exhaustion.context = context;
}

void gh_out_of_memory(void) {
  if (exhaustion.report)
    exhaustion.report(exhaustion.context);
  errno = ENOMEM;
  die_of("go on");
}

static void note_interruption(int number) {
  (void)number;
  interrupted = true;
}

/* `timeout` and some terminals signal twice in a row, so the handler stays. Nothing that the
 * program waits for takes long once the flag is set. */
void catch_interruptions(void) {
  struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

bool was_interrupted(void) {
  return interrupted;
}

char *describe_exit(int status) {
  if (WIFSIGNALED(status))
    return gh_format("was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return gh_format("exited with status %d", WEXITSTATUS(status));
}

char *read_scratch_file(int file, size_t limit) {
  off_t written = lseek(file, 0, SEEK_CUR);
  char *text = gh_allocate(limit + 1, 1);
  if (written < 0 || pread(file, text, GH_MIN((size_t)written, limit), 0) < 0)
    die_of("read a child's output");
  return text;
}

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
