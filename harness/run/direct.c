#include "direct.h"

#include "../system/debugger.h"
#include "../system/process.h"
#include "../trace/write.h"
#include "recorder.h"
#include "worker.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct breakpoint {
  bool is_set;
  size_t operation; /* from 1; zero is the opening of the heap */
  char *message;
} breakpoint;

static breakpoint breakpoint_before(const job *failed) {
  breakpoint place = {true, failed->performed};
  size_t length;
  FILE *out = gh_open_text(&place.message, &length);
  if (place.operation == 0) {
    fputs("\nThe heap is about to be opened", out);
  } else {
    fprintf(out, "\nNext is operation %zu, `", place.operation);
    write_op(out, &failed->header, &failed->ops[place.operation - 1]);
    fputc('`', out);
  }
  fprintf(out, ", which violates %s.\nSet breakpoints in the collector, and continue.\n",
          failed->log.failure.invariant);
  fclose(out);
  return place;
}

static breakpoint rehearse(const subject *checked, const trace *given) {
  worker *fresh = worker_create(checked, given->ops.count, false);
  const job *run = worker_run_trace(fresh, given, given->header.settings[SETTING_TIMEOUT], true);
  breakpoint place = run->log.status == GH_VIOLATED ? breakpoint_before(run) : (breakpoint){0};
  worker_free(fresh);
  return place;
}

static void stop_before_failure(const recorder *run, gh_notice what, uint32_t detail) {
  const breakpoint *place = run->notes->context;
  bool begins = place->operation == 0 ? what == GH_CALLBACK_BEGINS && detail == GH_ON_INITIALIZE
                                      : what == GH_OPERATION_BEGINS;
  if (begins && run->tally->counts[GH_COUNT_OPERATIONS] == place->operation) {
    fputs(place->message, stderr);
    stop_in_debugger();
  }
}

static bool is_running;

/* Its status might otherwise be taken for a pass. */
static void notice_exit(void) {
  if (!is_running)
    return;
  fputs("Crash is violated: the collector exited.\n", stderr);
  _exit(EXIT_VIOLATED);
}

static void run_here(const subject *checked, job *work) {
  runner *own = runner_create(checked, work);
  fflush(stdout);
  int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  atexit(notice_exit);
  is_running = true;
  run_job(own);
  is_running = false;
  fflush(stdout);
  dup2(output, STDOUT_FILENO);
  close(output);
  runner_free(own);
}

job *run_directly(const subject *checked, const trace *given) {
  breakpoint place = is_being_traced() ? rehearse(checked, given) : (breakpoint){0};
  subject watched = *checked;
  watched.recording = place.is_set ? &(recording){stop_before_failure, NULL, &place} : NULL;
  job *work = gh_allocate(1, sizeof *work + given->ops.count * sizeof(gh_op));
  work->header = given->header;
  work->given = given->ops.items;
  work->given_count = work->capacity = given->ops.count;
  work->explain = work->keeps_output = true;
  work->log.must_repeat = true; /* there will be no second run, so this takes no shortcuts */
  run_here(&watched, work);
  free(place.message);
  return work;
}
