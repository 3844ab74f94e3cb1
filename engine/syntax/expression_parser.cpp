// Expressions and types, by precedence climbing.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

struct Infix {
  std::string_view text;
  Operator op;
  int strength;
};

constexpr int kNotStrength = 3;
constexpr int kComparisonStrength = 4;
constexpr int kSumStrength = 9;

// clang-format off
constexpr std::array<Infix, 20> kInfixes{{
    {"or", Operator::Or, 1}, {"||", Operator::Or, 1},
    {"and", Operator::And, 2}, {"&&", Operator::And, 2},
    {"==", Operator::Equal, 4}, {"!=", Operator::Unequal, 4}, {"<", Operator::Less, 4}, {"<=", Operator::AtMost, 4},
    {">", Operator::Greater, 4}, {">=", Operator::AtLeast, 4},
    {"|", Operator::BitOr, 5}, {"^", Operator::BitXor, 6}, {"&", Operator::BitAnd, 7},
    {"<<", Operator::ShiftLeft, 8}, {">>", Operator::ShiftRight, 8},
    {"+", Operator::Add, 9}, {"-", Operator::Subtract, 9},
    {"*", Operator::Multiply, 10}, {"/", Operator::Divide, 10}, {"%", Operator::Remainder, 10},
}};
// clang-format on

const Infix* infixFor(const Token& token) {
  const auto* found = std::ranges::find_if(kInfixes, [&](const Infix& infix) { return token.is(infix.text); });
  return found == kInfixes.end() ? nullptr : found;
}

Expr operation(ExprKind kind, Operator op, const Token& symbol) {
  return {.kind = kind, .op = op, .span = symbol.span, .name = {std::string(symbol.text), symbol.span}};
}

}  // namespace

Expr Parser::expression() { return binary(0, {}); }
Expr Parser::bracketed() { return binary(0, {.inBrackets = true}); }
Expr Parser::headExpression() { return binary(0, {.inHead = true}); }

Expr Parser::binary(int weakest, Mode mode) {
  const Nested nested(*this);
  Expr left;
  if (at("not") && weakest <= kNotStrength) {
    left = operation(ExprKind::Unary, Operator::Not, take());
    left.adopt(binary(kNotStrength, mode));
  } else {
    left = unary(mode);
  }
  bool compared = false;
  for (const Infix* infix = infixFor(token_);
       infix != nullptr && infix->strength >= weakest && continuesAtOperator(mode); infix = infixFor(token_)) {
    if (infix->strength == kComparisonStrength && std::exchange(compared, true)) {
      throw SourceError(token_.span, "comparisons cannot be chained; write `a < x and x < b`");
    }
    // Reading ahead over an equation may have taken it for a sign.
    if (layout_ != nullptr) layout_->prefixes.erase(token_.span.begin);
    Expr whole = operation(ExprKind::Binary, infix->op, take());
    whole.adopt(std::move(left));
    whole.adopt(binary(infix->strength + 1, mode));
    left = std::move(whole);
  }
  return left;
}

Expr Parser::unary(Mode mode) {
  if (!at("-") && !at("~") && !at("!") && !at("+")) return postfix(primary(mode), mode);
  const Nested nested(*this);
  noteToken(&Layout::prefixes);
  if (accept("+")) return unary(mode);
  Operator op = at("-") ? Operator::Negate : Operator::Not;
  if (at("~")) op = Operator::Complement;
  Expr whole = operation(ExprKind::Unary, op, take());
  whole.adopt(unary(mode));
  return whole;
}

Expr Parser::postfix(Expr base, Mode mode) {
  while (continues(mode) && (at(".") || at("["))) {
    Expr whole{.kind = at(".") ? ExprKind::Member : ExprKind::Element, .span = take().span};
    whole.adopt(std::move(base));
    if (whole.kind == ExprKind::Element) {
      whole.adopt(bracketed());
      expect("]");
    } else {
      whole.name = name("a name after `.`");
    }
    whole.span = since(whole.span);
    base = std::move(whole);
    // `self.f(x)` is `f(x)`.
    if (base.kind == ExprKind::Member && base.operands[0].isName("self") && continues(mode) && accept("(")) {
      base = {.kind = ExprKind::Call, .span = base.span, .name = base.name};
      list(base, ")");
    }
  }
  return base;
}

Expr Parser::path(std::string_view what) {
  Name first = name(what);
  return postfix({.kind = ExprKind::Name, .span = first.span, .name = std::move(first)}, {});
}

Expr Parser::primary(Mode mode) {
  const Span first = token_.span;
  if (token_.kind == TokenKind::Name) return named(mode);
  if (at("{") && !mode.inHead) return fields({"", first});
  noteToken(&Layout::values);
  if (accept("(")) {
    Expr inner = bracketed();
    expect(")");
    inner.span = since(first);
    return inner;
  }
  if (!accept("[")) return literal();
  Expr array{.kind = ExprKind::Array, .span = first};
  list(array, "]");
  return array;
}

