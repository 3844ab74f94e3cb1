// The statements of the action language. No word is reserved, so a statement is told from an assignment by looking one
// token ahead.
#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

constexpr std::array<std::pair<std::string_view, Operator>, 5> kCompoundAssignments{{{"+=", Operator::Add},
                                                                                     {"-=", Operator::Subtract},
                                                                                     {"*=", Operator::Multiply},
                                                                                     {"/=", Operator::Divide},
                                                                                     {"%=", Operator::Remainder}}};

std::optional<Operator> compoundOperator(const Token& token) {
  for (const auto& [text, op] : kCompoundAssignments) {
    if (token.is(text)) return op;
  }
  return std::nullopt;
}

class ActionParser : Parser {
 public:
  using Parser::Parser;

  Block parse() {
    Block all;
    items(";", [&] { statementInto(all); });
    return all;
  }

 private:
  Block block() {
    Block inner;
    braces(";", [&] { statementInto(inner); });
    return inner;
  }

  // A statement that fails stays in the block as Broken, so that the name it declares causes no more errors.
  void statementInto(Block& statements) {
    Statement& statement = statements.emplace_back();
    statement.span = peek().span;
    const StatementKind kind = atAssignmentTarget() ? assignmentOrCall(statement) : keywordStatement(statement);
    statement.span = since(statement.span);
    if (statement.blocks.empty()) endLine("the statement");
    statement.kind = kind;
  }

  // A variable may be called `wait` or `log`.
  [[nodiscard]] bool atAssignmentTarget() const {
    const Token next = peekAfter(peek());
    const bool isIndexed = next.is("[") && next.span.begin == peek().span.end && !at("return");
    return next.is("=") || next.is(".") || compoundOperator(next) || isIndexed;
  }

  [[nodiscard]] bool atLineEnd() const { return peek().startsLine || atEnd() || at(";") || at("}"); }

  StatementKind keywordStatement(Statement& statement) {
    if (accept("let")) return let(statement);
    if (accept("if")) return ifChain(statement);
    if (accept("for")) return forLoop(statement);
    if (at("while") || (at("loop") && !peekAfter(peek()).is("("))) {
      if (take().is("while")) statement.values.push_back(headExpression());
      statement.blocks.push_back(block());
      return StatementKind::While;
    }
    if (accept("break")) return StatementKind::Break;
    if (accept("continue")) return StatementKind::Continue;
    if (accept("send")) {
      statement.values.push_back(path("the port to send on"));
      statement.values.push_back(message());
      return StatementKind::Send;
    }
    if (accept("reply")) return withValue(statement, message(), StatementKind::Reply);
    if (accept("wait")) return withValue(statement, valueOnThisLine("how long to wait"), StatementKind::Wait);
    if (at("consume") && !atCallOfConsume()) {
      take();
      return withValue(statement, valueOnThisLine("how much time to take"), StatementKind::Consume);
    }
    if (accept("log")) return withValue(statement, format(valueOnThisLine("what to log")), StatementKind::Log);
    if (accept("goto")) {
      statement.name = dottedName("the state to go to");
      return StatementKind::Goto;
    }
    if (!accept("return")) return assignmentOrCall(statement);
    if (!atLineEnd()) statement.values.push_back(expression());
    return StatementKind::Return;
  }

  // A model may have a function of that name. The compiler knows, and takes `consume(d)` for the statement if not.
  bool atCallOfConsume() {
    if (!peekAfter(peek()).is("(")) return false;
    const Index start = peek().span.begin;
    const bool isCall = expression().kind == ExprKind::Call;
    seek(start);
    return isCall;
  }

  static StatementKind withValue(Statement& statement, Expr value, StatementKind kind) {
    statement.values.push_back(std::move(value));
    return kind;
  }

  Expr valueOnThisLine(std::string_view what) {
    if (atLineEnd()) throw unexpected(what);
    return expression();
  }

  StatementKind let(Statement& statement) {
    statement.name = name("the name of the local");
    if (accept(":")) statement.type = type();
    if (statement.type && atLineEnd()) return StatementKind::Let;
    expect("=", "and a first value");
    return withValue(statement, expression(), StatementKind::Let);
  }

  StatementKind ifChain(Statement& statement) {
    do {
      statement.values.push_back(headExpression());
      if (at("=")) throw SourceError(peek().span, "`=` stores a value; write `==` to compare");
      statement.blocks.push_back(block());
      if (!accept("else")) return StatementKind::If;
    } while (accept("if"));
    statement.blocks.push_back(block());
    return StatementKind::If;
  }

  StatementKind forLoop(Statement& statement) {
    Name counter;
    statement.values.resize(2);
    loopHead(counter, statement.values[0], statement.values[1]);
    statement.blocks.push_back(block());
    statement.name = std::move(counter);
    return StatementKind::For;
  }

  StatementKind assignmentOrCall(Statement& statement) {
    const Token first = peek();
    statement.values.push_back(expression());
    if (statement.values[0].kind == ExprKind::Call) return StatementKind::Evaluate;
    statement.op = compoundOperator(peek());
    if (!statement.op && !at("=")) throw notAStatement(first, statement.values[0]);
    take();
    return withValue(statement, expression(), StatementKind::Assign);
  }

  [[nodiscard]] SourceError notAStatement(const Token& first, const Expr& value) const {
    if (peek().kind == TokenKind::Invalid) return unexpected("");
    const std::vector<std::string> keywords{"let",   "if",   "else", "while",  "for", "loop",     "break",  "send",
                                            "reply", "wait", "goto", "return", "log", "continue", "consume"};
    std::string cure = "a statement is an assignment, a call, or starts with a keyword such as `send`";
    if (const auto near = nearestName(first.text, keywords)) cure = concat("did you mean `", *near, "`?");
    if (first.is("var") || first.is("const")) cure = "declare a local with `let`";
    if (first.is("else")) cure = "`else` must follow the `}` of an `if`, with no `;` between";
    if (first.is("elif")) cure = "write `else if`";
    if (value.kind == ExprKind::Binary && value.op == Operator::Equal) cure = "write `=` to store a value";
    if (first.is("-")) cure = "to go on from the line above, put the operator at the end of that line";
    return {value.span, concat("this is not a statement; ", cure)};
  }

  Expr message() {
    if (atLineEnd()) throw unexpected("the message's name");
    Name messageName = name("the message's name");
    if (at("{") && !peek().startsLine) return fields(std::move(messageName));
    return {.kind = ExprKind::Record, .span = messageName.span, .name = std::move(messageName)};
  }

  // Splits a string at its `{...}`; any other value is logged as it is.
  Expr format(Expr logged) {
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
      whole.adopt(parseExpression(sources(), diagnostics(), inside));
      whole.labels.emplace_back();
      rest.remove_prefix(close + 1);
    }
    return whole;
  }
};

}  // namespace

Block parseActions(const Sources& sources, Diagnostics& diagnostics, Span code) {
  return ActionParser(sources, diagnostics, code).parse();
}

}  // namespace arche
