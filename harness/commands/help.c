/* The tables of commands and options, as --help and as man pages. */
#include "help.h"

#include "../report/text.h"

#include <stdlib.h>
#include <string.h>

#define PURPOSE "checks a garbage collector against its specification"
#define ABOUT_COLLECTOR "COLLECTOR is a name from `ghostheap list` or the path of a plugin."

enum { LINE_WIDTH = 100, COMMAND_WIDTH = 34, OPTION_WIDTH = 26 };

typedef struct definition {
  const char *term;
  const char *meaning;
} definition;

static const definition statuses[] = {
    {"0", "held"}, {"1", "violated"}, {"2", "bad usage or input"}, {"3", "inconclusive"}};

static const definition variables[] = {
    {"CC", "compiles a spec that is not shipped (default: cc)"},
    {"XDG_CACHE_HOME", "holds ghostheap/, the cache of compiled specs (default: ~/.cache)"}};

/* The caller frees it. */
static char *describe_option(const option_form *form) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  fputs(form->help, out);
  for (size_t i = 0; form->choices && form->choices[i]; i++)
    fprintf(out, "%s%s", i == 0 ? "; one of " : ", ", form->choices[i]);
  fclose(out);
  return text;
}

/* Goes on from column `indent`, and ends the line. */
static void print_wrapped(FILE *out, int indent, const char *text) {
  for (int column = indent; *text; text += strspn(text, " ")) {
    int length = (int)strcspn(text, " ");
    if (column > indent && column + length >= LINE_WIDTH)
      column = fprintf(out, "\n%*s", indent, "") - 1;
    column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
    text += length;
  }
  fputc('\n', out);
}

void print_usage(FILE *out) {
  fputs("ghostheap " PURPOSE ".\n\n", out);
  for (const command *listed = commands; listed->summary; listed++) {
    int width = fprintf(out, "  ghostheap %s %s", listed->name, listed->operands);
    fprintf(out, "%*s%s\n", COMMAND_WIDTH - width, "", listed->summary);
  }
  fputs("\n" ABOUT_COLLECTOR "\n`ghostheap COMMAND --help` gives a command's options.\n", out);
  for (size_t i = 0; i < GH_COUNT_OF(statuses); i++)
    fprintf(out, "%s %s %s", i == 0 ? "Exit status:" : ",", statuses[i].term, statuses[i].meaning);
  fputs(".\n", out);
}

void print_help(FILE *out, const command *chosen) {
  fprintf(out, "Usage: ghostheap %s %s [OPTION...]\n", chosen->name, chosen->operands);
  if (chosen->summary) {
    fprintf(out, "%s\n\n", chosen->summary);
    print_wrapped(out, 0, chosen->details);
  }
  fputc('\n', out);
  for (int i = 0; i < OPTION_COUNT; i++) {
    const option_form *form = &option_forms[i];
    if (!accepts(chosen->options, i))
      continue;
    char *meaning = describe_option(form);
    int width = fprintf(out, "  --%s %s", form->name, form->value ? form->value : "");
    fprintf(out, "%*s", OPTION_WIDTH - width, "");
    print_wrapped(out, OPTION_WIDTH, meaning);
    free(meaning);
  }
}

/* With `space` for each space. */
static void put_roff(FILE *out, const char *text, const char *space) {
  fputs("\\&", out);
  for (; *text; text++) {
    if (*text == ' ')
      fputs(space, out);
    else if (*text == '\'' || *text == '~')
      fputs(*text == '~' ? "\\(ti" : "\\(aq", out);
    else if (*text != '`')
      fprintf(out, "%s%c", *text == '-' ? "\\" : "", *text);
  }
}

static void put_line(FILE *out, const char *before, const char *text, const char *after) {
  fputs(before, out);
  put_roff(out, text, " ");
  fprintf(out, "%s\n", after);
}

