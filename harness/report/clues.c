#include "clues.h"

#include <stdlib.h>
#include <string.h>

static void add_once(gh_nodes *nodes, gh_node node) {
  GH_EACH (earlier, *nodes)
    if (*earlier == node)
      return;
  if (node != GH_NO_ABS)
    GH_PUSH(*nodes, node);
}

static void add_value(clues *self, const gh_checker *checker, gh_type type, uint64_t value) {
  add_once(&self->suspects, gh_noted_node(checker, type, value));
  if (type == GH_TYPE_ADDR && value != 0)
    GH_PUSH(self->addresses, value);
}

static void add_edge(clues *self, const gh_checker *checker, link_place edge) {
  self->has_edge = true;
  self->edge = edge;
  self->holder_address = 0;
  add_once(&self->suspects, edge.holder);
  GH_EACH (address, self->addresses)
    if (edge.holder != GH_NO_ABS && gh_noted_node(checker, GH_TYPE_ADDR, *address) == edge.holder)
      self->holder_address = *address;
}

/* A path, and the witness of a mishap, are only text. */
static void add_mentioned(gh_nodes *nodes, const gh_checker *checker, const char *text) {
  while ((text = strchr(text, '#')))
    add_once(nodes, gh_noted_node(checker, GH_TYPE_NODE, strtoull(++text, NULL, 10)));
}

clues gather_clues(const gh_checker *checker) {
  const gh_failure *failure = gh_checker_failure(checker);
  gh_notes notes = gh_witness_notes(checker);
  clues self = {.finalizing = gh_refused_finalizer(checker)};
  add_value(&self, checker, GH_TYPE_NODE, self.finalizing);
  GH_EACH (note, notes) {
    if (note->kind == GH_NOTE_ROOT)
      add_edge(&self, checker, (link_place){GH_NO_ABS, (uint32_t)note->value});
    if (note->kind == GH_NOTE_FIELD)
      add_edge(&self, checker, (link_place){(gh_node)note->other, (uint32_t)note->value});
    if (note->kind == GH_NOTE_VARIABLE || note->kind == GH_NOTE_COMPARISON)
      add_value(&self, checker, note->type, note->value);
    if (note->kind == GH_NOTE_COMPARISON)
      add_value(&self, checker, note->type, note->other);
  }
  if (!failure->file[0])
    add_mentioned(&self.suspects, checker, failure->witness);
  add_mentioned(&self.path, checker, failure->path);
  return self;
}

void clues_free(clues *self) {
  free(self->suspects.items);
  free(self->path.items);
  free(self->addresses.items);
}
