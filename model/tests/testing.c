#include "testing.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *scratch;

/* The harness has its own. */
__attribute__((weak)) void gh_out_of_memory(void) {
  abort();
}

static char *keep(char *text) {
  static GH_VECTOR(char *) kept;
  GH_PUSH(kept, text);
  return text;
}

void enter_scratch(void) {
  const char *parent = getenv("TMPDIR");
  scratch = mkdtemp(keep(gh_format("%s/ghostheap-test-XXXXXX", parent ? parent : P_tmpdir)));
  if (!scratch || chdir(scratch) || setenv("XDG_CACHE_HOME", text_of("%s/cache", scratch), true))
    abort();
}

void enter_capped_scratch(void) {
  enum { SECONDS = 20, BYTES = 1 << 30 };
  enter_scratch();
  if (setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS, SECONDS}) ||
      (!SANITIZED && setrlimit(RLIMIT_DATA, &(struct rlimit){BYTES, BYTES})))
    abort();
}

void leave_scratch(void) {
  shell(text_of("rm -rf '%s'", scratch));
}

const char *text_of(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    abort();
  return keep(text);
}

const char *repeated(const char *piece, size_t times) {
  char *text = gh_allocate(strlen(piece) * times + 1, 1);
  for (char *end = text; times > 0; times--)
    end = stpcpy(end, piece);
  return keep(text);
}

const char *numbered(const char *before, const char *after, size_t count) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  for (size_t i = 1; i <= count; i++)
    fprintf(out, "%s%zu%s", before, i, after);
  fclose(out);
  return keep(text);
}

const char *contents_of(const char *path) {
  gh_source source;
  gh_error error;
  cr_assert(gh_source_read(&source, path, SIZE_MAX, &error), "%s", error.message);
  keep(source.path);
  return keep(source.text);
}

const char *save(const char *path, const char *text) {
  FILE *file = fopen(path, "we");
  cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
  return path;
}

void expect_part(const char *text, const char *part) {
  cr_expect(strstr(text, part), "expected \"%s\" in:\n%s", part, text);
}

void expect_text(const char *found, const char *wanted) {
  cr_expect(strcmp(found, wanted) == 0, "expected:\n%s\nfound:\n%s", wanted, found);
}

uint32_t draw_below(uint32_t count) {
  static unsigned short state[3];
  return (uint32_t)(erand48(state) * count);
}

int shell(const char *command) {
  char *arguments[] = {"sh", "-c", (char *)command, NULL};
  pid_t child;
  int status;
  if (posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ) ||
      waitpid(child, &status, 0) < 0)
    abort();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
