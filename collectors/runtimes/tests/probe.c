#include "probe.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GUARD_BYTES = 64, RUBBISH = 0xdb, PATIENCE_MICROSECONDS = 300000 };

typedef struct block {
  struct block *older;
  size_t bytes;
  bool freed;
  _Alignas(max_align_t) unsigned char data[];
} block;

static block *newest;
static size_t to_grant, to_refuse;
static bool freed_twice, grants_all;

/* The signal that ended it, or zero. */
static int run_apart(void (*body)(void), bool is_control) {
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = PATIENCE_MICROSECONDS}, NULL);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* the answer is all that is printed there */
    grants_all = is_control;
    body();
    _exit(0);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    abort();
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

bool crashes(void (*body)(void)) {
  return run_apart(body, false) && !run_apart(body, true);
}

bool hangs(void (*body)(void)) {
  return run_apart(body, false) == SIGPROF;
}

void refuse_requests(size_t granted, size_t refused) {
  to_grant = granted;
  to_refuse = refused;
}

static bool refuses(void) {
  size_t *left = to_grant > 0 ? &to_grant : &to_refuse;
  if (*left == 0 || grants_all)
    return false;
  --*left;
  return left == &to_refuse;
}

static void *make_block(size_t bytes) {
  block *made = malloc(sizeof *made + bytes + GUARD_BYTES);
  if (!made)
    abort();
  *made = (block){.older = newest, .bytes = bytes};
  newest = made;
  return memset(made->data, RUBBISH, bytes + GUARD_BYTES);
}

void *probe_reallocate(void *data, size_t bytes) {
  block *old = data ? (block *)((char *)data - offsetof(block, data)) : NULL;
  if (bytes > (old ? old->bytes : 0) && refuses())
    return NULL;
  void *moved = bytes > 0 ? make_block(bytes) : NULL;
  if (!old)
    return moved;
  if (moved)
    memcpy(moved, data, bytes < old->bytes ? bytes : old->bytes);
  freed_twice |= old->freed;
  old->freed = true;
  memset(data, RUBBISH, old->bytes);
  return moved;
}

size_t count_live_blocks(void) {
  size_t count = 0;
  for (const block *each = newest; each; each = each->older)
    count += !each->freed;
  return count;
}

bool was_freed(const void *address) {
  for (const block *each = newest; each; each = each->older)
    if ((uintptr_t)address - (uintptr_t)each->data < each->bytes)
      return each->freed;
  return false;
}

bool memory_was_damaged(void) {
  for (const block *each = newest; each; each = each->older)
    for (size_t i = each->freed ? 0 : each->bytes; i < each->bytes + GUARD_BYTES; i++)
      if (each->data[i] != RUBBISH)
        return true;
  return freed_twice;
}

int main(void) {
  puts(shows_defect() ? "present" : "absent");
  return 0;
}
