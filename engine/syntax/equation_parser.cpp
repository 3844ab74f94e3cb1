// The contents of an `equations` block. A line that starts with a sign may go on with an equation or start the next, so
// the parser reads ahead to see whether that line has an `=` of its own.
#include <vector>

#include "engine/syntax/parser.h"

namespace arche {
namespace {

EquationDecl loop(Parser& parser) {
  EquationDecl declared;
  parser.take();
  declared.counter = parser.name("the name of the counter");
  parser.expect("in");
  declared.left = parser.headExpression();
  parser.expect("..", "between the first value and the end");
  declared.right = parser.headExpression();
  parseEquations(parser, declared.body);
  return declared;
}

}  // namespace

// `and` and `or` may also be names.
bool Parser::atDoubtfulOperator() const { return at("+") || at("-") || at("and") || at("or"); }

EquationDecl Parser::equation() {
  const Span first = token_.span;
  EquationDecl declared;
  declared.left = binary(0, {.inEquation = true, .equationEnd = kNone});
  expect("=", "between the two sides of an equation");
  const Index rightStart = previousEnd_;
  declared.right = binary(0, {.inEquation = true});
  if (!atDoubtfulOperator()) return declared;

  const Index end = findEquationEnd(first);
  seek(rightStart);
  declared.right = binary(0, {.inEquation = true, .equationEnd = end});
  return declared;
}

// Reads on over the lines that may belong to the equation that starts at `first`.
Index Parser::findEquationEnd(const Span& first) {
  std::vector<Span> starts;
  while (atDoubtfulOperator()) {
    starts.push_back(token_.span);
    const Token next = peekAfter(token_);
    const bool isBeforeOperand = next.kind != TokenKind::Symbol || next.is("(") || next.is("!");
    if (token_.kind == TokenKind::Name && isBeforeOperand) take();
    binary(0, {.inEquation = true});
  }
  if (!at("=")) return kNone;
  if (starts.size() == 1) return starts[0].begin;

  // The last of these lines has an `=`, but its left side could start on any of them. Only the layout can tell.
  const auto columnOf = [this](const Span& span) { return sources_.place(span.file, span.begin).column; };
  const Span last = starts.back();
  std::erase_if(starts, [&](const Span& start) { return columnOf(start) > columnOf(first); });
  if (starts.size() == 1) return starts[0].begin;
  throw SourceError(last,
                    "it is unclear on which line this equation starts; end the one before it with `;`, or indent "
                    "only the lines that go on with an equation");
}

void parseEquations(Parser& parser, std::vector<EquationDecl>& equations) {
  parser.braces(";", [&] {
    if (parser.atKeyword("for") && parser.peekAfter(parser.peekAfter(parser.peek())).is("in"))
      return equations.push_back(loop(parser));
    equations.push_back(parser.equation());
    parser.endLine("the equation");
  });
}

}  // namespace arche
