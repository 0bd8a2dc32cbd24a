#include "program.h"

#include <stdlib.h>

void *gh_keep(gh_program *program, void *allocation) {
  GH_PUSH(program->allocations, allocation);
  return allocation;
}

const char *gh_span_text(gh_program *program, gh_span span) {
  return gh_keep(program, gh_format("%.*s", (int)span.length, span.start));
}

void gh_reject(gh_program *program, gh_span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  gh_fail_at(program->error, &span.file->source, span.start, format, arguments);
  va_end(arguments);
  longjmp(program->failure, 1);
}

static bool analyze(gh_program *program, const char *path) {
  if (setjmp(program->failure))
    return false;
  gh_read_spec_file(program, path);
  gh_type_program(program);
  gh_plan_units(program);
  gh_plan_joins(program);
  gh_plan_groups(program);
  return true;
}

static void free_program(gh_program *program) {
  HASH_CLEAR(hh, program->symbols);
  GH_EACH (allocation, program->allocations)
    free(*allocation);
  free(program->allocations.items);
  free(program->files.items);
  free(program->declarations.items);
}

static char *translate(const char *path, const char *library,
                       void (*write)(gh_program *program, FILE *out), gh_error *error) {
  gh_program program = {.library = library, .error = error};
  char *text = NULL;
  if (analyze(&program, path)) {
    size_t length;
    FILE *out = gh_open_text(&text, &length);
    write(&program, out);
    fclose(out);
  }
  free_program(&program);
  return text;
}

char *gh_spec_compile(const char *path, const char *library, gh_error *error) {
  return translate(path, library, gh_emit_program, error);
}

char *gh_spec_lint(const char *path, const char *library, gh_error *error) {
  return translate(path, library, gh_lint_program, error);
}
