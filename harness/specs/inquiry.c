#include "inquiry.h"

#include "../report/json.h"
#include "../report/text.h"
#include "../run/specs.h"
#include "../system/linux.h"
#include "../trace/read.h"
#include "blame.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

bool require_users(const inquiry *self, user_list *users, const char *file, gh_error *error) {
  if (!find_users(users, file, self->chosen, error))
    return false;
  if (users->count == 0 && self->chosen)
    return gh_fail(error, "%s uses no spec in %s", self->chosen->collector->name, file);
  if (users->count == 0)
    return gh_fail(error, "no shipped collector uses %s; name one with --collector", file);
  return self->chosen || !gh_is_folder(file) || cover_folder(users, file, error);
}

series rationed(const inquiry *self, series traces, uint64_t parts) {
  traces.ops = GH_MIN(traces.ops, self->ops / parts + 1);
  traces.deadline = seconds_now() + self->seconds / (double)parts;
  return traces;
}

static bool file_trace(stock *to, const gh_source *source, gh_error *error) {
  const gh_collector *collector = to->header.collector;
  mention named;
  if (!read_collector_name(source, &named, error))
    return false;
  if (!is_word(mentioned(&named), collector->name))
    return true;
  trace filed = {0};
  const plugin *reader = plugin_to_replay(to->subject.plugin, source);
  bool is_read = read_trace(source, reader->collector, &filed, &named, error);
  filed.header.settings[SETTING_DEPTH] = collector->depth;
  trace_list *list = reader == to->subject.plugin ? &to->on_file : &to->damaged;
  GH_PUSH(*list, filed);
  return is_read;
}

static bool file_corpus(stock *to, const inquiry *asked, const plugin *loaded, gh_error *error) {
  char *part = gh_format("corpus/%s", loaded->collector->name);
  char *shipped = library_path(part);
  path_list files = {0};
  bool is_read = !loaded->shipped || access(shipped, F_OK) != 0 ||
                 find_files(&files, shipped, TRACE_SUFFIX, error);
  GH_EACH (folder, *asked->corpus)
    is_read = is_read && find_files(&files, *folder, TRACE_SUFFIX, error);
  GH_EACH (file, files) {
    gh_source source = {0};
    is_read = is_read && gh_source_read(&source, *file, MAX_TRACE_BYTES, error) &&
              file_trace(to, &source, error);
    gh_source_free(&source);
  }
  path_list_free(&files);
  free(shipped);
  free(part);
  return is_read;
}

bool bench_open(bench *self, inquiry *asked, const plugin *loaded, gh_error *error) {
  *self = (bench){loaded, victim_for(loaded), .mutator.books = &asked->books};
  self->stock.header = standard_header(loaded->collector);
  self->stock.seed = asked->books.seed;
  if (!harm_subject(&self->stock.subject, loaded, error))
    return false;
  self->mutator.subject = self->stock.subject;
  self->mutator.subject.build = &self->victim->plugin;
  return file_corpus(&self->stock, asked, loaded, error);
}

void bench_close(bench *self) {
  referee_rest(&self->mutator);
  stock_free(&self->stock);
}

referee referee_for(const bench *self, const gh_spec *spec, account *books) {
  return (referee){{self->plugin, &self->victim->plugin, spec,
                    .depth = self->plugin->collector->depth, .checking = GH_CHECK_FULL},
                   books};
}

static size_t panel_bytes(const edition *self) {
  return sizeof(gh_panel) + self->study.points.count * sizeof(gh_marks);
}

/* Opening a heap shows whether the collector exports what the spec declares. */
const gh_spec *edition_open(edition *self, bench *on, account *books, gh_error *error) {
  if (!study_spec(&self->study, error))
    return NULL;
  self->panel = share_memory(panel_bytes(self));
  const gh_spec *spec = load_studied_spec(&self->study, self->panel, error);
  if (!spec || !gh_spec_suits(spec, on->plugin->collector, error))
    return NULL;
  self->referee = referee_for(on, spec, books);
  self->referee.subject.spec_path = self->study.stand_in ? NULL : self->study.root;
  const job *opened = referee_run(&self->referee, &(trace){on->stock.header});
  if (opened->log.status == GH_BROKEN)
    *error = opened->log.error;
  return opened->log.status == GH_BROKEN ? NULL : spec;
}

void edition_close(edition *self) {
  referee_rest(&self->referee);
  if (self->panel)
    unshare_memory(self->panel, panel_bytes(self));
  gh_study_free(&self->study);
}

flaw flaw_from(const char *kind, const bench *on, finding *evidence) {
  const gh_failure *failure = &evidence->failure;
  return (flaw){kind, on, failure->invariant, failure->file, failure->line, evidence};
}

static char *format_list(const char *format, va_list arguments) GH_PRINTF(1, 0);
static char *format_list(const char *format, va_list arguments) {
  char *text;
  if (vasprintf(&text, format, arguments) < 0)
    gh_out_of_memory();
  return text;
}

void remark(const inquiry *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_list(format, arguments);
  va_end(arguments);
  if (!self->is_quiet) {
    put_text(stdout, text);
    putchar('\n');
    fflush(stdout);
  }
  free(text);
}

/* --spec cannot name a file that a shipped spec imports, so a trace is saved only where `replay`
 * would show the same. */
static json_t *present(inquiry *self, const bench *on, finding *evidence) {
  const subject *judged = &evidence->subject;
  bool is_damaged = ops_through_damage(&evidence->trace) > 0;
  bool has_spec =
      judged->spec_path || judged->spec == on->baseline || judged->spec == on->mutator.subject.spec;
  evidence->trace.header.settings[SETTING_DEPTH] = judged->depth;
  gh_error error;
  if (has_spec && !save_finding(evidence, self->out, &error))
    complain(&error);
  if (!self->is_quiet)
    print_finding(stdout, evidence);
  json_t *entry = finding_json(evidence);
  if (is_damaged && on->victim->wound->memory[0]) {
    const wound *made = on->victim->wound;
    char *before = gh_format("%#" PRIx64, made->before);
    char *after = gh_format("%#" PRIx64, made->after);
    remark(self, "  The damage changes the word at byte %zu of '%s' from %s to %s.\n", made->offset,
           made->memory, before, after);
    json_object_set_new(entry, "damage",
                        json_pack("{so sI ss ss}", "memory", string_json(made->memory), "offset",
                                  (json_int_t)made->offset, "before", before, "after", after));
    free(before);
    free(after);
  }
  return entry;
}

json_t *report_flaw(inquiry *self, flaw found, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = format_list(format, arguments);
  va_end(arguments);
  if (found.line > 0)
    remark(self, "%s:%" PRIu32 ": %s: %s", found.file, found.line, found.kind, message);
  else
    remark(self, "%s: %s: %s", found.file, found.kind, message);
  json_t *entry = found.evidence ? present(self, found.bench, found.evidence) : json_object();
  json_object_update_new(entry, json_pack("{ss ss? so so sI so}", "kind", found.kind, "collector",
                                          found.bench ? found.bench->plugin->collector->name : NULL,
                                          "invariant", string_json(found.invariant), "file",
                                          string_json(found.file), "line", (json_int_t)found.line,
                                          "message", string_json(message)));
  json_array_append_new(self->findings, entry);
  if (found.evidence)
    finding_free(found.evidence);
  free(message);
  return entry;
}
