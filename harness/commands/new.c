#include "commands.h"

#include "../report/text.h"

exit_code command_new(const options *given) {
  (void)given;
  gh_error error;
  gh_fail(&error, "new is not built yet");
  return complain(&error);
}
