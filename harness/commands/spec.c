#include "commands.h"

#include "../report/text.h"
#include "../run/specs.h"

#include <stdlib.h>

static exit_code print_translation(const options *given, spec_translator *translator) {
  gh_error error;
  char *text = translate_spec(given->operands.items[0], translator, &error);
  if (!text)
    return complain(&error);
  put_text(stdout, text);
  free(text);
  return EXIT_HELD;
}

exit_code command_spec_lint(const options *given) {
  return print_translation(given, gh_spec_lint);
}

exit_code command_spec_compile(const options *given) {
  return print_translation(given, gh_spec_compile);
}
