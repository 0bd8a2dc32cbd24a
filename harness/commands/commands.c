#include "commands.h"

#include "../report/json.h"
#include "../report/junit.h"
#include "../report/text.h"
#include "../specs/blame.h"

bool run_script(const script *given, account *books, finding **failure, gh_error *error) {
  worker *fresh = worker_create(&given->subject, given->trace.ops.count, true);
  const job *run =
      worker_run_trace(fresh, &given->trace, given->trace.header.settings[SETTING_TIMEOUT], false);
  gh_status status = run->log.status;
  add_job(books, run);
  *failure = status == GH_VIOLATED ? finding_create(&given->subject, run) : NULL;
  if (*failure)
    (*failure)->seconds = seconds_spent(books);
  if (status == GH_BROKEN) {
    *error = run->log.error;
    locate_error(error, given, run);
  }
  worker_free(fresh);
  return status != GH_BROKEN;
}

/* A finding that cannot be saved is still reported, trace and all. */
void publish(const options *given, account *books, finding *found) {
  gh_error error;
  if (!found->path && !save_finding(found, out_folder(given), &error))
    complain(&error);
  assign_blame(found);
  if (!value_of(given, OPTION_JSON))
    print_finding(stdout, found);
  GH_PUSH(books->findings, found);
}

exit_code conclude(const options *given, account *books, const subject *checked) {
  exit_code verdict = verdict_of(books);
  const char *junit = value_of(given, OPTION_JUNIT);
  gh_error error;
  hide_progress();
  bool is_filed = !junit || write_junit(junit, books, checked, &error);
  if (!is_filed)
    complain(&error);
  if (value_of(given, OPTION_JSON)) {
    print_json(account_json(books, checked));
  } else {
    print_summary(stdout, books);
    if (checked && verdict != EXIT_VIOLATED)
      print_coverage(stdout, books, checked);
  }
  account_free(books);
  return is_filed || verdict == EXIT_VIOLATED ? verdict : EXIT_BAD_INPUT;
}
