#include "parser.h"

static _Noreturn void reject_nesting(gh_parser *parser, gh_span span) {
  gh_reject(parser->program, span, "this is nested more than %d deep; move a part to a function",
            GH_MAX_SPEC_NESTING);
}

/* An expression that starts at `start`. It grows to the latest token as it gains operands. */
static gh_expression *make(gh_parser *parser, gh_form form, gh_span start, const char *name) {
  if (++parser->terms > GH_MAX_SPEC_TERMS)
    gh_reject(parser->program, start, "a declaration can have at most %d terms; split this one",
              GH_MAX_SPEC_TERMS);
  gh_expression *expression = GH_NEW(parser->program, gh_expression);
  *expression = (gh_expression){.form = form, .span = start, .name = name};
  return expression;
}

static gh_expression *extend(const gh_parser *parser, gh_expression *expression) {
  const char *end = parser->previous.start + parser->previous.length;
  expression->span.length = (size_t)(end - expression->span.start);
  return expression;
}

/* Links `operand` in at `*link`, and returns where the next one goes. */
static gh_expression **attach(gh_parser *parser, gh_expression *to, gh_expression **link,
                              gh_expression *operand) {
  *link = operand;
  to->depth = GH_MAX(to->depth, operand->depth + 1);
  if (to->depth > GH_MAX_SPEC_NESTING)
    reject_nesting(parser, operand->span);
  extend(parser, to);
  return &operand->next;
}

static gh_expression *with(gh_parser *parser, gh_expression *to, gh_expression *operand) {
  gh_expression **link = &to->first;
  while (*link)
    link = &(*link)->next;
  attach(parser, to, link, operand);
  return to;
}

static gh_expression *join(gh_parser *parser, gh_form form, gh_span start, const char *name,
                           gh_expression *left, gh_expression *right) {
  return with(parser, with(parser, make(parser, form, start, name), left), right);
}

static void go_deeper(gh_parser *parser) {
  if (++parser->nesting > GH_MAX_SPEC_NESTING + 1)
    reject_nesting(parser, parser->token.span);
}

static gh_expression *nested(gh_parser *parser, gh_expression *(*parse)(gh_parser *parser)) {
  go_deeper(parser);
  gh_expression *expression = parse(parser);
  parser->nesting--;
  return expression;
}

static const char *accept_any(gh_parser *parser, const char *const *symbols) {
  while (*symbols && !gh_accept(parser, *symbols))
    symbols++;
  return *symbols;
}

static gh_local *make_local(gh_parser *parser, gh_span span) {
  gh_local *local = GH_NEW(parser->program, gh_local);
  *local = (gh_local){.span = span, .number = ++parser->program->local_count};
  return local;
}

gh_local *gh_parse_local(gh_parser *parser) {
  gh_local *local = make_local(parser, gh_expect_name(parser, "a variable's name"));
  local->name = gh_span_text(parser->program, local->span);
  return local;
}

/* arguments = [expression {"," expression}] close */
static gh_expression *parse_arguments(gh_parser *parser, gh_expression *to, const char *close) {
  gh_expression **link = to->first ? &to->first->next : &to->first;
  if (!gh_at(parser, close)) {
    do
      link = attach(parser, to, link, gh_parse_expression(parser));
    while (gh_accept(parser, ","));
  }
  gh_expect(parser, close);
  return extend(parser, to);
}

static gh_expression *parse_arithmetic(gh_parser *parser, size_t level);

/* domain = "from" expression "by" expression
 *        | "in" arithmetic [".." arithmetic ["by" arithmetic]] */
static gh_expression *parse_domain(gh_parser *parser) {
  bool is_list = gh_accept(parser, "from");
  if (!is_list)
    gh_expect(parser, "in");
  gh_span start = parser->token.span;
  gh_expression *first = is_list ? gh_parse_expression(parser) : parse_arithmetic(parser, 0);
  if (is_list) {
    gh_expect(parser, "by");
    return join(parser, GH_FORM_APPLY, start, "from..by", first, gh_parse_expression(parser));
  }
  if (!gh_accept(parser, ".."))
    return first;
  gh_expression *range =
      join(parser, GH_FORM_APPLY, start, "..", first, parse_arithmetic(parser, 0));
  return gh_accept(parser, "by") ? with(parser, range, parse_arithmetic(parser, 0)) : range;
}

