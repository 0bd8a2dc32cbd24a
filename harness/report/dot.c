/* Text from outside stands only in labels, all of which are of Graphviz's HTML kind. */
#include "dot.h"

#include "members.h"
#include "quoting.h"

#include <ghostheap/support.h>

#include <stdlib.h>
#include <string.h>

#define RED "#c4161c"
#define PALE_RED "#fdecec"
#define INK "#1c2330"
#define FAINT "#667085"
#define BLUE "#2f55d4"
#define TEAL "#0b7a85"
#define MONO "face=\"Courier\""
#define PLAIN_TABLE "<table border=\"0\" cellspacing=\"0\" cellpadding=\"%d\">"
#define GAP "\n      <tr><td border=\"0\" height=\"8\"></td></tr>"
#define SPACE "&#160;" /* a viewer drops plain ones at the start of a line */
#define LINE_END "<br align=\"left\"/>"

enum { OPERATIONS_BEFORE = 9, OPERATIONS_AFTER = 2, PROSE_WIDTH = 76, MOST_LINES = 16 };

typedef struct picture {
  FILE *out;
  const json_t *dossier;
  const json_t *frame;
} picture;

/* Graphviz reads \N and its like even in such a label. */
static void put_label(FILE *out, const char *text, size_t length) {
  char *copy = gh_format("%.*s", (int)length, text);
  for (char *rest = copy; rest;) {
    put_markup(out, strsep(&rest, "\\"));
    fputs(rest ? "\\\\" : "", out);
  }
  free(copy);
}

static void put_words(FILE *out, const char *before, const char *text, const char *after) {
  fputs(before, out);
  put_label(out, text, strlen(text));
  fputs(after, out);
}

static size_t line_length(const char *text) {
  size_t length = strcspn(text, "\n");
  size_t cut = GH_MIN(length, PROSE_WIDTH);
  while (cut < length && cut > 0 && text[cut] != ' ')
    cut--;
  if (cut > 0 || length == 0)
    return cut;
  for (cut = PROSE_WIDTH; (text[cut] & 0xc0) == 0x80;)
    cut++;
  return cut;
}

static void put_lines(FILE *out, const char *text) {
  for (size_t lines = 0; *text && lines < MOST_LINES; lines++) {
    size_t length = line_length(text);
    put_label(out, text, length);
    fputs(" " LINE_END, out);
    text += length + (text[length] == ' ' || text[length] == '\n');
  }
  fputs(*text ? "..." LINE_END : "", out);
}

/* A row for the text, if there is any. */
static void put_paragraph(FILE *out, const char *cell, const char *font, const char *text) {
  if (!*text)
    return;
  fprintf(out, "<tr><td align=\"left\" %s><font %s>", cell, font);
  put_lines(out, text);
  fputs("</font></td></tr>\n", out);
}

static void put_trace(const picture *self) {
  uint32_t now = number_in(self->frame, "operation");
  char *header = gh_format("collector %s\n%s", text_in(self->dossier, "collector"),
                           text_in(self->dossier, "choices"));
  fputs("<font " MONO " color=\"" FAINT "\">", self->out);
  put_lines(self->out, header);
  fputs(" " LINE_END "</font>", self->out);
  free(header);
  EACH_ITEM (operation, member(self->dossier, "operations")) {
    uint32_t number = number_in(operation, "number");
    if (number + OPERATIONS_BEFORE < now || number > now + OPERATIONS_AFTER)
      continue;
    bool fails = number == now && member(self->frame, "witness");
    fprintf(self->out, "<font %s>%s%s%u" SPACE SPACE,
            fails ? "face=\"Courier-Bold\" color=\"" RED "\"" : MONO,
            number == now ? "&gt;" : SPACE, number < 10 ? SPACE : "", number);
    put_words(self->out, "", text_in(operation, "text"), LINE_END "</font>");
  }
}

static const char *legend_of(const json_t *frame) {
  return is_set_in(frame, "tracing")
             ? "A dotted line leads from an address to the object that it stands for.\n"
               "Region r1 is the heap being traced, and region r2 what has been reached."
             : "A dotted line leads from an address to the object that it stands for.";
}

