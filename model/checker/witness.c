/* Turns the notes that a failing clause left into lines that a person can read. */
#include "internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_comparison(FILE *out, const gh_checker *checker, const gh_note *note) {
  fputs(": found ", out);
  gh_print_value(out, checker, note->type, note->value);
  fputs(", expected ", out);
  if (strcmp(note->relation, "!=") == 0)
    fputs("anything but ", out);
  else if (strcmp(note->relation, "==") != 0)
    fprintf(out, "%s ", note->relation);
  gh_print_value(out, checker, note->type, note->other);
}

static void print_note(FILE *out, const gh_checker *checker, const gh_note *note) {
  fprintf(out, "%s%s", note->kind == GH_NOTE_CALL ? "in " : "",
          checker->spec->sites[note->site].text);
  switch (note->kind) {
  case GH_NOTE_VARIABLE:
    fputs(" = ", out);
    gh_print_value(out, checker, note->type, note->value);
    break;
  case GH_NOTE_ROOT:
    fputs(" = root ", out);
    gh_print_slot(out, checker->collector, checker->options.register_count, (gh_slot)note->value);
    break;
  case GH_NOTE_FIELD:
    fprintf(out, " = field #%" PRIu64, note->other);
    gh_print_field(out, checker, (gh_node)note->other, note->value);
    break;
  case GH_NOTE_TRUTH:
    fputs(note->value ? " is true" : " is false", out);
    break;
  case GH_NOTE_COMPARISON:
    print_comparison(out, checker, note);
    break;
  case GH_NOTE_CALL:
    break;
  }
  fputc('\n', out);
}

/* The problem is one of the formats in compiled.h. */
static void print_undefined(FILE *out, const gh_checker *checker) {
  const gh_site *site = checker->undefined.site;
  fprintf(out, "%s ", site->text);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  fprintf(out, checker->undefined.problem, checker->undefined.value);
#pragma GCC diagnostic pop
  fprintf(out, " (%s:%u:%u)\n", site->file, site->line, site->column);
}

/* The object that a note is about. */
static gh_node subject_of(const gh_checker *checker, const gh_note *note) {
  const gh_graph *graph = &checker->state.graph;
  if (note->kind == GH_NOTE_FIELD)
    return (gh_node)note->other;
  if (note->kind == GH_NOTE_ROOT)
    return graph->roots.items[note->value].node;
  if (note->kind != GH_NOTE_VARIABLE)
    return GH_NO_ABS;
  if (note->type == GH_TYPE_ADDR)
    return gh_node_at(checker, note->value);
  return note->type == GH_TYPE_NODE ? (gh_node)note->value : GH_NO_ABS;
}

static void print_notes(FILE *out, const gh_checker *checker) {
  for (size_t i = 0; i < checker->watched.evaluation.note_count; i++)
    print_note(out, checker, &checker->watched.evaluation.notes[i]);
  if (checker->undefined.site)
    print_undefined(out, checker);
}

static void print_path_to_subject(FILE *out, const gh_checker *checker) {
  for (size_t i = 0; i < checker->watched.evaluation.note_count; i++) {
    gh_node subject = subject_of(checker, &checker->watched.evaluation.notes[i]);
    if (subject != GH_NO_ABS && subject < checker->state.graph.nodes.count) {
      gh_print_path(out, checker, subject);
      return;
    }
  }
}

static void print_into(char *buffer, size_t size, const gh_checker *checker,
                       void (*print)(FILE *out, const gh_checker *checker)) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  print(out, checker);
  fclose(out);
  snprintf(buffer, size, "%s", text);
  free(text);
}

void gh_write_witness(const gh_checker *checker, gh_failure *failure) {
  print_into(failure->witness, sizeof failure->witness, checker, print_notes);
  print_into(failure->path, sizeof failure->path, checker, print_path_to_subject);
}
