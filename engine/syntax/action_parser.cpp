// Every statement but those that wait for something, which are in waiting_parser.cpp.
#include "engine/syntax/action_parser.h"

#include <array>
#include <utility>

#include "engine/base/text.h"

namespace arche {
namespace {

constexpr auto kCompoundAssignments =
    std::to_array<std::pair<std::string_view, Operator>>({{"+=", Operator::Add},
                                                          {"-=", Operator::Subtract},
                                                          {"*=", Operator::Multiply},
                                                          {"/=", Operator::Divide},
                                                          {"%=", Operator::Remainder},
                                                          {"|=", Operator::BitOr},
                                                          {"&=", Operator::BitAnd},
                                                          {"^=", Operator::BitXor},
                                                          {"<<=", Operator::ShiftLeft},
                                                          {">>=", Operator::ShiftRight}});

std::optional<Operator> compoundOperator(const Token& token) {
  for (const auto& [text, op] : kCompoundAssignments) {
    if (token.is(text)) return op;
  }
  return std::nullopt;
}

}  // namespace

Block ActionParser::parse() {
  Block all;
  items(";", [&] { statementInto(all); });
  return all;
}

Block ActionParser::block() {
  Block inner;
  braces(";", [&] { statementInto(inner); });
  return inner;
}

// A statement that fails stays in the block as Broken, so that the name it declares causes no more errors.
void ActionParser::statementInto(Block& statements) {
  Statement& statement = statements.emplace_back();
  statement.span = peek().span;
  const StatementKind kind = atAssignmentTarget() ? assignmentOrCall(statement) : keywordStatement(statement);
  statement.span = since(statement.span);
  if (statement.blocks.empty()) endLine("the statement");
  statement.kind = kind;
}

// A variable may be called `wait` or `log`.
bool ActionParser::atAssignmentTarget() const {
  const Token next = peekAfter(peek());
  const bool isIndexed = next.is("[") && next.span.begin == peek().span.end && !at("return");
  return next.is("=") || next.is(".") || compoundOperator(next) || isIndexed;
}

bool ActionParser::isHidden(const Token& keyword) const {
  return locals_.contains(keyword.text) || (isModels_ && isModels_({std::string(keyword.text), keyword.span}));
}

// In `until - x` and `assert(x)` the word may also be a name of the model's. In `until x` it cannot.
bool ActionParser::atKeywordBeforeValue(std::string_view keyword) const {
  if (!at(keyword)) return false;
  const Token next = peekAfter(peek());
  const bool couldGoOn =
      next.kind == TokenKind::Symbol ? !next.is("!") && !next.is("~") : next.is("and") || next.is("or");
  return !(couldGoOn || next.startsLine || next.kind == TokenKind::End) || !isHidden(peek());
}

StatementKind ActionParser::keywordStatement(Statement& statement) {
  if (accept("let")) return let(statement);
  if (accept("if")) return ifChain(statement);
  if (accept("for")) return forLoop(statement);
  if (at("while") || (at("loop") && !peekAfter(peek()).is("("))) {
    if (take().is("while")) {
      if (atTimedReceiving()) return whileReceiving(statement);
      statement.values.push_back(headExpression());
    }
    statement.blocks.push_back(block());
    return StatementKind::While;
  }
  if (accept("break")) return StatementKind::Break;
  if (accept("continue")) return StatementKind::Continue;
  if (accept("send")) {
    statement.values.push_back(path("the port to send on"));
    return withValue(statement, message(), StatementKind::Send);
  }
  if (accept("reply")) return withValue(statement, message(), StatementKind::Reply);
  if (accept("wait")) {
    if (!atLineEnd() && atKeywordBeforeValue("until")) return waitUntil(statement);
    if ((atKeyword("while") || atKeyword("for")) && !isHidden(peek()) && !peekAfter(peek()).startsLine)
      throw SourceError(peek().span, "write `wait until x > 1` for a condition, or `wait 5ms` for a time");
    return withValue(statement, valueOnThisLine("how long to wait"), StatementKind::Wait);
  }
  if (at("consume") && !atCallOfConsume()) {
    take();
    return withValue(statement, valueOnThisLine("how much time to take"), StatementKind::Consume);
  }
  if (accept("log")) return withValue(statement, format(valueOnThisLine("what to log")), StatementKind::Log);
  if (accept("goto")) {
    statement.name = dottedName("the state to go to");
    return StatementKind::Goto;
  }
  if (atKeywordBeforeValue("assert")) return assertion(statement);
  if (atReceiving()) return withValue(statement, valueOrReceiving(), StatementKind::Evaluate);
  if (at("select") && peekAfter(peek()).is("{")) return select(statement);
  if (acceptKeyword("with")) return with(statement);
  if (!accept("return")) return assignmentOrCall(statement);
  if (!atLineEnd()) statement.values.push_back(valueOrReceiving());
  return StatementKind::Return;
}

// A model may have a function of that name. The compiler knows, and takes `consume(d)` for the statement if not.
bool ActionParser::atCallOfConsume() {
  if (!peekAfter(peek()).is("(")) return false;
  const Index start = peek().span.begin;
  const bool isCall = expression().kind == ExprKind::Call;
  seek(start);
  return isCall;
}

StatementKind ActionParser::withValue(Statement& statement, Expr value, StatementKind kind) {
  statement.values.push_back(std::move(value));
  return kind;
}

Expr ActionParser::valueOnThisLine(std::string_view what) {
  if (atLineEnd()) throw unexpected(what);
  return expression();
}

Name ActionParser::localName(std::string_view what) {
  Name local = name(what);
  locals_.insert(local.text);
  return local;
}

StatementKind ActionParser::let(Statement& statement) {
  statement.name = localName("the name of the local");
  if (accept(":")) statement.type = type();
  if (statement.type && atLineEnd()) return StatementKind::Let;
  expect("=", "and a first value");
  return withValue(statement, valueOrReceiving(), StatementKind::Let);
}

StatementKind ActionParser::ifChain(Statement& statement) {
  if (atTimedReceiving()) {
    timedReceiving(statement);
    if (accept("else")) statement.blocks.push_back(elseBlock());
    return StatementKind::Select;
  }
  for (;;) {
    statement.values.push_back(headExpression());
    if (at("=") && (peekAfter(peek()).is("recv") || peekAfter(peek()).is("call")))
      throw SourceError(peek().span, "the message needs a local of its own; write `if let m = …`");
    if (at("=")) throw SourceError(peek().span, "`=` stores a value; write `==` to compare");
    statement.blocks.push_back(block());
    if (!accept("else")) return StatementKind::If;
    const Index afterElse = since(statement.span).end;
    if (accept("if") && !atTimedReceiving()) continue;
    seek(afterElse);
    statement.blocks.push_back(elseBlock());
    return StatementKind::If;
  }
}

Block ActionParser::elseBlock() {
  if (!at("if")) return block();
  const Nested nested(*this);
  Block chain;
  statementInto(chain);
  return chain;
}

StatementKind ActionParser::forLoop(Statement& statement) {
  Name counter = localName("the name of the counter");
  expect("in");
  statement.values.push_back(headExpression());
  const bool counts = accept("..");
  if (counts) statement.values.push_back(headExpression());
  if (!counts && !at("{")) throw unexpected("`..` between the first value and the end");
  statement.blocks.push_back(block());
  statement.name = std::move(counter);
  return counts ? StatementKind::For : StatementKind::ForEach;
}

StatementKind ActionParser::assertion(Statement& statement) {
  take();
  if (atLineEnd()) throw unexpected("what must hold");
  if (at("(")) {
    const Span opening = take().span;
    bracketed();
    if (at(","))
      throw SourceError(opening, "`assert` is no function; leave out its brackets, as in `assert n > 0, \"why\"`");
    seek(since(statement.span).begin + sizeOf(std::string_view("assert")));
  }
  statement.values.push_back(expression());
  if (peek().kind == TokenKind::String && !peek().startsLine) throw unexpected("`,` before the reason");
  if (accept(",")) statement.values.push_back(format(expression()));
  return StatementKind::Assert;
}

StatementKind ActionParser::assignmentOrCall(Statement& statement) {
  const Token first = peek();
  statement.values.push_back(expression());
  if (statement.values[0].kind == ExprKind::Call) return StatementKind::Evaluate;
  statement.op = compoundOperator(peek());
  if (!statement.op && !at("=")) throw notAStatement(first, statement.values[0]);
  take();
  return withValue(statement, statement.op ? expression() : valueOrReceiving(), StatementKind::Assign);
}

SourceError ActionParser::notAStatement(const Token& first, const Expr& value) const {
  if (peek().kind == TokenKind::Invalid) return unexpected("");
  const std::vector<std::string> keywords{kStatementKeywords.begin(), kStatementKeywords.end()};
  std::string cure = "a statement is an assignment, a call, or starts with a keyword such as `send`";
  if (const auto near = nearestName(first.text, keywords)) cure = concat("did you mean `", *near, "`?");
  if (first.is("var") || first.is("const")) cure = "declare a local with `let`";
  if (first.is("else")) cure = "`else` must follow the `}` of an `if`, with no `;` between";
  if (first.is("lock")) cure = "hold a lock for a block, as in `with bus { … }`";
  if (first.is("await")) cure = "the action language waits with no `await`";
  if (first.is("defer")) cure = "`defer` stands in a state, not in a body";
  if (first.is("elif")) cure = "write `else if`";
  if (value.kind == ExprKind::Binary && value.op == Operator::Equal) cure = "write `=` to store a value";
  if (first.is("-")) cure = "to go on from the line above, put the operator at the end of that line";
  return {value.span, concat("this is not a statement; ", cure)};
}

// A message's name with or without its fields, or any value of a message's type.
Expr ActionParser::message() {
  if (atLineEnd()) throw unexpected("the message's name");
  const Index start = peek().span.begin;
  Expr written = path("the message's name");
  if (peek().startsLine) return written;
  if (Name dotted = dottedNameOf(written); at("{") && !dotted.text.empty()) return fields(std::move(dotted));
  if (!at("(")) return written;
  seek(start);
  return expression();
}

// Splits a string at its `{...}`; any other value is logged as it is.
Expr ActionParser::format(Expr logged) {
  Expr whole{.kind = ExprKind::Format, .span = logged.span, .labels = {{}}};
  if (logged.kind != ExprKind::String) {
    whole.adopt(std::move(logged));
    whole.labels.emplace_back();
    return whole;
  }
  // Read the source and not the string's value, so that an expression in braces has its true place.
  const Span quoted = logged.name.span;
  std::string_view rest = sources().text({quoted.file, quoted.begin + 1, quoted.end - 1});
  while (!rest.empty()) {
    std::string& piece = whole.labels.back().text;
    const Index offset = quoted.end - 1 - sizeOf(rest);
    if (rest[0] == '\\' && takeEscape(rest, piece)) continue;
    const bool isBrace = rest[0] == '{' || rest[0] == '}';
    const bool isDoubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (!isBrace || isDoubled) {
      piece += rest[0];
      rest.remove_prefix(isDoubled ? 2 : 1);
      continue;
    }
    // A single brace opens an expression.
    const std::size_t close = rest.find('}');
    if (close == 0 || close == std::string_view::npos) {
      throw SourceError({quoted.file, offset, offset + 1},
                        concat("this brace has no partner; write `", rest[0], rest[0], "` for a brace itself"));
    }
    const Span inside{quoted.file, offset + 1, offset + static_cast<Index>(close)};
    if (sources().text(inside).find('"') != std::string_view::npos)
      throw SourceError(inside, "a string cannot stand in braces; name it with `let`, or write `{{` for a brace");
    whole.adopt(formatField(inside));
    whole.labels.emplace_back();
    rest.remove_prefix(close + 1);
  }
  return whole;
}

// `x`, or `x:02x`. No expression that can stand here has a colon.
Expr ActionParser::formatField(const Span& inside) {
  const std::string_view text = sources().text(inside);
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return parseExpression(sources(), diagnostics(), inside);
  const Index split = inside.begin + static_cast<Index>(colon);
  Expr styled{.kind = ExprKind::Styled,
              .span = inside,
              .name = {std::string(text.substr(colon + 1)), {inside.file, split, inside.end}}};
  styled.adopt(parseExpression(sources(), diagnostics(), {inside.file, inside.begin, split}));
  return styled;
}

Block parseActions(const Sources& sources, Diagnostics& diagnostics, Span code,
                   const std::function<bool(const Name&)>& isModels) {
  return ActionParser(sources, diagnostics, code, isModels).parse();
}

}  // namespace arche