static void put_verdict(const picture *self) {
  const json_t *finding = member(self->dossier, "finding");
  bool fails = member(self->frame, "witness") != NULL;
  const char *caption = text_in(self->frame, "caption");
  char *title = gh_format("%s%s %s%s%s", fails ? text_in(finding, "invariant") : "",
                          fails ? " is violated at step" : "Step", text_in(self->frame, "step"),
                          *caption ? ", " : "", caption);
  fprintf(self->out, PLAIN_TABLE, 4);
  put_paragraph(self->out, "",
                fails ? "face=\"Helvetica-Bold\" point-size=\"17\" color=\"" RED "\""
                      : "face=\"Helvetica-Bold\" point-size=\"17\"",
                title);
  if (fails) {
    put_paragraph(self->out, "", "color=\"" FAINT "\"", text_in(finding, "description"));
    put_paragraph(self->out, "", "face=\"Helvetica-Bold\"", text_in(finding, "summary"));
    put_paragraph(self->out, "bgcolor=\"#f4f5f7\"", MONO " point-size=\"10\"",
                  text_in(finding, "witness"));
  }
  if (is_set_in(self->frame, "stale"))
    put_paragraph(self->out, "", "color=\"" FAINT "\"", "The heap is shown as it was last seen.");
  put_paragraph(self->out, "", "color=\"" TEAL "\" point-size=\"10\"", legend_of(self->frame));
  fputs("</table>", self->out);
  free(title);
}

static void put_heading(const picture *self) {
  fprintf(self->out, "  label=<" PLAIN_TABLE "<tr><td valign=\"top\">", 8);
  put_trace(self);
  fputs("</td><td valign=\"top\">", self->out);
  put_verdict(self);
  fputs("</td></tr></table>>\n", self->out);
}

static void put_edge_style(FILE *out, const json_t *link) {
  if (is_set_in(link, "fails"))
    fputs(" color=\"" RED "\" fontcolor=\"" RED "\" penwidth=3", out);
  if (strcmp(text_in(link, "role"), "weak") == 0)
    fputs(" style=dashed", out);
  fputs("]\n", out);
}

/* The concrete heap is one table, in the order of its addresses. Each cell is a port. */

static void put_place(FILE *out, const json_t *place) {
  char *name = place_name(place);
  put_words(out, "<font " MONO " point-size=\"9\">", name, "</font>");
  free(name);
}

/* With no holder the link is a root, and with no index a forwarding pointer. */
static void put_port(FILE *out, const json_t *holder, const json_t *link) {
  fprintf(out, "a%s_", text_in(holder, "address"));
  if (member(link, "index"))
    fprintf(out, "%u", number_in(link, "index"));
}

static void put_cell(FILE *out, const json_t *holder, const json_t *link) {
  const json_t *target = member(link, "target");
  bool fails = is_set_in(link, "fails");
  fputs("\n      <tr><td align=\"left\" port=\"", out);
  put_port(out, holder, link);
  fprintf(out, "\" bgcolor=\"%s\"><font " MONO " point-size=\"11\" color=\"%s\">",
          fails ? PALE_RED : "white", fails ? RED : INK);
  put_words(out, "", member(link, "name") ? text_in(link, "name") : "forward", " = ");
  char *word = target ? place_name(target)
                      : gh_format("%s", member(link, "word") ? text_in(link, "word") : "?");
  put_words(out, "", word, fails ? "  &#10007;</font></td></tr>" : "</font></td></tr>");
  free(word);
}

static void put_concrete_object(FILE *out, const json_t *object) {
  const char *color = text_in(object, "color");
  const char *fill = !*color ? "#e3ebf8" : *color == 'w' ? "white" : "#b4bac4";
  bool is_black = *color == 'b';
  fprintf(out, GAP "<tr><td port=\"a%s\" bgcolor=\"%s\"%s>", text_in(object, "address"),
          is_black ? INK : fill,
          is_set_in(object, "suspect") ? " border=\"3\" color=\"" RED "\"" : "");
  fprintf(out, "<font color=\"%s\"><b>#%u</b>&#160; %s", is_black ? "white" : INK,
          number_in(object, "node"), color);
  fputs(is_set_in(object, "remembered") ? " remembered" : "", out);
  fputs(json_array_size(member(object, "regions")) ? "<br/>" : " out of sight<br/>", out);
  put_place(out, object);
  fputs("</font></td></tr>", out);
  if (member(object, "forward"))
    put_cell(out, object, member(object, "forward"));
  EACH_ITEM (field, member(object, "fields"))
    put_cell(out, object, field);
}

static void put_vacancy(FILE *out, const json_t *target) {
  fprintf(out, GAP "<tr><td port=\"a%s\" style=\"dashed\">no object", text_in(target, "address"));
  if (member(target, "was"))
    fprintf(out, ": #%u was here", number_in(target, "was"));
  fputs("<br/>", out);
  put_place(out, target);
  fputs("</td></tr>", out);
}

