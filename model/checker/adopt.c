/* Checks a plugin's table, so that nothing after it has to. */
#include <ghostheap/collector.h>

#include <stdlib.h>
#include <string.h>

#define NAME_START "abcdefghijklmnopqrstuvwxyz"
#define NAME_REST NAME_START "0123456789-_"

/* The last field that a table cannot do without. */
#define SMALLEST_TABLE offsetof(gh_collector, peek_identity)

typedef GH_LIST_OF(char) any_list;

typedef struct adoption {
  gh_collector *collector;
  const char *origin;
  gh_error *error;
  bool has_data;
} adoption;

/* Where each list is. Every item starts with its name. */
static const struct list_form {
  const char *noun;
  size_t offset;
  size_t item_size;
  size_t limit;
} list_forms[] = {
    {"kind", offsetof(gh_collector, kinds), sizeof(gh_kind), GH_MAX_DECLARED},
    {"edge", offsetof(gh_collector, edges), sizeof(gh_edge), GH_MAX_DECLARED},
    {"root set", offsetof(gh_collector, root_sets), sizeof(gh_root_set), GH_MAX_DECLARED},
    {"operation", offsetof(gh_collector, operations), sizeof(gh_operation), GH_MAX_DECLARED},
    {"setting", offsetof(gh_collector, settings), sizeof(gh_setting), GH_MAX_DECLARED},
    {"fault", offsetof(gh_collector, faults), sizeof(gh_fault), GH_MAX_FAULTS},
    {"checkpoint", offsetof(gh_collector, checkpoints), sizeof(const char *), GH_MAX_DECLARED},
    {"hazard", offsetof(gh_collector, hazards), sizeof(const char *), GH_MAX_DECLARED},
    {"safepoint", offsetof(gh_collector, safepoints), sizeof(gh_safepoint), GH_MAX_DECLARED},
};

/* Words that mean something of their own in a trace or a spec. */
static const char *const reserved[] = {
    "nil",        "new",         "step",     "finish",  "collect",   "push",     "pop",
    "via",        "address",     "none",     "expect",  "collector", "fault",    "set",
    "operations", "checkpoints", "outside",  "read",    "write",     "allocate", "copy",
    "initialize", "roots",       "depth",    "other",   "timeout",   "chain",    "tree",
    "fill",       "fail",        "finalize", "drain",   "shutdown",  "open",     "weaken",
    "gc-stress",  "pin",         "unpin",    "protect", "unprotect", "enter",    "leave",
    "safepoint",  "request",     "compact",
};

static const gh_kind standard_kinds[] = {{.name = "object", .element = "p", .max_length = 64}};

