#include "junit.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct suite {
  FILE *out;
  const char *name;
  size_t counts[EXIT_INCONCLUSIVE + 1];
} suite;

static void put_finding(FILE *out, const finding *found) {
  char *text;
  size_t length;
  FILE *plain = gh_open_text(&text, &length);
  print_finding(plain, found);
  fclose(plain);
  put_markup(out, text);
  free(text);
}

static void add_case(suite *self, test_case result, const finding *found) {
  const char *element = result.verdict == EXIT_VIOLATED ? "failure" : "error";
  self->counts[result.verdict]++;
  fprintf(self->out, "  <testcase classname=\"ghostheap.%s\" name=\"", self->name);
  put_markup(self->out, result.path);
  fputs("\">", self->out);
  if (result.verdict != EXIT_HELD) {
    fprintf(self->out, "<%s message=\"", element);
    put_markup(self->out, result.remark);
    fputs("\">", self->out);
    if (found)
      put_finding(self->out, found);
    fprintf(self->out, "</%s>", element);
  }
  fputs("</testcase>\n", self->out);
}

static const finding *finding_in(const account *books, const char *path) {
  GH_EACH (found, books->findings)
    if ((*found)->path && strcmp((*found)->path, path) == 0)
      return *found;
  return NULL;
}

/* The last case is for a doubt that no other has. */
static void add_cases(suite *self, const account *books) {
  exit_code verdict = verdict_of(books);
  GH_EACH (result, books->cases)
    add_case(self, *result, finding_in(books, result->path));
  for (size_t i = 0; books->cases.count == 0 && i < books->findings.count; i++) {
    gh_failure *failure = &books->findings.items[i]->failure;
    add_case(self, (test_case){failure->invariant, EXIT_VIOLATED, failure->description},
             books->findings.items[i]);
  }
  if (self->counts[verdict] == 0)
    add_case(self, (test_case){"run", verdict, (char *)books->doubt}, NULL);
}

bool write_junit(const char *path, const account *books, const subject *checked, gh_error *error) {
  char *cases;
  size_t length;
  suite self = {gh_open_text(&cases, &length),
                checked ? checked->plugin->collector->name : "traces"};
  add_cases(&self, books);
  fclose(self.out);
  size_t failures = self.counts[EXIT_VIOLATED];
  size_t errors = self.counts[EXIT_INCONCLUSIVE];
  char *text = gh_format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<testsuite name=\"ghostheap.%s\" tests=\"%zu\" failures=\"%zu\" "
                         "errors=\"%zu\" time=\"%.3f\">\n%s</testsuite>\n",
                         self.name, self.counts[EXIT_HELD] + failures + errors, failures, errors,
                         seconds_spent(books), cases);
  bool written = write_output(path, text, error);
  free(text);
  free(cases);
  return written;
}
