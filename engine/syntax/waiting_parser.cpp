// `recv`, `call`, `select`, `wait until` and `with`. A wait that may time out becomes a Select, whatever its form.
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/action_parser.h"

namespace arche {

// A name never follows another in an expression, so a variable may be called `call`.
bool ActionParser::atReceiving() const {
  const Token next = peekAfter(peek());
  return (at("recv") || at("call")) && next.kind == TokenKind::Name && !next.startsLine && !next.is("and") &&
         !next.is("or");
}

bool ActionParser::atTimedReceiving() const {
  return atReceiving() || (atKeyword("let") && peekAfter(peekAfter(peek())).is("="));
}

// `port MESSAGE`
Expr ActionParser::arrivalAt(Span start) {
  Expr arrival{.kind = ExprKind::Receive, .span = start};
  arrival.adopt(path("a port"));
  if (atLineEnd() || at("within")) throw unexpected("a port and then the message to wait for, as in `rx ACK`");
  arrival.name = dottedName("the name of the message to wait for");
  arrival.span = since(start);
  return arrival;
}

Expr ActionParser::receiving() {
  const Token keyword = take();
  if (keyword.is("recv")) return arrivalAt(keyword.span);
  Expr request{.kind = ExprKind::Request, .span = keyword.span};
  request.adopt(path("the port to call on"));
  request.adopt(message());
  if (accept("->")) request.name = dottedName("the name of the reply");
  request.span = since(keyword.span);
  return request;
}

Expr ActionParser::valueOrReceiving() {
  if (atKeyword("await") && !isHidden(peek()))
    throw SourceError(peek().span, "the action language waits with no `await`; leave it out");
  if (!atReceiving()) return expression();
  Expr value = receiving();
  if (!at("within") || peek().startsLine) return value;
  throw SourceError(peek().span, concat("with `within` there may be no message; write `if let m = ",
                                        sources().text(value.span), " within 5ms { … } else { … }`"));
}

void ActionParser::readTimeout(Statement& statement) {
  if (accept("within")) {
    statement.timeout = headExpression();
    if (at("->")) throw SourceError(peek().span, "the reply comes before the timeout; write `-> DATA within 5ms`");
  } else if (peek().kind == TokenKind::Name && !peek().startsLine && !at("else")) {
    throw SourceError(peek().span, concat("a timeout is written `within 5ms`, not `", peek().text, '`'));
  }
}

// From after its `if` or its `while`, to the end of its first block.
StatementKind ActionParser::timedReceiving(Statement& statement) {
  Name& local = statement.names.emplace_back();
  if (accept("let")) {
    local = localName("");
    take();
  }
  if (!atReceiving()) throw unexpected("`recv` or `call`, as in `if let m = recv rx ACK within 5ms`", {"recv", "call"});
  statement.values.push_back(receiving());
  readTimeout(statement);
  statement.blocks.push_back(block());
  return StatementKind::Select;
}

StatementKind ActionParser::whileReceiving(Statement& statement) {
  Statement turn{.span = statement.span};
  turn.kind = timedReceiving(turn);
  if (turn.timeout) turn.blocks.emplace_back().push_back({.kind = StatementKind::Break, .span = statement.span});
  statement.blocks.emplace_back().push_back(std::move(turn));
  return StatementKind::While;
}

StatementKind ActionParser::select(Statement& statement) {
  const Span keyword = take().span;
  std::optional<Block> afterTimeout;
  bool isWhole = true;
  braces(",;", [&] {
    const bool wasWhole = std::exchange(isWhole, false);
    const bool isNamed = peekAfter(peek()).is("=");
    if (at("after") && !isNamed && (!isHidden(peek()) || peekAfter(peek()).kind != TokenKind::Name)) {
      if (afterTimeout) throw SourceError(peek().span, "a `select` has one `after`; keep the shorter");
      take();
      statement.timeout = headExpression();
      afterTimeout = block();
    } else {
      Name local = isNamed ? localName("a name for the message") : Name{};
      if (isNamed) take();
      if ((atReceiving() || atKeyword("let") || atKeyword("case")) && !isHidden(peek()) &&
          !peekAfter(peekAfter(peek())).is("{"))
        throw SourceError(peek().span, concat("an arm has no `", peek().text, "`; write it as `m = rx ACK { … }`"));
      if (at("timeout") && peekAfter(peek()).kind != TokenKind::Name && !isHidden(peek()))
        throw SourceError(peek().span, "a timeout is an arm of its own; write `after 5ms { … }`");
      Expr arrival = arrivalAt(peek().span);
      if (!at("{")) throw unexpected("the arm's block, as in `m = rx ACK { … }`");
      statement.blocks.push_back(block());
      statement.values.push_back(std::move(arrival));
      statement.names.push_back(std::move(local));
    }
    isWhole = wasWhole;
  });
  if (!isWhole) throw SourceError::alreadyReported();
  if (statement.values.empty())
    throw SourceError(keyword, "a `select` needs a message to wait for; add an arm such as `m = rx ACK { … }`");
  if (afterTimeout) statement.blocks.push_back(std::move(*afterTimeout));
  return StatementKind::Select;
}

StatementKind ActionParser::waitUntil(Statement& statement) {
  take();
  if (at("[")) throw SourceError(peek().span, "this condition has no brackets; write `wait until x > 1`");
  statement.values.push_back(valueOnThisLine("the condition to wait for"));
  if (!peek().startsLine) readTimeout(statement);
  if (statement.timeout && accept("else")) statement.blocks.push_back(block());
  return StatementKind::WaitUntil;
}

StatementKind ActionParser::with(Statement& statement) {
  do {
    statement.values.push_back(path("a lock"));
  } while (accept(","));
  statement.blocks.push_back(block());
  return StatementKind::With;
}

}  // namespace arche
