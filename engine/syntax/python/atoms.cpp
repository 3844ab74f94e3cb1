// Python's literals and brackets, and the calls, fields and subscripts that follow them.
#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {
namespace {

// `math.sin`; empty for anything but names joined by dots.
std::string dottedName(const Expr& expr) {
  if (expr.kind == ExprKind::Name) return expr.name.text;
  const std::string owner = expr.kind == ExprKind::Member ? dottedName(expr.operands[0]) : "";
  return owner.empty() ? "" : concat(owner, '.', expr.name.text);
}

}  // namespace

Expr Parser::primary() {
  Expr result = atom();
  for (;;) {
    if (accept("(")) {
      result = call(result);
    } else if (accept("[")) {
      result = subscript(std::move(result));
    } else if (accept(".")) {
      // The model may give a field a name that Python keeps for itself, such as `in`.
      if (!at(TokenKind::Name) && !at(TokenKind::Keyword)) throw unexpected("a name");
      const Token& field = take();
      Expr member{.kind = ExprKind::Member, .span = field.span, .name = {std::string(field.text), field.span}};
      member.adopt(std::move(result));
      result = std::move(member);
    } else {
      return result;
    }
  }
}

Expr Parser::call(const Expr& callee) {
  Expr called{.kind = ExprKind::Call, .span = callee.span, .name = {dottedName(callee), callee.span}};
  arguments(called);
  called.span = since(callee.span);
  if (!called.name.text.empty()) return called;
  const bool isMethod = callee.kind == ExprKind::Member;
  outside(isMethod ? callee.name.span : tokens_[next_ - 1].span,
          isMethod ? concat("the method `", callee.name.text, '`') : "a call of a computed function");
  return called;
}

void Parser::arguments(Expr& called) {
  std::set<std::string> keywords;
  commaList(")", [&] {
    const Span start = peek().span;
    Name keyword;
    if (accept("**")) {
      expression();
      outside(since(start), "unpacking with `**`");
      return;
    }
    if ((at(TokenKind::Name) || at(TokenKind::Keyword)) && peek(1).is("=")) {
      keyword = {std::string(take().text), start};
      take();
      if (!keywords.insert(keyword.text).second)
        throw SourceError(start, concat('`', keyword.text, "` is given twice; keep one"));
    } else if (!keywords.empty() && !at("*")) {
      throw SourceError(start, "this argument follows one with a name, so it needs its name too");
    }
    called.labels.push_back(std::move(keyword));
    called.adopt(starredOrNamed());
    if (comprehension()) outside(since(start), "a generator expression");
  });
}

Expr Parser::subscript(Expr owner) {
  const Span start = peek().span;
  Expr element{.kind = ExprKind::Element, .span = start};
  element.adopt(std::move(owner));
  if (at("]")) throw unexpected("an index");
  commaList("]", [&] {
    if (!at(":")) element.adopt(starredOrNamed());
    for (int colons = 0; colons < 2 && accept(":"); ++colons) {
      if (atExpression()) expression();
      outside(since(start), "a slice");
    }
    if (at(",")) outside(since(start), kTuple);
  });
  element.span = since(element.span);
  return element;
}

Expr Parser::atom() {
  if (at("(")) return sequence(")");
  if (at("[")) return sequence("]");
  if (at("{")) return dictionaryOrSet();
  if (at(TokenKind::String)) return strings();
  if (!at(TokenKind::Name)) return constant();
  const Span span = peek().span;
  return {.kind = ExprKind::Name, .span = span, .name = name()};
}

Expr Parser::constant() {
  const Token& token = peek();
  if (accept("None") || accept("...")) return outside(token.span, concat('`', token.text, '`'));
  if (accept("True") || accept("False"))
    return {.kind = ExprKind::Bool, .span = token.span, .number = token.is("True")};
  ExprKind kind = ExprKind::Integer;
  if (at(TokenKind::Float)) {
    kind = ExprKind::Float;
  } else if (at(TokenKind::Duration)) {
    kind = ExprKind::Duration;
  } else if (!at(TokenKind::Integer)) {
    throw unexpected("a value");
  }
  take();
  if (!token.unsupported.empty()) return outside(token.span, token.unsupported);
  if (token.isLong) return {.kind = ExprKind::Long, .span = token.span, .name = {std::string(token.text), token.span}};
  return {.kind = kind, .span = token.span, .number = token.number};
}

// Strings side by side are one.
Expr Parser::strings() {
  Expr whole{.kind = ExprKind::Format, .span = peek().span};
  whole.labels.emplace_back();
  while (at(TokenKind::String)) {
    const Token& token = take();
    whole.labels.back().text += token.pieces[0];
    for (std::size_t i = 0; i < token.fields.size(); ++i) {
      whole.adopt(stringField(token.fields[i]));
      whole.labels.push_back({token.pieces[i + 1], token.span});
    }
    if (!token.unsupported.empty()) outside(token.span, token.unsupported);
  }
  whole.span = since(whole.span);
  if (!whole.operands.empty()) return whole;
  return {.kind = ExprKind::String, .span = whole.span, .name = {whole.labels[0].text, whole.span}};
}

// A Styled's `number` is the letter of its conversion, or 0.
Expr Parser::stringField(const StringField& field) {
  PythonExpression inner = Parser(sources_, field.expression, PythonText::Expression, nesting_).wholeExpression();
  if (inner.unsupported) outside(inner.unsupported->span, inner.unsupported->construct);
  Expr styled{.kind = ExprKind::Styled,
              .span = field.expression,
              .number = field.conversion,
              .name = {field.spec, field.expression}};
  styled.adopt(std::move(inner.expr));
  return styled;
}

Expr Parser::sequence(std::string_view closer) {
  const Span start = take().span;
  const bool isList = closer == "]";
  std::string_view construct = isList ? kList : kTuple;
  std::vector<Expr> items;
  bool isGroup = false;
  commaList(closer, [&] {
    items.push_back(at("yield") && !isList ? assignedValue() : starredOrNamed());
    if (items.size() > 1) return;
    if (comprehension()) construct = isList ? "a list comprehension" : "a generator expression";
    isGroup = construct == kTuple && !at(",");
  });
  if (isGroup) return std::move(items[0]);
  Expr whole = outside(since(start), construct);
  whole.operands = std::move(items);
  return whole;
}

Expr Parser::dictionaryOrSet() {
  const Span start = take().span;
  std::optional<bool> isDictionary;
  bool isComprehension = false;
  commaList("}", [&] {
    const bool unpacks = accept("**");
    starredOrNamed();
    if (!isDictionary) isDictionary = unpacks || at(":");
    if (*isDictionary && !unpacks) {
      expect(":");
      expression();
    }
    isComprehension = comprehension();
  });
  return outside(since(start),
                 concat(isDictionary.value_or(true) ? "a dict" : "a set", isComprehension ? " comprehension" : ""));
}

bool Parser::comprehension() {
  bool found = false;
  for (; at("for") || (at("async") && peek(1).is("for")); found = true) {
    accept("async");
    take();
    listOf(&Parser::target);
    expect("in");
    disjunction();
    while (accept("if")) disjunction();
  }
  return found;
}

}  // namespace arche::python
