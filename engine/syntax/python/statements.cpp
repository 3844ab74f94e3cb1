// The Python statements that are simulated. `send`, `wait` and the like stay calls, since a name's meaning is the
// compiler's to find.
#include "engine/base/text.h"
#include "engine/syntax/python/parser.h"

namespace arche::python {

void Parser::statement(Block& into) {
  if (at("if")) return into.push_back(ifChain());
  if (at("while") || at("for")) return into.push_back(loop());
  if (at("with") || (at("async") && peek(1).is("with"))) return into.push_back(with());
  if (atMatch()) return into.push_back(match());
  if (!otherCompoundStatement()) simpleLine(into);
}

void Parser::simpleLine(Block& into) {
  do {
    simpleStatement(into);
  } while (accept(";") && !at(TokenKind::Newline));
  if (!accept(TokenKind::Newline)) throw unexpected("the end of the line");
}

bool Parser::atStatementEnd(std::size_t ahead) const {
  return peek(ahead).kind == TokenKind::Newline || peek(ahead).is(";");
}

// A string on its own does nothing, however many lines it has.
bool Parser::skipDocstring() {
  std::size_t length = at("...") ? 1 : 0;
  while (!at("...") && peek(length).kind == TokenKind::String && peek(length).fields.empty()) ++length;
  if (length == 0 || !atStatementEnd(length)) return false;
  next_ += length;
  return true;
}

void Parser::simpleStatement(Block& into) {
  const Token& first = peek();
  if (accept("pass") || skipDocstring() || otherSimpleStatement()) return;
  if (accept("break") || accept("continue")) {
    if (loops_ == 0) throw SourceError(first.span, "this is not inside a loop; to leave a body, write `return`");
    return into.push_back(
        {.kind = first.is("break") ? StatementKind::Break : StatementKind::Continue, .span = first.span});
  }
  if (at("assert")) return into.push_back(assertion());
  if (at("del")) return into.push_back(deletion());
  if (!accept("return")) return assignmentOrExpression(into);
  Statement giveBack{.kind = StatementKind::Return};
  if (at("None") && atStatementEnd(1)) take();
  if (!atStatementEnd()) giveBack.values.push_back(expressionList());
  giveBack.span = since(first.span);
  into.push_back(std::move(giveBack));
}

void Parser::assignmentOrExpression(Block& into) {
  const Span start = peek().span;
  if (!atExpression() && !at("yield")) throw unexpected("a statement");
  Statement result{.kind = StatementKind::Assign};
  result.values.push_back(assignedValue());
  const Token& symbol = peek();
  if (symbol.kind == TokenKind::Symbol && symbol.text.ends_with('='))
    result.op = arithmeticOperator(symbol.text.substr(0, symbol.text.size() - 1));
  if (result.op) {
    if (const ExprKind kind = result.values[0].kind;
        kind == ExprKind::Other || kind == ExprKind::Tuple || kind == ExprKind::Array || kind == ExprKind::Starred)
      throw SourceError(result.values[0].span, concat('`', symbol.text, "` changes one name, field or element"));
    requireTarget(result.values[0]);
    if (at("@=")) outside(symbol.span, "the operator `@`");
    result.name = {std::string(take().text), symbol.span};
    result.values.push_back(assignedValue());
  } else if (accept(":")) {
    // Python does not evaluate a local's annotation, so anything may stand in it.
    requireTarget(result.values[0]);
    const std::optional<Unsupported> before = unsupported_;
    expression();
    unsupported_ = before;
    if (!at("=")) return;
  }
  while (!result.op && accept("=")) {
    requireTarget(result.values.back());
    result.values.push_back(assignedValue());
  }
  if (result.values.size() == 1) result.kind = StatementKind::Evaluate;
  result.span = since(start);
  into.push_back(std::move(result));
}

Block Parser::block() {
  const Nested nested(*this);
  const Span colon = peek().span;
  expect(":");
  Block statements;
  if (!accept(TokenKind::Newline)) {
    simpleLine(statements);
    return statements;
  }
  if (!accept(TokenKind::Indent))
    throw SourceError(colon, "nothing is indented after this `:`; indent its block, or write `pass`");
  while (!accept(TokenKind::Dedent)) statement(statements);
  return statements;
}

Statement Parser::ifChain() {
  Statement chain{.kind = StatementKind::If, .span = take().span};
  do {
    chain.values.push_back(starredOrNamed());
    chain.blocks.push_back(block());
  } while (accept("elif"));
  if (at("else") && peek(1).is("if"))
    throw SourceError(peek().span.through(peek(1).span), "Python has no `else if`; write `elif`");
  if (accept("else")) chain.blocks.push_back(block());
  return chain;
}

Statement Parser::loop() {
  const Token& keyword = take();
  Statement result{.kind = StatementKind::While, .span = keyword.span};
  if (keyword.is("for")) {
    Expr targets = listOf(&Parser::target);
    expect("in");
    const Expr& head = result.values.emplace_back(expressionList());
    const bool counts = targets.kind == ExprKind::Name && head.kind == ExprKind::Call && head.name.text == "range";
    result.kind = counts ? StatementKind::For : StatementKind::ForEach;
    if (counts) result.name = targets.name;
    if (!counts) result.values.push_back(std::move(targets));
  } else {
    result.values.push_back(starredOrNamed());
  }

  ++loops_;
  result.blocks.push_back(block());
  --loops_;
  if (accept("else")) result.blocks.push_back(block());
  return result;
}

Statement Parser::assertion() {
  Statement result{.kind = StatementKind::Assert, .span = take().span};
  const Expr& condition = result.values.emplace_back(expression());
  if (condition.kind == ExprKind::Tuple)
    outside(condition.span, "an `assert` of a tuple; leave out its brackets, or it is always true");
  if (accept(",")) result.values.push_back(expression());
  result.span = since(result.span);
  return result;
}

Statement Parser::deletion() {
  Statement result{.kind = StatementKind::Delete, .span = take().span};
  Expr targets = expressionList();
  requireTarget(targets);
  result.values = targets.kind == ExprKind::Tuple ? std::move(targets.operands) : std::vector{std::move(targets)};
  return result;
}

Statement Parser::with() {
  accept("async");
  Statement result{.kind = StatementKind::With, .span = take().span};
  const auto item = [&] {
    const Expr& held = result.values.emplace_back(starredOrNamed());
    const bool isNamed = accept("as");
    if (isNamed) target();
    if (isNamed || held.kind != ExprKind::Member) outside(result.span, "`with` on anything but a lock");
  };
  // Only an `as` directly inside them tells the brackets of a list of items from those of an expression.
  bool isBracketed = false;
  for (std::size_t ahead = 1, depth = at("(") ? 1 : 0; depth > 0 && !isBracketed; ++ahead) {
    if (peek(ahead).is("(")) ++depth;
    if (peek(ahead).is(")")) --depth;
    isBracketed = peek(ahead).is("as");
  }
  if (isBracketed) {
    take();
    commaList(")", item);
  } else {
    do {
      item();
    } while (accept(","));
  }
  result.blocks.push_back(block());
  return result;
}

}  // namespace arche::python
