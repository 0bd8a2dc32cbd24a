#include "graphviz.h"

#include "../system/process.h"
#include "../system/spawn.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_SUCH_PROGRAM = 127, COMPLAINT_SHOWN = 1000 };

typedef struct memory_file {
  int descriptor;
  char *path;
} memory_file;

static memory_file open_memory_file(void) {
  memory_file file;
  file.descriptor = make_memory_file(0, &file.path);
  return file;
}

static void close_memory_file(memory_file file) {
  close(file.descriptor);
  free(file.path);
}

static void explain_status(int status, memory_file complaints, gh_error *cause) {
  char *end = describe_exit(status);
  char *said = read_scratch_file(complaints.descriptor, COMPLAINT_SHOWN);
  if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SUCH_PROGRAM)
    snprintf(cause->message, sizeof cause->message, "Graphviz is not installed: no `dot` on PATH");
  else
    snprintf(cause->message, sizeof cause->message, "Graphviz's `dot` %s: %s", end, said);
  free(said);
  free(end);
}

char *run_graphviz(const char *graph, const char *format, gh_error *cause) {
  memory_file input = open_memory_file();
  memory_file output = open_memory_file();
  memory_file complaints = open_memory_file();
  if (dprintf(input.descriptor, "%s", graph) < 0)
    die_of("write a graph");
  char *arguments[] = {"dot", "-T", (char *)format, "-o", output.path, input.path, NULL};
  int status = 0;
  waitpid(spawn_program(arguments, (char *[]){NULL}, complaints.descriptor), &status, 0);
  char *text = NULL;
  if (status == 0)
    text = read_scratch_file(output.descriptor, (size_t)lseek(output.descriptor, 0, SEEK_END));
  else
    explain_status(status, complaints, cause);
  close_memory_file(input);
  close_memory_file(output);
  close_memory_file(complaints);
  return text;
}
