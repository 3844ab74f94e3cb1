// Python's operators, from the loosest to the tightest.
#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {
namespace {

struct Spelling {
  std::string_view symbol;
  Operator op;
  int tightness = 0;
};

// `**` is tighter than a sign, so `factor` takes it before this table is asked.
constexpr auto kArithmetic = std::to_array<Spelling>({{"|", Operator::BitOr, 0},
                                                      {"^", Operator::BitXor, 1},
                                                      {"&", Operator::BitAnd, 2},
                                                      {"<<", Operator::ShiftLeft, 3},
                                                      {">>", Operator::ShiftRight, 3},
                                                      {"+", Operator::Add, 4},
                                                      {"-", Operator::Subtract, 4},
                                                      {"*", Operator::Multiply, 5},
                                                      {"@", Operator::Multiply, 5},
                                                      {"/", Operator::TrueDivide, 5},
                                                      {"//", Operator::FloorDivide, 5},
                                                      {"%", Operator::Modulo, 5},
                                                      {"**", Operator::Power, 6}});

constexpr auto kComparisons = std::to_array<Spelling>({{"==", Operator::Equal},
                                                       {"!=", Operator::Unequal},
                                                       {"<", Operator::Less},
                                                       {"<=", Operator::AtMost},
                                                       {">", Operator::Greater},
                                                       {">=", Operator::AtLeast}});

constexpr auto kSigns =
    std::to_array<Spelling>({{"-", Operator::Negate}, {"+", Operator::Plus}, {"~", Operator::Complement}});

const Spelling* spelled(std::span<const Spelling> table, std::string_view symbol) {
  const auto found = std::ranges::find(table, symbol, &Spelling::symbol);
  return found == table.end() ? nullptr : &*found;
}

Expr unary(Operator op, const Token& symbol, Expr operand) {
  Expr result{.kind = ExprKind::Unary, .op = op, .span = symbol.span, .name = {std::string(symbol.text), symbol.span}};
  result.adopt(std::move(operand));
  return result;
}

Expr binary(Operator op, const Token& symbol, Expr left, Expr right) {
  Expr result = unary(op, symbol, std::move(left));
  result.kind = ExprKind::Binary;
  result.adopt(std::move(right));
  return result;
}

}  // namespace

std::optional<Operator> arithmeticOperator(std::string_view symbol) {
  const Spelling* found = spelled(kArithmetic, symbol);
  return found == nullptr ? std::nullopt : std::optional(found->op);
}

bool Parser::atExpression() const {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False"});
  return at(TokenKind::Name) || peek().kind >= TokenKind::Integer || std::ranges::count(kStarts, peek().text) > 0;
}

Expr Parser::listOf(Expr (Parser::*item)()) {
  Expr first = (this->*item)();
  if (!at(",")) return first;
  const Span start = first.span;
  std::vector<Expr> items;
  items.push_back(std::move(first));
  while (accept(",") && atExpression()) items.push_back((this->*item)());
  return node(ExprKind::Tuple, start, std::move(items));
}

Expr Parser::expressionList() { return listOf(&Parser::starredOrNamed); }

Expr Parser::assignedValue() {
  const Span start = peek().span;
  if (!accept("yield")) return expressionList();
  if (accept("from") || atExpression()) expressionList();
  return outside(since(start), "`yield`");
}

Expr Parser::starredOrNamed() {
  const Span start = peek().span;
  if (accept("*")) return node(ExprKind::Starred, start, {expression()});
  if (!at(TokenKind::Name) || !peek(1).is(":=")) return expression();
  Expr named = atom();
  take();
  return node(ExprKind::Walrus, start, {std::move(named), expression()});
}

Expr Parser::expression() {
  if (at("lambda")) return lambda();
  const Span start = peek().span;
  Expr first = disjunction();
  if (!accept("if")) return first;
  const Nested nested(*this);
  Expr condition = disjunction();
  expect("else");
  return node(ExprKind::Conditional, start, {std::move(condition), std::move(first), expression()});
}

