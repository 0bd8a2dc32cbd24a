/* Layout, names, labels and notes in the generated C, and what is known at each point of it. */
#include "emitter.h"

enum { MOST_RECALLED = 512 }; /* so that a long function is not written in quadratic time */

void gh_put(gh_emitter *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(self->out, format, arguments);
  va_end(arguments);
}

void gh_line(gh_emitter *self, const char *format, ...) {
  self->lines++;
  gh_put(self, "\n%*s", (int)(2 * self->indent), "");
  va_list arguments;
  va_start(arguments, format);
  vfprintf(self->out, format, arguments);
  va_end(arguments);
}

const char *gh_c_type(gh_type type) {
  if (type == GH_TYPE_REGION)
    return "const gh_region *";
  return type == GH_TYPE_BOOL ? "bool " : "uint64_t ";
}

void gh_open_function(gh_emitter *self) {
  self->lines = self->expansions = self->names = self->bindings.count = self->known.count = 0;
  self->indent = 1;
  self->state = "s0";
}

gh_scope gh_enter_scope(gh_emitter *self) {
  self->indent++;
  return (gh_scope){self->bindings.count, self->known.count, self->hidden};
}

void gh_leave_scope(gh_emitter *self, gh_scope scope, const char *closing) {
  self->bindings.count = scope.bindings;
  self->known.count = scope.known;
  self->hidden = scope.hidden;
  self->indent--;
  gh_line(self, "%s", closing);
}

/* A name that starts with an underscore may be one of the C compiler's macros. */
gh_term gh_new_name(gh_emitter *self, const char *label) {
  label = label ? label + strspn(label, "_0123456789") : "value";
  return GH_TEXT(self, "%.*s_%zu", (int)strcspn(label, "["), label, self->names++);
}

gh_term gh_declare(gh_emitter *self, gh_type type, const char *label, const char *code) {
  gh_term name = gh_new_name(self, label);
  gh_line(self, "%s%s = %s;", gh_c_type(type), name, code);
  return name;
}

gh_term gh_recall(const gh_emitter *self, const char *code) {
  size_t count = self->known.count;
  for (size_t i = count; i > self->hidden && count - i < MOST_RECALLED; i--)
    if (strcmp(self->known.items[i - 1].code, code) == 0)
      return self->known.items[i - 1].term;
  return NULL;
}

gh_term gh_remember(gh_emitter *self, const char *code, gh_term term) {
  GH_PUSH(self->known, (gh_known){code, term, self->lines});
  return term;
}

gh_term gh_bind(gh_emitter *self, const gh_local *local, gh_term term) {
  GH_PUSH(self->bindings, (gh_binding){local, term});
  return term;
}

size_t gh_bind_parameters(gh_emitter *self, const gh_declaration *function, const gh_term *terms) {
  size_t before = self->bindings.count;
  self->expansions++;
  for (const gh_local *local = function->parameters; local; local = local->next)
    gh_bind(self, local, *terms++);
  return before;
}

gh_term gh_term_of(const gh_emitter *self, const gh_local *local) {
  const gh_binding *binding = &self->bindings.items[self->bindings.count - 1];
  while (binding->local != local)
    binding--;
  return binding->term;
}

/* For a jump on the next line. */
static size_t aim_at(const gh_emitter *self, gh_label *label) {
  if (label->first_jump == 0)
    label->first_jump = self->lines + 1;
  return label->first_jump;
}

void gh_jump(gh_emitter *self, gh_label *label) {
  gh_line(self, "goto l%zu;", aim_at(self, label));
}

void gh_jump_if(gh_emitter *self, gh_term truth, bool value, gh_label *label) {
  gh_line(self, "if (%s%s) goto l%zu;", value ? "" : "!", truth, aim_at(self, label));
}

/* What was known at the first jump, and still is, was known at all of them. */
void gh_place_label(gh_emitter *self, gh_label label) {
  if (label.first_jump == 0)
    return;
  while (self->known.count > 0 && self->known.items[self->known.count - 1].line >= label.first_jump)
    self->known.count--;
  gh_line(self, "l%zu:;", label.first_jump);
}

size_t gh_add_site(gh_emitter *self, gh_span span) {
  GH_PUSH(self->sites, span);
  return self->sites.count - 1;
}

void gh_want_function(gh_emitter *self, gh_declaration *function, gh_variant variant) {
  if (!(function->variants >> variant & 1))
    GH_PUSH(self->functions, (gh_wanted){function, variant});
  function->variants |= UINT32_C(1) << variant;
}

const char *gh_variant_prefix(gh_variant variant) {
  static const char *const prefixes[] = {"explain_", "slow_", "", "recheck_", "oblige_", "watch_"};
  return prefixes[variant];
}

const char *gh_function_name(gh_emitter *self, const gh_declaration *function, gh_variant variant) {
  return GH_TEXT(self, "%s%s%zu_%s", gh_variant_prefix(variant),
                 function->sort == GH_SORT_CLAUSE ? "clause" : "f", function->number,
                 function->name);
}

const char *gh_qualifiers(gh_variant variant) {
  return variant < GH_PLAIN ? "static GH_SELDOM" : "static GH_OFTEN";
}

void gh_emit_note(gh_emitter *self, gh_note_kind kind, gh_span span, gh_type type,
                  const char *values) {
  gh_line(self, "gh_leave_note(run, &(gh_note){%d, %zu, %d, %s});", kind, gh_add_site(self, span),
          type, values);
}

void gh_emit_variable_note(gh_emitter *self, const gh_local *local, gh_term value) {
  if (local->name && local->type != GH_TYPE_REGION)
    gh_emit_note(self, GH_NOTE_VARIABLE, local->span, local->type, value);
}
