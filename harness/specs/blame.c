#include "blame.h"

#include "../run/specs.h"
#include "../search/search.h"
#include "pursuit.h"

#include <stdlib.h>
#include <string.h>

enum {
  ONWARD_OPS = 4000,
  LEAST_ONWARD_TRACES = 16, /* each repeats the finding's trace, however long that is */
  VARIANT_OPS = 3000,
  FRESH_OPS = 24000,
  MOST_STRANGERS = 16,
  LONGEST_SECONDS = 5,
  LONGEST_LIST = 1 << 20
};

bool harm_subject(subject *self, const plugin *loaded, gh_error *error) {
  *self = (subject){loaded, loaded, load_shipped_spec("core", error), .depth = GH_DEPTH_GRAPH,
                    .checking = GH_CHECK_FULL};
  return self->spec != NULL;
}

static bool is_harm(const finding *found, const subject *mutator) {
  if (!found->failure.file[0])
    return strcmp(found->failure.invariant, gh_mishap_name(GH_BAD_GHOST_CALL)) != 0;
  return found->subject.spec == mutator->spec && found->subject.depth == mutator->depth;
}

typedef struct inquest {
  const finding *found;
  subject mutator;
  referee accuser; /* has the spec that failed */
  trace start;     /* the finding's, at graph depth */
  account books;
  double deadline;
  finding *harm;
  size_t strangers; /* harm that had nothing to do with the invariant */
} inquest;

static bool breaks_the_invariant(inquest *self, const trace *harmful) {
  trace same = *harmful;
  same.header.settings[SETTING_DEPTH] = self->accuser.subject.depth;
  const job *run = referee_run(&self->accuser, &same);
  return run->log.status == GH_VIOLATED &&
         strcmp(run->log.failure.invariant, self->found->failure.invariant) == 0;
}

static bool is_related(void *context, const job *harmed) {
  trace same = {0};
  copy_performed(&same, harmed);
  bool breaks = breaks_the_invariant(context, &same);
  trace_free(&same);
  return breaks;
}

/* First on from the failing state. But shrinking has taken away all that the invariant does not
 * need, such as a second root or a finalizer, so then operations are put back in. */
static void search_nearby(inquest *self) {
  referee judge = {self->mutator, &self->books};
  stock pieces = {self->mutator, self->start.header};
  pieces.header.pinned = UINT64_MAX;
  series onward = onward_from(&pieces, &self->start);
  onward.ops = ONWARD_OPS + LEAST_ONWARD_TRACES * self->start.ops.count;
  series variants = variants_of(&pieces, &self->start);
  variants.ops = self->start.ops.count > 0 ? VARIANT_OPS : 0;
  onward.deadline = variants.deadline = self->deadline;
  self->harm = pursue(&judge, &onward, (goal){0});
  if (!self->harm)
    self->harm = pursue(&judge, &variants, (goal){is_related, self});
  referee_rest(&judge);
  stock_free(&pieces);
}

static bool take_harm(void *context, finding *sighting) {
  inquest *self = context;
  if (breaks_the_invariant(self, &sighting->trace) && investigate(sighting))
    self->harm = sighting;
  else
    finding_free(sighting);
  return !self->harm && ++self->strangers < MOST_STRANGERS;
}

/* The harm may need other settings, such as a small heap. So other states that break the same
 * invariant are tried too. */
static bool search_afresh(inquest *self) {
  gh_error ignored;
  search_plan plan = {&self->mutator,
                      self->start.header,
                      WORKLOAD_RANDOM,
                      .ops = FRESH_OPS,
                      .seconds = LONGEST_SECONDS,
                      .jobs = 1,
                      .on_failure = take_harm,
                      .context = self};
  return search(&plan, &self->books, &ignored);
}

/* A failure that shows just so at graph depth is itself harm, and needs no second trace. */
static finding *unless_repeated(finding *harm, const finding *found) {
  if (!harm || harm->trace.ops.count != found->trace.ops.count ||
      strcmp(harm->failure.invariant, found->failure.invariant) != 0)
    return harm;
  finding_free(harm);
  return NULL;
}

static blame hold_inquest(const finding *found, subject mutator) {
  inquest self = {found, mutator, {found->subject}, found->trace, open_account()};
  self.start.header.settings[SETTING_DEPTH] = GH_DEPTH_GRAPH;
  self.deadline = self.books.started + LONGEST_SECONDS;
  search_nearby(&self);
  bool is_complete = !self.harm && search_afresh(&self) && !was_interrupted() &&
                     self.strangers == 0 && seconds_now() < self.deadline;
  referee_rest(&self.accuser);
  culprit otherwise = is_complete && found->failure.file[0] ? BLAME_SPEC : BLAME_UNKNOWN;
  culprit blamed = self.harm ? BLAME_COLLECTOR : otherwise;
  return (blame){blamed, unless_repeated(self.harm, found), self.books.traces,
                 self.books.tally.counts[GH_COUNT_OPERATIONS]};
}

void assign_blame(finding *found) {
  subject mutator;
  gh_error ignored;
  if (!harm_subject(&mutator, found->subject.plugin, &ignored))
    return;
  if (is_harm(found, &mutator))
    found->blame.culprit = BLAME_COLLECTOR;
  else
    found->blame = hold_inquest(found, mutator);
}

bool *harmless_faults(const plugin *loaded) {
  const gh_collector *collector = loaded->collector;
  char *path = library_path("corpus/harmless-faults.txt");
  gh_source list = {0};
  gh_error ignored;
  bool *flags = NULL;
  if (loaded->shipped && gh_source_read(&list, path, LONGEST_LIST, &ignored))
    flags = gh_allocate(collector->faults.count + 1, sizeof *flags);
  for (size_t i = 0; flags && i < collector->faults.count; i++) {
    char *line = gh_format("\n%s %s\n", collector->name, collector->faults.items[i].name);
    flags[i] = strstr(list.text, line) != NULL;
    free(line);
  }
  gh_source_free(&list);
  free(path);
  return flags;
}