Expr Parser::lambda() {
  const Nested nested(*this);
  const Span start = take().span;
  const bool hasParameters = !at(":");
  parameters(":");
  Expr result = expression();
  return hasParameters ? outside(since(start), "a `lambda`") : node(ExprKind::Lambda, start, {std::move(result)});
}

void Parser::parameters(std::string_view closer) {
  commaList(closer, [&] {
    if (accept("/") || (accept("*") && at(","))) return;
    accept("**");
    name();
    if (closer != ":" && accept(":")) starredOrNamed();
    if (accept("=")) expression();
  });
}

Expr Parser::logical(Operator op) {
  const auto operand = [&] { return op == Operator::Or ? logical(Operator::And) : inversion(); };
  Expr left = operand();
  while (at(op == Operator::Or ? "or" : "and")) {
    const Token& word = take();
    left = binary(op, word, std::move(left), operand());
  }
  return left;
}

Expr Parser::inversion() {
  if (!at("not")) return comparison();
  const Nested nested(*this);
  const Token& word = take();
  return unary(Operator::Not, word, inversion());
}

Expr Parser::comparison() {
  // Python chains comparisons: `a < b < c` reads `b` once.
  Expr chain{.kind = ExprKind::Chain, .span = peek().span};
  chain.adopt(arithmetic());
  for (;;) {
    const Token& symbol = peek();
    if (const Spelling* found = spelled(kComparisons, symbol.text)) {
      take();
      chain.adopt(unary(found->op, symbol, arithmetic()));
    } else if (at("is") || at("in") || (at("not") && peek(1).is("in"))) {
      take();
      const bool negates = !symbol.is("in") && accept(symbol.is("is") ? "not" : "in");
      Operator op = negates ? Operator::NotIn : Operator::In;
      if (symbol.is("is")) op = negates ? Operator::IsNot : Operator::Is;
      chain.adopt(unary(op, symbol, arithmetic()));
    } else {
      break;
    }
  }

  // Most have one operator, and become a plain Binary.
  if (chain.operands.size() == 1) return std::move(chain.operands[0]);
  if (chain.operands.size() > 2) return chain;
  Expr single{.kind = ExprKind::Binary, .op = chain.operands[1].op, .span = chain.span, .name = chain.operands[1].name};
  single.adopt(std::move(chain.operands[0]));
  single.adopt(std::move(chain.operands[1].operands[0]));
  return single;
}

Expr Parser::arithmetic(int loosest) {
  Expr left = factor();
  for (;;) {
    const Spelling* found = spelled(kArithmetic, peek().text);
    if (found == nullptr || found->tightness < loosest) return left;
    const Token& symbol = take();
    if (symbol.is("@")) outside(symbol.span, "the operator `@`");
    left = binary(found->op, symbol, std::move(left), arithmetic(found->tightness + 1));
  }
}

Expr Parser::factor() {
  const Nested nested(*this);
  const Token& first = peek();
  if (const Spelling* sign = spelled(kSigns, first.text)) {
    take();
    return unary(sign->op, first, factor());
  }
  const bool awaits = accept("await");
  Expr base = primary();
  if (awaits) {
    Expr awaited{.kind = ExprKind::Await, .span = first.span};
    awaited.adopt(std::move(base));
    base = std::move(awaited);
  }
  if (!at("**")) return base;
  const Token& symbol = take();
  return binary(Operator::Power, symbol, std::move(base), factor());
}

// One name of a `for`, where `in` is no operator.
Expr Parser::target() {
  const Span start = peek().span;
  const bool isStarred = accept("*");
  Expr written = primary();
  requireTarget(written);
  return isStarred ? node(ExprKind::Starred, start, {std::move(written)}) : std::move(written);
}

void Parser::requireTarget(const Expr& written) const {
  using enum ExprKind;
  if (written.kind == Name || written.kind == Member || written.kind == Element || written.kind == Slice) return;
  if (written.kind != Tuple && written.kind != Array && written.kind != Starred) {
    throw SourceError(written.span, "only a name, a field or an element can be assigned to; to compare, write `==`");
  }
  for (const Expr& inner : written.operands) requireTarget(inner);
}

}  // namespace arche::python
