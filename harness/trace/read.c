#include "read.h"

#include "read_op.h"
#include "syntax.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct reader {
  line line;
  trace *trace;
  mention *expected;
  gh_error *error;
  uint64_t given_settings;
  uint64_t built; /* objects */
} reader;

static bool expect_end(const line *text, size_t index, gh_error *error) {
  const word *next = &text->words[index];
  return !next->text[0] || fail_expecting(error, text, next, "the end of the line", "");
}

static bool expect_word(const line *text, size_t index, const char *what, gh_error *error) {
  const word *next = &text->words[index];
  return next->text[0] || fail_expecting(error, text, next, what, "");
}

static bool read_first_line(line *text, gh_error *error) {
  uint64_t version;
  next_line(text);
  join_dots(text);
  if (!is_word(&text->words[0], "ghostheap-trace"))
    return fail_at(error, text, text->words, "a trace starts with 'ghostheap-trace %d'",
                   TRACE_VERSION);
  if (!parse_number(text->words[1].text, &version) || version == 0)
    return fail_expecting(error, text, &text->words[1], "the format's version", "");
  if (version > TRACE_VERSION)
    return fail_at(error, text, &text->words[1],
                   "this ghostheap reads traces up to version %d; upgrade it", TRACE_VERSION);
  return expect_end(text, 2, error);
}

static bool read_collector(reader *self) {
  return expect_word(&self->line, 1, "a collector's name", self->error) &&
         expect_end(&self->line, 2, self->error);
}

static bool read_fault(reader *self) {
  trace_header *header = &self->trace->header;
  const word *name = &self->line.words[1];
  gh_error cause = {""};
  if (!expect_word(&self->line, 1, "a fault's name", self->error))
    return false;
  if (!find_fault(header->collector, name->text, &header->fault, &cause))
    return fail_at(self->error, &self->line, name, "%s", cause.message);
  return expect_end(&self->line, 2, self->error);
}

static bool read_setting(reader *self) {
  trace_header *header = &self->trace->header;
  const word *name = &self->line.words[1];
  gh_error cause = {""};
  size_t index;
  if (!expect_word(&self->line, 1, "a setting's name", self->error))
    return false;
  if (!find_setting(header->collector, name->text, &index, &cause))
    return fail_at(self->error, &self->line, name, "%s", cause.message);
  if (self->given_settings >> index & 1)
    return fail_at(self->error, &self->line, name, "'%s' is set twice", name->text);
  self->given_settings |= UINT64_C(1) << index;
  gh_setting setting = setting_at(header->collector, index);
  size_t value = is_word(name + 1, "=") ? 3 : 2;
  if (!parse_setting(&setting, self->line.words[value].text, &header->settings[index], &cause))
    return fail_at(self->error, &self->line, &self->line.words[value], "%s", cause.message);
  return expect_end(&self->line, value + 1, self->error);
}

/* versions = VERSION | [VERSION] ".." [VERSION] */
static bool read_versions(reader *self, const word *range, bool *included) {
  const char *version = self->trace->header.collector->runtime_version;
  word copy = *range;
  char *low = copy.text;
  char *dots = strstr(low, "..");
  const char *high = dots ? dots + 2 : low;
  if (!isdigit((unsigned char)low[strspn(low, ".")]))
    return fail_expecting(self->error, &self->line, range, "versions such as 5.4.0..5.4.8", "");
  if (!version)
    return fail_at(self->error, &self->line, range, "%s has no versions",
                   self->trace->header.collector->name);
  if (dots)
    *dots = '\0';
  if (*high && strverscmp(low, high) > 0)
    return fail_at(self->error, &self->line, range, "this range of versions is empty");
  *included = strverscmp(low, version) <= 0 && (!*high || strverscmp(version, high) <= 0);
  return true;
}

/* expectation = "expect" ("held" | "violated" INVARIANT ["on" versions]) */
static bool read_expectation(reader *self) {
  const word *words = self->line.words;
  if (is_word(&words[1], "held"))
    return expect_end(&self->line, 2, self->error);
  if (!is_word(&words[1], "violated"))
    return fail_expecting(self->error, &self->line, &words[1], "'violated' or 'held'", "");
  if (!expect_word(&self->line, 2, "an invariant's name", self->error))
    return false;
  bool included = true;
  bool has_versions = is_word(&words[3], "on");
  if (has_versions && !read_versions(self, &words[4], &included))
    return false;
  if (included)
    *self->expected = (mention){self->line, 2};
  return expect_end(&self->line, has_versions ? 5 : 3, self->error);
}

