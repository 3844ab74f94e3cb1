// `match`. A pattern is kept as the expression that it looks like: `A | B` is a Binary, and `ACK(seq=n)` a Call.
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {

// `match` is also a name, but no other statement that starts with a name ends its line with a colon.
bool Parser::atMatch() const {
  if (!at("match")) return false;
  std::size_t last = 1;
  while (peek(last + 1).kind != TokenKind::Newline && peek(last).kind > TokenKind::Newline) ++last;
  return last > 1 && peek(last).is(":");
}

Statement Parser::match() {
  const Nested nested(*this);
  Statement result{.kind = StatementKind::Match, .span = take().span};
  result.values.push_back(expressionList());
  expect(":");
  if (!accept(TokenKind::Newline) || !accept(TokenKind::Indent)) throw unexpected("an indented `case`");
  while (!accept(TokenKind::Dedent)) {
    expect("case");
    const Span start = peek().span;
    std::vector<Expr> patterns{pattern()};
    const bool isSequence = at(",");
    while (accept(",") && !at(":") && !at("if")) patterns.push_back(pattern());
    result.values.push_back(isSequence ? node(ExprKind::Tuple, start, std::move(patterns)) : std::move(patterns[0]));
    result.values.push_back(accept("if") ? starredOrNamed() : Expr{.kind = ExprKind::Bool, .span = start, .number = 1});
    result.blocks.push_back(block());
  }
  return result;
}

Expr Parser::pattern() {
  const Nested nested(*this);
  const Span start = peek().span;
  std::vector<Expr> choices{closedPattern()};
  while (accept("|")) choices.push_back(closedPattern());
  Expr whole = choices.size() == 1 ? std::move(choices[0]) : node(ExprKind::Binary, start, std::move(choices));
  if (!accept("as")) return whole;
  if (!at(TokenKind::Name)) throw unexpected("a name");
  return node(ExprKind::Walrus, start, {atom(), std::move(whole)});
}

Expr Parser::closedPattern() {
  const Span start = peek().span;
  if (at("(") || at("[")) {
    const bool isList = take().is("[");
    std::vector<Expr> items;
    bool isGroup = false;
    commaList(isList ? "]" : ")", [&] {
      items.push_back(pattern());
      isGroup = !isList && items.size() == 1 && !at(",");
    });
    return isGroup ? std::move(items[0]) : node(ExprKind::Tuple, start, std::move(items));
  }
  if (accept("{")) {
    const Nested nested(*this);
    commaList("}", [this] {
      const bool isRest = accept("**");
      closedPattern();
      if (!isRest) expect(":");
      if (!isRest) pattern();
    });
    return outside(since(start), "a pattern for a dict");
  }
  if (accept("*")) return node(ExprKind::Starred, start, {namedPattern()});
  if (at(TokenKind::Name)) return namedPattern();
  if (at(TokenKind::String)) return strings();
  const bool isNegative = accept("-");
  Expr number = constant();
  if (accept("+") || accept("-")) constant();
  if (!isNegative) return number;
  Expr negated = node(ExprKind::Unary, start, {std::move(number)});
  negated.op = Operator::Negate;
  negated.name = {"-", start};
  return negated;
}

// A name to bind, a dotted name of a value, or a class with patterns for its fields.
Expr Parser::namedPattern() {
  const Span start = peek().span;
  Expr path{.kind = ExprKind::Name, .span = start, .name = name()};
  while (accept(".")) {
    const Name field = name();
    path = node(ExprKind::Member, start, {std::move(path)});
    path.name = field;
  }
  if (!accept("(")) return path;
  Expr instance{.kind = ExprKind::Call, .span = start, .name = dottedNameOf(path)};
  commaList(")", [&] {
    Name& keyword = instance.labels.emplace_back();
    if (peek(1).is("=")) {
      keyword = {std::string(peek().text), peek().span};
      next_ += 2;
    }
    instance.adopt(pattern());
  });
  instance.span = since(start);
  return instance;
}

}  // namespace arche::python
