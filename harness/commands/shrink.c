#include "commands.h"

#include "../report/text.h"

static bool shrink_script(const options *given, const script *next, account *books,
                          gh_error *error) {
  finding *failure;
  if (!run_script(next, books, &failure, error))
    return false;
  if (!failure) {
    raise_doubt(books, "%s does not fail, so there is nothing to shrink.", next->path);
  } else if (investigate(failure)) {
    publish(given, books, failure);
  } else {
    raise_doubt(books, "%s failed once, but not when it was run again.", next->path);
    finding_free(failure);
  }
  return true;
}

exit_code command_shrink(const options *given) {
  account books = open_account();
  script_list scripts = {0};
  gh_error error;
  bool ran = load_scripts(&scripts, &given->operands, given, NULL, &error);
  if (ran && scripts.count != 1)
    ran = gh_fail(&error, "shrink takes one trace, and %s has %zu", given->operands.items[0],
                  scripts.count);
  catch_interruptions();
  ran = ran && shrink_script(given, scripts.items, &books, &error);
  script_list_free(&scripts);
  return ran ? conclude(given, &books, NULL) : complain(&error);
}
