#include "commands.h"

#include "../report/text.h"

exit_code command_doctor(const options *given) {
  (void)given;
  gh_error error;
  gh_fail(&error, "doctor is not built yet");
  return complain(&error);
}