Expr Parser::literal() {
  Expr value{.span = token_.span, .number = token_.number};
  switch (token_.kind) {
    case TokenKind::Integer:
      value.kind = ExprKind::Integer;
      break;
    case TokenKind::Float:
      value.kind = ExprKind::Float;
      break;
    case TokenKind::Duration:
      value.kind = ExprKind::Duration;
      break;
    case TokenKind::String:
      value.kind = ExprKind::String;
      break;
    default:
      throw unexpected("a value");
  }
  const Token taken = take();
  value.name = {taken.detail, taken.span};
  if (value.kind != ExprKind::String && token_.kind == TokenKind::Name && !token_.startsLine &&
      durationUnit(token_.text)) {
    // The word may also begin the next property or setting, as in `gain: 2  s: 1`.
    const Token next = peekAfter(token_);
    const bool beginsNext = next.is(":") || next.is(".") || next.is("[") || next.is("=") || next.is("->");
    // `d` is such a common name that it counts as a unit only where it can begin nothing at all.
    const bool standsAlone = next.kind == TokenKind::End || (next.kind == TokenKind::Name && next.startsLine) ||
                             next.is(")") || next.is("]") || next.is("}") || next.is(",") || next.is(";");
    if (token_.is("d") ? standsAlone : !beginsNext) {
      throw SourceError(taken.span.through(token_.span),
                        concat("a unit must touch its number; write ", taken.text, token_.text));
    }
  }
  return value;
}

// `can.crc(…)` and `can.Frame { … }` have a dotted name. Any other dot is left to be a field's.
void Parser::extendToLibrary(Name& word, Mode mode) {
  if (!at(".") || !continues(mode) || word.text == "self" || peekAfter(token_).kind != TokenKind::Name) return;
  take();
  const Name inner = name("");
  if (!atRecordLiteral(mode) && !(continues(mode) && at("("))) return seek(word.span.end);
  word = {concat(word.text, '.', inner.text), word.span.through(inner.span)};
}

Expr Parser::named(Mode mode) {
  if (at("if")) return conditional(mode);
  Name word = name("a value");
  if (word.text == "true" || word.text == "false") {
    return {.kind = ExprKind::Bool, .span = word.span, .number = word.text == "true" ? 1 : 0};
  }
  extendToLibrary(word, mode);
  if (atRecordLiteral(mode)) return fields(std::move(word));
  Expr value{.kind = ExprKind::Name, .span = word.span, .name = std::move(word)};
  if (continues(mode) && accept("(")) return call(std::move(value));
  return value;
}

// From its first argument on. Only a `for` after that tells a sum over a range from a call of `sum`.
Expr Parser::call(Expr callee) {
  callee.kind = ExprKind::Call;
  if (callee.name.text == "sum" && !at(")")) {
    callee.adopt(bracketed());
    if (accept("for")) {
      callee.kind = ExprKind::Sum;
      callee.name = name("the name of the counter");
      expect("in");
      callee.adopt(bracketed());
      expect("..", "between the first value and the end");
      callee.adopt(bracketed());
      expect(")");
      callee.span = since(callee.span);
      return callee;
    }
    if (!accept(",") && !at(")")) throw unexpected("`for`, `,` or `)`");
  }
  list(callee, ")");
  return callee;
}

// No statement starts with `name:`, so only an empty pair of braces could be either a literal or a block.
bool Parser::atRecordLiteral(Mode mode) const {
  if (!at("{") || !continues(mode)) return false;
  const Token inside = peekAfter(token_);
  const Token next = peekAfter(inside);
  if (inside.is("}")) return !mode.inHead || next.is("{") || (infixFor(next) != nullptr && !next.startsLine);
  return inside.kind == TokenKind::Name && next.is(":");
}

Expr Parser::conditional(Mode mode) {
  Expr whole{.kind = ExprKind::Conditional, .span = take().span};
  whole.adopt(bracketed());
  expect("then");
  whole.adopt(bracketed());
  expect("else");
  whole.adopt(binary(0, mode));
  return whole;
}

void Parser::list(Expr& owner, std::string_view closer) {
  while (!accept(closer)) {
    owner.adopt(bracketed());
    if (!accept(",") && !at(closer)) throw unexpected(concat("`,` or `", closer, '`'));
  }
  owner.span = since(owner.span);
}

Expr Parser::fields(Name recordName) {
  Expr record{.kind = ExprKind::Record, .span = recordName.span, .name = std::move(recordName)};
  expect("{");
  while (!accept("}")) {
    if (token_.kind == TokenKind::String) {
      const Token key = take();
      record.labels.push_back({key.detail, key.span});
    } else {
      record.labels.push_back(name("a field's name or `}`"));
    }
    expect(":", concat("after ", record.labels.back().text));
    record.adopt(bracketed());
    if (!accept(",")) accept(";");
  }
  record.span = since(record.span);
  return record;
}

TypeExpr Parser::type() {
  TypeExpr written{dottedName("a type")};
  if (written.name.text != "list" && at("<") && !token_.startsLine)
    throw SourceError(written.name.span, "only a list has angle brackets; write list<uint8, 64>");
  if (written.name.text == "list" && at("<")) {
    noteToken(&Layout::angles);
    take();
    const Nested nested(*this);
    if (token_.kind != TokenKind::Name) throw unexpected("the elements' type first, as in list<uint8, 64>");
    written.element.push_back(type());
    expect(",", "and the most that the list holds, as in list<uint8, 64>");
    written.capacity = binary(kSumStrength, {.inBrackets = true});
    // With no space before a first value, the `>` is half of a `>=`.
    if (!at(">") && !at(">=")) throw unexpected("`>`");
    noteToken(&Layout::angles);
    takeAsOneWord(token_.span.begin + 1);
  }
  while (!token_.startsLine && accept("[")) {
    written.lengths.push_back(bracketed());
    expect("]");
  }
  return written;
}

Expr parseExpression(const Sources& sources, Diagnostics& diagnostics, Span code) {
  Parser parser(sources, diagnostics, code);
  Expr value = parser.bracketed();
  parser.expectEnd();
  return value;
}

}  // namespace arche