static void put_variable(FILE *out, const json_t *variable) {
  put_words(out, "\n      <tr><td border=\"0\" align=\"left\"><font color=\"" BLUE "\">&#9656; ",
            text_in(variable, "name"), " =&#160;");
  put_place(out, member(variable, "target"));
  fputs("</font></td></tr>", out);
}

/* One line of the heap's column: an object, a place that a pointer dangles at, or a variable. */
typedef struct row {
  uint64_t address;
  const json_t *item;
  enum { VARIABLE, OBJECT, VACANCY } sort;
  size_t number; /* of a variable */
} row;

typedef GH_VECTOR(row) row_list;

static uint64_t address_of(const json_t *place) {
  return strtoull(text_in(place, "address"), NULL, 16);
}

static void add_vacancy(row_list *rows, const json_t *link) {
  const json_t *target = member(link, "target");
  if (target && !member(target, "node"))
    GH_PUSH(*rows, (row){address_of(target), target, VACANCY});
}

static int compare_rows(const void *left, const void *right) {
  const row *a = left;
  const row *b = right;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;
  return a->sort != b->sort ? (int)a->sort - (int)b->sort : (int)a->number - (int)b->number;
}

static row_list rows_of(const json_t *frame) {
  json_t *objects = heap_list(frame, "concrete", "objects");
  row_list rows = {0};
  GH_RESERVE(rows, 1);
  EACH_ITEM (root, heap_list(frame, "concrete", "roots"))
    add_vacancy(&rows, root);
  EACH_ITEM (object, objects) {
    GH_PUSH(rows, (row){address_of(object), object, OBJECT});
    add_vacancy(&rows, member(object, "forward"));
    EACH_ITEM (field, member(object, "fields"))
      add_vacancy(&rows, field);
  }
  EACH_ITEM (variable, heap_list(frame, "concrete", "variables")) {
    const json_t *target = member(variable, "target");
    if (item_with(objects, "memory", member(target, "memory")))
      GH_PUSH(rows, (row){address_of(target), variable, VARIABLE, variable_index});
  }
  qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
  return rows;
}

static void put_rows(const picture *self, json_t *drawn) {
  row_list rows = rows_of(self->frame);
  GH_EACH (next, rows) {
    const char *address = text_in(next->item, "address");
    if (next->sort == VARIABLE)
      put_variable(self->out, next->item);
    else if (!member(drawn, address))
      (next->sort == OBJECT ? put_concrete_object : put_vacancy)(self->out, next->item);
    if (next->sort != VARIABLE)
      json_object_set(drawn, address, json_true());
  }
  free(rows.items);
}

static void put_pointer(FILE *out, const json_t *drawn, const json_t *holder, const json_t *link) {
  const char *address = text_in(member(link, "target"), "address");
  if (!member(drawn, address))
    return;
  fputs("  heap:", out);
  put_port(out, holder, link);
  fprintf(out, ":w -> heap:a%s:w [%s", address,
          member(link, "index") ? "" : "style=dashed arrowhead=empty");
  put_edge_style(out, link);
}

static void put_concrete_heap(const picture *self) {
  FILE *out = self->out;
  json_t *roots = heap_list(self->frame, "concrete", "roots");
  json_t *drawn = json_object(); /* the addresses that have a row */
  uint32_t omitted = number_in(member(self->frame, "concrete"), "omitted");
  fputs("  heap [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\" cellpadding=\"3\">"
        "<tr><td border=\"0\" width=\"150\"><b>Concrete heap</b></td></tr>",
        out);
  EACH_ITEM (root, roots)
    put_cell(out, NULL, root);
  put_rows(self, drawn);
  if (omitted > 0)
    fprintf(out, GAP "<tr><td border=\"0\"><i>and %u more objects</i></td></tr>", omitted);
  fputs("</table>>]\n", out);
  EACH_ITEM (root, roots)
    put_pointer(out, drawn, NULL, root);
  EACH_ITEM (object, heap_list(self->frame, "concrete", "objects")) {
    put_pointer(out, drawn, object, member(object, "forward"));
    EACH_ITEM (field, member(object, "fields"))
      put_pointer(out, drawn, object, field);
  }
  json_decref(drawn);
}

/* The abstract graph */

static void put_node(FILE *out, const json_t *object) {
  bool is_freed = is_set_in(object, "freed");
  fprintf(out, "    n%u [%s%slabel=<<b>#%u</b>&#160; ", number_in(object, "node"),
          is_set_in(object, "suspect") ? "color=\"" RED "\" penwidth=2.5 " : "",
          is_freed ? "style=\"rounded,dashed\" " : "", number_in(object, "node"));
  put_words(out, "", text_in(object, "kind"), "");
  if (is_freed || strcmp(text_in(object, "live"), "garbage") == 0)
    fprintf(out, "<br/><i>%s</i>", is_freed ? "freed" : "garbage");
  EACH_ITEM (trait, member(object, "traits"))
    put_words(out, "<br/><i>", json_string_value(trait), "</i>");
  fputs(">]\n", out);
}

