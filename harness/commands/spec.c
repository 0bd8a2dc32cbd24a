#include "commands.h"

#include "../report/text.h"
#include "../run/specs.h"

#include <stdlib.h>

exit_code command_spec_compile(const options *given) {
  gh_error error;
  char *code = translate_spec(given->operands.items[0], &error);
  if (!code)
    return complain(&error);
  fputs(code, stdout);
  free(code);
  return EXIT_HELD;
}
