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

/* A spec that is studied is always evaluated by plain loops, so it needs no plans. */
static bool analyze(gh_program *program, const char *path) {
  if (setjmp(program->failure))
    return false;
  if (program->study) {
    gh_read_studied_spec(program);
    gh_type_program(program);
    return true;
  }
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

static char *translate(gh_program program, const char *path,
                       void (*write)(gh_program *program, FILE *out)) {
  char *text = NULL;
  bool is_sound = analyze(&program, path);
  if (program.study)
    gh_list_files(&program);
  if (is_sound) {
    size_t length;
    FILE *out = gh_open_text(&text, &length);
    write(&program, out);
    fclose(out);
  }
  free_program(&program);
  return text;
}

char *gh_spec_compile(const char *path, const char *library, gh_error *error) {
  return translate((gh_program){.library = library, .error = error}, path, gh_emit_program);
}

char *gh_spec_lint(const char *path, const char *library, gh_error *error) {
  return translate((gh_program){.library = library, .error = error}, path, gh_lint_program);
}

bool gh_spec_study(gh_study *study, const char *library, gh_error *error) {
  gh_program program = {.library = library, .study = study, .error = error};
  study->code = translate(program, study->file, gh_emit_study);
  return study->code != NULL;
}
