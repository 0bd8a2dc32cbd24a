#include "dossier.h"

#include "../trace/write.h"
#include "gist.h"
#include "json.h"
#include "members.h"

#include <ghostheap/spec.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { OPERATIONS_AROUND = 12 };

static json_t *closed_text_json(FILE *out, char **text) {
  fclose(out);
  json_t *value = string_json(*text);
  free(*text);
  return value;
}

static json_t *operations_json(const trace *performed, size_t first, size_t last) {
  json_t *list = json_array();
  for (size_t number = first; number <= last; number++) {
    char *text;
    size_t length;
    FILE *out = gh_open_text(&text, &length);
    write_op(out, &performed->header, &performed->ops.items[number - 1]);
    json_array_append_new(list, json_pack("{sI so}", "number", (json_int_t)number, "text",
                                          closed_text_json(out, &text)));
  }
  return list;
}

static json_t *operations_in(const film *made) {
  size_t first = number_in(json_array_get(made->frames, 0), "operation");
  size_t last =
      number_in(json_array_get(made->frames, json_array_size(made->frames) - 1), "operation");
  return operations_json(&made->performed, first - GH_MIN(first, OPERATIONS_AROUND + 1) + 1,
                         GH_MIN(last + OPERATIONS_AROUND, made->performed.ops.count));
}

static json_t *choices_json(const trace_header *header) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  write_choices(out, header, "");
  return closed_text_json(out, &text);
}

/* A clause is its first line and the indented ones that follow. */
static json_t *quote_clause(const char *text, const gh_failure *failure) {
  for (uint32_t line = 1; line < failure->line && strchr(text, '\n'); line++)
    text = strchr(text, '\n') + 1;
  size_t length = strcspn(text, "\n");
  if (!memmem(text, length, failure->invariant, strlen(failure->invariant)))
    return NULL;
  while (text[length] && isblank((unsigned char)text[length + 1]))
    length += 1 + strcspn(text + length + 1, "\n");
  char *clause = gh_format("%.*s", (int)length, text);
  json_t *value = string_json(clause);
  free(clause);
  return value;
}

/* A spec that the build compiled names its files as they lie in the library. */
static json_t *clause_json(const subject *checked, const gh_failure *failure) {
  char *shipped = library_path(failure->file);
  gh_source source = {0};
  gh_error ignored;
  bool is_read =
      (!checked->spec_path && gh_source_read(&source, shipped, GH_MAX_SPEC_BYTES, &ignored)) ||
      gh_source_read(&source, failure->file, GH_MAX_SPEC_BYTES, &ignored);
  json_t *clause = is_read ? quote_clause(source.text, failure) : NULL;
  gh_source_free(&source);
  free(shipped);
  return clause;
}

static json_t *failure_in(const film *made, const subject *checked) {
  const gh_failure *failure = &made->failure->failure;
  json_t *found = finding_json(made->failure);
  char *summary = gist_of(json_array_get(made->frames, json_array_size(made->frames) - 1));
  json_object_update_new(found, json_pack("{so so?}", "summary", string_json(summary), "clause",
                                          failure->file[0] ? clause_json(checked, failure) : NULL));
  free(summary);
  return found;
}

json_t *dossier_json(const film *made, const subject *checked, const char *path,
                     const trace *given) {
  static const char *const depths[] = {"graph", "memory", "ghost"};
  const gh_collector *collector = given->header.collector;
  uint32_t fault = given->header.fault;
  const char *doubt = made->books.doubt;
  const char *otherwise = *doubt ? "inconclusive" : "held";
  return json_pack(
      "{ss so so so so ss so so sI sI so so?}", "verdict", made->failure ? "violated" : otherwise,
      "doubt", string_json(*doubt ? doubt : NULL), "trace", string_json(path), "collector",
      string_json(collector->name), "choices", choices_json(&given->header), "depth",
      depths[checked->depth], "description", string_json(collector->description), "fault",
      string_json(fault == GH_NO_FAULT ? NULL : collector->faults.items[fault].description), "ops",
      (json_int_t)made->performed.ops.count, "ops_given", (json_int_t)given->ops.count,
      "operations", operations_in(made), "finding",
      made->failure ? failure_in(made, checked) : NULL);
}