/* binders = name domain ("," binders | "::" expression) */
static gh_expression *parse_binders(gh_parser *parser, gh_form form, gh_span start) {
  go_deeper(parser);
  gh_expression *quantifier = make(parser, form, start, NULL);
  quantifier->local = gh_parse_local(parser);
  with(parser, quantifier, parse_domain(parser));
  gh_expression *body;
  if (form != GH_FORM_FIRST && form != GH_FORM_SELECT && gh_accept(parser, ",")) {
    body = parse_binders(parser, form, parser->token.span);
    quantifier->form = form == GH_FORM_COUNT ? GH_FORM_SUM : form;
    parser->nesting--;
  } else {
    gh_expect(parser, "::");
    parser->nesting--;
    body = gh_parse_expression(parser);
  }
  return with(parser, quantifier, body);
}

/* let = "let" name "=" expression "::" expression */
static gh_expression *parse_let(gh_parser *parser, gh_span start) {
  gh_expression *let = make(parser, GH_FORM_LET, start, NULL);
  let->local = gh_parse_local(parser);
  gh_expect(parser, "=");
  with(parser, let, gh_parse_expression(parser));
  gh_expect(parser, "::");
  return with(parser, let, gh_parse_expression(parser));
}

/* if = "if" expression "then" expression "else" expression */
static gh_expression *parse_if(gh_parser *parser, gh_span start) {
  gh_expression *choice = make(parser, GH_FORM_IF, start, NULL);
  with(parser, choice, gh_parse_expression(parser));
  gh_expect(parser, "then");
  with(parser, choice, gh_parse_expression(parser));
  gh_expect(parser, "else");
  return with(parser, choice, gh_parse_expression(parser));
}

static gh_expression *parse_parenthesized(gh_parser *parser) {
  gh_expect(parser, "(");
  gh_expression *inner = gh_parse_expression(parser);
  gh_expect(parser, ")");
  return inner;
}

/* named = ("count" | "sum" | "first" | "select") binders | name ["(" arguments] */
static gh_expression *parse_named(gh_parser *parser) {
  gh_span start = gh_advance(parser);
  const char *name = gh_span_text(parser->program, start);
  bool binds = parser->token.kind == GH_TOKEN_NAME && !gh_at(parser, "by");
  if (binds && strcmp(name, "count") == 0)
    return parse_binders(parser, GH_FORM_COUNT, start);
  if (binds && strcmp(name, "sum") == 0)
    return parse_binders(parser, GH_FORM_SUM, start);
  if (binds && strcmp(name, "first") == 0)
    return parse_binders(parser, GH_FORM_FIRST, start);
  if (binds && strcmp(name, "select") == 0)
    return parse_binders(parser, GH_FORM_SELECT, start);
  gh_expression *named = make(parser, GH_FORM_APPLY, start, name);
  return gh_accept(parser, "(") ? parse_arguments(parser, named, ")") : named;
}

/* primary = number | named | ("forall" | "exists") binders | let | if | ["old"] "(" expression ")"
 */
static gh_expression *parse_primary(gh_parser *parser) {
  gh_token token = parser->token;
  if (token.kind == GH_TOKEN_NUMBER) {
    gh_expression *number = make(parser, GH_FORM_NUMBER, gh_advance(parser), NULL);
    number->number = token.number;
    return number;
  }
  if (token.kind == GH_TOKEN_NAME)
    return parse_named(parser);
  if (gh_accept(parser, "forall"))
    return parse_binders(parser, GH_FORM_FORALL, token.span);
  if (gh_accept(parser, "exists"))
    return parse_binders(parser, GH_FORM_EXISTS, token.span);
  if (gh_accept(parser, "let"))
    return parse_let(parser, token.span);
  if (gh_accept(parser, "if"))
    return parse_if(parser, token.span);
  if (gh_accept(parser, "old"))
    return with(parser, make(parser, GH_FORM_OLD, token.span, NULL), parse_parenthesized(parser));
  if (!gh_at(parser, "("))
    gh_unexpected(parser, "an expression", "");
  return parse_parenthesized(parser);
}

/* unary = ("!" | "-" | "~") unary | primary {"[" arguments} */
static gh_expression *parse_unary(gh_parser *parser) {
  gh_span start = parser->token.span;
  const char *symbol = accept_any(parser, (const char *const[]){"!", "-", "~", NULL});
  if (symbol)
    return with(parser, make(parser, GH_FORM_APPLY, start, symbol), nested(parser, parse_unary));
  gh_expression *expression = parse_primary(parser);
  while (gh_accept(parser, "[")) {
    gh_expression *index = with(parser, make(parser, GH_FORM_APPLY, start, "[]"), expression);
    expression = parse_arguments(parser, index, "]");
  }
  return expression;
}

