/* Only numbers and the lengths of names reach Graphviz. */
#include "layout.h"

#include "graphviz.h"
#include "members.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PAST_EDGES = 24, LONGEST_LABEL = 14, EASY_WIDTH = 500 /* points */ };

typedef struct sketch {
  FILE *out;
  json_t *drawn; /* the names of nodes and edges */
  size_t edges_left;
} sketch;

static bool is_new(sketch *self, const char *name) {
  bool is_drawn = json_object_get(self->drawn, name) != NULL;
  json_object_set(self->drawn, name, json_true());
  return !is_drawn;
}

static int label_length(const json_t *link) {
  return (int)GH_MIN(strlen(text_in(link, "name")), LONGEST_LABEL);
}

static void add_edge(sketch *self, const json_t *frame, const char *holder, const json_t *link) {
  char name[64];
  snprintf(name, sizeof name, "%s:%u:n%u", holder, number_in(link, "index"),
           number_in(link, "node"));
  if (self->edges_left == 0 ||
      !item_with(heap_list(frame, "abstract", "objects"), "node", member(link, "node")) ||
      !is_new(self, name))
    return;
  self->edges_left--;
  fprintf(self->out, "%s -> n%u [id=\"%s\"", holder, number_in(link, "node"), name);
  if (*holder == 'n')
    fprintf(self->out, " label=\"%0*d\"", label_length(link) + 1, 0);
  fputs("]\n", self->out);
}

static void add_frame(sketch *self, const json_t *frame) {
  char name[16];
  EACH_ITEM (root, heap_list(frame, "abstract", "roots")) {
    snprintf(name, sizeof name, "r%u", number_in(root, "index"));
    if (member(root, "node") && is_new(self, name))
      fprintf(self->out, "{rank=source %s [width=%.2f height=0.34]}\n", name,
              0.36 + 0.11 * label_length(root));
    add_edge(self, frame, name, root);
  }
  EACH_ITEM (object, heap_list(frame, "abstract", "objects")) {
    snprintf(name, sizeof name, "n%u", number_in(object, "node"));
    if (is_new(self, name))
      fprintf(self->out, "%s\n", name);
    EACH_ITEM (field, member(object, "fields"))
      add_edge(self, frame, name, field);
  }
}

static char *sketch_film(const film *made, const char *direction) {
  char *text;
  size_t length;
  sketch self = {gh_open_text(&text, &length), json_object(), SIZE_MAX};
  fprintf(self.out, "digraph {\nrankdir=%s\n", direction);
  fputs("nodesep=0.25 ranksep=0.4\n"
        "node [shape=box fixedsize=true width=1.5 height=0.75 label=\"\"]\n"
        "edge [fontname=Courier fontsize=12]\n",
        self.out);
  add_frame(&self, json_array_get(made->frames, made->wanted));
  self.edges_left = MOST_PAST_EDGES;
  for (size_t away = 1; away < json_array_size(made->frames); away++) {
    add_frame(&self, json_array_get(made->frames, made->wanted - away));
    add_frame(&self, json_array_get(made->frames, made->wanted + away));
  }
  fputs("}\n", self.out);
  fclose(self.out);
  json_decref(self.drawn);
  return text;
}

static json_t *index_by(json_t *items, const char *key, const char *extra) {
  json_t *index = json_object();
  EACH_ITEM (item, items)
    if (member(item, "pos"))
      json_object_set_new(
          index, text_in(item, key),
          json_pack("{sO sO*}", "pos", member(item, "pos"), extra, member(item, extra)));
  return index;
}

static json_t *lay_out_towards(const film *made, const char *direction, gh_error *cause) {
  char *graph = sketch_film(made, direction);
  char *text = run_graphviz(graph, "json0", cause);
  json_error_t flaw;
  json_t *laid = text ? json_loads(text, 0, &flaw) : NULL;
  json_t *layout = NULL;
  if (laid)
    layout = json_pack("{ss so so}", "bb", text_in(laid, "bb"), "nodes",
                       index_by(member(laid, "objects"), "name", "width"), "edges",
                       index_by(member(laid, "edges"), "id", "lp"));
  else if (text)
    snprintf(cause->message, sizeof cause->message, "Graphviz wrote no JSON: %s", flaw.text);
  json_decref(laid);
  free(text);
  free(graph);
  return layout;
}

static double width_of(const json_t *layout) {
  const char *box = text_in(layout, "bb");
  return strtod(box + GH_MIN(strlen("0,0,"), strlen(box)), NULL);
}

/* The page has more room downwards than across. */
json_t *lay_out(const film *made, gh_error *cause) {
  json_t *downwards = lay_out_towards(made, "TB", cause);
  json_t *across = width_of(downwards) > EASY_WIDTH ? lay_out_towards(made, "LR", cause) : NULL;
  bool turns = across && width_of(across) < width_of(downwards);
  json_decref(turns ? downwards : across);
  return turns ? across : downwards;
}