static void put_graph_edge(FILE *out, const json_t *holder, const json_t *link) {
  if (!member(link, "node"))
    return;
  if (holder) {
    fprintf(out, "    n%u -> n%u [", number_in(holder, "node"), number_in(link, "node"));
    put_words(out, "label=< ", text_in(link, "name"), " >");
  } else {
    fprintf(out, "    r%u [shape=box style=filled height=0.3 width=0.4 fillcolor=\"#eceef1\" ",
            number_in(link, "index"));
    put_words(out, "label=<", text_in(link, "name"), ">]\n");
    fprintf(out, "    r%u -> n%u [", number_in(link, "index"), number_in(link, "node"));
  }
  put_edge_style(out, link);
}

/* An object that is not shown is a bare number. */
static void put_stranger(FILE *out, json_t *drawn, const json_t *link) {
  char name[16];
  snprintf(name, sizeof name, "n%u", number_in(link, "node"));
  if (member(link, "node") && !member(drawn, name))
    fprintf(out, "    %s [shape=plain style=\"\" label=\"#%s\"]\n", name, name + 1);
  json_object_set(drawn, name, json_true());
}

static void put_abstract_graph(const picture *self) {
  FILE *out = self->out;
  json_t *objects = heap_list(self->frame, "abstract", "objects");
  json_t *drawn = json_object();
  char name[16];
  fputs("  subgraph cluster_abstract {\n    label=<<b>Abstract graph</b>>\n"
        "    node [shape=box style=\"rounded,filled\" fillcolor=white]\n",
        out);
  EACH_ITEM (object, objects) {
    put_node(out, object);
    snprintf(name, sizeof name, "n%u", number_in(object, "node"));
    json_object_set(drawn, name, json_true());
  }
  EACH_ITEM (root, heap_list(self->frame, "abstract", "roots")) {
    put_stranger(out, drawn, root);
    put_graph_edge(out, NULL, root);
  }
  EACH_ITEM (object, objects) {
    EACH_ITEM (field, member(object, "fields")) {
      put_stranger(out, drawn, field);
      put_graph_edge(out, object, field);
    }
  }
  fputs("  }\n", out);
  json_decref(drawn);
}

/* Edges that are not drawn keep the roots, and so all of the graph, to the right of the heap. */
static void put_regions(const picture *self) {
  const char *prefix = is_set_in(self->frame, "tracing") ? "region " : "";
  fputs("  edge [style=dotted arrowhead=vee arrowsize=0.6 color=\"" TEAL "\" fontcolor=\"" TEAL
        "\" fontsize=10]\n",
        self->out);
  EACH_ITEM (root, heap_list(self->frame, "abstract", "roots"))
    if (member(root, "node"))
      fprintf(self->out, "  heap -> r%u [style=invis]\n", number_in(root, "index"));
  EACH_ITEM (object, heap_list(self->frame, "concrete", "objects")) {
    if (json_array_size(member(object, "regions")) == 0)
      continue;
    fprintf(self->out, "  heap:a%s:e -> n%u [label=\"", text_in(object, "address"),
            number_in(object, "node"));
    EACH_ITEM (region, member(object, "regions"))
      fprintf(self->out, "%s%s", region_index > 0 ? ", " : prefix, json_string_value(region));
    fputs("\"]\n", self->out);
  }
}

char *dot_text(const json_t *dossier, const json_t *frame) {
  char *text;
  size_t length;
  picture self = {gh_open_text(&text, &length), dossier, frame};
  fputs("digraph heaps {\n"
        "  graph [fontname=Helvetica fontsize=12 fontcolor=\"" INK "\" labelloc=t pad=0.2\n"
        "         rankdir=LR nodesep=0.3 ranksep=0.4 style=\"rounded,filled\"\n"
        "         pencolor=\"#d0d5dd\" fillcolor=\"#f8f9fb\"]\n"
        "  node [shape=plain fontname=Helvetica fontsize=12 color=\"" INK "\"]\n"
        "  edge [fontname=Courier fontsize=11 color=\"" INK "\" arrowsize=0.8]\n",
        self.out);
  put_heading(&self);
  put_concrete_heap(&self);
  put_abstract_graph(&self);
  put_regions(&self);
  fputs("}\n", self.out);
  fclose(self.out);
  return text;
}
