#include "setup.h"

#include "../specs/damage.h"
#include "../trace/read.h"
#include "../trace/write.h"

#include <stdlib.h>
#include <string.h>

static bool apply_setting(trace *run, const char *assignment, gh_error *error) {
  const gh_collector *collector = run->header.collector;
  const char *equals = strchr(assignment, '=');
  if (!equals)
    return gh_fail(error, "--set takes NAME=VALUE, not '%s'", assignment);
  char name[GH_MAX_NAME + 2];
  snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
  size_t index;
  uint64_t value;
  gh_fail(error, "--set: ");
  if (!find_setting(collector, name, &index, error))
    return false;
  gh_setting setting = setting_at(collector, index);
  if (index == SETTING_ROOTS)
    setting.min = GH_MAX(setting.min, registers_used(run));
  if (!parse_setting(&setting, equals + 1, &value, error))
    return false;
  trace_set(run, index, value);
  run->header.pinned |= UINT64_C(1) << index;
  return true;
}

static bool apply_overrides(const options *given, trace *run, gh_error *error) {
  const char *fault = value_of(given, OPTION_FAULT);
  gh_fail(error, "--fault: ");
  if (fault && !find_fault(run->header.collector, fault, &run->header.fault, error))
    return false;
  GH_EACH (assignment, given->values[OPTION_SET])
    if (!apply_setting(run, *assignment, error))
      return false;
  return !value_of(given, OPTION_GC_STRESS) || apply_setting(run, "gc-stress=on", error);
}

static bool read_checking(const options *given, gh_checking *checking, gh_error *error) {
  uint64_t choice = GH_CHECK_INCREMENTAL;
  bool read = choice_of(given, OPTION_CHECKING, &choice, error);
  *checking = (gh_checking)choice;
  return read;
}

/* All but what complete_subject does. */
static bool begin_set_up(const options *given, const plugin *loaded, trace *run, subject *checked,
                         gh_error *error) {
  if (!apply_overrides(given, run, error))
    return false;
  *checked = (subject){.plugin = loaded,
                       .spec_path = value_of(given, OPTION_SPEC),
                       .depth = (gh_depth)run->header.settings[SETTING_DEPTH]};
  return read_checking(given, &checked->checking, error);
}

bool set_up_run(const options *given, const plugin *loaded, trace *run, subject *checked,
                gh_error *error) {
  return begin_set_up(given, loaded, run, checked, error) && complete_subject(checked, error);
}

typedef struct loader {
  script_list *scripts;
  const options *given;
  const plugin *only;
  gh_error *error;
} loader;

static const plugin *plugin_for(const loader *self, const mention *name) {
  const char *chosen = value_of(self->given, OPTION_COLLECTOR);
  if (self->only || chosen)
    return self->only ? self->only : load_plugin(chosen, self->error);
  gh_error cause = {""};
  const plugin *shipped = load_shipped_plugin(mentioned(name)->text, &cause);
  if (!shipped)
    fail_at(self->error, &name->line, mentioned(name),
            "%s (for a plugin of your own, add --collector PATH)", cause.message);
  return shipped;
}

/* Translating a spec takes longer than running a short trace, so it is done once for them all. */
static bool share_spec(const loader *self, script *latest) {
  subject *wanted = &latest->subject;
  for (const script *earlier = latest; earlier-- != self->scripts->items;) {
    if (earlier->subject.plugin == wanted->plugin && earlier->subject.depth == wanted->depth) {
      *wanted = earlier->subject;
      return true;
    }
  }
  return complete_subject(wanted, self->error);
}

static void offer_invariant(script *loaded, gh_guess *guess, const char *name) {
  gh_guess_offer(guess, name);
  if (strcasecmp(name, guess->wrong) == 0)
    snprintf(loaded->expected, sizeof loaded->expected, "%s", name);
}

/* A spec that the user named may have lost the invariant. That shows as a trace that held. */
static bool adopt_expectation(const loader *self, script *loaded, const mention *expected) {
  const gh_spec *spec = loaded->subject.spec;
  const word *name = mentioned(expected);
  gh_guess guess = {.wrong = name->text};
  int length = (int)strlen(name->text);
  for (size_t i = 0; i < spec->clause_count; i++)
    offer_invariant(loaded, &guess, gh_clause_site(spec, i)->text);
  for (gh_mishap mishap = 0; mishap < GH_MISHAP_COUNT; mishap++)
    offer_invariant(loaded, &guess, gh_mishap_name(mishap));
  if (!loaded->expected[0] && (loaded->subject.spec_path || loaded->trace.header.pinned))
    snprintf(loaded->expected, sizeof loaded->expected, "%.*s", length, name->at);
  return loaded->expected[0] ||
         fail_at(self->error, &expected->line, name, "the spec has no invariant '%.*s'%s", length,
                 name->at, gh_guess_hint(&guess));
}

/* What a trace expects is about its own fault, so under another it is expected to hold. */
static bool load_source(const loader *self, const gh_source *source) {
  mention name;
  mention expected;
  if (!read_collector_name(source, &name, self->error))
    return false;
  if (self->only && !is_word(mentioned(&name), self->only->collector->name))
    return true;
  const plugin *named = plugin_for(self, &name);
  if (!named)
    return false;
  const plugin *chosen = self->only ? named : plugin_to_replay(named, source);
  GH_PUSH(*self->scripts, (script){.path = gh_format("%s", source->path)});
  script *loaded = &self->scripts->items[self->scripts->count - 1];
  if (!read_trace(source, chosen->collector, &loaded->trace, &expected, self->error))
    return false;
  uint32_t own_fault = loaded->trace.header.fault;
  if (!begin_set_up(self->given, chosen, &loaded->trace, &loaded->subject, self->error))
    return false;
  if (chosen != named) /* store hooks do not see damage */
    loaded->subject.checking = GH_CHECK_FULL;
  if (!share_spec(self, loaded))
    return false;
  return !mentioned(&expected)->text[0] || loaded->trace.header.fault != own_fault ||
         adopt_expectation(self, loaded, &expected);
}

bool load_scripts(script_list *scripts, const path_list *paths, const options *given,
                  const plugin *only, gh_error *error) {
  loader self = {scripts, given, only, error};
  path_list files = {0};
  bool loaded = true;
  GH_EACH (path, *paths)
    loaded = loaded && find_files(&files, *path, TRACE_SUFFIX, error);
  GH_EACH (file, files) {
    gh_source source = {0};
    loaded = loaded && gh_source_read(&source, *file, MAX_TRACE_BYTES, error) &&
             load_source(&self, &source);
    gh_source_free(&source);
  }
  path_list_free(&files);
  return loaded;
}

void script_list_free(script_list *scripts) {
  GH_EACH (item, *scripts) {
    free(item->path);
    trace_free(&item->trace);
  }
  free(scripts->items);
}

void locate_error(gh_error *error, const script *ran, const job *run) {
  gh_fail_more(error, "\n  in %s", ran->path);
  if (run->performed == 0 || run->performed > run->capacity)
    return;
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  write_op(out, &run->header, &run->ops[run->performed - 1]);
  fclose(out);
  gh_fail_more(error, ", at '%s' after %zu other operations", text, run->performed - 1);
  free(text);
}
