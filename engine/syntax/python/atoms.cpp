// Python's literals and brackets, and the calls, fields and subscripts that follow them.
#include <algorithm>
#include <array>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {
namespace {

// Those of lists, bytes and integers. `self` and a library may have functions of these names too.
bool isMethod(const Expr& callee) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"append", "extend", "insert", "pop", "popleft", "join", "remove", "clear",
                                       "reverse", "sort", "copy", "index", "count", "hex", "to_bytes", "bit_length"});
  return callee.kind == ExprKind::Member && !callee.operands[0].isName("self") &&
         std::ranges::count(kNames, callee.name.text) > 0;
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
  Expr called{.kind = ExprKind::Call, .span = callee.span, .name = dottedNameOf(callee)};
  if (isMethod(callee)) {
    called = {.kind = ExprKind::Method, .span = callee.span, .name = callee.name, .labels = {{}}};
    called.adopt(callee.operands[0]);
  }
  arguments(called);
  called.span = since(callee.span);
  if (!called.name.text.empty()) return called;
  const bool hasOwner = callee.kind == ExprKind::Member;
  outside(hasOwner ? callee.name.span : tokens_[next_ - 1].span,
          hasOwner ? concat("the method `", callee.name.text, '`') : "a call of a computed function");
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
    Expr argument = starredOrNamed();
    if (comprehension(argument)) argument.number = 1;
    called.adopt(std::move(argument));
  });
}

Expr Parser::subscript(Expr owner) {
  const Span start = peek().span;
  Expr element{.kind = ExprKind::Element, .span = start};
  element.adopt(std::move(owner));
  if (at("]")) throw unexpected("an index");
  commaList("]", [&] {
    const auto bound = [this] {
      return atExpression() ? starredOrNamed() : Expr{.kind = ExprKind::None, .span = peek().span};
    };
    element.adopt(at(":") ? bound() : starredOrNamed());
    if (at(":")) element.kind = ExprKind::Slice;
    for (int colons = 0; colons < 2 && element.kind == ExprKind::Slice; ++colons)
      element.adopt(accept(":") ? bound() : Expr{.kind = ExprKind::None, .span = peek().span});
    if (at(",")) outside(since(start), "a tuple as an index");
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
  if (accept("None")) return {.kind = ExprKind::None, .span = token.span};
  if (accept("...")) return outside(token.span, "`...`");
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
  const bool isBytes = peek().isBytes;
  while (at(TokenKind::String)) {
    const Token& token = take();
    if (token.isBytes != isBytes)
      throw SourceError(token.span, "bytes and a string cannot be joined; put a `b` before both");
    whole.labels.back().text += token.pieces[0];
    for (std::size_t i = 0; i < token.fields.size(); ++i) {
      whole.adopt(stringField(token.fields[i]));
      whole.labels.push_back({token.pieces[i + 1], token.span});
    }
    if (!token.unsupported.empty()) outside(token.span, token.unsupported);
  }
  whole.span = since(whole.span);
  if (!whole.operands.empty()) return whole;
  return {.kind = isBytes ? ExprKind::Bytes : ExprKind::String,
          .span = whole.span,
          .name = {whole.labels[0].text, whole.span}};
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
  std::vector<Expr> items;
  bool isAlone = false;
  commaList(closer, [&] {
    items.push_back(at("yield") && !isList ? assignedValue() : starredOrNamed());
    if (items.size() > 1) return;
    const bool isComprehension = comprehension(items[0]);
    if (isComprehension) items[0].number = isList ? 0 : 1;
    isAlone = (isComprehension || !isList) && !at(",");
  });
  if (!isAlone) return node(isList ? ExprKind::Array : ExprKind::Tuple, start, std::move(items));
  if (items[0].kind == ExprKind::Comprehension && isList) items[0].span = since(start);
  return std::move(items[0]);
}

Expr Parser::dictionaryOrSet() {
  const Span start = take().span;
  std::optional<bool> isDictionary;
  bool isComprehension = false;
  std::vector<Expr> items;
  commaList("}", [&] {
    const bool unpacks = accept("**");
    items.push_back(starredOrNamed());
    if (!isDictionary) isDictionary = unpacks || at(":");
    if (*isDictionary && !unpacks) {
      expect(":");
      expression();
    }
    isComprehension = comprehension(items.back());
  });
  if (!isDictionary.value_or(true) && !isComprehension) return node(ExprKind::Set, start, std::move(items));
  return outside(since(start),
                 concat(isDictionary.value_or(true) ? "a dict" : "a set", isComprehension ? " comprehension" : ""));
}

bool Parser::comprehension(Expr& element) {
  const auto atClause = [this] { return at("for") || (at("async") && peek(1).is("for")); };
  if (!atClause()) return false;
  const Span start = element.span;
  std::vector<Expr> parts;
  parts.push_back(std::move(element));
  while (atClause()) {
    if (at("async")) outside(take().span, "`async for`");
    const Span keyword = take().span;
    Expr targets = listOf(&Parser::target);
    expect("in");
    parts.push_back(node(ExprKind::Clause, keyword, {std::move(targets), disjunction()}));
    while (accept("if")) parts.push_back(disjunction());
  }
  if (parts.size() > limits::kNesting) outside(since(start), "a comprehension with so many clauses");
  element = node(ExprKind::Comprehension, start, std::move(parts));
  return true;
}

}  // namespace arche::python
