/* The ways in which a run stops. */
#include "internal.h"

static const struct {
  const char *name;
  const char *description;
} mishaps[GH_MISHAP_COUNT] = {
    [GH_CRASH] = {"Crash", "The collector does not crash, exit or trip a sanitizer."},
    [GH_HANG] = {"Hang", "Every operation returns."},
    [GH_STRAY_WRITE] = {"StrayWrite", "Nothing is written to a freed block or beside a lent one."},
    [GH_BAD_FREE] = {"BadFree", "Only what is in use is freed, reallocated or destroyed."},
    [GH_BAD_GHOST_CALL] = {"BadGhostCall", "Ghost calls come in an order that makes sense."},
};

const char *gh_mishap_name(gh_mishap mishap) {
  return mishaps[mishap].name;
}

void gh_describe_mishap(gh_failure *failure, gh_mishap mishap, const char *witness) {
  *failure = (gh_failure){0};
  snprintf(failure->invariant, sizeof failure->invariant, "%s", mishaps[mishap].name);
  snprintf(failure->description, sizeof failure->description, "%s", mishaps[mishap].description);
  snprintf(failure->witness, sizeof failure->witness, "%s\n", witness);
}

void gh_checker_look_back(gh_checker *checker) {
  gh_journal *journal = &checker->journal;
  const gh_block *damaged;
  if (!checker->options.takes_shortcuts)
    return;
  gh_test_hooks(journal);
  if (!journal->blind && !checker->glancer.behind &&
      !gh_find_stray_write(&checker->allocator, &damaged))
    return;
  checker->log->must_repeat = true;
  checker->options.takes_shortcuts = false;
  gh_follow_hooks(journal, false);
  journal->hooks = NULL;
}

void gh_stop(gh_checker *checker, gh_status status) {
  gh_checker_look_back(checker);
  checker->log->status = status;
  gh_give_notice(checker, GH_RUN_STOPS, status);
  checker->log->evaluating = false;
  if (checker->options.stop)
    checker->options.stop(checker->options.context);
}

typedef struct phrase {
  char text[1024];
} phrase;

#define WRITE_PHRASE(phrase, format)                                                               \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf((phrase).text, sizeof(phrase).text, format, arguments);                              \
    va_end(arguments);                                                                             \
  } while (0)

void gh_report_mishap(gh_checker *checker, gh_mishap mishap, const char *format, ...) {
  if (checker->log->status != GH_HELD)
    return;
  phrase witness;
  WRITE_PHRASE(witness, format);
  gh_describe_mishap(&checker->log->failure, mishap, witness.text);
  gh_stop(checker, GH_VIOLATED);
}

void gh_report_broken(gh_checker *checker, const char *format, ...) {
  if (checker->log->status != GH_HELD)
    return;
  phrase cause;
  WRITE_PHRASE(cause, format);
  gh_fail(&checker->log->error, "%s: %s", checker->collector->name, cause.text);
  gh_stop(checker, GH_BROKEN);
}

bool gh_fail_at_site(gh_error *error, const gh_site *site, const char *format, ...) {
  phrase cause;
  WRITE_PHRASE(cause, format);
  error->message[0] = '\0';
  return gh_fail_more(error, "%s:%u:%u: error: %s", site->file, site->line, site->column,
                      cause.text);
}
