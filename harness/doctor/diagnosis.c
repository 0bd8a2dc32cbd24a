#include "diagnosis.h"

#include "../report/json.h"
#include "../report/text.h"
#include "../trace/write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, INDENT = 14, OPS_SHOWN = 14 };

static const struct {
  const char *key;
  const char *text;
} questions[QUESTION_COUNT] = {
    [ASK_CALLBACKS] = {"callbacks", "Do the callbacks and the peeks agree?"},
    [ASK_HOLD] = {"hold", "Do roots hold?"},
    [ASK_PEEKS] = {"peeks", "Do peeks leave the collector alone?"},
    [ASK_REPEATS] = {"repeats", "Does it repeat itself?"},
    [ASK_LET_GO] = {"let-go", "Do roots let go?"},
    [ASK_TRAITS] = {"traits", "Do the traits match what it does?"},
    [ASK_PLANTED] = {"planted", "Is a planted bug caught through it?"},
};

static const char *const results[] = {[SOUND] = "ok",
                                      [ADVICE] = "advice",
                                      [UNTESTED] = "not tested",
                                      [UNCLEAR] = "UNCLEAR",
                                      [FAULTY] = "FAULTY"};
static const char *const result_keys[] = {[SOUND] = "ok",
                                          [ADVICE] = "advice",
                                          [UNTESTED] = "untested",
                                          [UNCLEAR] = "unclear",
                                          [FAULTY] = "faulty"};

static size_t count_results(const patient *self, result wanted) {
  size_t count = 0;
  GH_EACH (given, self->answers)
    count += given->result == wanted;
  return count;
}

exit_code diagnose(const patient *self) {
  bool has_caught = false;
  GH_EACH (given, self->answers)
    has_caught |= given->question == ASK_PLANTED && given->result == SOUND;
  if (count_results(self, FAULTY) > 0)
    return EXIT_VIOLATED;
  return has_caught && count_results(self, UNCLEAR) == 0 ? EXIT_HELD : EXIT_INCONCLUSIVE;
}

/* Goes on from column INDENT, and breaks the line between words. */
static void print_paragraph(FILE *out, const char *label, const char *text) {
  char *words = gh_format("%s%s%s", label ? label : "", label ? ": " : "", text);
  size_t column = INDENT;
  char *rest;
  for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
    if (column > INDENT && column + 1 + strlen(word) > LINE_WIDTH)
      column = (size_t)fprintf(out, "\n%*s", INDENT, "") - 1;
    column += (size_t)fprintf(out, "%s", column > INDENT ? " " : "") + strlen(word);
    put_text(out, word);
  }
  fputc('\n', out);
  free(words);
}

static void print_example(FILE *out, const answer *given) {
  const trace *example = &given->example;
  for (size_t i = 0; example->ops.count <= OPS_SHOWN && i < example->ops.count; i++) {
    fprintf(out, "%*s", INDENT + 4, "");
    write_op(out, &example->header, &example->ops.items[i]);
    fputc('\n', out);
  }
  if (given->path) {
    fprintf(out, "%*sThe trace is ", INDENT, "");
    put_text(out, given->path);
    fputc('\n', out);
  }
}

static void print_answer(FILE *out, const answer *given) {
  fprintf(out, "  %-*s", INDENT - 2, results[given->result]);
  print_paragraph(out, given->topic, given->evidence);
  print_example(out, given);
  if (given->remedy) {
    fprintf(out, "%*s", INDENT, "");
    print_paragraph(out, "To change", given->remedy);
  }
}

/* Through a faulty adapter a finding says nothing about the collector. */
static size_t count_defects(const patient *self) {
  return diagnose(self) == EXIT_VIOLATED ? 0 : self->books.findings.count;
}

static void print_verdict(FILE *out, const patient *self) {
  size_t untested = count_results(self, UNTESTED);
  if (diagnose(self) == EXIT_VIOLATED)
    fputs("The adapter is faulty. Mend it, from the top, before you believe a finding.", out);
  else if (count_results(self, UNCLEAR) > 0)
    fputs("Inconclusive: what is UNCLEAR could be the adapter's doing or the collector's. If a\n"
          "direct program shows that it is the collector's, put its trace on file, for --known.",
          out);
  else if (diagnose(self) == EXIT_INCONCLUSIVE)
    fputs("Inconclusive: no planted bug was caught through this adapter.", out);
  else
    fprintf(out, "The adapter is sound as far as it was tested%s.",
            count_defects(self) ? ", so the findings point to the collector" : "");
  if (untested > 0)
    fprintf(out, "\nNot tested: %zu.", untested);
  fputc('\n', out);
}

void print_diagnosis(FILE *out, const patient *self) {
  fprintf(out, "Examined the adapter of %s with seed %" PRIu64 "\n\n", self->collector->name,
          self->books.seed);
  for (question asked = 0; asked < QUESTION_COUNT; asked++) {
    fprintf(out, "%s\n", questions[asked].text);
    GH_EACH (given, self->answers)
      if (given->question == asked)
        print_answer(out, given);
  }
  for (size_t i = 0; i < count_defects(self); i++)
    print_finding(out, self->books.findings.items[i]);
  fputc('\n', out);
  print_verdict(out, self);
}

static json_t *answer_json(const answer *given) {
  return json_pack("{ss so ss so so so}", "question", questions[given->question].key, "topic",
                   string_json(given->topic), "result", result_keys[given->result], "evidence",
                   string_json(given->evidence), "remedy", string_json(given->remedy), "trace",
                   string_json(given->path));
}

json_t *diagnosis_json(const patient *self) {
  static const char *const verdicts[] = {
      [EXIT_HELD] = "held", [EXIT_VIOLATED] = "violated", [EXIT_INCONCLUSIVE] = "inconclusive"};
  exit_code verdict = diagnose(self);
  json_t *answers = json_array();
  json_t *findings = json_array();
  for (question asked = 0; asked < QUESTION_COUNT; asked++)
    GH_EACH (given, self->answers)
      if (given->question == asked)
        json_array_append_new(answers, answer_json(given));
  for (size_t i = 0; i < count_defects(self); i++)
    json_array_append_new(findings, finding_json(self->books.findings.items[i]));
  const char *blamed = verdict == EXIT_HELD && count_defects(self) ? "collector" : NULL;
  return json_pack("{ss ss ss? sI sI sI sf so so}", "verdict", verdicts[verdict], "collector",
                   self->collector->name, "blame", verdict == EXIT_VIOLATED ? "adapter" : blamed,
                   "seed", (json_int_t)self->books.seed, "traces", (json_int_t)self->books.traces,
                   "ops", (json_int_t)self->books.tally.counts[GH_COUNT_OPERATIONS], "seconds",
                   seconds_spent(&self->books), "answers", answers, "findings", findings);
}