/* arithmetic = unary {operator unary}, with the operators below, loosest first */
static gh_expression *parse_arithmetic(gh_parser *parser, size_t level) {
  static const char *const levels[][4] = {{"|"},        {"^"},      {"&"},
                                          {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
  if (level == GH_COUNT_OF(levels))
    return parse_unary(parser);
  gh_span start = parser->token.span;
  gh_expression *left = parse_arithmetic(parser, level + 1);
  for (const char *symbol; (symbol = accept_any(parser, levels[level]));)
    left = join(parser, GH_FORM_APPLY, start, symbol, left, parse_arithmetic(parser, level + 1));
  return left;
}

static const char *accept_relation(gh_parser *parser) {
  return accept_any(parser, (const char *const[]){"==", "!=", "<", "<=", ">", ">=", NULL});
}

static gh_expression *refer_to(gh_parser *parser, gh_local *local) {
  gh_expression *reference = make(parser, GH_FORM_LOCAL, local->span, NULL);
  reference->local = local;
  return reference;
}

/* `a < b < c` becomes `let x = b :: a < x && x < c`. The first relation has been read. */
static gh_expression *parse_chain(gh_parser *parser, gh_span start, gh_expression *left,
                                  const char *relation, size_t length) {
  gh_span middle_start = parser->token.span;
  if (length > GH_MAX_SPEC_NESTING)
    reject_nesting(parser, middle_start);
  gh_expression *right = parse_arithmetic(parser, 0);
  gh_expression *link = with(parser, make(parser, GH_FORM_COMPARE, start, relation), left);
  const char *next_relation = accept_relation(parser);
  if (!next_relation)
    return with(parser, link, right);
  gh_local *middle = make_local(parser, right->span);
  left->next = refer_to(parser, middle);
  gh_expression *rest =
      parse_chain(parser, middle_start, refer_to(parser, middle), next_relation, length + 1);
  gh_expression *let = join(parser, GH_FORM_LET, start, NULL, right,
                            join(parser, GH_FORM_AND, start, "&&", link, rest));
  let->local = middle;
  return let;
}

/* comparison = arithmetic {relation arithmetic} */
static gh_expression *parse_comparison(gh_parser *parser) {
  gh_span start = parser->token.span;
  gh_expression *left = parse_arithmetic(parser, 0);
  const char *relation = accept_relation(parser);
  if (!relation && gh_at(parser, "="))
    gh_unexpected(parser, "an operator", "; did you mean '=='?");
  return relation ? parse_chain(parser, start, left, relation, 1) : left;
}

static gh_expression *parse_series(gh_parser *parser, gh_form form, const char *symbol,
                                   gh_expression *(*parse)(gh_parser *parser)) {
  gh_span start = parser->token.span;
  gh_expression *first = parse(parser);
  if (!gh_at(parser, symbol))
    return first;
  gh_expression *series = with(parser, make(parser, form, start, symbol), first);
  for (gh_expression **link = &first->next; gh_accept(parser, symbol);)
    link = attach(parser, series, link, parse(parser));
  return series;
}

/* conjunction = comparison {"&&" comparison} */
static gh_expression *parse_conjunction(gh_parser *parser) {
  return parse_series(parser, GH_FORM_AND, "&&", parse_comparison);
}

/* implication = conjunction {"||" conjunction} ["==>" implication] */
static gh_expression *parse_implication(gh_parser *parser) {
  gh_span start = parser->token.span;
  gh_expression *premise = parse_series(parser, GH_FORM_OR, "||", parse_conjunction);
  if (!gh_accept(parser, "==>"))
    return premise;
  return join(parser, GH_FORM_IMPLIES, start, "==>", premise, nested(parser, parse_implication));
}

/* expression = implication {"<==>" implication} */
static gh_expression *parse_equivalence(gh_parser *parser) {
  gh_span start = parser->token.span;
  gh_expression *left = parse_implication(parser);
  while (gh_accept(parser, "<==>"))
    left = join(parser, GH_FORM_APPLY, start, "<==>", left, parse_implication(parser));
  return left;
}

gh_expression *gh_parse_expression(gh_parser *parser) {
  return nested(parser, parse_equivalence);
}