static void put_definitions(FILE *out, const char *title, const definition *items, size_t count) {
  fprintf(out, ".SH %s\n", title);
  for (size_t i = 0; i < count; i++) {
    put_line(out, ".TP\n.B ", items[i].term, "");
    put_line(out, "", items[i].meaning, "");
  }
}

static void put_page_name(FILE *out, const command *chosen) {
  fputs("ghostheap\\-", out);
  put_roff(out, chosen->name, "\\-");
}

static void put_ending(FILE *out, const char *page) {
  put_definitions(out, "EXIT STATUS", statuses, GH_COUNT_OF(statuses));
  put_definitions(out, "ENVIRONMENT", variables, GH_COUNT_OF(variables));
  fputs(".SH SEE ALSO\n", out);
  put_line(out, ".I share/doc/ghostheap/docs/", page, ".md");
  fputs("in the installation.\n", out);
}

static void put_main_page(FILE *out) {
  fputs(".SH NAME\nghostheap \\- " PURPOSE "\n"
        ".SH SYNOPSIS\n.B ghostheap\n.I COMMAND OPERAND...\n.RI [ OPTION ...]\n"
        ".SH DESCRIPTION\n"
        "It runs a collector's real code beside a ghost model of the heap,\n"
        "evaluates a specification after every operation,\n"
        "and shrinks a failure to a few operations.\n"
        ".SH COMMANDS\n",
        out);
  for (const command *listed = commands; listed->summary; listed++) {
    fputs(".TP\n.BR ", out);
    put_page_name(out, listed);
    put_line(out, " (1)\n", listed->summary, "");
  }
  put_ending(out, "commands");
}

static void put_command_page(FILE *out, const command *chosen) {
  fputs(".SH NAME\n", out);
  put_page_name(out, chosen);
  put_line(out, " \\- ", chosen->summary, "");
  put_line(out, ".SH SYNOPSIS\n.B ghostheap ", chosen->name, "");
  put_line(out, ".I ", chosen->operands, "\n.RI [ OPTION ...]");
  put_line(out, ".SH DESCRIPTION\n", chosen->summary, "");
  put_line(out, "", chosen->details, "");
  if (strstr(chosen->operands, "COLLECTOR") || accepts(chosen->options, OPTION_COLLECTOR))
    put_line(out, ".PP\n", ABOUT_COLLECTOR, "");
  fputs(".SH OPTIONS\n", out);
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!accepts(chosen->options, i))
      continue;
    char *meaning = describe_option(&option_forms[i]);
    fputs(".TP\n\\fB\\-\\-", out);
    put_roff(out, option_forms[i].name, " ");
    put_line(out, "\\fR \\fI", option_forms[i].value ? option_forms[i].value : "", "\\fR");
    put_line(out, "", meaning, "");
    free(meaning);
  }
  put_ending(out, chosen->page);
  fputs(".PP\n.BR ghostheap (1)\n", out);
}

/* The main page if `chosen` is NULL. */
static bool write_man_page(const char *folder, const command *chosen, gh_error *error) {
  char *name = gh_format("ghostheap%s%s", chosen ? "-" : "", chosen ? chosen->name : "");
  for (char *space; (space = strchr(name, ' '));)
    *space = '-';
  char *path = gh_format("%s/%s.1", folder, name);
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  put_line(out, ".TH ", name, " 1 \"\" \"ghostheap " GHOSTHEAP_VERSION "\"\n.nh\n.ad l");
  if (chosen)
    put_command_page(out, chosen);
  else
    put_main_page(out);
  fclose(out);
  bool written = write_file(path, text, error);
  free(text);
  free(path);
  free(name);
  return written;
}

exit_code command_write_man_pages(const options *given) {
  const char *folder = given->operands.items[0];
  gh_error error;
  bool written = make_folder(folder, 0777, &error) && write_man_page(folder, NULL, &error);
  for (const command *listed = commands; written && listed->summary; listed++)
    written = write_man_page(folder, listed, &error);
  return written ? EXIT_HELD : complain(&error);
}