GH_PRINTF(2, 3) static bool refuse(const adoption *self, const char *format, ...) {
  char cause[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  return gh_fail(self->error, "%s: %s", self->origin, cause);
}

static any_list get_list(const gh_collector *collector, const struct list_form *form) {
  any_list list;
  memcpy(&list, (const char *)collector + form->offset, sizeof list);
  return list;
}

static void put_list(gh_collector *collector, const struct list_form *form, any_list list) {
  memcpy((char *)collector + form->offset, &list, sizeof list);
}

static const char *name_in(any_list list, size_t index) {
  const char *name;
  memcpy(&name, list.items + index * list.item_size, sizeof name);
  return name;
}

static bool check_name(const adoption *self, const char *noun, const char *name,
                       const char *alphabet) {
  if (!name || !*name)
    return refuse(self, "a %s has no name", noun);
  if (!strchr(NAME_START, *name) || name[strspn(name, alphabet)] || strlen(name) > GH_MAX_NAME)
    return refuse(self,
                  "the %s name '%s' must start with a letter, and have at most %d lower-case "
                  "letters, digits, '-' and '_'",
                  noun, name, GH_MAX_NAME);
  return true;
}

static bool is_reserved(const char *name) {
  for (size_t i = 0; i < GH_COUNT_OF(reserved); i++)
    if (strcmp(name, reserved[i]) == 0)
      return true;
  return name[0] == 'r' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

static bool check_names(const adoption *self, const char *noun, any_list list) {
  for (size_t i = 0; i < list.count; i++) {
    const char *name = name_in(list, i);
    if (!check_name(self, noun, name, NAME_REST))
      return false;
    if (is_reserved(name))
      return refuse(self, "the %s name '%s' is a word of traces or specs", noun, name);
    for (size_t j = 0; j < i; j++)
      if (strcmp(name, name_in(list, j)) == 0)
        return refuse(self, "the %s '%s' is declared twice", noun, name);
  }
  return true;
}

static bool adopt_list(const adoption *self, const struct list_form *form, any_list theirs) {
  if (theirs.count > form->limit)
    return refuse(self, "it declares %zu %ss, and the limit is %zu", theirs.count, form->noun,
                  form->limit);
  if (theirs.count > 0 && (!theirs.items || theirs.item_size < sizeof(const char *)))
    return refuse(self, "its list of %ss is malformed; write it as GH_LIST(array)", form->noun);
  char *items = gh_allocate(theirs.count, form->item_size);
  for (size_t i = 0; i < theirs.count; i++)
    memcpy(items + i * form->item_size, theirs.items + i * theirs.item_size,
           GH_MIN(form->item_size, theirs.item_size));
  any_list ours = {items, theirs.count, form->item_size};
  put_list(self->collector, form, ours);
  return check_names(self, form->noun, ours);
}

static bool adopt_lists(const adoption *self) {
  gh_collector theirs = *self->collector;
  if (theirs.kinds.count == 0)
    theirs.kinds = (__typeof__(theirs.kinds))GH_LIST(standard_kinds);
  for (size_t i = 0; i < GH_COUNT_OF(list_forms); i++)
    put_list(self->collector, &list_forms[i], (any_list){0});
  for (size_t i = 0; i < GH_COUNT_OF(list_forms); i++)
    if (!adopt_list(self, &list_forms[i], get_list(&theirs, &list_forms[i])))
      return false;
  return true;
}

static bool need(const adoption *self, bool present, const char *callback, const char *reason) {
  return present || refuse(self, "the callback '%s' is missing%s", callback, reason);
}

static bool check_layout(adoption *self, const char *owner, const char *layout) {
  char wrong = layout[strspn(layout, "pbhiw")];
  if (wrong)
    return refuse(self, "the layout of '%s' has '%c'; a field is one of p, b, h, i and w", owner,
                  wrong);
  self->has_data |= strpbrk(layout, "bhiw") != NULL;
  return true;
}

static bool adopt_kind(adoption *self, gh_kind *kind) {
  const gh_collector *collector = self->collector;
  kind->head = kind->head ? kind->head : "";
  kind->element = kind->element ? kind->element : "";
  if (kind->min_length > kind->max_length)
    return refuse(self, "the kind '%s' has a min_length above its max_length", kind->name);
  if (strlen(kind->head) + (uint64_t)kind->max_length * GH_MAX(strlen(kind->element), 1) >
      GH_MAX_FIELDS)
    return refuse(self, "the kind '%s' can have more than %u fields", kind->name, GH_MAX_FIELDS);
  if ((uint64_t)kind->edges >> collector->edges.count)
    return refuse(self, "the kind '%s' has an edge that is not declared", kind->name);
  if (kind->weakness > (GH_WEAK_KEYS | GH_WEAK_VALUES))
    return refuse(self, "the kind '%s' has an unknown weakness", kind->name);
  bool identifiable = collector->peek_identity || collector->traits & GH_NON_MOVING;
  return check_layout(self, kind->name, kind->head) &&
         check_layout(self, kind->name, kind->element) &&
         need(self, !kind->keyed || collector->peek_entry, "peek_entry", ": a kind is keyed") &&
         need(self, !kind->changes_weakness || collector->weaken, "weaken",
              ": a kind changes weakness") &&
         need(self, !kind->keyed || identifiable, "peek_identity", ": keys may move");
}

static bool adopt_root_set(adoption *self, gh_root_set *set) {
  uint32_t frame_count = gh_count_strings(set->frames);
  if (!set->layout == (frame_count == 0))
    return refuse(self, "the root set '%s' must have either a layout or frames", set->name);
  set->capacity = set->layout ? (uint32_t)strlen(set->layout) : set->capacity;
  set->layout = set->layout ? set->layout : "";
  if (set->capacity == 0 || set->capacity > GH_MAX_SET_SLOTS || frame_count > GH_MAX_DECLARED)
    return refuse(self, "the root set '%s' must have 1 to %u slots and at most %d frames",
                  set->name, GH_MAX_SET_SLOTS, GH_MAX_DECLARED);
  if (set->counted && (frame_count > 0 || set->layout[strspn(set->layout, "p")]))
    return refuse(self, "the root set '%s' is counted, so it must be a layout of pointers",
                  set->name);
  for (uint32_t i = 0; i < frame_count; i++)
    if (!check_layout(self, set->name, set->frames[i]))
      return false;
  return check_layout(self, set->name, set->layout) &&
         need(self, !set->counted || self->collector->protect, "protect",
              ": a root set is counted") &&
         need(self, !frame_count || self->collector->push, "push", ": a root set is a stack") &&
         need(self, !frame_count || self->collector->pop, "pop", ": a root set is a stack");
}

static bool adopt_setting(const adoption *self, gh_setting *setting) {
  uint32_t choice_count = gh_count_strings(setting->choices);
  for (uint32_t i = 0; i < choice_count; i++)
    if (!check_name(self, "choice", setting->choices[i], NAME_REST))
      return false;
  if (setting->choices) {
    setting->min = 0;
    setting->search_max = choice_count - UINT64_C(1);
    setting->max = setting->search_max;
  }
  setting->description = setting->description ? setting->description : "";
  if (setting->standard < setting->min || setting->standard > setting->max ||
      setting->search_max < setting->min || setting->search_max > setting->max ||
      setting->max > INT64_MAX)
    return refuse(self, "the setting '%s' needs its standard and search_max between min and max",
                  setting->name);
  return true;
}

static bool check_operation(const adoption *self, const gh_operation *operation) {
  if (!operation->act == !operation->store)
    return refuse(self, "the operation '%s' must have either act or store", operation->name);
  if (operation->store && !operation->accesses)
    return refuse(self, "the operation '%s' has no accesses to store through", operation->name);
  return true;
}

static bool adopt_fault(const adoption *self, gh_fault *fault) {
  fault->description = fault->description ? fault->description : "";
  return fault->invariants[0] ||
         refuse(self, "the fault '%s' names no invariant that must catch it", fault->name);
}

static bool check_edge(const adoption *self, const gh_edge *edge) {
  if (edge->weak && edge->required)
    return refuse(self, "the edge '%s' cannot be both weak and required", edge->name);
  return !((uint64_t)edge->targets >> self->collector->kinds.count) ||
         refuse(self, "the edge '%s' leads to a kind that is not declared", edge->name);
}

/* The lists are copies by now, so they can be changed. */
static bool adopt_items(adoption *self) {
  bool sound = true;
  GH_EACH (kind, self->collector->kinds)
    sound = sound && adopt_kind(self, (gh_kind *)kind);
  GH_EACH (edge, self->collector->edges)
    sound = sound && check_edge(self, edge);
  GH_EACH (set, self->collector->root_sets)
    sound = sound && adopt_root_set(self, (gh_root_set *)set);
  GH_EACH (setting, self->collector->settings)
    sound = sound && adopt_setting(self, (gh_setting *)setting);
  GH_EACH (operation, self->collector->operations)
    sound = sound && check_operation(self, operation);
  GH_EACH (fault, self->collector->faults)
    sound = sound && adopt_fault(self, (gh_fault *)fault);
  return sound;
}

static bool check_callbacks(const adoption *self) {
  const gh_collector *table = self->collector;
  return need(self, table->open, "open", "") && need(self, table->allocate, "allocate", "") &&
         need(self, table->load, "load", "") && need(self, table->store, "store", "") &&
         need(self, table->copy, "copy", "") && need(self, table->collect, "collect", "") &&
         need(self, table->peek_root, "peek_root", "") &&
         need(self, table->peek_field, "peek_field", "") &&
         need(self, table->peek_phase || !table->peek_color, "peek_phase", ": it has colours") &&
         need(self, table->peek_color || !table->peek_phase, "peek_color", ": it has phases") &&
         need(self, table->store_data || !self->has_data, "store_data", ": a layout has data") &&
         need(self, table->attach_finalizer || !table->drain, "attach_finalizer",
              ": it has drain") &&
         need(self, table->unprotect || !table->protect, "unprotect", ": it has protect") &&
         need(self, table->set_hazard || !table->hazards.count, "set_hazard", ": it has hazards") &&
         need(self, table->poll || !table->safepoints.count, "poll", ": it has safepoints") &&
         need(self, table->object_bytes || !table->offset, "object_bytes", ": it has offset");
}

static bool check_traits(const adoption *self) {
  const gh_collector *table = self->collector;
  bool cancels = false;
  GH_EACH (edge, table->edges)
    cancels |= edge->cancels_finalizer;
  if (table->traits & GH_FINALIZES_AGAIN && (cancels || table->traits & GH_FINALIZES_ONCE))
    return refuse(self, "GH_FINALIZES_AGAIN goes with neither GH_FINALIZES_ONCE nor an edge that "
                        "cancels finalizers");
  return !table->prepare || table->traits & GH_ONE_HEAP ||
         refuse(self, "the callback 'prepare' needs the trait GH_ONE_HEAP");
}

static bool check_count(const adoption *self, const char *noun, uint32_t own, size_t declared) {
  return own == 0 || own == declared ||
         refuse(self, "the collector has %u kinds of %s, but its adapter declares %zu", own, noun,
                declared);
}

static bool check_counts(const adoption *self) {
  const gh_collector *table = self->collector;
  return check_count(self, "object", table->own_kind_count, table->kinds.count) &&
         check_count(self, "edge", table->own_edge_count, table->edges.count) &&
         check_count(self, "root", table->own_root_set_count, table->root_sets.count);
}

static bool check_header(const adoption *self, const gh_collector *table) {
  if (table->version != GH_PLUGIN_VERSION)
    return refuse(self,
                  "it was built for plugin interface %u, and this ghostheap has %d; its table "
                  "must start with GH_PLUGIN_HEADER",
                  table->version, GH_PLUGIN_VERSION);
  if (table->size < SMALLEST_TABLE)
    return refuse(self, "its table is cut short, at %u bytes", table->size);
  if (table->size > sizeof *table)
    return refuse(self, "it was built for a later ghostheap than this one");
  if ((uint32_t)table->depth > GH_DEPTH_GHOST)
    return refuse(self, "its depth is %u, which is not a gh_depth", (uint32_t)table->depth);
  return check_name(self, "collector", table->name, NAME_REST ".");
}

gh_collector *gh_collector_adopt(const gh_collector *table, const char *origin, gh_error *error) {
  adoption self = {.origin = origin, .error = error};
  if (!check_header(&self, table))
    return NULL;
  self.collector = memcpy(gh_allocate(1, sizeof *table), table, table->size);
  self.collector->description = table->description ? table->description : "";
  if (adopt_lists(&self) && adopt_items(&self) && check_callbacks(&self) && check_traits(&self) &&
      check_counts(&self))
    return self.collector;
  gh_collector_free(self.collector);
  return NULL;
}

void gh_collector_free(gh_collector *collector) {
  for (size_t i = 0; collector && i < GH_COUNT_OF(list_forms); i++)
    free((void *)get_list(collector, &list_forms[i]).items);
  free(collector);
}
