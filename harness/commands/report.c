#include "commands.h"

#include "../report/text.h"

exit_code command_report(const options *given) {
  (void)given;
  gh_error error;
  gh_fail(&error, "report is not built yet");
  return complain(&error);
}
