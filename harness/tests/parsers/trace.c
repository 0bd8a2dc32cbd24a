/* A trace is refused with a place, or else it is the same after it is written and read again. */
#include "../../trace/write.h"
#include "../sample.h"
#include "input.h"

#include <stdlib.h>

static bool read_whole(const gh_source *source, trace *result, gh_error *error) {
  mention name;
  mention expected;
  return read_collector_name(source, &name, error) &&
         read_trace(source, sample_collector(), result, &expected, error);
}

static void write_and_read(const trace *first) {
  gh_source written = {"written", trace_text(first)};
  trace second = {0};
  gh_error error;
  insist(read_whole(&written, &second, &error), error.message);
  insist(is_same_trace(first, &second), written.text);
  trace_free(&second);
  free(written.text);
}

void try_file(const char *path) {
  gh_source source = {0};
  trace first = {0};
  gh_error error;
  if (gh_source_read(&source, path, MAX_TRACE_BYTES, &error) && read_whole(&source, &first, &error))
    write_and_read(&first);
  else
    insist_on_place(&error, path);
  trace_free(&first);
  gh_source_free(&source);
}