static const struct directive {
  const char *name;
  bool (*read)(reader *self);
  bool repeats;
} directives[] = {{"collector", read_collector, false},
                  {"fault", read_fault, false},
                  {"set", read_setting, true},
                  {"expect", read_expectation, false}};

enum { DIRECTIVE_COUNT = GH_COUNT_OF(directives) };

static size_t directive_of(const line *text) {
  size_t index = 0;
  while (index < DIRECTIVE_COUNT && !is_word(text->words, directives[index].name))
    index++;
  return index;
}

/* A hint, if the line's first word is nearly that of a header line. */
static const char *directive_hint(const line *text, gh_guess *guess) {
  *guess = (gh_guess){.wrong = text->words[0].text};
  for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
    gh_guess_offer(guess, directives[i].name);
  bool has_name = isalpha((unsigned char)text->words[1].text[0]);
  return has_name && guess->distance <= 2 ? gh_guess_hint(guess) : "";
}

bool read_collector_name(const gh_source *source, mention *name, gh_error *error) {
  reader self = {.line = before_first_line(source), .error = error};
  gh_guess guess;
  if (!read_first_line(&self.line, error))
    return false;
  while (next_line(&self.line) && directive_of(&self.line) < DIRECTIVE_COUNT) {
    if (is_word(self.line.words, "collector")) {
      join_dots(&self.line);
      *name = (mention){self.line, 1};
      return read_collector(&self);
    }
  }
  return fail_at(error, &self.line, self.line.words, "the header has no 'collector NAME' line%s",
                 directive_hint(&self.line, &guess));
}

static bool read_header(reader *self) {
  bool seen[DIRECTIVE_COUNT] = {0};
  if (!read_first_line(&self->line, self->error))
    return false;
  for (size_t i; next_line(&self->line) && (i = directive_of(&self->line)) < DIRECTIVE_COUNT;) {
    if (seen[i] && !directives[i].repeats)
      return fail_at(self->error, &self->line, self->line.words, "there is already a '%s' line",
                     directives[i].name);
    seen[i] = true;
    join_dots(&self->line);
    if (!directives[i].read(self))
      return false;
  }
  return true;
}

static bool starts_with_op(const reader *self) {
  line first_word = self->line;
  gh_op op;
  gh_error ignored;
  first_word.words[1].text[0] = '\0';
  return read_op(&first_word, &self->trace->header, &op, &ignored);
}

/* Always false. The error is already that of a bad operation. */
static bool refuse_op(reader *self) {
  const word *first = self->line.words;
  gh_guess guess;
  const char *hint = directive_hint(&self->line, &guess);
  if (directive_of(&self->line) < DIRECTIVE_COUNT)
    fail_at(self->error, &self->line, first, "'%s' must come before the operations", first->text);
  else if (*hint && self->trace->ops.count == 0 && !starts_with_op(self))
    fail_expecting(self->error, &self->line, first, "a header line or an operation", hint);
  return false;
}

/* Or else a few lines could ask for more objects than any machine can check. */
static bool count_built(reader *self, const gh_op *op) {
  self->built += builds_structure(op->code) ? op->number : 0;
  return self->built <= MAX_STRUCTURE ||
         fail_at(self->error, &self->line, self->line.words,
                 "a trace can build at most %" PRIu64 " objects with 'chain', 'tree' and 'fill'",
                 MAX_STRUCTURE);
}

/* A trace has as many registers as it names, if that is more than its header asks for. */
static bool read_ops(reader *self) {
  trace *result = self->trace;
  uint64_t roots = result->header.settings[SETTING_ROOTS];
  trace_set(result, SETTING_ROOTS, MAX_ROOTS);
  for (; self->line.words[0].text[0]; next_line(&self->line)) {
    gh_op op;
    if (!read_op(&self->line, &result->header, &op, self->error))
      return refuse_op(self);
    if (!count_built(self, &op))
      return false;
    GH_PUSH(result->ops, op);
  }
  uint32_t used = registers_used(result);
  trace_set(result, SETTING_ROOTS, GH_MAX(roots, used));
  return true;
}

bool read_trace(const gh_source *source, const gh_collector *collector, trace *result,
                mention *expected, gh_error *error) {
  reader self = {before_first_line(source), result, expected, error};
  *result = (trace){.header = standard_header(collector)};
  *expected = (mention){0};
  return read_header(&self) && read_ops(&self);
}
